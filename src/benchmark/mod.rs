//! Benchmarks: many trials, and what can be concluded from them.
//!
//! An `experiment` turns a spec into trials, and each trial into rows. `report` makes summaries,
//! comparisons, tables and charts of the rows. A `challenge` freezes its trials so that entrants can
//! be added later, a `bundle` holds an experiment in one file, and the `explorer` shows single trials
//! to students. A `suite` is a named set of real subjects.
//! Start reading at `experiment/trial.rs`.

pub mod bundle;
pub mod challenge;
pub mod experiment;
pub mod explorer;
pub mod report;
pub mod suite;
