//! JSON, with errors that name the field and the line.

use serde::Deserialize;

use crate::base::diagnostic::Diagnostic;

/// Reads one JSON value, and refuses anything after it.
pub fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Diagnostic> {
    let mut document = serde_json::Deserializer::from_str(text);
    let value = serde_path_to_error::deserialize(&mut document)
        .map_err(|error| located(error.inner()).at_path(error.path()))?;
    document.end().map_err(|error| located(&error))?;
    Ok(value)
}

fn located(error: &serde_json::Error) -> Diagnostic {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    let mut diagnostic = Diagnostic::new(cause).on_line(error.line());
    diagnostic.column = u32::try_from(error.column().max(1)).ok();
    diagnostic
}

/// Outside strings. It bounds the number of values, before memory is spent on them.
pub(crate) fn comma_count(text: &str) -> usize {
    let (mut count, mut is_quoted, mut bytes) = (0, false, text.bytes());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => is_quoted = !is_quoted,
            b',' if !is_quoted => count += 1,
            _ => {}
        }
    }
    count
}
