//! Finding the table in a CSV file: its delimiter, and its header below any title.

use csv::{ReaderBuilder, StringRecord, Trim};

use super::columns::recognised;
use crate::base::diagnostic::Diagnostic;
use crate::models::formats::{Delimiter, ReadOptions};

/// The header is looked for in so many rows, within so many bytes.
const SAMPLE_ROWS: usize = 50;
const SAMPLE_BYTES: usize = 256 * 1024;

pub(super) struct Row {
    pub line: usize,
    pub cells: StringRecord,
}

pub(super) struct Table {
    pub delimiter: u8,
    /// The first rows, from the header on.
    pub sample: Vec<Row>,
    /// The rows above the header.
    pub titles: usize,
    /// How many of the columns that a log needs the header names.
    pub recognised: usize,
}

impl Table {
    /// `None` if no delimiter gives two columns.
    pub fn find(text: &str, options: &ReadOptions) -> Option<Self> {
        let delimiters: &[u8] = match options.delimiter {
            None => b"|\t;,",
            Some(Delimiter::Comma) => b",",
            Some(Delimiter::Semicolon) => b";",
            Some(Delimiter::Tab) => b"\t",
            Some(Delimiter::Bar) => b"|",
        };
        let start = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
        let tables = delimiters.iter().filter_map(|&byte| Self::split_by(byte, start, options));
        tables.max_by_key(|table| (table.recognised, table.is_regular(), table.header().len()))
    }

    fn split_by(delimiter: u8, text: &str, options: &ReadOptions) -> Option<Self> {
        let mut sample: Vec<_> =
            rows(text, delimiter).map_while(Result::ok).take(SAMPLE_ROWS).collect();
        let filled = |row: &Row| row.cells.iter().filter(|cell| !cell.is_empty()).count();
        let widest = sample.iter().map(filled).max().filter(|&widest| widest > 1)?;
        let named = |row: &Row| recognised(&row.cells, options);
        let titles = (sample.iter().position(|row| named(row) == 2))
            .or_else(|| sample.iter().position(|row| filled(row) > (widest / 2).max(1)))?;
        sample.drain(..titles);
        Some(Self { delimiter, recognised: named(&sample[0]), sample, titles })
    }

    pub fn header(&self) -> &StringRecord {
        &self.sample[0].cells
    }

    /// Whether there are rows below the header, nearly all as wide as it.
    pub fn is_regular(&self) -> bool {
        let fitting =
            self.sample.iter().filter(|row| row.cells.len() == self.header().len()).count();
        fitting > 1 && 10 * fitting >= 9 * self.sample.len()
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
