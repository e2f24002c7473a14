//! The names of the files that a chart or a table is written to.

use crate::benchmark::report::TableFormat;
use crate::benchmark::report::charts::ChartFormat;

/// The names of a chart in every format.
pub(super) fn chart_files(stem: &str) -> Vec<String> {
    ChartFormat::ALL.iter().map(|format| format!("{stem}.{format}")).collect()
}

pub(super) fn table_files(stem: &str) -> Vec<String> {
    TableFormat::ALL.iter().map(|format| format!("{stem}.{format}")).collect()
}
