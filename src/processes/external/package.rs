//! The files of one version of a miner.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use sha2::{Digest, Sha256};

use super::manifest::check_word;
use super::runtime::{JAVA, NATIVE, PYTHON};
use super::{MANIFEST_FILE, Manifest, Role, Version};
use crate::base::archive::{self, MAX_FILES, MAX_UNPACKED_BYTES, NamedFile};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::models::formats::{self, size_text};

const MAX_PATH_BYTES: usize = 1000;
const MAX_PATH_PART_BYTES: usize = 255;

#[derive(Clone, Debug)]
pub struct Package {
    /// Its manifest has `name`, `entry` and `runtime` filled in.
    pub version: Version,
    pub(super) files: BTreeMap<String, Vec<u8>>,
    /// Says which encoding was assumed for its manifest, if one was.
    pub warning: Option<String>,
}

impl Package {
    /// From uploaded files, of which zips are unpacked. A `name` that is not empty replaces the
    /// manifest's.
    pub fn new(upload: &[NamedFile], name: &str) -> Result<Self, Diagnostic> {
        let in_upload = |error: Diagnostic| Diagnostic::new(error.to_string()).in_field("files");
        let (zips, mut files): (Vec<_>, Vec<_>) = upload.iter().cloned().partition(|file| {
            // Jars and many data files are zips too.
            file.is_zip()
                && (file.path.to_lowercase().ends_with(".zip") || !file.name().contains('.'))
        });
        let mut unpacked = archive::unpack_all(&zips).map_err(in_upload)?;
        for group in [&mut files, &mut unpacked] {
            group.retain(|file| !archive::is_litter(&file.path));
            strip_common_folders(group);
        }
        files.append(&mut unpacked);
        let mut package = Self::of(files).map_err(in_upload)?;
        let manifest = &mut package.version.manifest;
        manifest.name =
            chosen_name(manifest, name).map_err(|cause| Diagnostic::new(cause).in_field("name"))?;
        Ok(package)
    }

    /// Reads a package from a file or a folder.
    pub fn at(path: &Path, name: &str) -> Result<Self, Diagnostic> {
        let mut files = Vec::new();
        let mut room = MAX_UNPACKED_BYTES;
        let mut open = vec![(
            path.to_owned(),
            path.file_name().map_or("miner".into(), |name| name.to_string_lossy().into_owned()),
        )];
        while let Some((next, name)) = open.pop() {
            let unreadable = |error: io::Error| {
                Diagnostic::new(format!("cannot read it: {error}")).in_file(next.display())
            };
            if next.is_dir() {
                for entry in fs::read_dir(&next).map_err(unreadable)? {
                    let entry = entry.map_err(unreadable)?;
                    let inner = entry.file_name().to_string_lossy().into_owned();
                    open.extend(
                        (!inner.starts_with('.'))
                            .then(|| (entry.path(), format!("{name}/{inner}"))),
                    );
                }
            } else {
                let bytes = formats::load(&next, MAX_UNPACKED_BYTES)?;
                room = room.saturating_sub(bytes.len());
                files.push(NamedFile::new(name, bytes));
            }
            if room == 0 || files.len() + open.len() > MAX_FILES {
                let message =
                    format!("it has over {MAX_FILES} files or {}", size_text(MAX_UNPACKED_BYTES));
                return Err(Diagnostic::new(message).in_file(path.display()));
            }
        }
        Self::new(&files, name)
            .map_err(|error| Diagnostic::new(error.message).in_file(path.display()))
    }

    /// Reads a package from what [`Package::to_zip`] gave.
    pub fn from_zip(version: Version, zip: Vec<u8>) -> Result<Self, Diagnostic> {
        let files = archive::unpack_all(&[NamedFile::new("miner.zip", zip)])?;
        let files = files.into_iter().map(|file| (file.path, file.bytes)).collect();
        Ok(Self { version, files, warning: None })
    }

