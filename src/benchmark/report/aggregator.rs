//! How failures and rounds count, and which mean is taken.
//! Summaries, comparisons and leaderboards all ask here.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::base::stats::{Averaging, Mean};
use crate::benchmark::experiment::{Plan, Row};
use crate::mining::scoring::Metric;

/// How a failed trial counts.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Failures {
    /// It counts as the worst score. A learner's cost is what all runs spent, divided by the correct ones
    #[default]
    Zero,
    /// Its program is left out for every entrant, and a learner's cost is the mean of what its runs spent
    Omit,
}

impl fmt::Display for Failures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// What one trial says of one metric.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reading {
    pub value: Option<f64>,
    pub has_failed: bool,
    /// See [`Plan::is_forfeited`].
    pub is_forfeited: bool,
}

impl Reading {
    pub fn of(plan: &Plan, row: &Row, metric: &Metric) -> Self {
        Self {
            value: row.value(metric),
            has_failed: row.result.is_err(),
            is_forfeited: plan.is_forfeited(row, metric),
        }
    }

    /// Whether the metric applies to the trial's instance, as far as this trial shows.
    fn shows_metric(&self) -> bool {
        self.value.is_some() || self.is_forfeited
    }
}

/// What a trial counts as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Counted {
    Measured(f64),
    /// It failed, and so has the metric's worst value.
    Failed(f64),
    /// It gave a model, but has the metric's worst value all the same.
    Forfeited(f64),
}

impl Counted {
    /// It may be infinite.
    pub fn value(self) -> f64 {
        match self {
            Self::Measured(value) | Self::Failed(value) | Self::Forfeited(value) => value,
        }
    }
}

/// Why an instance counts for no entrant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Omission {
    Undefined,
    Failed,
}

/// Decides what trials count as under one metric.
#[derive(Clone, Copy, Debug)]
pub struct Aggregator {
    pub metric: &'static Metric,
    pub failures: Failures,
}

impl Aggregator {
    /// Gives `None` if the metric is undefined through no fault of the entrant. The trial's class
    /// must give the metric.
    pub fn count(self, reading: Reading) -> Option<Counted> {
        let measured = reading.value.map(Counted::Measured);
        let Some(worst) = self.metric.failure else { return measured };
        // Omitting failures is the way to finite means.
        let may_forfeit = self.failures == Failures::Zero || worst.is_finite();
        if reading.is_forfeited && may_forfeit {
            Some(Counted::Forfeited(worst))
        } else {
            measured.or(reading.has_failed.then_some(Counted::Failed(worst)))
        }
    }

    /// What each entrant's trial on one instance counts as, for a metric that ranks. Entrants are
    /// compared only on instances where all have a value, so one that lacks it has the worst.
    pub fn contest(self, rivals: &[Reading]) -> Result<Vec<Counted>, Omission> {
        let worst = self.metric.failure.filter(|_| is_defined(rivals.iter().copied()));
        let worst = worst.ok_or(Omission::Undefined)?;
        // A forfeited trial without a value has nothing finite to count either.
        let is_lost = |&rival: &Reading| rival.is_forfeited && self.count(rival).is_none();
        if self.failures.leaves_out(rivals.iter().map(|it| it.has_failed || is_lost(it))) {
            return Err(Omission::Failed);
        }
        let count = |&rival: &Reading| self.count(rival).unwrap_or(Counted::Forfeited(worst));
        Ok(rivals.iter().map(count).collect())
    }

    /// As [`Aggregator::contest`], for a cost. A wrong run keeps what it spent, since a `Price`
    /// charges for that. What is not known is infinite here.
    pub fn spending(self, rivals: &[Reading]) -> Result<Vec<Counted>, Omission> {
        if self.failures.leaves_out(rivals.iter().map(|rival| rival.has_failed)) {
            return Err(Omission::Failed);
        }
        let count = |rival: &Reading| match rival.value {
            _ if rival.has_failed => Counted::Failed(f64::INFINITY),
            Some(spent) => Counted::Measured(spent),
            None => Counted::Forfeited(f64::INFINITY),
        };
        Ok(rivals.iter().map(count).collect())
    }
}

impl Failures {
    /// Whether an instance counts for no entrant, given which of them failed on it.
    pub fn leaves_out(self, mut have_failed: impl Iterator<Item = bool>) -> bool {
        self == Self::Omit && have_failed.any(|has_failed| has_failed)
    }
}

/// It is false if some trials were scored, and the metric applies to none of them. Failures must
/// not pass for its worst value then.
pub fn is_defined(readings: impl Iterator<Item = Reading>) -> bool {
    let mut scored = readings.filter(|reading| !reading.has_failed).peekable();
    scored.peek().is_none() || scored.any(|reading| reading.shows_metric())
}

/// The mean of what trials count as. It may be infinite.
pub fn mean_of(metric: &Metric, values: &[f64]) -> Option<f64> {
    metric.averaging.mean(values)
}

/// An empty mean of a metric, for finite values that come one at a time.
pub fn running_mean(metric: &Metric, are_independent: bool) -> Mean {
    let blank = if are_independent { Mean::default() } else { Mean::of_dependent_values() };
    blank.by(metric.averaging)
}

/// What is said beside the means of a metric, if they are not arithmetic.
pub fn note_on_mean(metric: &Metric) -> Option<String> {
    let Averaging::Geometric { floor } = metric.averaging else { return None };
    Some(format!(
        "Means of the {} are geometric, and less than {floor} counts as that much.",
        metric.title
    ))
}

/// A figure about hidden references, to three decimals. Sixteen digits of an exact score could
/// carry many answers about a reference at once.
pub fn coarsened(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}

/// A cost on hidden machines, to three digits. An uploaded learner could spell out a machine in
/// the last digits of what it spends.
pub fn coarsened_cost(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}

/// Whether the rounds of a class are averaged into one value when it is pooled with other classes.
/// More rounds on one system are no new evidence about systems at large.
pub fn averages_rounds(plan: &Plan, class: usize) -> bool {
    !plan.classes()[class].value.is_generated()
}
