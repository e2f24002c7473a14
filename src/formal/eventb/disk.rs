//! Finding a project from a path.

use super::source::MAX_BYTES;
use super::{Project, is_component};
use crate::base::archive::NamedFile;
use crate::base::budget::MEGABYTE;
use crate::base::diagnostic::Diagnostic;
use crate::models::formats::load;
use std::path::Path;

const MAX_ZIP_BYTES: usize = 256 * MEGABYTE;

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
        let needed = std::collections::BTreeSet::from_iter(
            all.needed_by(machine)?.into_iter().map(|it| all.parts[it].file),
        );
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
    for other in paths.iter().filter(|other| *other != path && other.is_file()) {
        let file: Result<_, Diagnostic> =
            match other.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
                Some("bum" | "buc" | "eventb") => named(other, MAX_BYTES),
                Some("txt") => match named(other, MAX_BYTES) {
                    Ok(file) if is_component(&file) => Ok(file),
                    _ => continue,
                },
                _ => continue,
            };
        files.push(file?);
    }
    Ok(files)
}
