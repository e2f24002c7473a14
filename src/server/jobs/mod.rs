//! The one queue, which runs all background work: experiments, challenge entries, covers and refactorings.
//!
//! A job is a number of units, such as trials, and runs in steps of a few units.
//!
//! 1. `admission` chooses which of the store's unfinished jobs are loaded.
//! 2. `turns` decides whose step gets the next thread.
//! 3. `steps` runs that step and stores it, with the rules for cancelling, stops and crashes.
//!
//! `scheduler` holds the loops that join them. None of these knows one kind from another. A kind is
//! a file in `kinds` that implements the trait in `job.rs`, which is the place to start reading.
//!
//! Nothing here has to survive the process. After a restart the store says what is missing, and
//! that is run.

mod admission;
mod job;
mod kinds;
mod metrics;
mod scheduler;
mod steps;
mod turns;

pub use metrics::Counts;
pub use scheduler::{Executor, Jobs};
