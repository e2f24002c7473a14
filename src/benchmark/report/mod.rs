//! Results for people and for spreadsheets: summaries, comparisons, tables, charts and diagrams.

mod basis;
pub mod charts;
pub mod comparison;
mod counting;
pub mod crosscheck;
mod diagram;
pub mod equivalence;
mod extent;
pub(crate) mod figures;
mod grid;
mod html;
mod learners;
mod published;
mod records;
mod scores;
mod sequence;
mod summary;
mod table;
#[cfg(test)]
mod tests;
mod view;

pub use counting::{Failures, Unit};
pub use diagram::{Diagram, Marks};
pub use grid::{Grid, TableFormat};
pub use html::{html_report, html_table};
pub use learners::{RunRecord, Runs, RunsRecord, costs_table};
pub use published::Agreement;
pub use records::{ResultRecord, SummaryRecord, results_csv, summary_csv};
pub use scores::scores_table;
pub use sequence::sequence_diagram;
pub use summary::{Cell, Summary};
pub use table::Table;
pub use view::View;
