//! All that one run of a miner gives.

use crate::models::automata::{Nfa, Weighted};

/// A miner's automaton, with whatever else the same run found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Findings {
    /// The automaton.
    pub model: Nfa,
    /// The same automaton with its weights, if the miner gives any.
    pub weights: Option<Weighted>,
    /// The model as a program for people to read, if the miner makes one.
    pub pseudocode: Option<String>,
    /// What the miner did and why, in whole sentences. They are no warnings.
    pub notes: Vec<String>,
}

impl Findings {
    /// An automaton, and nothing else.
    pub fn of(model: Nfa) -> Self {
        Self { model, weights: None, pseudocode: None, notes: Vec::new() }
    }

    /// A weighted automaton, and nothing else.
    pub fn weighted(weights: Weighted) -> Self {
        let model = weights.nfa().clone();
        Self { weights: Some(weights), ..Self::of(model) }
    }
}
