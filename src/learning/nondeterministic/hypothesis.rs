//! An observable machine whose edges know how often they were seen.

use std::sync::Arc;

use crate::learning::{Output, Outputs, State};
use crate::models::automata::{Alphabet, Mealy, MealyEdge, StateId, Symbol};

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub output: Output,
    pub target: State,
    pub count: u64,
}

/// It starts in state 0. An input that has not been tried in a state has no edge there.
#[derive(Clone, Debug)]
pub(super) struct Hypothesis {
    width: usize,
    /// The edges of each state and input, sorted by output.
    cells: Vec<Vec<Edge>>,
}

impl Hypothesis {
    pub fn new(width: usize, states: usize) -> Self {
        Self { width, cells: vec![Vec::new(); width * states] }
    }

    /// If the output is there already, only the count is added.
    pub fn add(&mut self, source: State, input: Symbol, edge: Edge) {
        let edges = &mut self.cells[source * self.width + input.index()];
        match edges.binary_search_by_key(&edge.output, |known| known.output) {
            Ok(place) => edges[place].count += edge.count,
            Err(place) => edges.insert(place, edge),
        }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn state_count(&self) -> usize {
        self.cells.len() / self.width.max(1)
    }

    pub fn inputs(&self) -> impl Iterator<Item = Symbol> + Clone + use<> {
        (0..self.width as u32).map(Symbol)
    }

    /// Each state with each input.
    pub fn cells(&self) -> impl Iterator<Item = (State, Symbol)> + use<> {
        let inputs = self.inputs();
        (0..self.state_count()).flat_map(move |state| inputs.clone().map(move |i| (state, i)))
    }

    pub fn edges(&self, state: State, input: Symbol) -> &[Edge] {
        &self.cells[state * self.width + input.index()]
    }

    pub fn target(&self, state: State, input: Symbol, output: Output) -> Option<State> {
        self.edges(state, input).iter().find(|edge| edge.output == output).map(|edge| edge.target)
    }

    pub fn tries(&self, state: State, input: Symbol) -> u64 {
        self.edges(state, input).iter().map(|edge| edge.count).sum()
    }

    /// The part of the tries in which one of the edges came.
    pub fn share(&self, state: State, input: Symbol, edge: &Edge) -> f64 {
        edge.count as f64 / self.tries(state, input) as f64
    }

    /// The machine with labels. A lone loop that answers [`Output::NONE`] is left out.
    pub fn to_mealy(&self, inputs: &Arc<Alphabet>, outputs: &Outputs) -> Mealy {
        let mut labels = Alphabet::default();
        let mut transitions = Vec::new();
        for (state, input) in self.cells() {
            let edges = self.edges(state, input);
            if edges.len() == 1 && self.target(state, input, Output::NONE) == Some(state) {
                continue;
            }
            for edge in edges {
                let output = labels.intern(&outputs.shown(edge.output));
                let target = StateId::new(edge.target);
                transitions.push((StateId::new(state), MealyEdge { input, output, target }));
            }
        }
        let states = self.state_count().max(1);
        Mealy::new(inputs.clone(), Arc::new(labels), states, StateId(0), transitions)
    }
}