    pub fn to_zip(&self) -> io::Result<Vec<u8>> {
        archive::pack(self.files.iter().map(|(path, bytes)| NamedFile::new(path, bytes.clone())))
    }

    fn of(listed: Vec<NamedFile>) -> Result<Self, Diagnostic> {
        if listed.len() > MAX_FILES
            || listed.iter().map(|file| file.bytes.len()).sum::<usize>() > MAX_UNPACKED_BYTES
        {
            return Err(Diagnostic::new(format!(
                "it has over {MAX_FILES} files or {}",
                size_text(MAX_UNPACKED_BYTES)
            )));
        }
        let files = by_path(listed).map_err(Diagnostic::new)?;
        if let Some(path) = files
            .keys()
            .find(|path| path.eq_ignore_ascii_case(MANIFEST_FILE) && *path != MANIFEST_FILE)
        {
            return Err(Diagnostic::new(format!("rename {} to {MANIFEST_FILE}", quoted(path))));
        }
        let mut warning = None;
        let warn = |assumed| warning = Some(format!("{MANIFEST_FILE}: {assumed}"));
        let declared = files.get(MANIFEST_FILE).map(|bytes| Manifest::parse(bytes, warn));
        let mut manifest =
            declared.transpose().map_err(|error| error.in_file(MANIFEST_FILE))?.unwrap_or_default();
        manifest.entry = entry(&manifest, &files).map_err(Diagnostic::new)?;
        if manifest.runtime.is_empty() {
            let runtime = usual_runtime(&manifest.entry, &files[&manifest.entry]);
            manifest.runtime = runtime.map(String::from).ok_or_else(|| {
                Diagnostic::new(format!(
                    "{} is no Python, Java or Linux program; set `runtime` in {MANIFEST_FILE}",
                    quoted(&manifest.entry)
                ))
            })?;
        }
        let hash = hash(files.iter().flat_map(|(path, bytes)| [path.as_bytes(), bytes]));
        Ok(Self { version: Version { hash, manifest }, files, warning })
    }
}

/// The SHA-256 of some parts, which depends on where they are cut.
pub(super) fn hash(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let add = |hash: Sha256, part: &[u8]| {
        hash.chain_update((part.len() as u64).to_le_bytes()).chain_update(part)
    };
    format!(
        "{:x}",
        parts.into_iter().fold(Sha256::new(), |hash, part| add(hash, part.as_ref())).finalize()
    )
}

/// People zip up a folder as often as its files. A Python package needs its folder.
fn strip_common_folders(files: &mut [NamedFile]) {
    while let Some((folder, _)) = files.first().and_then(|file| file.path.split_once('/')) {
        let prefix = format!("{folder}/");
        let is_imported = files.iter().any(|file| file.path == format!("{prefix}__init__.py"));
        if is_imported || !files.iter().all(|file| file.path.starts_with(&prefix)) {
            return;
        }
        files.iter_mut().for_each(|file| file.path.replace_range(..prefix.len(), ""));
    }
}

/// These paths get written to the disk, so each must be a plain one that stays in its folder.
fn by_path(listed: Vec<NamedFile>) -> Result<BTreeMap<String, Vec<u8>>, String> {
    let mut files = BTreeMap::new();
    for NamedFile { path, bytes } in listed {
        let is_unfit = |part: &str| {
            ["", ".", ".."].contains(&part)
                || part.len() > MAX_PATH_PART_BYTES
                || part.ends_with(':')
        };
        if path.len() > MAX_PATH_BYTES
            || path.split('/').any(is_unfit)
            || path.contains(|c: char| c == '\\' || c.is_control())
        {
            return Err(format!("{} cannot be the path of a file", quoted(&path)));
        }
        if files.insert(path.clone(), bytes).is_some() {
            return Err(format!("there are two files {}", quoted(&path)));
        }
    }
    let mut folders =
        files.keys().flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..end]));
    if let Some(path) = folders.find(|&folder| files.contains_key(folder)) {
        return Err(format!("{} is both a file and a folder", quoted(path)));
    }
    drop(folders);
    Ok(files)
}

