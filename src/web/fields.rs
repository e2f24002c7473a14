//! A form's fields as they were typed, so that a page can show them again.

use std::str::FromStr;

use axum::extract::{FromRequest, Request};

use super::body::Limited;
use super::error::Problem;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::benchmark::experiment::MAX_SPEC_BYTES;

#[derive(Clone, Debug, Default)]
pub(super) struct Fields(Vec<(String, String)>);

impl<S: Send + Sync> FromRequest<S> for Fields {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Result<Self, Problem> {
        Ok(Self::parse(&Limited::<MAX_SPEC_BYTES>::from_request(request, state).await?.0))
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
    text.trim().parse().map_err(|_| {
        let found = if text.trim().is_empty() { "empty".to_owned() } else { quoted(text) };
        Diagnostic::new(format!("must be {expected}, not {found}")).in_field(field)
    })
}
