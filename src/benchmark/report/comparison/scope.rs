//! Which trials are compared, and by what.

use super::pool::Observation;
use super::selection::{find, labels};
use super::{Conditions, Pool};
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::experiment::Setting;
use crate::benchmark::report::aggregator::{Aggregator, Failures, Reading};
use crate::mining::scoring::{F1, Metric, PRECISION, RECALL};

/// The harmonic mean of precision and recall, with any weights.
static WEIGHTED: Metric = Metric::score("score", "score", "Score");

#[derive(Clone, Copy, Debug)]
pub(crate) struct Scope {
    /// `None` for all but logs.
    pub class: Option<usize>,
    pub strategy: usize,
    pub traces: usize,
    pub metric: &'static Metric,
    /// The weight of precision against recall, if the metric is made of those.
    pub weight: Option<f64>,
    pub failures: Failures,
}

impl Scope {
    /// For the pool's first metric, at the first number of traces.
    pub(super) fn new(pool: &Pool, conditions: &Conditions) -> Result<Self, Diagnostic> {
        let plan = pool.plan();
        let has_only_logs = (0..plan.classes().len()).all(|class| plan.is_log(class));
        let class = find("class", conditions.class.as_deref(), &labels(plan.classes()))?;
        let strategy = find("strategy", conditions.strategy.as_deref(), &labels(plan.evidence()))?;
        Ok(Self {
            class: class.or((has_only_logs || plan.classes().len() == 1).then_some(0)),
            strategy: strategy.unwrap_or(0),
            traces: 0,
            metric: pool.metrics()[0],
            weight: None,
            failures: conditions.failures.unwrap_or_default(),
        })
    }

    /// For the harmonic mean of precision and recall, with this weight on precision.
    pub(super) fn weighted(self, weight: f64) -> Self {
        match weight {
            0.5 => Self { metric: &F1, ..self },
            1.0 => Self { metric: &PRECISION, ..self },
            0.0 => Self { metric: &RECALL, ..self },
            _ => Self { metric: &WEIGHTED, weight: Some(weight), ..self },
        }
    }

    pub fn of_class(self, class: usize) -> Self {
        Self { class: Some(class), ..self }
    }

    pub fn setting(self, class: usize, entrant: usize) -> Setting {
        Setting { class, evidence: self.strategy, traces: self.traces, entrant }
    }

    pub(super) fn aggregator(self) -> Aggregator {
        Aggregator { metric: self.metric, failures: self.failures }
    }

    /// Whether trials of a class can have its metric.
    pub(super) fn is_given_in(self, pool: &Pool, class: usize) -> bool {
        pool.gives(class, if self.weight.is_some() { &F1 } else { self.metric })
    }

    pub(super) fn reading(self, pool: &Pool, seen: &Observation) -> Reading {
        let Some(weight) = self.weight else { return pool.reading(seen, self.metric) };
        let precision = pool.reading(seen, &PRECISION);
        let value = match (precision.value, pool.reading(seen, &RECALL).value) {
            (Some(0.0), _) | (_, Some(0.0)) => Some(0.0),
            (Some(precision), Some(recall)) => {
                Some(1.0 / (weight / precision + (1.0 - weight) / recall))
            }
            _ => None,
        };
        Reading { value, is_forfeited: false, ..precision }
    }
}