fn usual_runtime(path: &str, bytes: &[u8]) -> Option<&'static str> {
    match path.rsplit_once('.') {
        Some((_, "py" | "pyz")) => Some(PYTHON),
        Some((_, "jar" | "java")) => Some(JAVA),
        Some((_, "so")) => None,
        _ => bytes.starts_with(b"\x7fELF").then_some(NATIVE),
    }
}

fn entry(manifest: &Manifest, files: &BTreeMap<String, Vec<u8>>) -> Result<String, String> {
    if !manifest.entry.is_empty() {
        let declared = manifest.entry.trim_start_matches("./");
        let missing = || {
            format!("{MANIFEST_FILE} has the entry {}, but there is no such file", quoted(declared))
        };
        return files.contains_key(declared).then(|| declared.to_owned()).ok_or_else(missing);
    }
    let others: Vec<_> = files.keys().filter(|path| *path != MANIFEST_FILE).collect();
    let mut programs = others.clone();
    programs.retain(|path| !path.contains('/') && usual_runtime(path, &files[*path]).is_some());
    match (&others[..], &programs[..]) {
        ([], _) => Err("choose a program, or a zip that holds one".to_owned()),
        ([only], _) | (_, [only]) => Ok((*only).clone()),
        (_, []) => Err(format!(
            "no Python, Java or Linux program is at the top; set `entry` in {MANIFEST_FILE}"
        )),
        (_, [first, second, ..]) => {
            (programs.iter().find(|path| ["main.py", "__main__.py"].contains(&path.as_str())))
                .map(|path| (*path).clone())
                .ok_or_else(|| {
                    format!(
                        "{} and {} could both be the program; set `entry` in {MANIFEST_FILE}",
                        quoted(first),
                        quoted(second)
                    )
                })
        }
    }
}

fn chosen_name(manifest: &Manifest, given: &str) -> Result<String, String> {
    let stem = manifest
        .entry
        .rsplit('/')
        .next()
        .and_then(|file| file.split('.').next())
        .unwrap_or_default();
    let words: Vec<_> = stem
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .map(|word| word.trim_matches('_'))
        .filter(|word| !word.is_empty())
        .collect();
    let plain: String = words.join("-").chars().take(30).collect();
    let from_file =
        if check_name(&plain, manifest.kind).is_ok() { plain } else { format!("my-{plain}") };
    let name =
        [given, &manifest.name].into_iter().find(|name| !name.is_empty()).unwrap_or(&from_file);
    check_name(name, manifest.kind).map(|()| name.to_owned())
}

/// Bundles and scripts pass through [`check_name`], so no name that a release allowed may ever be
/// added to these lists. Where a user's own program has the name of a built-in one, the user's comes first.
const RESERVED_MINERS: [&str; 12] = [
    "blocks",
    "ktail",
    "pta",
    "ktail-merge",
    "temporal-ktail",
    "gk-tail",
    "markov",
    "sk-strings",
    "synoptic",
    "alergia",
    "rpni",
    "edsm",
];
const RESERVED_LEARNERS: [&str; 5] = ["lsharp", "ttt", "kv", "lstar", "cover"];
const RESERVED_ORACLES: [&str; 10] = [
    "guided",
    "perfect",
    "bounded",
    "random-walk",
    "w",
    "wp",
    "random-w",
    "random-wp",
    "hybrid-ads",
    "hybrid-uiov",
];

