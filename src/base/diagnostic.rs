//! Errors in what a user wrote, with the place they point at.

use std::fmt;

/// What is wrong with some input, and where.
#[derive(Clone, Debug, Default, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The cause, in words.
    pub message: String,
    /// The name of the file, if that is known.
    pub file: Option<String>,
    /// A path into structured input, such as `miners[1]`.
    pub field: Option<String>,
    /// Counted from 1.
    pub line: Option<u32>,
    /// Counted from 1, in characters.
    pub column: Option<u32>,
    pub(crate) kind: DiagnosticKind,
}

/// The mistakes that some caller tells apart, so that none has to read a message.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum DiagnosticKind {
    /// Nothing has this name, among the miners, the classes, the declarations or the like.
    UnknownName(String),
    /// A setting names no parameter of the thing that it is given for.
    UnknownParameter,
    /// A model was expected, and the file reads as traces, as nearly any text does.
    TracesInsteadOfModel,
    /// The input is sound, but a live system that it names has failed.
    SystemFailed,
    #[default]
    Other,
}

impl Diagnostic {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    #[must_use]
    pub(crate) fn of_kind(mut self, kind: DiagnosticKind) -> Self {
        self.kind = kind;
        self
    }

    #[must_use]
    pub(crate) fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.file = Some(file.to_string());
        self
    }

    #[must_use]
    pub(crate) fn in_field(mut self, field: impl Into<String>) -> Self {
        self.field = Some(field.into());
        self
    }

    /// Names the field at which deserialising stopped, and puts Rust's types into plain words.
    #[must_use]
    pub(crate) fn at_path(mut self, path: &serde_path_to_error::Path) -> Self {
        for (jargon, plain) in [
            ("expected u32", "expected a whole number from 0 to 4,294,967,295"),
            ("expected u64", "expected a whole number, 0 or more"),
            ("expected usize", "expected a whole number, 0 or more"),
            ("expected f64", "expected a number"),
            ("expected a sequence", "expected a list in square brackets"),
        ] {
            self.message = self.message.replace(jargon, plain);
        }
        self.field = Some(path.to_string()).filter(|path| path != "." && path != "?");
        self
    }

    #[must_use]
    pub(crate) fn on_line(mut self, line: usize) -> Self {
        self.line = u32::try_from(line).ok();
        self
    }

    /// Points at a byte offset in `text`.
    #[must_use]
    pub(crate) fn at_offset(mut self, text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let line_so_far = before.rsplit('\n').next().unwrap_or_default();
        self.column = u32::try_from(line_so_far.chars().count() + 1).ok();
        self.on_line(before.matches('\n').count() + 1)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{file}: ")?;
        }
        match (self.line, self.column) {
            (Some(line), Some(column)) => write!(f, "line {line}, column {column}: ")?,
            (Some(line), None) => write!(f, "line {line}: ")?,
            _ => {}
        }
        if let Some(field) = &self.field {
            write!(f, "{field}: ")?;
        }
        f.write_str(&self.message)
    }
}

/// A user's text as a message quotes it: short, and with control characters made visible.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    let mut shown = String::from("`");
    for (index, character) in text.chars().enumerate() {
        if index == LONGEST {
            shown.push('…');
            break;
        } else if character.is_control() {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown + "`"
}

/// A count as people read it, such as `56,000`.
pub fn grouped(count: impl fmt::Display) -> String {
    let digits = count.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A count with its noun, such as `1 trial` or `56,000 trials`.
pub fn counted(count: impl fmt::Display, noun: &str) -> String {
    let count = grouped(count);
    let ending = if count == "1" { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_position_counts_characters_not_bytes() {
        let error = Diagnostic::new("no").at_offset("a\néé!", 6).in_file("f");
        assert_eq!(error.to_string(), "f: line 2, column 3: no");
    }

    #[test]
    fn quoting_shortens_and_defuses() {
        assert_eq!(quoted("a\u{1b}[2J"), "`a\\u{1b}[2J`");
        assert_eq!(quoted(&"x".repeat(500)).chars().count(), 63);
    }

    #[test]
    fn counts_read_naturally() {
        assert_eq!(counted(1, "trial"), "1 trial");
        assert_eq!(counted(1_234_567, "trial"), "1,234,567 trials");
    }
}
