//! What experiments on learners report: how often a model was right, and what it cost.

mod records;
mod table;
#[cfg(test)]
mod tests;

pub(super) use records::{RUN_COLUMNS, RUNS_COLUMNS};
pub use records::{RunRecord, RunsRecord};
pub(super) use table::{all_figures, costs_table, repetitions};
