//! What a miner or a learner gives.

use std::borrow::Cow;

use super::{Mealy, Nfa, Weighted, as_automaton};

/// A model of any kind.
#[derive(Clone, Debug)]
pub enum Model {
    /// It accepts traces.
    Automaton(Nfa),
    /// It accepts traces, and gives each a chance.
    Weighted(Weighted),
    /// It answers inputs with outputs.
    Mealy(Mealy),
}

impl Model {
    /// An automaton, with its weights if it has any.
    pub fn of_automaton(nfa: Nfa, weights: Option<Weighted>) -> Self {
        weights.map_or(Self::Automaton(nfa), Self::Weighted)
    }

    /// The traces that it accepts. A machine is taken as one that was learned from an automaton.
    pub fn automaton(&self) -> Cow<'_, Nfa> {
        match self {
            Self::Automaton(nfa) => Cow::Borrowed(nfa),
            Self::Weighted(weighted) => Cow::Borrowed(weighted.nfa()),
            Self::Mealy(machine) => Cow::Owned(as_automaton(machine)),
        }
    }

    /// The weights that it came with. [`Weighted::fit`] gives weights to a model that has none.
    pub fn weights(&self) -> Option<&Weighted> {
        match self {
            Self::Weighted(weighted) => Some(weighted),
            Self::Automaton(_) | Self::Mealy(_) => None,
        }
    }

    pub fn state_count(&self) -> usize {
        match self {
            Self::Automaton(_) | Self::Weighted(_) => self.automaton().state_count(),
            Self::Mealy(machine) => machine.state_count(),
        }
    }

    pub fn transition_count(&self) -> usize {
        match self {
            Self::Automaton(_) | Self::Weighted(_) => self.automaton().transition_count(),
            Self::Mealy(machine) => machine.transition_count(),
        }
    }
}
