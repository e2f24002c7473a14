//! What a miner or a learner gives.

use std::borrow::Cow;

use super::{Alphabet, Mealy, Moore, Nfa, Weighted, as_automaton};

/// A model of any kind.
#[derive(Clone, Debug)]
pub enum Model {
    /// It accepts traces.
    Automaton(Nfa),
    /// It accepts traces, and gives each a chance.
    Weighted(Weighted),
    /// It answers inputs with outputs.
    Mealy(Mealy),
    /// It has an output in each state, and so one before any input.
    Moore(Moore),
}

impl Model {
    /// An automaton, with its weights if it has any.
    pub fn of_automaton(nfa: Nfa, weights: Option<Weighted>) -> Self {
        weights.map_or(Self::Automaton(nfa), Self::Weighted)
    }

    /// The model, to be held against a log with these labels. A machine becomes the automaton of
    /// its steps.
    pub fn against_log(&self, labels: &Alphabet) -> Cow<'_, Self> {
        let steps = match self {
            Self::Automaton(_) | Self::Weighted(_) => return Cow::Borrowed(self),
            Self::Mealy(machine) => machine.steps_like(labels),
            Self::Moore(machine) => machine.to_mealy().steps_like(labels),
        };
        Cow::Owned(Self::Automaton(steps))
    }

    /// The traces that it accepts. A Mealy machine is taken as one that was learned from an
    /// automaton, so one that was mined goes through [`Model::against_log`] first.
    pub fn automaton(&self) -> Cow<'_, Nfa> {
        match self {
            Self::Automaton(nfa) => Cow::Borrowed(nfa),
            Self::Weighted(weighted) => Cow::Borrowed(weighted.nfa()),
            Self::Mealy(machine) => Cow::Owned(as_automaton(machine)),
            Self::Moore(machine) => Cow::Owned(machine.to_mealy().steps()),
        }
    }

    /// The weights that it came with. [`Weighted::fit`] gives weights to a model that has none.
    pub fn weights(&self) -> Option<&Weighted> {
        match self {
            Self::Weighted(weighted) => Some(weighted),
            Self::Automaton(_) | Self::Mealy(_) | Self::Moore(_) => None,
        }
    }

    pub fn state_count(&self) -> usize {
        match self {
            Self::Automaton(_) | Self::Weighted(_) => self.automaton().state_count(),
            Self::Mealy(machine) => machine.state_count(),
            Self::Moore(machine) => machine.state_count(),
        }
    }

    pub fn transition_count(&self) -> usize {
        match self {
            Self::Automaton(_) | Self::Weighted(_) => self.automaton().transition_count(),
            Self::Mealy(machine) => machine.transition_count(),
            Self::Moore(machine) => machine.graph().edge_count(),
        }
    }
}
