//! An automaton made ready for scoring.

use super::cost;
use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{Dfa, Nfa, determinise_within, trim};

/// The traces that an automaton accepts. It has no dead states, and is deterministic if that
/// was affordable, since only then do paths count words.
#[derive(Clone, Debug)]
pub struct Language(Form);

#[derive(Clone, Debug)]
enum Form {
    /// With the original, if that is much smaller.
    Deterministic(Dfa, Option<Nfa>),
    TooLarge(Nfa),
}

impl Language {
    pub fn new(nfa: &Nfa, budget: &Budget) -> Result<Self, Exhausted> {
        Self::with_state_limit(nfa, cost::max_dfa_states(nfa), budget)
    }

    pub(super) fn with_state_limit(
        nfa: &Nfa,
        max_states: usize,
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        budget.hold(3 * nfa.bytes() + 24 * nfa.state_count())?;
        let trimmed = trim(nfa);
        match determinise_within(&trimmed, max_states, cost::max_determinising_steps(nfa), budget) {
            Ok(dfa) => {
                let original =
                    (dfa.state_count() > 2 * trimmed.state_count()).then(|| trimmed.into_owned());
                Ok(Self(Form::Deterministic(dfa, original)))
            }
            Err(Exhausted::States(_) | Exhausted::Memory) => {
                Ok(Self(Form::TooLarge(trimmed.into_owned())))
            }
            Err(other) => Err(other),
        }
    }

    pub(super) fn dfa(&self) -> Option<&Dfa> {
        match &self.0 {
            Form::Deterministic(dfa, _) => Some(dfa),
            Form::TooLarge(_) => None,
        }
    }

    /// The form with the fewest states, for when the DFA's tables do not fit.
    pub(super) fn smallest(&self) -> &Nfa {
        match &self.0 {
            Form::Deterministic(_, Some(original)) => original,
            _ => self.nfa(),
        }
    }

    pub(super) fn nfa(&self) -> &Nfa {
        match &self.0 {
            Form::Deterministic(dfa, _) => dfa,
            Form::TooLarge(nfa) => nfa,
        }
    }
}
