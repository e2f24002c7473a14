//! Finding the table in a CSV file: its delimiter, and its header below any title.

use csv::StringRecord;

use super::columns::recognised;
use super::csv_row::{Row, rows};
use crate::models::formats::ReadOptions;

/// The header is looked for in so many rows, within so many bytes.
const SAMPLE_ROWS: usize = 50;
const SAMPLE_BYTES: usize = 256 * 1024;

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
        let delimiters = options.delimiter.map_or(b"|\t;,".to_vec(), |it| vec![it.byte()]);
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
