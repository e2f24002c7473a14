//! What a trial gives. A failure is a result too.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Learned;
use crate::base::budget::Exhausted;
use crate::learning::LearnError;
use crate::mining::miners::MineError;
use crate::mining::scoring::{LabelCounts, Scores};

/// How a trial ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    Scored,
    TimedOut,
    OutOfMemory,
    /// A learner spent more symbols than a challenge allows.
    OverBudget,
    Crashed,
    InvalidOutput,
    /// An upload has no file for the instance.
    Missing,
    /// The program or its traces could not be generated, or the miner could not be started.
    NoInput,
    /// The miner gave a model, but scoring it passed a limit.
    Unscored,
    /// Remote workers could not run its chunk, or kept dying on it.
    Abandoned,
}

impl Outcome {
    fn of(reason: Exhausted) -> Self {
        match reason {
            Exhausted::Time | Exhausted::Cancelled => Self::TimedOut,
            Exhausted::Memory
            | Exhausted::States(_)
            | Exhausted::Length(_)
            | Exhausted::Reach { .. } => Self::OutOfMemory,
            Exhausted::Symbols(_) => Self::OverBudget,
        }
    }

    /// Its name in words, for pages.
    pub fn in_words(self) -> String {
        self.to_string().replace('_', " ")
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Why a trial has no score.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub outcome: Outcome,
    pub detail: String,
}

impl Failure {
    /// The entrant passed one of its limits.
    pub(super) fn at_limit(reason: Exhausted) -> Self {
        MineError::Exhausted(reason).into()
    }
}

pub(super) fn no_input(error: impl fmt::Display) -> Failure {
    Failure { outcome: Outcome::NoInput, detail: format!("while generating: {error}") }
}

pub(super) fn unscored(reason: Exhausted) -> Failure {
    Failure { outcome: Outcome::Unscored, detail: format!("while scoring: {reason}") }
}

impl From<MineError> for Failure {
    fn from(error: MineError) -> Self {
        let outcome = match &error {
            MineError::Exhausted(reason) | MineError::Stopped(reason, _) => Outcome::of(*reason),
            MineError::NotStarted(_) => Outcome::NoInput,
            MineError::Crashed(_) | MineError::UnfitTraces(_) | MineError::Contradiction(_) => {
                Outcome::Crashed
            }
            MineError::InvalidOutput(_) => Outcome::InvalidOutput,
        };
        Self { outcome, detail: error.to_string() }
    }
}

impl From<LearnError> for Failure {
    fn from(error: LearnError) -> Self {
        let outcome = match &error {
            LearnError::Exhausted(reason) | LearnError::Stopped(reason, _) => Outcome::of(*reason),
            LearnError::Unavailable(_) => Outcome::NoInput,
            LearnError::InvalidOutput(_) => Outcome::InvalidOutput,
            _ => Outcome::Crashed,
        };
        Self { outcome, detail: error.to_string() }
    }
}

/// One trial under one measure. A figure is `None` if the trial ended before it was known.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// See [`Plan::trial`](super::Plan::trial).
    pub trial: u64,
    /// An index into the plan's measures.
    pub measure: usize,
    pub result: Result<Scores, Failure>,
    /// The size of the model as the entrant gave it.
    pub states: Option<u64>,
    pub transitions: Option<u64>,
    /// The size of the smallest automaton or machine that behaves like the reference.
    pub reference_states: Option<u64>,
    /// The entrant's own time, without generating or scoring.
    pub cpu_seconds: Option<f64>,
    /// The part of that before a miner opened its traces. It is 0 for a built-in miner.
    pub startup_seconds: Option<f64>,
    /// The largest that a built-in miner's tables grew, or a program's resident memory.
    pub memory_bytes: Option<u64>,
    /// The time of a user's own oracle. It is a part of `cpu_seconds` if the learner is built in.
    pub oracle_cpu_seconds: Option<f64>,
    /// The resident memory of such an oracle.
    pub oracle_memory_bytes: Option<u64>,
    /// Only a scored model has these. For a log, the held-out traces stand in for the reference.
    pub unshared_labels: Option<LabelCounts>,
    /// Only a learner that gave a model has this.
    pub learned: Option<Box<Learned>>,
}

impl Row {
    /// The row of a trial that left no figure at all.
    pub fn failed(trial: u64, measure: usize, failure: Failure) -> Self {
        Self {
            trial,
            measure,
            result: Err(failure),
            states: None,
            transitions: None,
            reference_states: None,
            cpu_seconds: None,
            startup_seconds: None,
            memory_bytes: None,
            oracle_cpu_seconds: None,
            oracle_memory_bytes: None,
            unshared_labels: None,
            learned: None,
        }
    }

    pub fn outcome(&self) -> Outcome {
        self.result.as_ref().map_or_else(|failure| failure.outcome, |_| Outcome::Scored)
    }
}
