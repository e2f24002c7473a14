//! Results for people and for spreadsheets: summaries, comparisons, tables, charts and diagrams.
//!
//! A [`Summary`] gathers an experiment's rows into a [`Cell`] for each setting and measure, and
//! `aggregator` decides how failures and rounds count there. A [`View`] chooses the slice of a
//! summary that one table or chart shows. `comparison` reads the rows themselves, since its tests
//! pair the entrants on each instance. `check`, `crosscheck` and `equivalence` put the results of
//! those tools into words. Start reading at `summary.rs`.

pub mod aggregator;
mod basis;
mod cell;
pub mod charts;
pub mod check;
pub mod comparison;
mod counting;
pub mod crosscheck;
mod curves;
mod diagram;
pub mod equivalence;
mod extent;
pub(crate) mod figures;
mod grid;
mod html;
mod layout;
mod learners;
pub(crate) mod price;
pub(crate) mod prose;
mod published;
mod records;
mod runs;
mod scores;
mod sequence;
mod summary;
mod sweeps;
mod table;
#[cfg(test)]
mod tests;
mod view;

pub use aggregator::Failures;
pub use cell::Cell;
pub use counting::Unit;
pub use curves::{Curves, CurvesOffer};
pub use diagram::{Diagram, Marks};
pub use grid::{Grid, TableFormat};
pub use html::html_report;
pub use layout::{Layout, html_table, scores_table, terminal_table};
pub use learners::{RunRecord, RunsRecord};
pub use published::Agreement;
pub use records::{ResultRecord, SummaryRecord, results_csv, summary_csv};
pub use runs::Runs;
pub use sequence::sequence_diagram;
pub use summary::Summary;
pub use table::Table;
pub use view::View;
