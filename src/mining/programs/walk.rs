//! The simulated strategies on an automaton that comes from no program.
//!
//! Each state is an Alt, with a branch for each edge and one for stopping if it accepts.

use super::policy::Policy;
use super::simulate::Simulation;
use crate::base::budget::{Budget, Exhausted};
use crate::base::random::{Seed, Stream};
use crate::models::automata::{Dfa, Symbol};
use crate::models::grammar::{Block, BlockId, Structure};

/// A block for each state, of which only the number of branches has a meaning.
pub(super) fn choices(dfa: &Dfa) -> Structure {
    let choice = |state| {
        let branches = dfa.graph().edges(state).len() + usize::from(dfa.is_accepting(state));
        Block::Alt(vec![BlockId(0); branches])
    };
    Structure { blocks: dfa.graph().states().map(choice).collect(), symbols: dfa.alphabet().len() }
}

pub(super) struct Walker<'a> {
    dfa: &'a Dfa,
    max_length: usize,
    policy: Box<dyn Policy>,
}

impl<'a> Walker<'a> {
    pub fn new(
        dfa: &'a Dfa,
        max_length: usize,
        seed: Seed,
        simulation: Simulation,
        stream: Stream,
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        budget.hold(100 * (dfa.transition_count() + 2 * dfa.state_count()))?;
        Ok(Self { dfa, max_length, policy: simulation.policy(&choices(dfa), seed, stream) })
    }

    /// Replaces `trace` with the first of `tries` walks that stops in time, if there is one.
    pub fn draw(
        &mut self,
        tries: usize,
        trace: &mut Vec<Symbol>,
        budget: &Budget,
    ) -> Result<bool, Exhausted> {
        let dfa = self.dfa;
        for _ in 0..tries {
            trace.clear();
            self.policy.start_run();
            let mut state = Dfa::START;
            while trace.len() <= self.max_length {
                let edges = dfa.graph().edges(state);
                budget.spend(1 + edges.len())?;
                let Some(edge) = edges.get(self.policy.branch(BlockId(state.0), trace)) else {
                    return Ok(dfa.is_accepting(state));
                };
                trace.push(edge.symbol);
                state = edge.target;
            }
        }
        Ok(false)
    }
}
