//! How a system is learned.

use std::sync::Arc;

use crate::base::budget::Budget;
use crate::base::diagnostic::Diagnostic;
use crate::base::random::Seed;
use crate::learning::{Algorithm, Oracle, Reference, Session, choose_learner, choose_oracle};

/// How to learn.
#[derive(Clone, Debug)]
pub struct Method {
    pub learner: Arc<dyn Algorithm>,
    pub oracle: Oracle,
    pub seed: Seed,
}

impl Method {
    /// An error names the field `learner` or `oracle`.
    pub fn choose(learner: &str, oracle: &str, seed: u64) -> Result<Self, Diagnostic> {
        Ok(Self {
            learner: choose_learner(learner).map_err(|error| error.in_field("learner"))?.value,
            oracle: choose_oracle(oracle).map_err(|error| error.in_field("oracle"))?.value,
            seed: Seed::new(seed),
        })
    }

    /// See [`Session::simulated`].
    pub fn simulated<'a>(&self, reference: &'a Reference, budget: &'a Budget) -> Session<'a> {
        Session::simulated(reference, self.learner.clone(), self.oracle.clone(), self.seed, budget)
    }
}
