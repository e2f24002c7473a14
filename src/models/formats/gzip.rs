//! Unpacking gzip, within a limit.

use std::borrow::Cow;
use std::io::Read;

use flate2::bufread::MultiGzDecoder;

use super::size_text;
use crate::base::diagnostic::Diagnostic;

/// The bytes inside, if they are gzipped.
pub(super) fn unpack(bytes: &[u8], limit: usize) -> Result<Cow<'_, [u8]>, Diagnostic> {
    if bytes.starts_with(b"PK\x03\x04") {
        let message = "this is a zip archive or a spreadsheet; unpack it, or save it as CSV";
        return Err(Diagnostic::new(message));
    } else if !bytes.starts_with(&[0x1f, 0x8b]) {
        return Ok(bytes.into());
    }
    let mut unpacked = Vec::new();
    let most = (limit as u64).saturating_add(1);
    Err(Diagnostic::new(match MultiGzDecoder::new(bytes).take(most).read_to_end(&mut unpacked) {
        Ok(size) if size <= limit => return Ok(unpacked.into()),
        Ok(_) => format!("unpacked, the file is larger than the limit of {}", size_text(limit)),
        Err(error) => format!("the gzip file is damaged or cut short: {error}"),
    }))
}
