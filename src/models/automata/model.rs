//! What a miner or a learner gives.

use super::{Mealy, Nfa};

/// A model of any kind.
#[derive(Clone, Debug)]
pub enum Model {
    /// It accepts traces.
    Automaton(Nfa),
    /// It answers inputs with outputs.
    Mealy(Mealy),
}

impl Model {
    pub fn state_count(&self) -> usize {
        match self {
            Self::Automaton(nfa) => nfa.state_count(),
            Self::Mealy(machine) => machine.state_count(),
        }
    }

    pub fn transition_count(&self) -> usize {
        match self {
            Self::Automaton(nfa) => nfa.transition_count(),
            Self::Mealy(machine) => machine.transition_count(),
        }
    }
}
