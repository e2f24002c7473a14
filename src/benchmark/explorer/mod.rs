//! What students explore: one small program, its traces, and what a miner or learner makes of it.
//!
//! All of it follows from [`Settings`], which fit in a URL. Nothing is stored.

mod coverage;
mod departures;
mod gallery;
mod lessons;
mod merges;
mod paths;
mod playground;
mod rounds;
mod settings;
mod specimen;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub use coverage::Coverage;
pub use gallery::{Exhibit, Gallery};
pub use lessons::Lesson;
pub use merges::Merges;
pub use playground::{Playground, Verdict};
pub use rounds::{Round, learn};
pub use settings::{Control, MAX_CODE_BYTES, Settings, View, WEIGHTS};
pub use specimen::Specimen;

use crate::base::budget::{Budget, Exhausted, MEGABYTE};
use crate::base::diagnostic::Diagnostic;

const SECONDS: u64 = 2;
const MEGABYTES: usize = 128;

/// All the work of one request shares this budget.
pub fn budget() -> Budget {
    Budget::new(Duration::from_secs(SECONDS), MEGABYTES * MEGABYTE)
}

/// Why a view cannot be shown.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Refusal {
    #[error(transparent)]
    Invalid(#[from] Diagnostic),
    #[error(
        "{0}. The explorer works for {SECONDS} seconds and in {MEGABYTES} MB at most; try smaller \
         settings, or run an experiment"
    )]
    TooMuch(#[from] Exhausted),
}

impl Refusal {
    fn because(cause: impl ToString) -> Self {
        Self::Invalid(Diagnostic::new(cause.to_string()))
    }
}

pub type Result<T> = std::result::Result<T, Refusal>;
