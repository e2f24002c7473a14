//! Character references such as `&#10;`, which spell what a format has no room for.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

static REFERENCE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("&[#0-9A-Za-z]*;").expect("it is valid"));

/// Turns into references the control characters, and others that are special in some format.
pub(super) fn encode(text: &str, is_special: impl Fn(char) -> bool) -> String {
    let mut lookalikes = REFERENCE.find_iter(text).map(|found| found.start()).peekable();
    let mut encoded = String::new();
    for (offset, character) in text.char_indices() {
        if lookalikes.next_if_eq(&offset).is_some() {
            encoded.push_str("&amp;");
        } else if is_special(character)
            || character == '\u{feff}'
            || (character.is_control() && character != '\n')
        {
            encoded.push_str(&format!("&#{};", u32::from(character)));
        } else {
            encoded.push(character);
        }
    }
    encoded
}

/// Resolves HTML's named references and all numeric ones. Any other `&` stays as it is.
pub(super) fn decode(text: &str) -> Cow<'_, str> {
    REFERENCE.replace_all(text, |found: &Captures| {
        let reference = &found[0];
        // HTML forbids references to control characters, but `encode` writes them.
        let code =
            reference.strip_prefix("&#").and_then(|it| it.trim_end_matches(';').parse().ok());
        match code.and_then(char::from_u32) {
            Some(character) => character.to_string(),
            None => html_escape::decode_html_entities(reference).into_owned(),
        }
    })
}
