//! A model, with what is known of how it was made.

use serde::{Deserialize, Serialize};

use super::Learned;
use crate::learning::{Assurance, Round};
use crate::mining::findings::Findings;
use crate::models::automata::Model;

/// What an entrant made of its evidence.
#[derive(Debug)]
pub struct Attempt {
    pub model: Model,
    /// Only a learner has one.
    pub run: Option<LearnerRun>,
    /// What a miner says of its run, or the doubts about an uploaded model. They say nothing of the
    /// reference.
    pub notes: Vec<String>,
    /// The model as a program.
    pub pseudocode: Option<String>,
}

impl Attempt {
    pub(super) fn of(model: Model) -> Self {
        Self { model, run: None, notes: Vec::new(), pseudocode: None }
    }

    pub(super) fn of_findings(mut findings: Findings) -> Self {
        let notes = std::mem::take(&mut findings.notes);
        let pseudocode = findings.pseudocode.take();
        Self { notes, pseudocode, ..Self::of(findings.into_model()) }
    }
}

/// How a learner came by its model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LearnerRun {
    /// This much is kept in the trial's rows.
    pub learned: Learned,
    pub rounds: Vec<Round>,
    pub assurance: Assurance,
}
