//! What scoring gives.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::tally::Tally;
use crate::base::stats::Interval;

/// Scores under one measure. A score is undefined when the automaton that its traces are drawn
/// from has none within the length bound.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Score {
    /// The share of the model's traces that the reference accepts.
    pub precision: Option<f64>,
    /// The share of the reference's traces that the model accepts.
    pub recall: Option<f64>,
    /// The harmonic mean of the two.
    pub f1: Option<f64>,
    /// False if precision and recall were estimated from random traces.
    pub exact: bool,
    /// Given only for an estimate.
    pub precision_interval: Option<Interval>,
    /// Given only for an estimate.
    pub recall_interval: Option<Interval>,
}

impl Score {
    pub(super) fn exact(precision: Option<f64>, recall: Option<f64>) -> Self {
        let f1 = match (precision, recall) {
            (Some(0.0), _) | (_, Some(0.0)) => Some(0.0),
            (Some(p), Some(r)) => Some(2.0 * p * r / (p + r)),
            _ => None,
        };
        Self { precision, recall, f1, exact: true, precision_interval: None, recall_interval: None }
    }

    pub(super) fn estimated(precision: Tally, recall: Tally) -> Self {
        Self {
            exact: false,
            precision_interval: precision.interval(),
            recall_interval: recall.interval(),
            ..Self::exact(precision.share(), recall.share())
        }
    }
}

/// Exact scores over the traces of one length.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct LengthScore {
    /// The number of labels in each trace.
    pub length: usize,
    /// Undefined if the model has no trace of this length.
    pub precision: Option<f64>,
    /// Undefined if the reference has none.
    pub recall: Option<f64>,
}
