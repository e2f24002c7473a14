//! What makes a model from a trial's evidence.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use super::row::no_input;
use super::{Evidence, Failure, Learned, Outcome};
use crate::base::budget::Budget;
use crate::base::random::Seed;
use crate::learning::{Algorithm, Assurance, LearnError, Round, Session};
use crate::mining::miners::Miner;
use crate::models::automata::{Model, Nfa, TraceSet};

/// One of the things that an experiment compares. It may be built in, or a user's program.
#[derive(Clone, Debug)]
pub enum Entrant {
    Miner(Arc<dyn Miner>),
    Learner(Arc<dyn Algorithm>),
}

/// What an entrant made of its evidence.
#[derive(Debug)]
pub struct Attempt {
    pub model: Model,
    /// Only a learner has one.
    pub run: Option<LearnerRun>,
}

/// How a learner came by its model.
#[derive(Debug)]
pub struct LearnerRun {
    /// This much is kept in the trial's rows.
    pub learned: Learned,
    pub rounds: Vec<Round>,
    pub assurance: Assurance,
}

impl Entrant {
    /// Whatever the entrant does, this gives a model or a failure.
    pub fn attempt(
        &self,
        evidence: &Evidence,
        seed: Seed,
        budget: &Budget,
    ) -> Result<Attempt, Failure> {
        match (self, evidence) {
            (Self::Miner(miner), Evidence::Traces(traces)) => {
                let model = Model::Automaton(run_miner(&**miner, traces, seed, budget)?);
                Ok(Attempt { model, run: None })
            }
            (Self::Learner(learner), Evidence::Teacher { black_box, oracle, .. }) => {
                contained("learner", budget, || {
                    let session = Session::simulated(
                        black_box,
                        learner.clone(),
                        oracle.clone(),
                        seed,
                        budget,
                    );
                    Ok(learn(session)?)
                })
            }
            (Self::Miner(_), Evidence::Teacher { .. }) => Err(no_input("a miner needs traces")),
            (Self::Learner(_), Evidence::Traces(_)) => Err(no_input("a learner needs a system")),
        }
    }

    /// Its model as a program, if it makes one.
    pub(super) fn pseudocode(&self, evidence: &Evidence, budget: &Budget) -> Option<String> {
        match self {
            Self::Miner(miner) => miner.pseudocode(evidence.traces()?, budget).ok()?,
            Self::Learner(_) => None,
        }
    }
}

fn learn(mut session: Session) -> Result<Attempt, LearnError> {
    let assurance = session.learn()?;
    let run =
        LearnerRun { learned: Learned::of(&session), rounds: session.rounds().to_vec(), assurance };
    Ok(Attempt { model: Model::Mealy(session.model()), run: Some(run) })
}

/// Whatever the miner does, this gives a model or a failure.
pub fn run_miner(
    miner: &dyn Miner,
    traces: &TraceSet,
    seed: Seed,
    budget: &Budget,
) -> Result<Nfa, Failure> {
    contained("miner", budget, || Ok(miner.mine(traces, seed, budget)?))
}

/// Makes a failure of a panic, and of a result that came after the budget had run out.
fn contained<T>(
    noun: &str,
    budget: &Budget,
    work: impl FnOnce() -> Result<T, Failure>,
) -> Result<T, Failure> {
    let result = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let owned = panic.downcast_ref::<String>().map(String::as_str);
        let message = owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Failure { outcome: Outcome::Crashed, detail: format!("the {noun} crashed: {message}") })
    })?;
    budget.check().map_err(Failure::at_limit)?;
    Ok(result)
}
