//! All that one run of a miner gives.

use crate::models::automata::{Alphabet, Mealy, Model, Nfa, Weighted};

/// A miner's automaton, with whatever else the same run found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Findings {
    /// The automaton.
    pub model: Nfa,
    /// The same automaton with its weights, if the miner gives any.
    pub weights: Option<Weighted>,
    /// The same as a machine, if the miner reads each label as an input with its output.
    pub machine: Option<Mealy>,
    /// The model as a program for people to read, if the miner makes one.
    pub pseudocode: Option<String>,
    /// What the miner did and why, in whole sentences. They are no warnings.
    pub notes: Vec<String>,
}

impl Findings {
    /// An automaton, and nothing else.
    pub fn of(model: Nfa) -> Self {
        Self { model, weights: None, machine: None, pseudocode: None, notes: Vec::new() }
    }

    /// A weighted automaton, and nothing else.
    pub fn weighted(weights: Weighted) -> Self {
        let model = weights.nfa().clone();
        Self { weights: Some(weights), ..Self::of(model) }
    }

    /// A machine that was mined from traces with these labels, and nothing else.
    pub(crate) fn of_machine(machine: Mealy, labels: &Alphabet) -> Self {
        let model = machine.steps_like(labels);
        Self { machine: Some(machine), ..Self::of(model) }
    }

    /// The model in the form that says the most.
    pub(crate) fn into_model(self) -> Model {
        match self.machine {
            Some(machine) => Model::Mealy(machine),
            None => Model::of_automaton(self.model, self.weights),
        }
    }
}
