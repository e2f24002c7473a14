//! Recovers a program of calls, choices and loops: the one that describes the traces in the
//! fewest bits. `docs/miners/blocks.md` has the method.

mod bits;
mod forest;
mod mending;
mod namesakes;
mod places;
mod routines;
mod sample;
mod search;
mod shape;
mod splits;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use forest::Forest;

use super::{MineError, Miner};
use crate::base::budget::{Budget, Exhausted};
use crate::base::parameters::{Description, Kind, Parameter};
use crate::base::random::Seed;
use crate::models::automata::{Nfa, StateId, TraceSet, determinise, minimise};
use crate::models::grammar::{Structure, pseudocode, to_nfa};

pub(super) const KIND: Kind<Arc<dyn Miner>> = Kind {
    description: Description::new(
        "blocks",
        "Recovers the nested calls, choices and loops of the program",
    )
    .with(&[
        Parameter::text("call", ">", "A label with this text in it opens a call"),
        Parameter::text("return", "<", "The same label with this text instead closes it"),
    ]),
    build: |arguments| {
        Arc::new(Blocks { marks: ["call", "return"].map(|name| arguments.text(name).to_owned()) })
    },
};

/// Walks over a program recurse.
const MAX_NESTING: usize = 500;

#[derive(Debug)]
struct Blocks {
    marks: [String; 2],
}

impl Blocks {
    fn program(&self, traces: &TraceSet, budget: &Budget) -> Result<Structure, MineError> {
        let mut forest = Forest::new(traces, self.marks.each_ref().map(String::as_str), budget)?;
        namesakes::separate(&mut forest, budget)?;
        let program = routines::learn(&forest, budget)?;
        let mut depths = Vec::new();
        for block in &program.blocks {
            depths.push(
                1 + block.children().iter().map(|child| depths[child.index()]).max().unwrap_or(0),
            );
        }
        if depths.last() > Some(&MAX_NESTING) {
            return Err(MineError::UnfitTraces(format!(
                "their blocks nest over {MAX_NESTING} deep"
            )));
        }
        Ok(program)
    }
}

impl Miner for Blocks {
    fn mine(&self, traces: &TraceSet, _: Seed, budget: &Budget) -> Result<Nfa, MineError> {
        if traces.positive.is_empty() {
            return Ok(Nfa::new(traces.alphabet.clone(), vec![StateId(0)], vec![false], &[]));
        }
        let nfa = to_nfa(&self.program(traces, budget)?, &traces.alphabet, budget)?;
        match determinise(&nfa, 10 * nfa.state_count(), budget) {
            Err(Exhausted::States(_)) => Ok(nfa),
            dfa => Ok(Nfa::clone(&*minimise(&dfa?, budget)?)),
        }
    }

    fn pseudocode(&self, traces: &TraceSet, budget: &Budget) -> Result<Option<String>, MineError> {
        Ok(Some(pseudocode(&self.program(traces, budget)?, &traces.alphabet)))
    }
}
