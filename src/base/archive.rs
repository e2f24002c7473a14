//! Zip archives. They are unpacked into memory, never onto the disk.

use std::io::{self, Cursor, Read, Write};

use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::base::budget::MEGABYTE;
use crate::base::diagnostic::{Diagnostic, grouped, quoted};

/// The most files in one upload, with its archives unpacked.
pub const MAX_FILES: usize = 10_000;
/// The most bytes in one upload, with its archives unpacked.
pub const MAX_UNPACKED_BYTES: usize = 256 * MEGABYTE;

/// A file, with its path inside an archive or the name it was uploaded under.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedFile {
    pub path: String,
    pub bytes: Vec<u8>,
}

impl NamedFile {
    pub fn new(path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), bytes: bytes.into() }
    }

    pub fn is_zip(&self) -> bool {
        self.bytes.starts_with(b"PK\x03\x04") || self.bytes.starts_with(b"PK\x05\x06")
    }

    /// The last part of its path.
    pub fn name(&self) -> &str {
        self.path.rsplit(['/', '\\']).next().unwrap_or_default()
    }
}

/// The files, with each zip replaced by what it holds, and without what file managers leave in
/// folders. A zip inside a zip stays packed.
pub fn unpack_all(files: &[NamedFile]) -> Result<Vec<NamedFile>, Diagnostic> {
    let mut unpacked = Unpacked { files: Vec::new(), room: MAX_UNPACKED_BYTES };
    for file in files {
        // A spreadsheet is a zip too, and the readers have advice for it.
        let is_spreadsheet = [".xlsx", ".ods"].iter().any(|end| file.path.ends_with(end));
        let added = if file.is_zip() && !is_spreadsheet {
            unpacked.add_zip(&file.bytes)
        } else {
            unpacked.add(&file.path, &file.bytes[..])
        };
        added.map_err(|error| error.in_file(&file.path))?;
    }
    Ok(unpacked.files)
}

/// Whether a file manager or another tool left this file in a folder.
pub fn is_litter(path: &str) -> bool {
    const LITTER: [&str; 6] =
        ["__MACOSX", ".DS_Store", ".git", "Thumbs.db", "desktop.ini", "__pycache__"];
    path.split('/').any(|part| LITTER.contains(&part) || part.starts_with("._"))
}

/// The library's own messages speak of the format's records, which tells a user nothing.
fn damaged(error: ZipError) -> Diagnostic {
    let cause = match error {
        ZipError::UnsupportedArchive(_)
        | ZipError::CompressionMethodNotSupported(_)
        | ZipError::InvalidPassword => {
            "it has a password or an unusual compression; pack it again as a plain zip"
        }
        _ => "it is damaged or cut off; download or pack it again",
    };
    Diagnostic::new(format!("the archive cannot be read: {cause}"))
}

struct Unpacked {
    files: Vec<NamedFile>,
    room: usize,
}

impl Unpacked {
    fn add_zip(&mut self, bytes: &[u8]) -> Result<(), Diagnostic> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        if archive.has_duplicate_names() {
            return Err(Diagnostic::new("the archive has two entries with the same path"));
        }
        for index in 0..archive.len() {
            let entry = archive.by_index(index).map_err(damaged)?;
            let path = entry.name().map_err(damaged)?.replace('\\', "/");
            let escapes = path.starts_with('/')
                || path.get(1..3) == Some(":/")
                || path.split('/').any(|part| part == "..");
            if escapes || entry.is_symlink() {
                return Err(Diagnostic::new(format!(
                    "{} is a link, or leads out of the archive",
                    quoted(&path)
                )));
            }
            if !entry.is_dir() {
                self.add(&path, entry)?;
            }
        }
        Ok(())
    }

    /// Counts the bytes as they come, since an archive may lie about its sizes.
    fn add(&mut self, path: &str, content: impl Read) -> Result<(), Diagnostic> {
        if is_litter(path) {
            return Ok(());
        }
        if self.files.len() == MAX_FILES {
            return Err(Diagnostic::new(format!(
                "the upload has more than {} files",
                grouped(MAX_FILES)
            )));
        }
        let mut bytes = Vec::new();
        let size = content.take(self.room as u64 + 1).read_to_end(&mut bytes);
        let size = size.map_err(|error| {
            Diagnostic::new(format!("{} cannot be unpacked: {error}", quoted(path)))
        })?;
        self.room = self.room.checked_sub(size).ok_or_else(|| {
            Diagnostic::new(format!(
                "the upload unpacks to more than the limit of {} MB",
                MAX_UNPACKED_BYTES / MEGABYTE
            ))
        })?;
        self.files.push(NamedFile::new(path.replace(char::is_control, "\u{fffd}"), bytes));
        Ok(())
    }
}

