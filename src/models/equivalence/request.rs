//! What a comparison is given, its limits, and how it can fail.

use crate::base::budget::Exhausted;
use crate::base::diagnostic::Diagnostic;
use crate::models::automata::{Mealy, Moore, Nfa, StateNames};

/// The most causes that a comparison lists. It counts them all.
pub const MAX_DIFFERENCES: usize = 50;

/// The most states of a determinised automaton, and the most pairs of states.
pub(super) const MAX_STATES: usize = 10_000_000;

/// Something that can be compared with another of its kind.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Model<'a> {
    /// Equivalent automata accept the same words.
    Fsa(&'a Nfa),
    /// Equivalent machines give the same outputs, and lack a transition after the same words.
    Mealy(&'a Mealy),
    /// As Mealy machines, and the outputs of the initial states count too.
    Moore(&'a Moore),
}

/// How `compare` goes about it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// What messages, tables and diagrams call the two.
    pub names: [String; 2],
    /// Leaves out the inputs that only one model has.
    pub shared_inputs: bool,
    /// Goes on after a step with different outputs. That finds differences that lie behind
    /// others, but also those that only follow from others.
    pub past_differences: bool,
    /// What the two files call their states, if the models come from files.
    pub(crate) state_names: Option<[StateNames; 2]>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            names: ["A", "B"].map(String::from),
            shared_inputs: false,
            past_differences: false,
            state_names: None,
        }
    }
}

/// Why two models have no verdict.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CompareError {
    /// The two are of different kinds, a machine is nondeterministic, or no input is left.
    #[error(transparent)]
    Refused(#[from] Diagnostic),
    /// The budget ran out before a difference was found or ruled out.
    #[error(transparent)]
    Exhausted(#[from] Exhausted),
}
