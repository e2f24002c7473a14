//! A close look at one run of a learner. Its model is not stored: the seed gives it back.

use crate::base::budget::Cancellation;
use crate::benchmark::experiment::examination::SECONDS_PER_STAGE;
use crate::benchmark::experiment::trial::Stages;
use crate::benchmark::experiment::{Failure, Outcome, Plan, Row};
use crate::learning::{Assurance, Round};
use crate::mining::programs::Program;
use crate::models::automata::Mealy;
use crate::models::equivalence::{Comparison, Model, Options, compare};

#[derive(Debug)]
#[non_exhaustive]
pub struct Rerun {
    pub system: Mealy,
    /// What the system stands for, if it was generated.
    pub program: Option<Program>,
    pub model: Mealy,
    pub rounds: Vec<Round>,
    pub assurance: Assurance,
    /// Of the system with a wrong model.
    pub difference: Option<Comparison>,
}

/// Runs a row's learner again, unless that failed.
pub fn rerun(plan: &Plan, row: &Row) -> Result<Rerun, Failure> {
    if let (Err(failure), None) = (&row.result, &row.learned) {
        return Err(failure.clone());
    }
    let (trial, cancellation) = (plan.trial(row.trial), Cancellation::default());
    let stages = Stages::new(plan, &cancellation).hurried(SECONDS_PER_STAGE);
    let target = stages.target(trial)?;
    let run = stages.learn(&target, trial, &stages.miner_budget())?;
    if row.learned.as_deref() != Some(&run.learned) {
        let detail = "the learner ran otherwise this time; it should draw only from its seed";
        return Err(Failure { outcome: Outcome::InvalidOutput, detail: detail.to_owned() });
    }
    let system = target.reference.to_mealy();
    let options = Options { names: ["System", "Model"].map(String::from), ..Options::default() };
    let compared =
        || compare([&system, &run.model].map(Model::Mealy), &options, &stages.own_budget()).ok();
    Ok(Rerun {
        difference: (!run.learned.correct).then(compared).flatten(),
        program: target.subject.and_then(|subject| subject.system()?.program.clone()),
        system,
        model: run.model,
        rounds: run.rounds,
        assurance: run.assurance,
    })
}
