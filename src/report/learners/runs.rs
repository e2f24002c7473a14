//! The runs of one learner with one oracle on one class, gathered a row at a time.

use std::sync::Arc;

use crate::experiment::{Learned, Outcome, Plan, Row};
use crate::stats::{Mean, quantiles};

/// Whole runs are kept for their quantiles: so many of each cell, and so many in all.
const MAX_KEPT: usize = 1000;
const MAX_KEPT_IN_ALL: usize = 100_000;

/// Means are over the runs that ended in a model, right or wrong.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Runs {
    /// Failed runs count too, unless they never began or their workers were lost.
    pub begun: u64,
    pub correct: u64,
    pub rounds: Mean,
    pub learning_resets: Mean,
    pub learning_symbols: Mean,
    pub testing_resets: Mean,
    pub testing_symbols: Mean,
    pub symbols: Mean,
    /// Over the runs that had a correct hypothesis.
    pub symbols_until_correct: Mean,
    kept: Vec<Arc<Learned>>,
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

    pub(crate) fn add(&mut self, row: &Row) {
        self.begun += u64::from(!matches!(row.outcome(), Outcome::NoInput | Outcome::Abandoned));
        let Some(run) = row.learned.as_deref() else { return };
        self.correct += u64::from(run.correct);
        for (mean, value) in [
            (&mut self.rounds, Some(run.rounds)),
            (&mut self.learning_resets, Some(run.learning.resets)),
            (&mut self.learning_symbols, Some(run.learning.symbols)),
            (&mut self.testing_resets, Some(run.testing.resets)),
            (&mut self.testing_symbols, Some(run.testing.symbols)),
            (&mut self.symbols, Some(run.total().symbols)),
            (&mut self.symbols_until_correct, run.symbols_until_correct),
        ] {
            value.into_iter().for_each(|value| mean.add(value as f64));
        }
        if self.kept.len() < self.room {
            self.kept.push(Arc::new(run.clone()));
        }
    }

    /// Those that ended in a model.
    pub fn finished(&self) -> u64 {
        self.rounds.count()
    }

    pub fn share_correct(&self) -> Option<f64> {
        (self.begun > 0).then(|| self.correct as f64 / self.begun as f64)
    }

    /// The first of those that ended in a model.
    pub(crate) fn kept(&self) -> impl ExactSizeIterator<Item = &Learned> {
        self.kept.iter().map(|run| &**run)
    }

    pub(crate) fn spread(&self, figure: impl Fn(&Learned) -> u64) -> Option<Spread> {
        let mut values: Vec<f64> = self.kept().map(|run| figure(run) as f64).collect();
        (!values.is_empty()).then(|| {
            let [low, median, high] = quantiles(&mut values, [0.025, 0.5, 0.975]);
            Spread { low, median, high }
        })
    }

    /// Of each run's last hypothesis within so many symbols. Before its first it has none.
    pub(crate) fn states_within(&self, symbols: f64) -> Option<Spread> {
        self.spread(|run| {
            let made = run.progress.partition_point(|it| it.symbols as f64 <= symbols);
            run.progress[..made].last().map_or(0, |it| it.states)
        })
    }
}
