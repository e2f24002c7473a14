//! Finding a project from a path.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::source::{KEYWORDS, MAX_BYTES, component_names};
use super::{Project, is_component};
use crate::base::archive::NamedFile;
use crate::base::budget::MEGABYTE;
use crate::base::diagnostic::Diagnostic;
use crate::models::formats::load;

const MAX_ZIP_BYTES: usize = 256 * MEGABYTE;
/// A file with an unusual extension is read only if a keyword stands within so many bytes.
const HEAD_BYTES: u64 = 64 * 1024;
/// Editors and tools leave old copies with these endings.
const BACKUP_ENDINGS: [&str; 5] = ["~", "#", ".bak", ".orig", ".old"];

impl Project {
    /// The machine that `path` stands for, as in [`Project::choose`], with only the files that it needs.
    pub fn at(path: &Path, name: Option<&str>) -> Result<(Self, String), Diagnostic> {
        let files = files_at(path)?;
        let shown = path.display().to_string();
        let placed =
            |error: Diagnostic| if error.file.is_some() { error } else { error.in_file(&shown) };
        let is_one_file = files.first().is_some_and(|first| first.path == shown && !first.is_zip());
        if is_one_file && !is_component(&files[0]) {
            Self::read(&files[..1]).map_err(placed)?;
        }
        let all = Self::read(&files).map_err(placed)?;
        let machine =
            all.find(Some(&all.choose(name, is_one_file.then_some(&shown)).map_err(placed)?))?;
        let needed =
            BTreeSet::from_iter(all.needed_by(machine)?.into_iter().map(|it| all.parts[it].file));
        let files = all.files().into_iter().enumerate().filter(|(index, _)| needed.contains(index));
        let project = Self::read(&Vec::from_iter(files.map(|(_, file)| file)))?;
        let name = project.choose(
            Some(&all.parts[machine].name),
            Some(&all.sources[all.parts[machine].file].path),
        )?;
        Ok((project, name))
    }
}

/// A zip; the components in a folder; or a file, first, with those beside it.
fn files_at(path: &Path) -> Result<Vec<NamedFile>, Diagnostic> {
    let named =
        |path: &Path, limit| Ok(NamedFile::new(path.display().to_string(), load(path, limit)?));
    let mut files = Vec::new();
    if !path.is_dir() {
        files.push(named(path, MAX_ZIP_BYTES)?);
        if files[0].is_zip() {
            return Ok(files);
        }
    }
    let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    let entries =
        std::fs::read_dir(if folder.as_os_str().is_empty() { Path::new(".") } else { folder })
            .map_err(|error| {
                Diagnostic::new(format!("cannot read it: {error}")).in_file(folder.display())
            })?;
    let mut paths = Vec::from_iter(entries.flatten().map(|entry| folder.join(entry.file_name())));
    paths.sort();
    let mut unusual = Vec::new();
    for other in paths.iter().filter(|other| *other != path && other.is_file()) {
        let file: Result<_, Diagnostic> =
            match other.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
                Some("bum" | "buc" | "eventb") => named(other, MAX_BYTES),
                Some("txt") => match named(other, MAX_BYTES) {
                    Ok(file) if is_component(&file) => Ok(file),
                    _ => continue,
                },
                _ => {
                    unusual.push(other.clone());
                    continue;
                }
            };
        files.push(file?);
    }
    // Of two copies, that which is named like the given file is the one that is meant.
    unusual.sort_by_key(|other| other.extension() != path.extension());
    add_unusual(&unusual, &mut files);
    Ok(files)
}

/// Adds the files that hold Event-B under any other extension, such as `.bm`. One that repeats the
/// name of a component is taken for a copy.
fn add_unusual(paths: &[PathBuf], files: &mut Vec<NamedFile>) {
    let mut known = BTreeSet::from_iter(files.iter().flat_map(component_names));
    for path in paths.iter().filter(|path| may_be_component(path)) {
        let Ok(bytes) = load(path, MAX_BYTES) else { continue };
        let file = NamedFile::new(path.display().to_string(), bytes);
        let names = if is_component(&file) { component_names(&file) } else { continue };
        if names.iter().all(|name| !known.contains(name)) {
            known.extend(names);
            files.push(file);
        }
    }
}

/// A look at its start spares reading each large file in the folder.
fn may_be_component(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    if name.starts_with('.') || BACKUP_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
        return false;
    }
    let mut head = Vec::new();
    let read = std::fs::File::open(path).and_then(|it| it.take(HEAD_BYTES).read_to_end(&mut head));
    // In UTF-16, zeros stand between the letters.
    head.retain(|&byte| byte != 0);
    let head = String::from_utf8_lossy(&head).to_lowercase();
    read.is_ok() && KEYWORDS.iter().any(|keyword| head.contains(keyword))
}
