//! What a trial gives. A failure is a result too.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Learned;
use crate::base::budget::Exhausted;
use crate::learning::LearnError;
use crate::mining::miners::MineError;
use crate::mining::scoring::{LabelCounts, Score};

/// How a trial ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    Scored,
    TimedOut,
    OutOfMemory,
    Crashed,
    InvalidOutput,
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

impl From<MineError> for Failure {
    fn from(error: MineError) -> Self {
        let outcome = match &error {
            MineError::Exhausted(reason) | MineError::Stopped(reason, _) => Outcome::of(*reason),
            MineError::NotStarted(_) => Outcome::NoInput,
            MineError::Crashed(_) | MineError::UnfitTraces(_) => Outcome::Crashed,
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
    pub result: Result<Score, Failure>,
    /// Of the model as the miner returned it.
    pub states: Option<u64>,
    pub transitions: Option<u64>,
    /// Of the reference's minimal DFA.
    pub reference_states: Option<u64>,
    /// Of the miner alone.
    pub cpu_seconds: Option<f64>,
    /// The largest that a built-in miner's tables grew, or a program's resident memory.
    pub memory_bytes: Option<u64>,
    /// Only a scored, mined model has these. For a log, the held-out traces stand in for the reference.
    pub unshared_labels: Option<LabelCounts>,
    /// Of a learner that gave a model.
    pub learned: Option<Box<Learned>>,
}

impl Row {
    /// Of a trial that left no figure at all.
    pub fn failed(trial: u64, measure: usize, failure: Failure) -> Self {
        Self {
            trial,
            measure,
            result: Err(failure),
            states: None,
            transitions: None,
            reference_states: None,
            cpu_seconds: None,
            memory_bytes: None,
            unshared_labels: None,
            learned: None,
        }
    }

    pub fn outcome(&self) -> Outcome {
        self.result.as_ref().map_or_else(|failure| failure.outcome, |_| Outcome::Scored)
    }
}
