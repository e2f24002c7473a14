//! The runs of one learner with one oracle on one class, gathered a row at a time.

use std::sync::Arc;

use crate::base::stats::{Mean, quantiles};
use crate::benchmark::experiment::{Learned, Plan, Row};

/// Whole runs are kept for their quantiles: so many of each cell, and so many in all.
const MAX_KEPT: usize = 1000;
const MAX_KEPT_IN_ALL: usize = 100_000;

/// What the means of a cell's metrics do not say of its runs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Runs {
    /// Failed runs count too, unless failures are omitted.
    pub counted: u64,
    /// Runs that gave no model, whether or not they count.
    pub failed: u64,
    /// Runs that count and ended in the right model.
    pub correct: u64,
    /// The symbols for learning and testing of the runs that count and ended in a model, right or
    /// wrong. A run that gave up early spent little, so this is no cost to compare by.
    pub spent_symbols: Mean,
    /// A failed run is `None`.
    kept: Vec<Option<Arc<Learned>>>,
    room: usize,
}

/// The median of some runs, between the bounds of the middle 95%.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spread {
    pub low: f64,
    pub median: f64,
    pub high: f64,
}

impl Runs {
    pub(crate) fn new(plan: &Plan) -> Self {
        let cells = plan.setting_count() * plan.measures().len();
        Self { room: (MAX_KEPT_IN_ALL / cells).min(MAX_KEPT), ..Self::default() }
    }

    pub(crate) fn describe(&mut self, row: &Row) {
        self.failed += u64::from(row.learned.is_none() && row.result.is_err());
    }

    /// A model that was not learned by queries has no run.
    pub(crate) fn count(&mut self, row: &Row) {
        if row.learned.is_none() && row.result.is_ok() {
            return;
        }
        self.counted += 1;
        if self.kept.len() < self.room {
            self.kept.push(row.learned.clone().map(Arc::from));
        }
        if let Some(run) = &row.learned {
            self.correct += u64::from(run.correct);
            self.spent_symbols.add(run.total().symbols as f64);
        }
    }

    /// Runs that count and ended in a wrong model.
    pub fn wrong(&self) -> u64 {
        self.spent_symbols.count() - self.correct
    }

    pub fn share_correct(&self) -> Option<f64> {
        (self.counted > 0).then(|| self.correct as f64 / self.counted as f64)
    }

    /// How many runs the spreads rest on, if those are not all.
    pub(crate) fn sampled(&self) -> Option<usize> {
        ((self.kept.len() as u64) < self.counted).then_some(self.kept.len())
    }

    /// Among the first runs, which are kept whole, the records of those that ended in a model.
    pub(crate) fn kept(&self) -> impl Iterator<Item = &Learned> {
        self.kept.iter().flatten().map(|run| &**run)
    }

    /// Gives the spread of the symbols that runs had spent when they ended in a model.
    pub(crate) fn symbols_at_end(&self) -> Option<Spread> {
        Spread::of(self.kept().map(|run| run.total().symbols))
    }

    /// Counts the states of each run's latest hypothesis. Before its first it has none, and a
    /// failed run never has one.
    pub(crate) fn states_within(&self, symbols: f64) -> Option<Spread> {
        let states = |run: &Learned| {
            let made = run.progress.partition_point(|it| it.symbols as f64 <= symbols);
            run.progress[..made].last().map_or(0, |it| it.states)
        };
        Spread::of(self.kept.iter().map(|run| run.as_deref().map_or(0, states)))
    }
}

impl Spread {
    fn of(values: impl Iterator<Item = u64>) -> Option<Self> {
        let mut values: Vec<f64> = values.map(|value| value as f64).collect();
        (!values.is_empty()).then(|| {
            let [low, median, high] = quantiles(&mut values, [0.025, 0.5, 0.975]);
            Self { low, median, high }
        })
    }
}
