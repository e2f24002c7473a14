//! What makes a model from a trial's evidence.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use super::row::no_input;
use super::{Attempt, Evidence, Failure, Learned, LearnerRun, ModelSet, Outcome};
use crate::base::budget::Budget;
use crate::base::random::Seed;
use crate::learning::{Algorithm, LearnError, Session};
use crate::mining::miners::Miner;
use crate::processes::live::Method;

/// One of the things that an experiment compares. A miner or learner may be a user's program.
#[derive(Clone, Debug)]
pub enum Entrant {
    Miner(Arc<dyn Miner>),
    Learner(Arc<dyn Algorithm>),
    /// They were mined elsewhere, so their time and memory are not known.
    Models(Arc<ModelSet>),
}

impl Entrant {
    /// Whatever the entrant does, this gives a model or a failure. `instance` is the position of
    /// the evidence among all that was handed out.
    pub fn attempt(
        &self,
        evidence: &Evidence,
        instance: usize,
        seed: Seed,
        budget: &Budget,
    ) -> Result<Attempt, Failure> {
        match (self, evidence) {
            (Self::Miner(miner), Evidence::Traces(traces)) => {
                let mine = || Ok(miner.findings(traces, seed, budget)?);
                contained("miner", budget, mine).map(Attempt::of_findings)
            }
            (Self::Models(set), Evidence::Traces(traces)) => set.attempt(instance, traces, budget),
            (Self::Learner(learner), Evidence::Teacher { black_box, oracle, source, .. }) => {
                let method = Method { learner: learner.clone(), oracle: oracle.clone(), seed };
                let work = || match source {
                    Some(source) => source.learn(black_box, &method, budget, learn),
                    None => learn(&mut method.simulated(black_box, budget)),
                };
                contained("learner", budget, || Ok(work()?))
            }
            (Self::Miner(_) | Self::Models(_), Evidence::Teacher { .. }) => {
                Err(no_input("a miner needs traces"))
            }
            (Self::Learner(_), Evidence::Traces(_)) => Err(no_input("a learner needs a system")),
        }
    }

    /// See [`Miner::needs_negative_traces`].
    pub fn needs_negative_traces(&self) -> bool {
        match self {
            Self::Miner(miner) => miner.needs_negative_traces(),
            Self::Learner(_) | Self::Models(_) => false,
        }
    }

    /// Whether its work happens here, so that its time and memory can be measured.
    pub(super) fn is_measured(&self) -> bool {
        match self {
            Self::Miner(_) | Self::Learner(_) => true,
            Self::Models(_) => false,
        }
    }
}

fn learn(session: &mut Session) -> Result<Attempt, LearnError> {
    let assurance = session.learn()?;
    let run =
        LearnerRun { learned: Learned::of(session), rounds: session.rounds().to_vec(), assurance };
    Ok(Attempt { run: Some(run), ..Attempt::of(session.model_of_its_kind()) })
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
