//! TOML, with errors that name the field and the line.

use serde::Deserialize;

use crate::base::diagnostic::Diagnostic;

pub fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Diagnostic> {
    let located = |error: &toml::de::Error| {
        let diagnostic = Diagnostic::new(error.message());
        match error.span() {
            Some(span) => diagnostic.at_offset(text, span.start),
            None => diagnostic,
        }
    };
    let document = toml::Deserializer::parse(text).map_err(|error| located(&error))?;
    serde_path_to_error::deserialize(document)
        .map_err(|error| located(error.inner()).at_path(error.path()))
}