pub(super) fn check_name(name: &str, role: Role) -> Result<(), String> {
    let miners = RESERVED_MINERS.into_iter().map(|name| (name, Role::Miner));
    let learners = RESERVED_LEARNERS.into_iter().map(|name| (name, Role::Learner));
    let oracles = RESERVED_ORACLES.into_iter().map(|name| (name, Role::Oracle));
    let mut taken = miners
        .chain(learners.filter(|_| role != Role::Miner))
        .chain(oracles.filter(|_| role == Role::Oracle));
    if let Some((_, role)) = taken.find(|(taken, _)| taken.eq_ignore_ascii_case(name)) {
        return Err(format!("`{name}` is a built-in {role}; give yours another name"));
    }
    check_word(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn files(listed: &[(&str, &str)]) -> Vec<NamedFile> {
        listed.iter().map(|&(path, text)| NamedFile::new(path, text)).collect()
    }

    fn zipped(listed: &[(&str, &str)]) -> Vec<NamedFile> {
        vec![NamedFile::new("all.zip", archive::pack(files(listed)).unwrap())]
    }

    #[test]
    fn a_version_depends_on_content_and_not_on_packing() {
        let hash = |upload: Vec<NamedFile>, name| Package::new(&upload, name).unwrap().version.hash;
        let loose = hash(files(&[("a.py", "1"), ("lib/b.py", "2")]), "");
        let packed = [
            ("x/y/lib/b.py", "2"),
            ("x/y/a.py", "1"),
            ("x/y/__pycache__/a.pyc", "3"),
            ("x/.DS_Store", ""),
        ];
        assert_eq!(loose, hash(zipped(&packed), "other"));
        assert_ne!(loose, hash(files(&[("a.py", "1"), ("lib/b.py", "3")]), ""));
        assert_ne!(loose, hash(files(&[("a.py", "1"), ("lib/c.py", "2")]), ""));
    }

    #[test]
    fn the_entry_and_its_runtime_are_found_and_a_jar_stays_whole() {
        let jar = NamedFile::new("tool.jar", zipped(&[("A.class", "")]).remove(0).bytes);
        for (upload, expected) in [
            (files(&[("ktail.py", "")]), ["my-ktail", "ktail.py", "python"]),
            (files(&[("2gram (1).py", "")]), ["my-2gram-1", "2gram (1).py", "python"]),
            (
                files(&[("kv.py", ""), ("miner.toml", "kind='learner'")]),
                ["my-kv", "kv.py", "python"],
            ),
            (files(&[("bayes.py", "")]), ["bayes", "bayes.py", "python"]),
            (vec![jar], ["tool", "tool.jar", "java"]),
            (
                files(&[("fast", "\x7fELF"), ("libx.so", "\x7fELF"), ("README", "")]),
                ["fast", "fast", "native"],
            ),
            (zipped(&[("main.py", ""), ("a.py", "")]), ["main", "main.py", "python"]),
            (files(&[("m.R", ""), ("miner.toml", "runtime='r'\nname='n'")]), ["n", "m.R", "r"]),
        ] {
            let package = Package::new(&upload, "").unwrap();
            let Manifest { name, entry, runtime, .. } = &package.version.manifest;
            assert_eq!([name, entry, runtime], expected);
            let stored = Package::from_zip(package.version.clone(), package.to_zip().unwrap());
            assert_eq!(stored.unwrap().files, package.files);
        }
    }

    #[test]
    fn what_is_unclear_or_unsafe_is_refused() {
        for (upload, message) in [
            (files(&[]), "choose a program"),
            (files(&[("a.py", ""), ("b.py", "")]), "could both be the program"),
            (files(&[("a.exe", "MZ")]), "is no Python, Java or Linux program"),
            (files(&[("a.py", ""), ("../b", "")]), "cannot be the path"),
            (files(&[("a.py", ""), ("/b.jar", "")]), "cannot be the path"),
            (files(&[("a.py", ""), ("a.py/b", "")]), "both a file and a folder"),
            (files(&[("a.py", ""), ("miner.toml", "entry='/bin/sh'")]), "no such file"),
            (files(&[("a.py", ""), ("miner.toml", "name=")]), "miner.toml: line 1"),
            (
                files(&[("a.py", ""), ("miner.toml", "name='ktail'")]),
                "name: `ktail` is a built-in miner",
            ),
            (files(&[("a.py", ""), ("miner.toml", "name='=1+1'")]), "must start with a letter"),
        ] {
            let error = Package::new(&upload, "").unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}
