//! Bytes to text, however the file was saved.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use crate::base::budget::MEGABYTE;
use crate::base::diagnostic::Diagnostic;

/// The detector is slow, so it sees only this much, from the first line that is not UTF-8.
const SAMPLE_BYTES: usize = MEGABYTE;
/// The detector takes its prior from a country's domain. Without a western one, a few accented
/// labels in Windows-1252 are often taken for Baltic or Central European.
const WESTERN_DOMAIN: &[u8] = b"fr";

/// DOS tools end a file with Ctrl-Z, and a logger that reserves room leaves zeros.
const END_MARKS: [char; 2] = ['\u{1a}', '\0'];

/// A file's text, which can be had only by saying what becomes of an assumed encoding.
#[must_use]
pub struct Decoded<'a> {
    text: Cow<'a, str>,
    /// The guess, and the first line that is not UTF-8.
    assumed: Option<(&'static Encoding, usize)>,
}

impl<'a> Decoded<'a> {
    /// The text. If its encoding was assumed, `warn` is given a warning to show to the user.
    pub fn reporting(self, warn: impl FnOnce(String)) -> Cow<'a, str> {
        if let Some((encoding, line)) = self.assumed {
            let name = encoding.name();
            warn(format!(
                "the file is not UTF-8, so it was read as {name}; \
                 if it was meant to be UTF-8, mend line {line}"
            ));
        }
        self.text
    }

    /// The text, unless its encoding was assumed. This is for files that only minerbench writes.
    pub fn certain(self) -> Result<Cow<'a, str>, Diagnostic> {
        match self.assumed {
            Some(_) => Err(Diagnostic::new("the file is not UTF-8; save it again as UTF-8")),
            None => Ok(self.text),
        }
    }

    /// Asks a question of the text, to find out what kind of file this is.
    pub fn satisfies(&self, test: impl FnOnce(&str) -> bool) -> bool {
        test(&self.text)
    }
}

/// Decodes a file by its byte order mark, or as UTF-8, or else by a guess. Lines end in `\n`.
pub fn decode(bytes: &[u8]) -> Result<Decoded<'_>, Diagnostic> {
    let assumed = match (Encoding::for_bom(bytes), str::from_utf8(bytes)) {
        (None, Err(error)) => {
            let line_ends = bytes[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n');
            Some((guess(bytes, error.valid_up_to()), line_ends.count() + 1))
        }
        _ => None,
    };
    let (text, encoding, is_damaged) = assumed.map_or(UTF_8, |(guessed, _)| guessed).decode(bytes);
    let text = with_plain_lines(text);
    if let Some(offset) = text.find('\0') {
        let message = "this is not a text file: it has a zero byte; \
                       save it as UTF-8 if it is UTF-16 with no byte order mark";
        return Err(Diagnostic::new(message).at_offset(&text, offset));
    }
    if is_damaged {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        let message =
            format!("the file is {} except here; save it again as UTF-8", encoding.name());
        return Err(Diagnostic::new(message).at_offset(&text, offset));
    }
    Ok(Decoded { text, assumed })
}

fn guess(bytes: &[u8], first_fault: usize) -> &'static Encoding {
    let line_start = bytes[..first_fault].iter().rposition(|&byte| byte == b'\n').unwrap_or(0);
    let end = bytes.len().min(first_fault + SAMPLE_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[line_start..end], end == bytes.len());
    detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Deny)
}

/// Joining files leaves their byte order marks in the middle.
fn with_plain_lines(text: Cow<'_, str>) -> Cow<'_, str> {
    if !text.contains('\r') && !text.contains('\u{feff}') && !text.ends_with(END_MARKS) {
        return text;
    }
    let mut plain = text.trim_end_matches(END_MARKS).replace('\u{feff}', "");
    // A file may be large, so each copy goes before the next is made.
    drop(text);
    for line_end in ["\r\r\n", "\r\n", "\r"] {
        plain = plain.replace(line_end, "\n");
    }
    plain.into()
}

/// The lines that are not blank, each with its number.
pub(super) fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}

/// As [`numbered_lines`], for formats that have comments.
pub(super) fn uncommented_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    numbered_lines(text).filter(|(_, line)| !line.starts_with('#') && !line.starts_with("//"))
}
