//! Means of the metrics that nothing is ranked by, such as the CPU time.

use super::{Pool, Scope};
use crate::base::stats::Mean;
use crate::benchmark::experiment::{Outcome, Setting};

/// One entrant's values of the scope's metric in one class. No value stands in for a missing one.
pub(crate) struct Described {
    pub mean: Mean,
    /// Failed trials that are in the mean.
    pub failed: u64,
    /// Runs in the mean that ended in a wrong model.
    pub wrong: u64,
    /// Trials that ended without a value.
    pub lacking: u64,
}

impl Described {
    pub fn new(pool: &Pool, scope: Scope, class: usize, entrant: usize) -> Self {
        let plan = pool.plan();
        let mean = if plan.is_log(class) { Mean::of_dependent_values() } else { Mean::default() };
        let mut described = Self { mean, failed: 0, wrong: 0, lacking: 0 };
        for setting in scope.settings(plan, class) {
            let setting = Setting { entrant, ..setting };
            for seen in pool.programs(class).filter_map(|at| pool.observation(setting, at)) {
                let value = pool.description(seen, scope.metric);
                described.mean.extend(value);
                described.failed += u64::from(value.is_some() && seen.outcome != Outcome::Scored);
                described.wrong += u64::from(value.is_some() && seen.is_wrong);
                described.lacking += u64::from(value.is_none());
            }
        }
        described
    }
}
