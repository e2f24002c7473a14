//! Labels for tools that take only plain symbols, and back.
//!
//! A character that a tool cannot take becomes its code, as in `Register_uni0020_request`.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::LabelMap;
use crate::models::automata::Alphabet;

static CODE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("_uni([0-9A-F]{4,6})_").expect("it is valid"));
const EMPTY: &str = "_uni0000_";

/// The label with only ASCII letters, digits and `_`, which is all that FlexFringe takes.
pub(super) fn as_identifier(label: &str) -> String {
    encoded(label, |character| character.is_ascii_alphanumeric() || character == '_')
}

/// The label without white space and control characters. An ordinary one stays as it is.
pub(crate) fn as_word(label: &str) -> String {
    let is_plain = |character: char| !character.is_whitespace() && !character.is_control();
    match !label.is_empty() && label.chars().all(is_plain) && decoded(label) == label {
        true => label.to_owned(),
        false => encoded(label, is_plain),
    }
}

fn encoded(label: &str, is_plain: impl Fn(char) -> bool) -> String {
    let mut symbol = String::new();
    for (offset, character) in label.char_indices() {
        // What follows could become a code together with the next character's own.
        let starts_like_code = label[offset..].strip_prefix("_uni").is_some_and(|rest| {
            rest.bytes().take(4).filter(|it| matches!(it, b'0'..=b'9' | b'A'..=b'F')).count() == 4
        });
        if is_plain(character) && !starts_like_code {
            symbol.push(character);
        } else {
            symbol += &format!("_uni{:04X}_", u32::from(character));
        }
    }
    if symbol.is_empty() { EMPTY.to_owned() } else { symbol }
}

/// The label that a symbol stands for.
pub(super) fn decoded(symbol: &str) -> Cow<'_, str> {
    if symbol == EMPTY {
        return "".into();
    } else if !symbol.contains("_uni") {
        return symbol.into();
    }
    CODE.replace_all(symbol, |found: &Captures| {
        let character = u32::from_str_radix(&found[1], 16).ok().and_then(char::from_u32);
        character.map_or_else(|| found[0].to_owned(), String::from)
    })
}

/// Gives each symbol with a code its label.
pub(super) fn decoding(symbols: &Alphabet) -> LabelMap {
    let pairs = symbols.labels().map(|symbol| (symbol, decoded(symbol).into_owned()));
    LabelMap::from_pairs(pairs.filter(|(symbol, label)| symbol != label))
}

/// Gives each label of a model the spelling that it has in the `traces` that were mined.
pub(super) fn restoring(model: &Alphabet, traces: &Alphabet) -> LabelMap {
    let foreign = model.labels().filter(|label| traces.symbol(label).is_none());
    let original = |label: &str| {
        // A reader takes a label of the traces for a symbol, if it has what looks like a code.
        let lookalike = || traces.labels().find(|it| it.contains("_uni") && decoded(it) == label);
        Some(decoded(label).into_owned())
            .filter(|it| traces.symbol(it).is_some())
            .or_else(|| lookalike().map(String::from))
    };
    LabelMap::from_pairs(foreign.take(traces.len()).filter_map(|it| Some((it, original(it)?))))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::models::automata::testing::seeded;

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn an_identifier_gives_its_label_back(label in "([a_u é>😀]|_uni0041_|_uni0041|0041){0,6}") {
            let symbol = as_identifier(&label);
            prop_assert!(symbol.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_'));
            prop_assert_eq!(decoded(&symbol), label);
        }
    }
}
