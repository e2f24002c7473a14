//! Columns that are known by their values, whatever their headings say.

use super::csv_row::Row;
use super::timestamp::{TimeCell, Timeline};
use crate::models::formats::ReadOptions;

/// How a missing time is spelled.
const NO_TIME: &[&str] = &["", "-", "NA", "N/A", "NaN", "NaT", "null", "None", "#N/A"];
/// The stages of the standard lifecycle of XES, also as participles.
const STAGES: &str = "assign assigned ate_abort autoskip complete completed manualskip pi_abort \
                      reassign resume resumed schedule scheduled start started suspend suspended \
                      unknown withdraw withdrawn abort aborted";

pub(super) fn is_complete(stage: &str) -> bool {
    ["complete", "completed"].iter().any(|word| stage.eq_ignore_ascii_case(word))
}

/// Whether a column has only stages of a lifecycle, and some that complete.
pub(super) fn has_stages(rows: &[Row], column: usize) -> bool {
    let is_stage = |cell: &str| STAGES.split(' ').any(|stage| cell.eq_ignore_ascii_case(stage));
    let cells = || rows.iter().map(|row| row.cell(column)).filter(|cell| !cell.is_empty());
    cells().all(is_stage) && cells().any(is_complete)
}

/// Whether a column has a stage that does not complete.
pub(super) fn has_open_stage(rows: &[Row], column: usize) -> bool {
    rows.iter().map(|row| row.cell(column)).any(|cell| !cell.is_empty() && !is_complete(cell))
}

/// The time that these columns give together.
pub(super) fn time_in(row: &Row, columns: &[usize]) -> Option<TimeCell> {
    let is_given = |cell: &&str| !NO_TIME.iter().any(|none| none.eq_ignore_ascii_case(cell));
    let parts = Vec::from_iter(columns.iter().map(|&column| row.cell(column)).filter(is_given));
    (!parts.is_empty()).then(|| TimeCell { text: parts.join(" ").into(), line: row.line })
}

/// The times of these columns, if the rows have some and all can be read.
pub(super) fn timeline(rows: &[Row], columns: &[usize], options: &ReadOptions) -> Option<Timeline> {
    let cells = Vec::from_iter(rows.iter().filter_map(|row| time_in(row, columns)));
    Timeline::all(&cells, options).ok().filter(|_| !cells.is_empty())?.into_iter().next()
}
