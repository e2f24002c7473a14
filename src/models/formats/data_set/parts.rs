//! What a data set has besides its traces.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::models::automata::{Nfa, TraceSet};

/// The labels on which a model is held against a reference.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum ScoredLabels {
    /// A label that only one side has makes its traces wrong.
    #[default]
    All,
    /// Only the labels count that both the traces and the reference have.
    Shared,
}

impl ScoredLabels {
    pub fn is_all(&self) -> bool {
        *self == Self::All
    }
}

/// It has a reference, or test traces, or both.
#[derive(Clone, Debug)]
pub struct DataSetParts {
    pub reference: Option<Nfa>,
    /// Whether the reference is a machine with outputs, and stands here as the automaton of its steps.
    pub is_machine: bool,
    pub test: Option<TraceSet>,
    /// It is in proportion to the true chance of each test trace, and none of those is negative. If
    /// it is not given, a reference with weights gives it.
    pub solution: Option<Vec<f64>>,
    pub labels: ScoredLabels,
    /// The whole data set in our own JSON.
    pub json: String,
}
