//! What a cross-check finds. Each array of two has the first system's entry, then the second's.

use serde::Serialize;
use utoipa::ToSchema;

use crate::base::budget::Exhausted;
use crate::learning::{Cost, LearnError, Report};
use crate::models::automata::Model;
use crate::models::equivalence::{CompareError, Comparison, Side};
use crate::models::formats::{Target, write_model};
use crate::processes::live::Traffic;

#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = Crosscheck)]
#[non_exhaustive]
pub struct Findings {
    /// Whether the learned models agree on all of `inputs`; null after a `failure`.
    pub equivalent: Option<bool>,
    /// Both systems were run on it, and answered differently. The models of the last stage have
    /// no shorter one.
    pub counterexample: Option<Vec<String>>,
    /// The inputs, in the order in which the stages add them.
    pub inputs: Vec<String>,
    /// The inputs of each that are not among `inputs`.
    pub left_out: [Vec<String>; 2],
    /// The stages that were begun.
    pub stages: Vec<Stage>,
    pub systems: [Learned; 2],
    pub failure: Option<Failure>,
    /// The comparison of the last models. The systems bear out the witness of each difference in it.
    pub comparison: Option<Comparison>,
}

/// The work on one set of inputs.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = CrosscheckStage)]
#[non_exhaustive]
pub struct Stage {
    /// How many inputs this stage has.
    pub inputs: usize,
    /// Null if a failure ended it.
    pub equivalent: Option<bool>,
    pub checks: Vec<Check>,
    /// What each system has cost in this stage and those before it.
    pub spent: [Cost; 2],
}

/// One comparison of the two models.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = CrosscheckCheck)]
#[non_exhaustive]
pub struct Check {
    pub states: [usize; 2],
    /// Null if the models agree.
    pub counterexample: Option<Vec<String>>,
    /// The sides whose system answered otherwise than its model. With none, it is a true difference.
    pub refuted: Vec<Side>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = CrosscheckSystem)]
#[non_exhaustive]
pub struct Learned {
    #[serde(flatten)]
    pub report: Report,
    /// Null unless it is a live system.
    pub traffic: Option<Traffic>,
    /// `None` after a failure.
    #[serde(skip)]
    pub model: Option<Model>,
}

impl Learned {
    /// Its model as DOT, if it has one.
    pub fn dot(&self) -> Option<String> {
        write_model(self.model.as_ref()?, Target::Dot).ok()
    }
}

/// Why there is no verdict.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = CrosscheckFailure)]
#[non_exhaustive]
pub struct Failure {
    /// The system that was being asked.
    pub system: Option<Side>,
    pub message: String,
    /// The query that shows it, at its last input.
    pub query: Option<Vec<String>>,
    #[serde(skip)]
    pub limit: Option<Exhausted>,
}

impl Failure {
    pub(super) fn of(side: Side, error: LearnError) -> Self {
        let message = error.to_string();
        let (query, limit) = match error {
            LearnError::System { query, .. } | LearnError::Nondeterministic { query, .. } => {
                (Some(query), None)
            }
            LearnError::Exhausted(reason) => (None, Some(reason)),
            _ => (None, None),
        };
        Self { system: Some(side), message, query, limit }
    }

    pub(super) fn of_comparing(error: CompareError) -> Self {
        let limit = if let CompareError::Exhausted(reason) = error { Some(reason) } else { None };
        Self { system: None, message: error.to_string(), query: None, limit }
    }
}
