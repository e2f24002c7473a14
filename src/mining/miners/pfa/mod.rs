//! Learns a nondeterministic probabilistic automaton from the positive traces.
//!
//! Start at `search.rs`, where a few kinds of model compete on held-out traces. Each improves in the
//! rounds of `rounds.rs`, which split states, train and merge states. Training turns [`counts`] into
//! a [`model`], and the [`passes`] over a [`batch`] turn that into new counts. At the end,
//! `refit.rs` trims the winner, `skeleton.rs` picks the transitions that matter, and `automaton.rs`
//! weighs them.

mod automaton;
mod batch;
mod counts;
mod effort;
mod lanes;
mod losses;
mod merging;
mod model;
mod passes;
mod refit;
mod rounds;
mod sample;
mod search;
mod skeleton;
mod splitting;
#[cfg(test)]
mod tests;
mod training;

use std::sync::Arc;

use self::batch::Batch;
use self::effort::Effort;
use self::passes::Draws;
use self::sample::Sample;
use self::skeleton::Skeleton;
use super::{MineError, Miner};
use crate::base::budget::{Budget, Exhausted};
use crate::base::parameters::{Description, Kind, Parameter};
use crate::base::random::Seed;
use crate::mining::findings::Findings;
use crate::models::automata::{Nfa, StateId, TraceSet, Weighted};

pub(super) const KIND: Kind<Arc<dyn Miner>> = Kind {
    description: Description::new(
        "pfa",
        "Fits a nondeterministic automaton to the frequencies of the traces",
    )
    .with(&[Parameter::whole("states", [1, 96, 96], "The most states that it may choose")]),
    build: |arguments| Arc::new(Pfa { most_states: arguments.count("states") }),
};

/// A trace is in up to two batches of each stage of the search.
const BYTES_PER_TRACE: usize = 400;

#[derive(Debug)]
struct Pfa {
    most_states: usize,
}

impl Pfa {
    fn learn(&self, traces: &TraceSet, seed: Seed, budget: &Budget) -> Result<Weighted, Exhausted> {
        let positive = &traces.positive;
        if positive.is_empty() {
            let empty = Nfa::new(traces.alphabet.clone(), vec![StateId::new(0)], vec![false], &[]);
            return Weighted::fit(&empty, traces, budget);
        }
        let events = positive.events() + positive.len();
        let held = events * size_of::<u32>() + positive.len() * BYTES_PER_TRACE;
        budget.hold(held)?;
        budget.spend(events)?;
        let effort = Effort::new(budget, held, events);
        let sample = Sample::new(traces);
        let counts = search::best_counts(&sample, self.most_states, seed, &effort)?;

        let mut skeleton = Skeleton::new(counts);
        let mut draws = Draws::new(&mut seed.named("paths").stream());
        skeleton.admit(&Batch::new(&sample.traces()), &mut draws, &effort)?;
        effort.hold(skeleton.transitions().count() * automaton::CELLS_PER_TRANSITION)?;
        automaton::weighted(&skeleton, &sample.symbols, traces, budget)
    }
}

impl Miner for Pfa {
    fn mine(&self, traces: &TraceSet, seed: Seed, budget: &Budget) -> Result<Nfa, MineError> {
        Ok(self.learn(traces, seed, budget)?.nfa().clone())
    }

    fn findings(
        &self,
        traces: &TraceSet,
        seed: Seed,
        budget: &Budget,
    ) -> Result<Findings, MineError> {
        Ok(Findings::weighted(self.learn(traces, seed, budget)?))
    }
}
