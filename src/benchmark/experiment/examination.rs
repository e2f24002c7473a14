//! A close look at one trial, which is made again from its seed.

use super::instance::Instance;
use super::row::unscored;
use super::trial::Steps;
use super::{Attempt, Evidence, Failure, Outcome, Plan, Row, Trial};
use crate::base::budget::Cancellation;
use crate::mining::programs::System;
use crate::mining::scoring::{Explanation, UnsharedLabels};
use crate::models::automata::Model;
use crate::models::equivalence::{self, Comparison, Options, compare};

/// Someone is waiting for the answer, so no step gets longer.
const SECONDS_PER_STEP: f64 = 10.0;
const WRONG_TRACES: usize = 5;

/// What went into a trial and what came out.
#[derive(Debug)]
pub struct Rebuilt {
    /// A log or a machine has none.
    pub system: Option<System>,
    pub evidence: Evidence,
    pub attempt: Result<Attempt, Failure>,
    /// The model as a program, if its entrant makes one.
    pub pseudocode: Option<String>,
    pub examination: Result<Examination, Failure>,
}

/// Where a model is right and where it is wrong.
#[derive(Debug)]
pub struct Examination {
    /// A machine has none.
    pub unshared_labels: Option<UnsharedLabels>,
    /// A log or a machine has none.
    pub explanation: Option<Explanation>,
    /// How a wrong machine differs from the black box that was queried.
    pub difference: Option<Comparison>,
}

/// Makes the instance and the evidence of a row again, and its model unless that failed.
pub fn rebuild(plan: &Plan, row: &Row) -> Result<Rebuilt, Failure> {
    let trial = plan.trial(row.trial);
    let cancellation = Cancellation::default();
    let steps = Steps::new(plan, &cancellation).with_time_limit(SECONDS_PER_STEP);
    let instance = steps.instance(trial)?;
    let evidence = steps.evidence(&instance, trial)?;
    let attempt = match &row.result {
        Err(failure) if row.states.is_none() => Err(failure.clone()),
        _ => steps
            .attempt(&evidence, trial, &steps.entrant_budget())
            .and_then(|attempt| as_scored(plan, attempt, row)),
    };
    let entrant = &plan.entrants()[trial.setting.entrant].value;
    let pseudocode =
        attempt.as_ref().ok().and_then(|_| entrant.pseudocode(&evidence, &steps.entrant_budget()));
    let examination = match &attempt {
        Ok(attempt) => examine(steps, trial, &instance, &evidence, &attempt.model),
        Err(failure) => Err(failure.clone()),
    };
    Ok(Rebuilt { system: instance.system().cloned(), evidence, attempt, pseudocode, examination })
}

/// An entrant that ignores its seed gives another model, which must not stand beside these scores.
fn as_scored(plan: &Plan, attempt: Attempt, row: &Row) -> Result<Attempt, Failure> {
    let Attempt { model, run } = &attempt;
    let is_same = row.states == Some(model.state_count() as u64)
        && row.transitions == Some(model.transition_count() as u64)
        && row.learned.as_deref() == run.as_ref().map(|run| &run.learned);
    is_same.then_some(attempt).ok_or_else(|| Failure {
        outcome: Outcome::InvalidOutput,
        detail: format!(
            "the {} gave another model this time; it should draw only from its seed",
            plan.vocabulary().entrant
        ),
    })
}

fn examine(
    steps: Steps,
    trial: Trial,
    instance: &Instance,
    evidence: &Evidence,
    model: &Model,
) -> Result<Examination, Failure> {
    let evaluation = steps.evaluate(instance, model, trial, Some(WRONG_TRACES))?;
    Ok(Examination {
        unshared_labels: evaluation.unshared_labels,
        explanation: evaluation.explanation.transpose().map_err(unscored)?,
        difference: difference(steps, evidence, model),
    })
}

fn difference(steps: Steps, evidence: &Evidence, model: &Model) -> Option<Comparison> {
    let Model::Mealy(model) = model else { return None };
    let system = evidence.black_box()?.to_mealy();
    let options = Options { names: ["System", "Model"].map(String::from), ..Options::default() };
    let machines = [&system, model].map(equivalence::Model::Mealy);
    let comparison = compare(machines, &options, &steps.own_budget()).ok()?;
    (!comparison.equivalent).then_some(comparison)
}
