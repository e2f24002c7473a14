//! The prefix tree acceptor, which generalises nothing.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{MineError, Miner};
use crate::base::budget::Budget;
use crate::base::parameters::{Description, Kind};
use crate::base::random::Seed;
use crate::models::automata::{Nfa, StateId, TraceSet};

pub(super) const KIND: Kind<Arc<dyn Miner>> = Kind {
    description: Description::new(
        "pta",
        "The prefix tree, which accepts exactly the traces it was given",
    ),
    build: |_| Arc::new(PrefixTree),
};

const BYTES_PER_STATE: usize = 56;

#[derive(Debug)]
struct PrefixTree;

impl Miner for PrefixTree {
    fn mine(&self, traces: &TraceSet, _: Seed, budget: &Budget) -> Result<Nfa, MineError> {
        let root = StateId(0);
        // Most states have one child, so a table that outgrows the caches is seldom needed.
        let mut first_children = vec![None];
        let mut later_children = FxHashMap::default();
        let mut transitions = Vec::new();
        let mut accepting = vec![false];
        for trace in traces.positive.iter() {
            let mut state = root;
            for &symbol in trace {
                let fresh = StateId::new(accepting.len());
                let child = match *first_children[state.index()].get_or_insert((symbol, fresh)) {
                    (first_symbol, child) if first_symbol == symbol => child,
                    _ => *later_children.entry((state, symbol)).or_insert(fresh),
                };
                if child == fresh {
                    accepting.push(false);
                    first_children.push(None);
                    transitions.push((state, symbol, child));
                }
                state = child;
                budget.spend(1)?;
                budget.hold(BYTES_PER_STATE * accepting.len())?;
            }
            accepting[state.index()] = true;
        }
        Ok(Nfa::new(traces.alphabet.clone(), vec![root], accepting, &transitions))
    }
}
