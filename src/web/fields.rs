//! A form's fields as they were typed, so that a page can show them again.

use std::borrow::Cow;
use std::str::FromStr;
use std::sync::LazyLock;

use axum::extract::{FromRequest, Request};
use regex::Regex;

use super::body::Limited;
use super::error::Problem;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::benchmark::experiment::MAX_SPEC_BYTES;

/// The form for a copy holds its spec twice, and a form's encoding triples most signs.
const MAX_FORM_BYTES: usize = 8 * MAX_SPEC_BYTES;

/// A number as pages print it, such as `86,400`.
static GROUPED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?$").expect("the pattern is valid")
});

#[derive(Clone, Debug, Default)]
pub(super) struct Fields(Vec<(String, String)>);

impl<S: Send + Sync> FromRequest<S> for Fields {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Result<Self, Problem> {
        Ok(Self::parse(&Limited::<MAX_FORM_BYTES>::from_request(request, state).await?.0))
    }
}

impl Fields {
    pub fn parse(body: &[u8]) -> Self {
        Self(form_urlencoded::parse(body).into_owned().collect())
    }

    pub fn add(&mut self, name: impl Into<String>, value: impl ToString) {
        self.0.push((name.into(), value.to_string()));
    }

    /// The first value of a field; empty if it has none.
    pub fn get(&self, name: &str) -> &str {
        self.0.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value)
    }

    pub fn get_or<'a>(&'a self, name: &str, default: &'a str) -> &'a str {
        Some(self.get(name)).filter(|value| !value.trim().is_empty()).unwrap_or(default)
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// The lines of a field that are not blank, without spaces at their ends.
    pub fn lines(&self, name: &str) -> impl Iterator<Item = &str> {
        self.all(name).flat_map(str::lines).map(str::trim).filter(|line| !line.is_empty())
    }

    /// Gives a field this value in the place of those that it has.
    pub fn set(&mut self, name: &str, value: impl ToString) {
        self.take(name);
        self.add(name, value);
    }

    /// Removes the fields with such names, and gives them.
    pub fn take_all(&mut self, is_taken: impl Fn(&str) -> bool) -> Self {
        Self(self.0.extract_if(.., |(name, _)| is_taken(name)).collect())
    }

    pub fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// The text that [`Fields::parse`] reads.
    pub fn encoded(&self) -> String {
        form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.0).finish()
    }

    /// Removes the values of a field, and gives them.
    pub fn take(&mut self, name: &str) -> Vec<String> {
        self.0.extract_if(.., |(key, _)| key == name).map(|(_, value)| value).collect()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(|(name, value)| name.len() + value.len()).sum()
    }

    /// As [`Fields::number`], for a field that may be left empty.
    pub fn number_or<T: FromStr>(
        &self,
        name: &str,
        expected: &str,
        default: T,
    ) -> Result<T, Diagnostic> {
        Ok(self.optional_number(name, expected)?.unwrap_or(default))
    }

    /// As [`Fields::number`], but `None` for a field that is left empty.
    pub fn optional_number<T: FromStr>(
        &self,
        name: &str,
        expected: &str,
    ) -> Result<Option<T>, Diagnostic> {
        let is_given = !self.get(name).trim().is_empty();
        is_given.then(|| self.number(name, expected)).transpose()
    }

    /// Whether the box with this name and value is ticked.
    pub fn has(&self, name: &str, value: &str) -> bool {
        self.0.iter().any(|(key, other)| key == name && other == value)
    }

    pub fn number<T: FromStr>(&self, name: &str, expected: &str) -> Result<T, Diagnostic> {
        number(name, self.get(name), expected)
    }
}

pub(super) fn number<T: FromStr>(field: &str, text: &str, expected: &str) -> Result<T, Diagnostic> {
    ungrouped(text.trim()).parse().map_err(|_| {
        let found = if text.trim().is_empty() { "empty".to_owned() } else { quoted(text) };
        Diagnostic::new(format!("must be {expected}, not {found}")).in_field(field)
    })
}

fn ungrouped(text: &str) -> Cow<'_, str> {
    if GROUPED.is_match(text) { text.replace(',', "").into() } else { text.into() }
}

/// The values in a field, which commas or spaces separate.
pub(super) fn list<'a>(field: &str, text: &'a str) -> Result<Vec<Cow<'a, str>>, Diagnostic> {
    let mut values = Vec::new();
    for word in text.split_whitespace().map(|word| word.trim_matches(',')) {
        let parts = Vec::from_iter(word.split(',').filter(|part| !part.is_empty()));
        // Nobody lists `000` or `050` as a value of its own.
        let is_padded =
            |part: &&str| matches!(part.as_bytes(), [b'0', second, ..] if second.is_ascii_digit());
        let has_padding = parts.iter().skip(1).any(is_padded);
        let is_grouped = GROUPED.is_match(word);
        if is_grouped && has_padding {
            values.push(ungrouped(word));
        } else if has_padding || (parts.len() == 2 && (is_grouped || is_decimal(word))) {
            let message = format!(
                "{} could be one number or two; write 2500 or 0.5 for one, and put a space after the comma for two",
                quoted(word)
            );
            return Err(Diagnostic::new(message).in_field(field));
        } else {
            values.extend(parts.into_iter().map(Cow::from));
        }
    }
    Ok(values)
}

/// Whether it may be a fraction with a decimal comma, such as `0,5`.
fn is_decimal(word: &str) -> bool {
    word.starts_with("0,") && !word.contains('.')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::diagnostic::grouped;
    use crate::models::automata::testing::seeded;

    proptest! {
        #![proptest_config(seeded(200))]
        #[test]
        fn a_number_is_read_as_it_is_printed(count: u32) {
            prop_assert_eq!(number("f", &grouped(count), ""), Ok(count));
        }
    }

    #[test]
    fn a_comma_that_groups_no_thousands_is_refused() {
        for text in ["0,500", "1,5", "10,00", "1,0000", ",100"] {
            assert!(number::<f64>("f", text, "").is_err(), "{text}");
        }
    }

    #[test]
    fn a_comma_in_a_list_is_guessed_at_only_where_it_has_one_meaning() {
        let values = |text| list("f", text).unwrap().join(" ");
        assert_eq!(values("1,2,3 10, 100,"), "1 2 3 10 100");
        assert_eq!(values("0,1,2 0,0.5 100,200,300"), "0 1 2 0 0.5 100 200 300");
        assert_eq!(values("100, 1,000, 10,050 1,000,000"), "100 1000 10050 1000000");
        for text in ["2,500", "0,1", "0,05", "100,1,000"] {
            assert!(list("f", text).unwrap_err().message.contains("one number or two"), "{text}");
        }
    }
}
