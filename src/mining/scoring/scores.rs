//! The values of named metrics that a measure gives to one model.

use serde::{Deserialize, Serialize};

use super::metric::{F1, Metric, PRECISION, RECALL};
use super::score::Score;
use crate::base::stats::Interval;

/// It lacks a metric that is undefined for the model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    /// They are in the order of the measure's metrics.
    pub figures: Vec<Figure>,
    /// It is false if the values were estimated from random traces.
    pub exact: bool,
}

/// The value of one metric.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    /// What was measured.
    pub metric: &'static Metric,
    /// It is finite.
    pub value: f64,
    /// Only an estimate has one.
    pub interval: Option<Interval>,
}

impl Scores {
    /// These are exact, and have no value yet.
    pub const NONE: Self = Self { figures: Vec::new(), exact: true };

    /// Adds a value. One that is not finite is undefined.
    #[must_use]
    pub fn with(self, metric: &'static Metric, value: impl Into<Option<f64>>) -> Self {
        self.with_estimate(metric, value.into(), None)
    }

    /// Adds a value with its 95% interval, if it has one.
    #[must_use]
    pub fn with_estimate(
        mut self,
        metric: &'static Metric,
        value: Option<f64>,
        interval: Option<Interval>,
    ) -> Self {
        let finite = value.filter(|value| value.is_finite());
        self.figures.extend(finite.map(|value| Figure { metric, value, interval }));
        self
    }

    fn figure(&self, metric: &Metric) -> Option<&Figure> {
        self.figures.iter().find(|figure| figure.metric == metric)
    }

    /// Gives `None` if the metric is undefined, or is not the measure's.
    pub fn value(&self, metric: &Metric) -> Option<f64> {
        self.figure(metric).map(|figure| figure.value)
    }

    /// Gives `None` unless the value is an estimate.
    pub fn interval(&self, metric: &Metric) -> Option<Interval> {
        self.figure(metric)?.interval
    }

    /// Precision, recall and F1, as the library and `score` give them.
    pub fn usual(&self) -> Score {
        Score {
            precision: self.value(&PRECISION),
            recall: self.value(&RECALL),
            f1: self.value(&F1),
            exact: self.exact,
            precision_interval: self.interval(&PRECISION),
            recall_interval: self.interval(&RECALL),
        }
    }
}

impl From<Score> for Scores {
    fn from(score: Score) -> Self {
        Self { figures: Vec::new(), exact: score.exact }
            .with_estimate(&RECALL, score.recall, score.recall_interval)
            .with_estimate(&PRECISION, score.precision, score.precision_interval)
            .with(&F1, score.f1)
    }
}
