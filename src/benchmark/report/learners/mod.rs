//! What experiments on learners report: how often a model was right, and what it cost.

mod records;
mod runs;
mod table;
#[cfg(test)]
mod tests;

pub(super) use records::RUN_COLUMNS;
pub use records::{RunRecord, RunsRecord};
pub use runs::Runs;
pub(super) use runs::Spread;
pub use table::costs_table;
pub(super) use table::repetitions;
