//! Character references such as `&#10;`, which spell what a format has no room for.

use std::borrow::Cow;

/// Turns into references the control characters, and others that are special in some format.
pub(super) fn encode(text: &str, is_special: impl Fn(char) -> bool) -> String {
    let mut encoded = String::new();
    for (offset, character) in text.char_indices() {
        if name(&text[offset..]).is_some() {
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

pub(super) fn decode(mut text: &str) -> Cow<'_, str> {
    if !text.contains('&') {
        return text.into();
    }
    let mut decoded = String::new();
    while let Some(offset) = text.find('&') {
        decoded.push_str(&text[..offset]);
        let known = name(&text[offset..]).and_then(|name| Some((entity(name)?, name.len() + 2)));
        let (character, length) = known.unwrap_or(('&', 1));
        decoded.push(character);
        text = &text[offset + length..];
    }
    (decoded + text).into()
}

/// The name in `&name;`, if `text` starts with such a thing.
fn name(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('&')?;
    let length = rest.bytes().take_while(|&b| b.is_ascii_alphanumeric() || b == b'#').count();
    rest[length..].starts_with(';').then(|| &rest[..length])
}

fn entity(name: &str) -> Option<char> {
    Some(match name {
        "amp" => '&',
        "lt" => '<',
        "gt" => '>',
        "quot" => '"',
        "apos" => '\'',
        "nbsp" => '\u{a0}',
        "epsilon" => 'ε',
        _ => char::from_u32(match name.strip_prefix("#x") {
            Some(digits) => u32::from_str_radix(digits, 16).ok()?,
            None => name.strip_prefix('#')?.parse().ok()?,
        })?,
    })
}
