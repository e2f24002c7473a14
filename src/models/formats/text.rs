//! Bytes to text, however the file was saved.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::base::diagnostic::{Diagnostic, counted};

/// The text of a file in UTF-8, UTF-16 or Windows-1252, with `\n` ending its lines.
pub fn decode<'a>(bytes: &'a [u8], warnings: &mut Vec<String>) -> Result<Cow<'a, str>, Diagnostic> {
    let mut text = match Encoding::for_bom(bytes).or_else(|| unmarked_utf16(bytes)) {
        Some((encoding, mark)) => encoding
            .decode_without_bom_handling_and_without_replacement(&bytes[mark..])
            .ok_or_else(|| damaged(encoding, &bytes[mark..]))?,
        None => unmarked(bytes, warnings)?,
    };
    // A logger that is stopped while it writes leaves the rest of its block as zeros.
    let padding = text.len() - text.trim_end_matches('\0').len();
    if padding > 0 {
        let zeros = counted(padding, "zero byte");
        warnings.push(format!("ignored {zeros} at the end of the file, which may be cut short"));
        text = text.trim_end_matches('\0').to_owned().into();
    }
    if let Some(offset) = text.find('\0') {
        return Err(
            Diagnostic::new("this is not a text file: it has a zero byte").at_offset(&text, offset)
        );
    }
    // DOS tools end a file with Ctrl-Z, and joining files leaves their marks in the middle.
    if text.contains('\r') || text.contains('\u{feff}') || text.ends_with('\u{1a}') {
        let text = text.trim_end_matches('\u{1a}').replace('\u{feff}', "");
        return Ok(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n").into());
    }
    Ok(text)
}

/// The lines that are not blank, each with its number.
pub(super) fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}

/// As [`numbered_lines`], for formats that have comments.
pub(super) fn uncommented_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    numbered_lines(text).filter(|(_, line)| !line.starts_with('#') && !line.starts_with("//"))
}

/// Text that starts in ASCII has a zero in every other byte when it is UTF-16.
fn unmarked_utf16(bytes: &[u8]) -> Option<(&'static Encoding, usize)> {
    match bytes {
        [1..=127, 0, 1..=127, 0, ..] => Some((UTF_16LE, 0)),
        [0, 1..=127, 0, 1..=127, ..] => Some((UTF_16BE, 0)),
        _ => None,
    }
}

fn unmarked<'a>(bytes: &'a [u8], warnings: &mut Vec<String>) -> Result<Cow<'a, str>, Diagnostic> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Ok(text.into());
    }
    // Windows-1252 seldom forms UTF-8 sequences by chance. Reading it so would garble good labels.
    let is_partly_utf8 = bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii());
    if is_partly_utf8 && !bytes.contains(&0) {
        return Err(damaged(UTF_8, bytes));
    }
    warnings.push("the file is not UTF-8, so it was read as Windows-1252".to_owned());
    Ok(WINDOWS_1252.decode_without_bom_handling(bytes).0)
}

fn damaged(encoding: &'static Encoding, bytes: &[u8]) -> Diagnostic {
    let text = encoding.decode_without_bom_handling(bytes).0;
    let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
    let message = format!("the file is {} except here; save it again as UTF-8", encoding.name());
    Diagnostic::new(message).at_offset(&text, offset)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let text = "a café\nb\n";
        let utf16 =
            |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
        let files: [(Vec<u8>, usize); 6] = [
            (format!("\u{feff}{text}").into(), 0),
            ("a café\r\nb\r\u{1a}".into(), 0),
            (utf16(&format!("\u{feff}{text}"), u16::to_le_bytes), 0),
            (utf16(&format!("\u{feff}{text}"), u16::to_be_bytes), 0),
            (utf16(text, u16::to_le_bytes), 0),
            (b"a caf\xe9\nb\n".into(), 1),
        ];
        for (bytes, expected_warnings) in files {
            let mut warnings = Vec::new();
            assert_eq!(decode(&bytes, &mut warnings).unwrap(), text);
            assert_eq!(warnings.len(), expected_warnings);
        }
    }

    #[test]
    fn binary_and_mixed_files_are_refused_with_the_place() {
        let error = |bytes: &[u8]| decode(bytes, &mut Vec::new()).unwrap_err().to_string();
        assert!(error(b"ab\ncd\0e").starts_with("line 2, column 3: this is not a text file"));
        assert!(
            error(b"caf\xc3\xa9\ncaf\xe9")
                .starts_with("line 2, column 4: the file is UTF-8 except")
        );
    }
}
