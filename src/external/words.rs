//! Labels as the words of the learners' protocol.

use std::fmt::Write;

/// The answer of a machine that has no transition.
pub(super) const NONE: &str = "%none";
const EMPTY: &str = "%empty";

/// Printable ASCII, so that every language splits a line alike. No two labels share a word.
pub(super) fn word(label: &str) -> String {
    let mut word = String::from(if label.is_empty() { EMPTY } else { "" });
    for byte in label.bytes() {
        if byte.is_ascii_graphic() && byte != b'%' {
            word.push(byte.into());
        } else {
            _ = write!(word, "%{byte:02X}");
        }
    }
    word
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
