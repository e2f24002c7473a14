//! How large a file and a model may be.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::base::budget::MEGABYTE;
use crate::base::diagnostic::Diagnostic;

/// The largest file that is read.
pub const MAX_FILE_BYTES: usize = 512 * MEGABYTE;
/// The largest model that is read. A short file can describe a large one.
pub(super) const MAX_STATES: usize = 5_000_000;
pub(super) const MAX_TRANSITIONS: usize = 10_000_000;

/// The bytes of a file, which may be a pipe, unless there are more than `limit`.
pub fn load(path: &Path, limit: usize) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    let fits = File::open(path).and_then(|file| {
        Ok(file.metadata()?.len() <= limit as u64
            && file.take(limit as u64 + 1).read_to_end(&mut bytes)? <= limit)
    });
    let message = match fits {
        Ok(true) => return Ok(bytes),
        Ok(false) => format!("the file is larger than the limit of {}", size_text(limit)),
        Err(error) => format!("cannot read it: {error}"),
    };
    Err(Diagnostic::new(message).in_file(path.display()))
}

/// A limit in bytes, as messages state it.
pub fn size_text(bytes: usize) -> String {
    match bytes / MEGABYTE {
        0 => format!("{} KB", bytes / 1024),
        megabytes => format!("{megabytes} MB"),
    }
}
