//! A program, generated or written.

use std::sync::Arc;

use crate::base::budget::{Budget, Exhausted};
use crate::base::random::Seed;
use crate::models::automata::{Alphabet, Dfa};
use crate::models::grammar::{self, Structure, Written};

/// A program, with all that decides its traces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    pub(super) structure: Structure,
    pub(super) alphabet: Arc<Alphabet>,
    pub(super) max_length: usize,
    /// Its biases, its state vectors and its traces all derive from this.
    pub(super) seed: Seed,
}

impl Program {
    pub fn written(written: &Written, max_length: usize, seed: Seed) -> Self {
        let structure = written.structure().clone();
        let alphabet = written.alphabet().clone();
        Self { structure, alphabet, max_length, seed }
    }

    pub fn structure(&self) -> &Structure {
        &self.structure
    }

    /// Labels read `o0>o3.m5` when object 0 calls method 5 of object 3, and `o0<o3.m5` when
    /// that call returns.
    pub fn alphabet(&self) -> &Arc<Alphabet> {
        &self.alphabet
    }
}

/// The minimal DFA of a program's traces, of any length.
pub fn reference(program: &Program, budget: &Budget) -> Result<Dfa, Exhausted> {
    grammar::to_minimal_dfa(&program.structure, &program.alphabet, budget)
}

/// The program as text for people.
pub fn pseudocode(program: &Program) -> String {
    grammar::pseudocode(&program.structure, &program.alphabet)
}