/// Makes a zip one file at a time, so that they need not all be in memory.
pub struct Packer(ZipWriter<Cursor<Vec<u8>>>);

impl Default for Packer {
    fn default() -> Self {
        Self(ZipWriter::new(Cursor::new(Vec::new())))
    }
}

impl Packer {
    pub fn add(&mut self, file: NamedFile) -> io::Result<()> {
        // Packing a large table of results well would take as long as a thousand trials.
        let level = (file.bytes.len() > MEGABYTE).then_some(1);
        self.0.start_file(file.path, SimpleFileOptions::default().compression_level(level))?;
        self.0.write_all(&file.bytes)
    }

    pub fn finish(self) -> io::Result<Vec<u8>> {
        Ok(self.0.finish()?.into_inner())
    }
}

/// A zip of the files.
pub fn pack(files: impl IntoIterator<Item = NamedFile>) -> io::Result<Vec<u8>> {
    let mut packer = Packer::default();
    files.into_iter().try_for_each(|file| packer.add(file))?;
    packer.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn zip_of(paths: &[&str], content: &[u8]) -> NamedFile {
        NamedFile::new(
            "all.zip",
            pack(paths.iter().map(|path| NamedFile::new(*path, content))).unwrap(),
        )
    }

    #[test]
    fn archives_and_loose_files_come_out_alike_without_litter() {
        let zip = zip_of(&["models/a.dot", "__MACOSX/models/._a.dot", "models/.DS_Store"], b"x");
        let files = unpack_all(&[zip, NamedFile::new("b.dot", "y")]).unwrap();
        assert_eq!(files, [NamedFile::new("models/a.dot", "x"), NamedFile::new("b.dot", "y")]);
    }

    #[test]
    fn paths_that_leave_the_archive_are_refused() {
        for path in ["../a.dot", "x/../../a.dot", "/a.dot", "..\\a.dot", "C:\\a.dot"] {
            let error = unpack_all(&[zip_of(&[path], b"x")]).unwrap_err().to_string();
            assert!(error.starts_with("all.zip: ") && error.contains("leads out"), "{error}");
        }
    }

    #[test]
    fn the_unpacked_size_is_limited_over_all_entries() {
        let mut unpacked = Unpacked { files: Vec::new(), room: 2500 };
        let error = unpacked.add_zip(&zip_of(&["a", "b", "c"], &[0; 1000]).bytes).unwrap_err();
        assert!(error.message.contains("unpacks to more than"), "{error}");
    }

    #[test]
    fn damage_is_named_without_the_formats_terms() {
        let error = unpack_all(&[NamedFile::new("b.zip", &b"PK\x03\x04 no more"[..])]).unwrap_err();
        assert!(error.message.ends_with("cut off; download or pack it again"), "{error}");
    }

    #[test]
    fn a_cut_off_archive_is_an_error() {
        let mut zip = zip_of(&["a"], b"x");
        zip.bytes.truncate(40);
        assert!(unpack_all(&[zip]).unwrap_err().message.contains("cannot be read"));
    }
}
