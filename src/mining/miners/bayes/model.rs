//! A deterministic automaton, with how often the traces use each of its parts.

use std::sync::Arc;

use super::tree::{Counts, Tally};
use crate::models::automata::{Alphabet, Nfa, StateId, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Edge {
    pub source: u32,
    pub label: u32,
    pub target: u32,
    /// How often positive traces take it.
    pub count: u32,
}

/// It starts in state 0. Positive traces use each state and each edge.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Model {
    pub states: Vec<Tally>,
    pub edges: Vec<Edge>,
}

impl Model {
    /// For each state, the edges that lead to it from other states. The start counts as one.
    pub fn entries(&self) -> Vec<u32> {
        let mut entries = vec![0; self.states.len()];
        entries[0] = 1;
        for edge in &self.edges {
            entries[edge.target as usize] += u32::from(edge.source != edge.target);
        }
        entries
    }

    pub fn counts(&self) -> Counts {
        let labels = self.edges.iter().map(|edge| edge.count).collect();
        Counts { states: self.states.clone(), labels }
    }

    pub fn to_nfa(&self, alphabet: &Arc<Alphabet>) -> Nfa {
        let transition =
            |edge: &Edge| (StateId(edge.source), Symbol(edge.label), StateId(edge.target));
        let transitions = Vec::from_iter(self.edges.iter().map(transition));
        let accepting = self.states.iter().map(|tally| tally.stops > 0).collect();
        Nfa::new(alphabet.clone(), vec![StateId(0)], accepting, &transitions)
    }
}
