//! The kinds of deterministic machine. Each is learned as a Mealy machine, and then turned back.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Machine, Output, Outputs};
use crate::models::automata::{Mealy, Model, Moore, StateId, as_automaton};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MachineKind {
    Mealy,
    /// Each step answers with the output of its target.
    Moore {
        /// The output of the initial state, which is seen without a query.
        first_output: String,
    },
    /// Its steps show nothing. One more input, which is the last, asks whether it accepts.
    Dfa,
}

impl MachineKind {
    /// The machine of this kind that behaves like `learned`. It is minimal if that is.
    pub(super) fn restore(&self, learned: Mealy) -> Model {
        match self {
            Self::Mealy => Model::Mealy(learned),
            Self::Moore { first_output } => Model::Moore(to_moore(&learned, first_output)),
            Self::Dfa => Model::Automaton(as_automaton(&learned)),
        }
    }

    /// As [`MachineKind::restore`], if this is the kind of a Moore machine.
    pub fn moore(&self, learned: &Mealy) -> Option<Moore> {
        let Self::Moore { first_output } = self else { return None };
        Some(to_moore(learned, first_output))
    }

    /// The number of states that [`MachineKind::restore`] gives a machine whose states can all be
    /// reached.
    pub fn state_count(&self, machine: &Machine, outputs: &Outputs) -> usize {
        let Self::Moore { first_output } = self else { return machine.state_count() };
        let mut states = FxHashSet::from_iter([(0, outputs.intern(first_output))]);
        for state in 0..machine.state_count() {
            let steps = machine.inputs().map(|input| machine.step(state, input));
            states.extend(steps.filter(|&step| step != (state, Output::NONE)));
        }
        states.len()
    }
}

/// Each state gets a copy for each output with which it is entered.
fn to_moore(mealy: &Mealy, first_output: &str) -> Moore {
    let mut outputs = (**mealy.outputs()).clone();
    let mut states = vec![(mealy.initial(), outputs.intern(first_output))];
    let mut numbers = FxHashMap::from_iter([(states[0], StateId(0))]);
    let mut transitions = Vec::new();
    for source in 0.. {
        let Some(&(state, _)) = states.get(source) else { break };
        for edge in mealy.edges(state) {
            let target = *numbers.entry((edge.target, edge.output)).or_insert_with(|| {
                states.push((edge.target, edge.output));
                StateId::new(states.len() - 1)
            });
            transitions.push((StateId::new(source), edge.input, target));
        }
    }
    let state_outputs = states.into_iter().map(|(_, output)| output).collect();
    Moore::new(mealy.inputs().clone(), Arc::new(outputs), StateId(0), state_outputs, &transitions)
}
