//! Finding a suite's files in a folder by their content, whatever they are called.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use serde::Deserialize;

use super::definition::PublicFile;
use super::offer::Offer;
use crate::base::diagnostic::{Diagnostic, grouped};

/// A table in the folder, whose columns `file` and `sha256` may point to files outside it.
const INDEX_FILE: &str = "SUITES.tsv";
/// A folder with more than this was hardly meant.
const MAX_ENTRIES: usize = 1_000_000;

pub(super) struct LocalCopy {
    /// Each file below the folder, with its size once it is unpacked.
    files: Vec<(PathBuf, u64)>,
    /// The files that the index lists, by their hashes.
    listed: HashMap<String, PathBuf>,
}

impl LocalCopy {
    pub fn scan(folder: &Path) -> Result<Self, Diagnostic> {
        let unreadable =
            |error| Diagnostic::new(format!("cannot read it: {error}")).in_file(folder.display());
        let root = fs::canonicalize(folder).map_err(unreadable)?;
        let files = files_below(&root).map_err(unreadable)?;
        Ok(Self { files, listed: read_index(&root)? })
    }

    pub fn get(&self, file: &PublicFile) -> Offer {
        let listed = self.listed.get(&file.sha256).filter(|path| path.is_file());
        let named = self.files.iter().map(|(path, _)| path).filter(|path| is_named_as(path, file));
        let mut fault = None;
        for path in listed.into_iter().chain(named) {
            match offer_at(path, file) {
                Offer::Checked(content) => return Offer::Checked(content),
                other => fault = Some(other),
            }
        }
        // Another file may well have the same size, so that alone makes no fault.
        let of_its_size = self.files.iter().filter(|(_, bytes)| *bytes == file.bytes);
        let mut offers = of_its_size.map(|(path, _)| offer_at(path, file));
        offers.find(|offer| matches!(offer, Offer::Checked(_))).or(fault).unwrap_or(Offer::Absent)
    }
}

/// Whether a path is the file's in a clone of its repository, or in a folder of suites.
fn is_named_as(path: &Path, file: &PublicFile) -> bool {
    let plain = if is_gzipped(path) { &path.with_extension("") } else { path };
    plain.ends_with(&file.path) || plain.ends_with(&file.name)
}

fn is_gzipped(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "gz")
}

fn offer_at(path: &Path, file: &PublicFile) -> Offer {
    let mut content = Vec::new();
    let read = File::open(path).and_then(|opened| {
        let reader: Box<dyn Read> =
            if is_gzipped(path) { Box::new(GzDecoder::new(opened)) } else { Box::new(opened) };
        reader.take(file.bytes + 1).read_to_end(&mut content)
    });
    match read {
        Ok(_) => Offer::of(content, file, path.display()),
        Err(error) => Offer::Faulty(format!("{}: cannot read it: {error}", path.display())),
    }
}

/// It follows links to files, but not those to folders, which may form a loop.
fn files_below(root: &Path) -> io::Result<Vec<(PathBuf, u64)>> {
    let mut files = Vec::new();
    let mut waiting = Vec::from_iter(fs::read_dir(root)?.flatten());
    let mut seen = 0;
    while let Some(entry) = waiting.pop() {
        seen += 1;
        if seen > MAX_ENTRIES {
            let limit = grouped(MAX_ENTRIES);
            return Err(io::Error::other(format!(
                "it has over {limit} files; name a folder in it"
            )));
        }
        let path = entry.path();
        if path.is_file() {
            let bytes = unpacked_size(&path).unwrap_or_default();
            files.push((path, bytes));
        } else if !path.is_symlink() && entry.file_name() != ".git" {
            waiting.extend(fs::read_dir(path).into_iter().flatten().flatten());
        }
    }
    Ok(files)
}

/// A gzipped file ends with that size.
fn unpacked_size(path: &Path) -> io::Result<u64> {
    if !is_gzipped(path) {
        return Ok(fs::metadata(path)?.len());
    }
    let mut file = File::open(path)?;
    let mut size = [0; 4];
    file.seek(SeekFrom::End(-4))?;
    file.read_exact(&mut size)?;
    Ok(u32::from_le_bytes(size).into())
}

fn read_index(root: &Path) -> Result<HashMap<String, PathBuf>, Diagnostic> {
    #[derive(Deserialize)]
    struct Listed {
        file: String,
        sha256: String,
    }
    let path = root.join(INDEX_FILE);
    if !path.is_file() {
        return Ok(HashMap::new());
    }
    let damaged = |error: csv::Error| Diagnostic::new(error.to_string()).in_file(path.display());
    let mut table = csv::ReaderBuilder::new().delimiter(b'\t').from_path(&path).map_err(damaged)?;
    let located = |Listed { file, sha256 }| (sha256, root.join(file));
    table.deserialize().map(|row| row.map(located).map_err(damaged)).collect()
}
