//! A close look at one trial. Models are not stored: the seed gives them back.

use super::trial::{Stages, unscored};
use super::{Failure, Outcome, Plan, Row, Trial};
use crate::base::budget::Cancellation;
use crate::mining::programs::System;
use crate::mining::scoring::{Comparison, Language, LengthScore, UnsharedLabels, WrongTraces};
use crate::models::automata::{Nfa, TraceSet};

/// Someone is waiting for the answer, so no stage gets longer.
pub(super) const SECONDS_PER_STAGE: f64 = 10.0;
const WRONG_TRACES: usize = 5;

/// What went into a trial and what came out.
#[derive(Debug)]
pub struct Rebuilt {
    /// `None` for a log.
    pub system: Option<System>,
    pub traces: TraceSet,
    pub model: Result<Nfa, Failure>,
    /// The model as a program, if its miner makes one.
    pub pseudocode: Option<String>,
    /// `None` without a model.
    pub unshared_labels: Option<UnsharedLabels>,
}

/// Where a model is right and where it is wrong.
#[derive(Debug)]
pub struct Examination {
    /// `None` if the model can only be estimated.
    pub by_length: Option<Vec<LengthScore>>,
    pub wrong_traces: WrongTraces,
}

/// Generates the program and traces of a row again, and mines them again unless that failed.
pub fn rebuild(plan: &Plan, row: &Row) -> Result<Rebuilt, Failure> {
    let (trial, cancellation) = (plan.trial(row.trial), Cancellation::default());
    let stages = Stages::new(plan, &cancellation).hurried(SECONDS_PER_STAGE);
    let subject = stages.subject(trial)?;
    let traces = stages.traces(&subject, trial)?;
    let model = match &row.result {
        Err(failure) if row.states.is_none() => Err(failure.clone()),
        _ => stages
            .mine(&traces, trial, &stages.miner_budget())
            .and_then(|model| as_scored(model, row)),
    };
    let miner = &plan.miners()[trial.setting.miner].value;
    let pseudocode =
        model.as_ref().ok().and_then(|_| miner.pseudocode(&traces, &stages.miner_budget()).ok()?);
    let unshared_labels = model.as_ref().ok().map(|model| subject.unshared_labels(model));
    Ok(Rebuilt { model, pseudocode, unshared_labels, system: subject.system().cloned(), traces })
}

/// A miner that ignores its seed gives another model, which must not stand beside these scores.
fn as_scored(model: Nfa, row: &Row) -> Result<Nfa, Failure> {
    let size = [model.state_count(), model.transition_count()].map(|count| Some(count as u64));
    (size == [row.states, row.transitions]).then_some(model).ok_or_else(|| Failure {
        outcome: Outcome::InvalidOutput,
        detail: "the miner gave another model this time; it should draw only from its seed"
            .to_owned(),
    })
}

/// Compares a rebuilt trial's model with its reference, if it has one.
pub fn examine(
    plan: &Plan,
    trial: Trial,
    rebuilt: &Rebuilt,
) -> Result<Option<Examination>, Failure> {
    let cancellation = Cancellation::default();
    let stages = Stages::new(plan, &cancellation).hurried(SECONDS_PER_STAGE);
    let (model, budget) = (rebuilt.model.as_ref().map_err(Failure::clone)?, stages.own_budget());
    let examine = |system: &System| {
        let reference = Language::new(&system.reference, &budget)?;
        let model = Language::new(model, &budget)?;
        let comparison = Comparison::new(&reference, &model, system.max_length, &budget)?;
        Ok(Examination {
            by_length: comparison.by_length()?,
            wrong_traces: comparison.wrong_traces(WRONG_TRACES, stages.seed(trial, "score"))?,
        })
    };
    rebuilt.system.as_ref().map(examine).transpose().map_err(unscored)
}
