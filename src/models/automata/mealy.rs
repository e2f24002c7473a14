//! Machines that answer each input with an output.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Alphabet, Nfa, StateId, Symbol};

/// A transition of a [`Mealy`] machine, seen from its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MealyEdge {
    /// What it reads.
    pub input: Symbol,
    /// What it answers.
    pub output: Symbol,
    /// Where it leads.
    pub target: StateId,
}

/// A Mealy machine that may be partial and nondeterministic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mealy {
    inputs: Arc<Alphabet>,
    outputs: Arc<Alphabet>,
    initial: StateId,
    starts: Vec<u32>,
    edges: Vec<MealyEdge>,
}

impl Mealy {
    /// Each transition is a source with its edge. Repeated transitions count once.
    ///
    /// # Panics
    /// If a state or symbol is out of range.
    pub fn new(
        inputs: Arc<Alphabet>,
        outputs: Arc<Alphabet>,
        states: usize,
        initial: StateId,
        mut transitions: Vec<(StateId, MealyEdge)>,
    ) -> Self {
        assert!(initial.index() < states, "the initial state is out of range");
        transitions.sort_unstable();
        transitions.dedup();
        let mut starts = vec![0; states + 1];
        for (source, edge) in &transitions {
            assert!(
                source.index().max(edge.target.index()) < states
                    && edge.input.index() < inputs.len()
                    && edge.output.index() < outputs.len(),
                "a transition is out of range"
            );
            starts[source.index() + 1] += 1;
        }
        (0..states).for_each(|state| starts[state + 1] += starts[state]);
        let edges = transitions.into_iter().map(|(_, edge)| edge).collect();
        Self { inputs, outputs, initial, starts, edges }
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
        self.starts.len() - 1
    }

    /// The edges of all states together.
    pub fn transition_count(&self) -> usize {
        self.edges.len()
    }

    /// All of them, in order.
    pub fn states(&self) -> impl ExactSizeIterator<Item = StateId> + Clone + use<> {
        (0..self.state_count()).map(StateId::new)
    }

    /// Sorted by input, then output, then target.
    #[inline]
    pub fn edges(&self, state: StateId) -> &[MealyEdge] {
        &self.edges[self.starts[state.index()] as usize..self.starts[state.index() + 1] as usize]
    }

    /// Each edge with its source.
    pub fn transitions(&self) -> impl Iterator<Item = (StateId, MealyEdge)> {
        self.states().flat_map(|source| self.edges(source).iter().map(move |&edge| (source, edge)))
    }

    /// The first edge for `input`, which is the only one in a deterministic machine.
    #[inline]
    pub fn step(&self, state: StateId, input: Symbol) -> Option<MealyEdge> {
        let edges = self.edges(state);
        let edge = edges.get(edges.partition_point(|edge| edge.input < input))?;
        (edge.input == input).then_some(*edge)
    }

    /// Its answers to a word, which stop at an input that it has no transition for.
    #[cfg(test)]
    pub(crate) fn outputs_from(
        &self,
        state: StateId,
        word: &[Symbol],
    ) -> impl Iterator<Item = Symbol> {
        word.iter().scan(state, |state, &input| {
            let edge = self.step(*state, input)?;
            *state = edge.target;
            Some(edge.output)
        })
    }

    /// The first state and input that have more than one edge.
    pub(crate) fn first_choice(&self) -> Option<(StateId, Symbol)> {
        self.states().find_map(|state| {
            let pair = self.edges(state).windows(2).find(|pair| pair[0].input == pair[1].input)?;
            Some((state, pair[0].input))
        })
    }

    /// Whether no state has two edges for one input.
    pub fn is_deterministic(&self) -> bool {
        self.first_choice().is_none()
    }

    /// Whether every state answers every input.
    pub fn is_complete(&self) -> bool {
        self.states().all(|state| {
            self.edges(state).chunk_by(|a, b| a.input == b.input).count() == self.inputs.len()
        })
    }

    /// The automaton that accepts its runs, each step spelled `input / output`.
    pub(crate) fn to_nfa(&self) -> Nfa {
        self.to_nfa_spelled(|input, output| format!("{input} / {output}"))
    }

    pub(crate) fn to_nfa_spelled(&self, spell: impl Fn(&str, &str) -> String) -> Nfa {
        let (mut alphabet, mut symbols) = (Alphabet::default(), FxHashMap::default());
        let transitions: Vec<_> = (self.transitions())
            .map(|(source, MealyEdge { input, output, target })| {
                let symbol = *symbols.entry((input, output)).or_insert_with(|| {
                    alphabet.intern(&spell(self.inputs.label(input), self.outputs.label(output)))
                });
                (source, symbol, target)
            })
            .collect();
        let accepting = vec![true; self.state_count()];
        Nfa::new(Arc::new(alphabet), vec![self.initial], accepting, &transitions)
    }

    /// The same over other alphabets, matched by name. A transition that they lack is left out.
    pub(crate) fn over(&self, inputs: Arc<Alphabet>, outputs: Arc<Alphabet>) -> Self {
        let (ins, outs) =
            (self.inputs.translation_to(&inputs), self.outputs.translation_to(&outputs));
        let transitions = self.transitions().filter_map(|(source, edge)| {
            let (input, output) = (ins[edge.input.index()]?, outs[edge.output.index()]?);
            Some((source, MealyEdge { input, output, ..edge }))
        });
        Self::new(inputs, outputs, self.state_count(), self.initial(), transitions.collect())
    }
}

/// The input and output in a label such as `GET /a / 200`. A slash between spaces binds least.
pub fn split_answer(label: &str) -> Option<(&str, &str)> {
    let (input, output) = (label.split_once(" / "))
        .or_else(|| Some((label.strip_suffix(" /")?, "")))
        .or_else(|| label.split_once("/ "))
        .or_else(|| label.split_once('/'))?;
    Some((input.trim(), output.trim())).filter(|(input, _)| !input.is_empty())
}
