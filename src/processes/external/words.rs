//! Labels as the words of the protocols of learners and oracles.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

/// The answer of a machine that has no transition.
pub(super) const NONE: &str = "%none";
const EMPTY: &str = "%empty";
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'%');

/// Printable ASCII, so that every language splits a line alike. No two labels share a word.
pub(super) fn word(label: &str) -> String {
    if label.is_empty() {
        EMPTY.to_owned()
    } else {
        utf8_percent_encode(label, ESCAPED).to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_could_split_a_line_or_pass_for_another_word_is_escaped() {
        let labels = ["SYN(V,0)/x", "a b\r\n", "", "%none", "%20", "é\u{a0}\0"];
        let words = ["SYN(V,0)/x", "a%20b%0D%0A", EMPTY, "%25none", "%2520", "%C3%A9%C2%A0%00"];
        assert_eq!(labels.map(word), words);
    }
}
