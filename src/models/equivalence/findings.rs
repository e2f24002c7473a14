//! What a comparison finds. Each array of two has the first model's entry, then the second's.

use serde::Serialize;
use utoipa::ToSchema;

use super::Excerpt;

/// The verdict on two models. Serialised, it also has every further difference, step by step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = Equivalence)]
#[non_exhaustive]
pub struct Comparison {
    /// Whether no word tells the two apart.
    pub equivalent: bool,
    /// A shortest word on which the two differ. It is empty if they differ before any input.
    pub counterexample: Option<Vec<String>>,
    /// The counterexample, step by step.
    #[serde(flatten)]
    pub(crate) run: Run,
    pub(crate) kind: Kind,
    pub(crate) names: [String; 2],
    /// One for each cause, shortest first, up to a limit. The first is the counterexample's.
    pub(crate) differences: Vec<Difference>,
    /// How many causes were found, listed or not.
    pub(crate) causes: usize,
    /// False if a limit ended the search for further differences.
    pub(crate) complete: bool,
    /// How many pairs of states were reached.
    pub(crate) pairs: usize,
    /// Whether inputs that only one model has were left out.
    pub(crate) shared_inputs: bool,
    /// Whether the search went on after different outputs.
    pub(crate) past_differences: bool,
    /// The inputs that only the first model has, and those that only the second has.
    pub(crate) own_inputs: [Vec<String>; 2],
    /// What limits the verdict, such as inputs that were left out.
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub(crate) excerpt: Excerpt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = EquivalenceKind)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Fsa,
    Mealy,
    Moore,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    A,
    B,
}

impl Side {
    pub fn index(self) -> usize {
        self as usize
    }
}

/// All the places that differ for one reason.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Difference {
    pub cause: Cause,
    /// The input on which the two part; null if they differ before any.
    pub input: Option<String>,
    /// What each gives for that input in the witness; null if it has no transition.
    pub outputs: [Option<String>; 2],
    /// The model that lacks the transition or the input.
    pub lacking: Option<Side>,
    /// In how many pairs of states it shows.
    pub count: usize,
    /// A shortest word that shows it.
    pub witness: Vec<String>,
    /// Where the two are in the witness when they part.
    #[serde(flatten)]
    pub named: Option<NamedStates>,
    #[serde(flatten)]
    pub run: Run,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The initial states differ in output or acceptance.
    Start,
    /// One input gets one pair of different outputs, or leads only one automaton to accept.
    Output,
    /// One model has the input, but no transition for it here.
    MissingTransition,
    /// One model does not have the input at all.
    UnknownInput,
}

/// Two models on one word.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct Run {
    /// What Moore machines and automata show before any input.
    pub start: Option<Observation>,
    pub steps: Vec<Step>,
}

impl Run {
    /// The run of two systems whose states cannot be seen. Outputs that end early stand for a
    /// missing transition.
    #[cfg(test)]
    pub fn observed(inputs: &[String], outputs: [&[String]; 2]) -> Self {
        let step = |(index, input): (usize, &String)| {
            let outputs = outputs.map(|outputs| outputs.get(index).cloned());
            Step { input: input.clone(), seen: Observation::new(outputs, [None; 2]) }
        };
        Self { start: None, steps: inputs.iter().enumerate().map(step).collect() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Step {
    pub input: String,
    #[serde(flatten)]
    pub seen: Observation,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Observation {
    /// Null for a machine that has no transition. An automaton gives `accept` or `reject` for the
    /// word so far.
    pub outputs: [Option<String>; 2],
    /// Where each is now; null after a missing transition. States of machines count from 0 in the
    /// order of the file, and those of automata are the minimal DFA's.
    pub states: [Option<u32>; 2],
    /// Where each is now, as its file says. It is left out for models that come from no file.
    #[serde(flatten)]
    pub named: Option<NamedStates>,
    pub differs: bool,
}

/// The states of its own file that each model is in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct NamedStates {
    /// A model has none after a missing transition, and a nondeterministic automaton may have
    /// several, of which ten are named. A file without names has numbers from 0.
    pub state_names: [Vec<String>; 2],
    /// How many states each is in, named or not.
    pub state_counts: [usize; 2],
}

impl Observation {
    pub(super) fn new(outputs: [Option<String>; 2], states: [Option<u32>; 2]) -> Self {
        Self { differs: outputs[0] != outputs[1], outputs, states, named: None }
    }
}
