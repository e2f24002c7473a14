//! What a file turned out to hold, in numbers.

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::{Content, DataSetParts, Format, Reading, ScoredLabels};
use crate::base::diagnostic::grouped;
use crate::models::automata::{Mealy, Nfa, StateNames};

/// Every list of a library loads the names of its items' states, so larger models go by numbers.
const MAX_NAME_BYTES: usize = 32 * 1024;

#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Inspection {
    #[serde(flatten)]
    pub sizes: Sizes,
    /// Only a data set has these.
    #[serde(flatten)]
    pub data_set: Option<DataSetSizes>,
    pub format: Format,
    pub warnings: Vec<String>,
    /// A library keeps these beside the content, whose hash they must not change.
    #[serde(skip)]
    pub(crate) state_names: StateNames,
}

/// `labels` counts distinct labels.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Sizes {
    Fsa {
        states: usize,
        transitions: usize,
        labels: usize,
        accepting_states: usize,
        deterministic: bool,
        /// It is left out unless the automaton has weights.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        weighted: bool,
    },
    Mealy(MachineSizes),
    Moore(MachineSizes),
    Traces {
        traces: usize,
        events: usize,
        labels: usize,
        positive_traces: usize,
        negative_traces: usize,
        longest: usize,
    },
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct MachineSizes {
    pub states: usize,
    pub transitions: usize,
    pub inputs: usize,
    pub outputs: usize,
    pub deterministic: bool,
    /// Whether every state answers every input.
    pub complete: bool,
}

/// What a data set has besides its traces.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct DataSetSizes {
    pub reference_states: Option<usize>,
    /// It is null without a reference.
    pub scored_labels: Option<ScoredLabels>,
    pub test_traces: Option<usize>,
    pub negative_test_traces: Option<usize>,
    /// Whether the true chances of the test traces are known, from a solution or a weighted reference.
    pub solution: bool,
}

impl DataSetSizes {
    fn of(DataSetParts { reference, test, solution, labels, .. }: &DataSetParts) -> Self {
        Self {
            reference_states: reference.as_ref().map(Nfa::state_count),
            scored_labels: reference.as_ref().map(|_| *labels),
            test_traces: test.as_ref().map(|set| set.positive.len() + set.negative.len()),
            negative_test_traces: test.as_ref().map(|set| set.negative.len()),
            solution: solution.is_some(),
        }
    }
}

impl MachineSizes {
    fn of(machine: &Mealy) -> Self {
        Self {
            states: machine.state_count(),
            transitions: machine.transition_count(),
            inputs: machine.inputs().len(),
            outputs: machine.outputs().len(),
            deterministic: machine.is_deterministic(),
            complete: machine.is_complete(),
        }
    }
}

impl Inspection {
    pub fn of(reading: &Reading) -> Self {
        let sizes = match &reading.content {
            Content::Fsa(nfa) => Sizes::Fsa {
                states: nfa.state_count(),
                transitions: nfa.transition_count(),
                labels: nfa.alphabet().len(),
                accepting_states: nfa.accepting_states().count(),
                deterministic: nfa.is_deterministic(),
                weighted: reading.weights.is_some(),
            },
            Content::Mealy(mealy) => Sizes::Mealy(MachineSizes::of(mealy)),
            Content::Moore(moore) => Sizes::Moore(MachineSizes::of(&moore.to_mealy())),
            Content::Traces(set) => Sizes::Traces {
                traces: set.positive.len() + set.negative.len(),
                events: set.positive.events() + set.negative.events(),
                labels: set.alphabet.len(),
                positive_traces: set.positive.len(),
                negative_traces: set.negative.len(),
                longest: set
                    .positive
                    .iter()
                    .chain(set.negative.iter())
                    .map(<[_]>::len)
                    .max()
                    .unwrap_or(0),
            },
        };
        let data_set = reading.data_set.as_deref().map(DataSetSizes::of);
        let names = Some(&*reading.state_names).filter(|names| names.bytes() <= MAX_NAME_BYTES);
        let state_names = names.cloned().unwrap_or_default();
        Self {
            sizes,
            data_set,
            format: reading.format,
            warnings: reading.warnings.clone(),
            state_names,
        }
    }

    /// Its fields but the warnings, named and spelled for people.
    pub fn facts(&self) -> Vec<(String, String)> {
        let Ok(Value::Object(fields)) = serde_json::to_value(self) else {
            return Vec::new();
        };
        let fact = |(name, value): (String, Value)| {
            let text = match value {
                Value::Bool(yes) => if yes { "yes" } else { "no" }.to_owned(),
                Value::Number(count) => grouped(count),
                Value::String(text) => text,
                Value::Null | Value::Array(_) | Value::Object(_) => return None,
            };
            Some((name.replace('_', " "), text))
        };
        fields.into_iter().filter_map(fact).collect()
    }
}
