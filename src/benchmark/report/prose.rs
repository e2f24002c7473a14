//! Our messages as pages show them.

use std::fmt::Display;
use std::sync::LazyLock;

use regex::Regex;

/// A quotation ends at the first backtick that is not within a word.
static QUOTATION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\B`(.*?)`\B").expect("the pattern is valid"));

/// Messages quote in backticks, as terminals and programs expect. On a page they get quotation marks.
pub fn plain(message: impl Display) -> String {
    QUOTATION.replace_all(&message.to_string(), "“$1”").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_pairs_of_backticks_become_quotation_marks() {
        assert_eq!(plain("`k` is `it`s`, not `` (`$1`)"), "“k” is “it`s”, not “” (“$1”)");
        assert_eq!(plain("a ` alone"), "a ` alone");
    }
}
