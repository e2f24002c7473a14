//! The account of a learner's run.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Assurance, Cost, Flakiness};
use crate::models::automata::Symbol;

/// One hypothesis, with all that had been spent when it was made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Round {
    pub states: usize,
    pub learning: Cost,
    pub testing: Cost,
    /// `None` if it was accepted.
    pub counterexample: Option<Vec<Symbol>>,
}

/// What a session has come to.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Report {
    /// The number of states of the last hypothesis.
    pub states: usize,
    /// Whether it equals the system; null for a system that is not known.
    pub correct: Option<bool>,
    /// The number of hypotheses.
    pub rounds: usize,
    /// What the learner's queries have cost.
    pub learning: Cost,
    /// What the oracle's tests have cost.
    pub testing: Cost,
    /// Learning and testing, up to the first hypothesis that equalled the system.
    pub symbols_until_correct: Option<u64>,
    /// Why the last hypothesis was accepted, if it was.
    pub assurance: Option<Assurance>,
    /// What the guard against wrong answers saw and spent; null for a reliable model.
    pub flakiness: Option<Flakiness>,
}
