//! Machines with an output in each state.

use std::sync::Arc;

use super::{Alphabet, Graph, Mealy, MealyEdge, StateId, Symbol, Transition};

/// A Moore machine that may be partial and nondeterministic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Moore {
    inputs: Arc<Alphabet>,
    outputs: Arc<Alphabet>,
    initial: StateId,
    state_outputs: Vec<Symbol>,
    graph: Graph,
}

impl Moore {
    /// A machine with one state for each entry of `state_outputs`.
    ///
    /// # Panics
    /// If a state or symbol is out of range.
    pub fn new(
        inputs: Arc<Alphabet>,
        outputs: Arc<Alphabet>,
        initial: StateId,
        state_outputs: Vec<Symbol>,
        transitions: &[Transition],
    ) -> Self {
        let known = |state: &StateId| state.index() < state_outputs.len();
        assert!(
            known(&initial)
                && state_outputs.iter().all(|output| output.index() < outputs.len())
                && transitions.iter().all(|(source, input, target)| {
                    known(source) && known(target) && input.index() < inputs.len()
                }),
            "a state or symbol is out of range"
        );
        let graph = Graph::from_transitions(state_outputs.len(), transitions.iter().copied());
        Self { inputs, outputs, initial, state_outputs, graph }
    }

    /// The labels of its inputs.
    pub fn inputs(&self) -> &Arc<Alphabet> {
        &self.inputs
    }

    /// The labels of its outputs.
    pub fn outputs(&self) -> &Arc<Alphabet> {
        &self.outputs
    }

    /// The state that it starts in.
    pub fn initial(&self) -> StateId {
        self.initial
    }

    /// States are numbered from 0 to one less than this.
    pub fn state_count(&self) -> usize {
        self.state_outputs.len()
    }

    /// Each transition, in the order of their sources.
    pub fn transitions(&self) -> impl Iterator<Item = Transition> + Clone {
        self.graph.transitions()
    }

    pub(crate) fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The output of a state.
    pub fn output(&self, state: StateId) -> Symbol {
        self.state_outputs[state.index()]
    }

    /// Each edge gives the output of its target. That of the initial state is not given first.
    pub fn to_mealy(&self) -> Mealy {
        let with_output = |(source, input, target)| {
            (source, MealyEdge { input, output: self.output(target), target })
        };
        Mealy::new(
            self.inputs.clone(),
            self.outputs.clone(),
            self.graph.state_count(),
            self.initial,
            self.graph.transitions().map(with_output).collect(),
        )
    }
}
