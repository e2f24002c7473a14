//! The rows of a CSV file.

use csv::{ReaderBuilder, StringRecord, Trim};

use crate::base::diagnostic::Diagnostic;

pub(super) struct Row {
    pub line: usize,
    pub cells: StringRecord,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        let cell = self.cells.get(column).unwrap_or_default();
        // Quotes after a space are left in by the parser.
        let unquoted = cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"'));
        unquoted.filter(|inside| !inside.contains('"')).unwrap_or(cell)
    }

    pub fn fault(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).on_line(self.line)
    }

    /// Fails if it has text beyond the header's columns.
    pub fn check_width(&self, width: usize) -> Result<(), Diagnostic> {
        if self.cells.iter().skip(width).all(str::is_empty) {
            return Ok(());
        }
        let cells = self.cells.len();
        Err(self.fault(format!(
            "the row has {cells} cells, but the header has {width}; \
             put a cell in double quotes if it holds the delimiter"
        )))
    }
}

/// The rows that have a cell with text, with the cells trimmed.
pub(super) fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Result<Row, Diagnostic>> {
    let mut reader = (ReaderBuilder::new().delimiter(delimiter).has_headers(false))
        .flexible(true)
        .trim(Trim::All)
        .from_reader(text.as_bytes());
    let (mut start, mut next_line) = (0, 1);
    let all = std::iter::from_fn(move || {
        let mut cells = StringRecord::new();
        let outcome = reader.read_record(&mut cells);
        let end = (reader.position().byte() as usize).min(text.len());
        let raw = &text.as_bytes()[start..end];
        let count = |byte| raw.iter().filter(|&&b| b == byte).count();
        let line = next_line + raw.iter().take_while(|&&byte| byte == b'\n').count();
        (start, next_line) = (end, next_line + count(b'\n'));
        let fault = |message: String| Some(Err(Diagnostic::new(message).on_line(line)));
        match outcome {
            Ok(false) => None,
            Err(error) => fault(error.to_string()),
            // The parser would take the rows that follow for the text of one cell.
            Ok(true) if next_line > line + 1 && count(b'"') % 2 == 1 => {
                fault("a `\"` in this row is never closed".to_owned())
            }
            Ok(true) => Some(Ok(Row { line, cells })),
        }
    });
    all.filter(|row| !row.as_ref().is_ok_and(|row| row.cells.iter().all(str::is_empty)))
}
