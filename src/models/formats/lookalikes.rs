//! Labels or cases that differ, but look the same.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use crate::base::diagnostic::quoted;

/// Soft hyphens, joiners, marks of direction and selectors of variants.
fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{2069}' | '\u{fe00}'..='\u{fe0f}')
}

fn appearance(label: &str) -> String {
    let visible = String::from_iter(label.nfkc().filter(|&it| !is_invisible(it)));
    Vec::from_iter(visible.split_whitespace()).join(" ")
}

/// The label with a code for each character that is not plain ASCII.
fn revealed(label: &str) -> String {
    let shown = |character: char| match character {
        ' '..='~' => character.to_string(),
        _ => format!("<U+{:04X}>", u32::from(character)),
    };
    quoted(&String::from_iter(label.chars().map(shown)))
}

/// A warning on the first two texts that a reader could not tell apart. `things` says what they are.
pub(super) fn warning<'a>(
    mut texts: impl Iterator<Item = &'a str>,
    things: &str,
) -> Option<String> {
    let mut seen = HashMap::new();
    let (first, second) =
        texts.find_map(|text| Some((seen.insert(appearance(text), text)?, text)))?;
    Some(format!(
        "{} and {} look alike, but were read as different {things}",
        revealed(first),
        revealed(second)
    ))
}
