//! Intervals, and tests for paired scores.

#[allow(unnameable_types, reason = "only a hidden variant of `Measure` leads to it")]
mod averaging;
mod bootstrap;
mod friedman;
mod means;
mod paired;
mod ranks;
mod rising;
#[cfg(test)]
mod tests;
mod wilcoxon;

pub use averaging::Averaging;
use bootstrap::Bootstrap;
pub use friedman::{Friedman, critical_difference, mean_ranks};
pub use means::{Interval, Mean, quantiles};
pub use paired::PairedIntervals;
pub use rising::log_rising;
pub use wilcoxon::{Wilcoxon, holm};

/// The level of every test.
pub const ALPHA: f64 = 0.05;
