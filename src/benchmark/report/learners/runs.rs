//! The runs of one learner with one oracle on one class, gathered a row at a time.

use std::sync::Arc;

use crate::base::stats::{Mean, quantiles};
use crate::benchmark::experiment::{Learned, Plan, Row};
use crate::benchmark::report::Failures;

/// Whole runs are kept for their quantiles: so many of each cell, and so many in all.
const MAX_KEPT: usize = 1000;
const MAX_KEPT_IN_ALL: usize = 100_000;

/// Means are over the runs that ended in a model, right or wrong.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Runs {
    /// Failed runs count too, unless failures are omitted.
    pub counted: u64,
    /// Runs that gave no model.
    pub failed: u64,
    pub correct: u64,
    pub rounds: Mean,
    pub learning_resets: Mean,
    pub learning_symbols: Mean,
    pub testing_resets: Mean,
    pub testing_symbols: Mean,
    /// Learning and testing. A run that gave up early spent little, so see [`Runs::total_cost`].
    pub spent_symbols: Mean,
    /// Over the runs that had a correct hypothesis.
    symbols_until_correct: Mean,
    /// A failed run is `None`.
    kept: Vec<Option<Arc<Learned>>>,
    room: usize,
    failure_rule: Failures,
}

/// The median of some runs, between the bounds of the middle 95%.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spread {
    pub low: f64,
    pub median: f64,
    pub high: f64,
}

impl Runs {
    pub(crate) fn new(plan: &Plan, failure_rule: Failures) -> Self {
        let cells = plan.setting_count() * plan.measures().len();
        Self { room: (MAX_KEPT_IN_ALL / cells).min(MAX_KEPT), failure_rule, ..Self::default() }
    }

    pub(crate) fn add(&mut self, row: &Row) {
        self.failed += u64::from(row.learned.is_none());
        if row.learned.is_none() && self.failure_rule == Failures::Omit {
            return;
        }
        self.counted += 1;
        if self.kept.len() < self.room {
            self.kept.push(row.learned.clone().map(Arc::from));
        }
        let Some(run) = row.learned.as_deref() else { return };
        self.correct += u64::from(run.correct);
        for (mean, value) in [
            (&mut self.rounds, Some(run.rounds)),
            (&mut self.learning_resets, Some(run.learning.resets)),
            (&mut self.learning_symbols, Some(run.learning.symbols)),
            (&mut self.testing_resets, Some(run.testing.resets)),
            (&mut self.testing_symbols, Some(run.testing.symbols)),
            (&mut self.spent_symbols, Some(run.total().symbols)),
            (&mut self.symbols_until_correct, run.symbols_until_correct),
        ] {
            value.into_iter().for_each(|value| mean.add(value as f64));
        }
    }

    /// Whether a run counts that never reached the right model. Its cost is the worst: infinite.
    pub fn has_infinite_cost(&self) -> bool {
        self.failure_rule == Failures::Zero && self.correct < self.counted
    }

    /// The symbols for learning and testing. It has no value if the cost is infinite.
    pub fn total_cost(&self) -> Mean {
        if self.has_infinite_cost() { Mean::default() } else { self.spent_symbols }
    }

    /// As [`Runs::total_cost`], up to the first correct hypothesis.
    pub fn cost_until_correct(&self) -> Mean {
        if self.has_infinite_cost() { Mean::default() } else { self.symbols_until_correct }
    }

    /// Those that ended in a model.
    pub fn finished(&self) -> u64 {
        self.rounds.count()
    }

    pub fn share_correct(&self) -> Option<f64> {
        (self.counted > 0).then(|| self.correct as f64 / self.counted as f64)
    }

    /// How many runs the spreads rest on, if those are not all.
    pub(crate) fn sampled(&self) -> Option<usize> {
        ((self.kept.len() as u64) < self.counted).then_some(self.kept.len())
    }

    /// Those of the first runs that ended in a model.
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
