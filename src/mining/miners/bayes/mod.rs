//! Merges states by Bayesian evidence. `docs/miners/bayes.md` has the method.
//!
//! The traces become a `tree`. A `draft` folds it into settled states, and `growth` decides how, by
//! the `likeness` of a node and a state under a `prior`. The `search` has `ruin` take some merges
//! back, grows the draft again, and keeps the `model` with the most `evidence`. Start at `search.rs`.

mod draft;
mod evidence;
mod growth;
mod likeness;
mod model;
mod prior;
mod ruin;
mod search;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::Arc;

use self::tree::{Counting, Tree};
use super::miner::with_frequencies;
use super::{MineError, Miner};
use crate::base::budget::Budget;
use crate::base::parameters::{Description, Kind};
use crate::base::random::Seed;
use crate::mining::findings::Findings;
use crate::models::automata::{Nfa, TraceSet};

pub(super) const KIND: Kind<Arc<dyn Miner>> = Kind {
    description: Description::new(
        "bayes",
        "Merges states by Bayesian evidence, and accepts no negative trace",
    ),
    build: |_| Arc::new(Bayes),
};

#[derive(Debug)]
pub(super) struct Bayes;

impl Miner for Bayes {
    fn mine(&self, traces: &TraceSet, seed: Seed, budget: &Budget) -> Result<Nfa, MineError> {
        // No system logs what it cannot do, so someone has put such a set of traces together.
        let counting = if traces.negative.is_empty() { Counting::Full } else { Counting::Damped };
        let tree = Tree::new(traces, counting, budget)?;
        Ok(search::likeliest_model(&tree, seed.stream(), budget)?.to_nfa(&traces.alphabet))
    }

    fn findings(
        &self,
        traces: &TraceSet,
        seed: Seed,
        budget: &Budget,
    ) -> Result<Findings, MineError> {
        with_frequencies(self.mine(traces, seed, budget)?, traces, budget)
    }
}
