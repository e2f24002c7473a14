//! A close look at one trial, whose instance and evidence are made again from its seed.

use super::instance::Instance;
use super::row::unscored;
use super::trial::Steps;
use super::{Attempt, Evidence, Failure, KeptModel, Outcome, Plan, Row, Trial};
use crate::base::budget::Cancellation;
use crate::learning::Reference;
use crate::mining::programs::System;
use crate::mining::scoring::{Explanation, UnsharedLabels};
use crate::models::automata::{Mealy, Model};
use crate::models::equivalence::{self, Comparison, Options, compare};

/// Someone is waiting for the answer, so no step gets longer.
const SECONDS_PER_STEP: f64 = 10.0;
const WRONG_TRACES: usize = 5;

/// What went into a trial and what came out.
#[derive(Debug)]
pub struct Rebuilt {
    /// A machine that is queried has none, and neither has a log without a reference.
    pub system: Option<System>,
    /// The black box of a learner, or the reference of a miner if that has outputs.
    pub machine: Option<Mealy>,
    pub evidence: Evidence,
    pub attempt: Result<Attempt, Failure>,
    pub examination: Result<Examination, Failure>,
}

/// Where a model is right and where it is wrong.
#[derive(Debug)]
pub struct Examination {
    /// A machine that is queried has none.
    pub unshared_labels: Option<UnsharedLabels>,
    /// Only a reference automaton gives one.
    pub explanation: Option<Explanation>,
    /// How a wrong machine differs from the black box that was queried.
    pub difference: Option<Comparison>,
}

/// Where the model of a stored trial comes from.
#[derive(Debug)]
pub enum ModelSource {
    Kept(Box<Attempt>),
    /// Its entrant is built in and quick, so it runs again.
    MadeAgain,
    /// There is none to show, for this cause.
    Lacking(String),
}

impl ModelSource {
    /// It never chooses to run a user's program.
    pub fn of(plan: &Plan, row: &Row, kept: Option<KeptModel>) -> Self {
        if let (Err(failure), None) = (&row.result, row.states) {
            return Self::Lacking(failure.detail.clone());
        }
        let cause = match kept.map(KeptModel::attempt) {
            Some(Ok(attempt)) => return Self::Kept(Box::new(attempt)),
            Some(Err(cause)) => cause,
            None => "the model was not kept, since the trial is older than the keeping of models"
                .to_owned(),
        };
        let setting = plan.trial(row.trial).setting;
        if let Some(cause) = plan.why_entrant_is_outdated(setting.entrant) {
            Self::Lacking(cause)
        } else if plan.own_oracle(setting).is_some() {
            Self::Lacking(format!("{cause}; only built-in oracles are run again"))
        } else if !plan.is_built_in(setting.entrant) {
            Self::Lacking(format!(
                "{cause}; only built-in {}s are run again",
                plan.vocabulary().entrant
            ))
        } else if row.cpu_seconds.is_some_and(|seconds| seconds > SECONDS_PER_STEP) {
            Self::Lacking(format!(
                "{cause}; making it again would take over {SECONDS_PER_STEP} seconds"
            ))
        } else {
            Self::MadeAgain
        }
    }
}

/// Makes the instance and the evidence of a row again, and looks into its model.
pub fn rebuild(plan: &Plan, row: &Row, source: ModelSource) -> Result<Rebuilt, Failure> {
    let trial = plan.trial(row.trial);
    let cancellation = Cancellation::default();
    let steps = Steps::new(plan, &cancellation).with_time_limit(SECONDS_PER_STEP);
    let instance = steps.instance(trial)?;
    let evidence = steps.evidence(&instance, trial)?;
    let attempt = match source {
        ModelSource::Kept(attempt) => Ok(*attempt),
        ModelSource::MadeAgain => steps
            .attempt(&evidence, trial, &steps.entrant_budget())
            .and_then(|attempt| as_scored(plan, attempt, row)),
        ModelSource::Lacking(detail) => Err(Failure { outcome: Outcome::Missing, detail }),
    };
    let examination = match &attempt {
        Ok(attempt) => examine(steps, trial, &instance, &evidence, &attempt.model),
        Err(failure) => Err(failure.clone()),
    };
    let machine =
        evidence.black_box().map(Reference::to_mealy).or_else(|| instance.mined_machine());
    Ok(Rebuilt { system: instance.system().cloned(), machine, evidence, attempt, examination })
}

/// An entrant that ignores its seed gives another model, which must not stand beside these scores.
fn as_scored(plan: &Plan, attempt: Attempt, row: &Row) -> Result<Attempt, Failure> {
    let Attempt { model, run, .. } = &attempt;
    let is_same = row.states == Some(model.state_count() as u64)
        && row.transitions.is_none_or(|count| count == model.transition_count() as u64)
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
    let evaluation = steps.evaluate(instance, evidence, model, trial, Some(WRONG_TRACES))?;
    Ok(Examination {
        unshared_labels: evaluation.unshared_labels,
        explanation: evaluation.explanation.transpose().map_err(unscored)?,
        difference: difference(steps, evidence, model),
    })
}

fn difference(steps: Steps, evidence: &Evidence, model: &Model) -> Option<Comparison> {
    let model = match model {
        Model::Mealy(machine) => machine,
        Model::Moore(machine) => &machine.to_mealy(),
        Model::Automaton(_) | Model::Weighted(_) => return None,
    };
    let system = evidence.black_box()?.to_mealy();
    let options = Options { names: ["System", "Model"].map(String::from), ..Options::default() };
    let machines = [&system, model].map(equivalence::Model::Mealy);
    let comparison = compare(machines, &options, &steps.own_budget()).ok()?;
    (!comparison.equivalent).then_some(comparison)
}
