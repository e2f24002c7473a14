//! The automaton types.

use std::ops::Deref;
use std::sync::Arc;

use super::{Alphabet, Graph, StateId, Symbol, Transition, Words};
use crate::base::budget::{Budget, Exhausted};

/// A finite automaton that may be nondeterministic and partial. It has no empty transitions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Nfa {
    alphabet: Arc<Alphabet>,
    graph: Graph,
    initial: Vec<StateId>,
    accepting: Vec<bool>,
}

impl Nfa {
    /// An automaton with one state for each entry of `accepting`. Repeated transitions count once.
    ///
    /// # Panics
    /// If a state or symbol is out of range.
    pub fn new(
        alphabet: Arc<Alphabet>,
        mut initial: Vec<StateId>,
        accepting: Vec<bool>,
        transitions: &[Transition],
    ) -> Self {
        let known = |state: &StateId| state.index() < accepting.len();
        assert!(initial.iter().all(known), "an initial state is out of range");
        assert!(
            transitions.iter().all(|(source, symbol, target)| {
                known(source) && known(target) && symbol.index() < alphabet.len()
            }),
            "a transition is out of range"
        );
        initial.sort_unstable();
        initial.dedup();
        Self {
            graph: Graph::from_transitions(accepting.len(), transitions.iter().copied()),
            alphabet,
            initial,
            accepting,
        }
    }

    /// An automaton with the same initial and accepting states, but other labels and transitions.
    pub(crate) fn with_transitions(
        &self,
        alphabet: Arc<Alphabet>,
        transitions: &[Transition],
    ) -> Self {
        Self::new(alphabet, self.initial.clone(), self.accepting.clone(), transitions)
    }

    /// The labels of its transitions.
    pub fn alphabet(&self) -> &Arc<Alphabet> {
        &self.alphabet
    }

    #[inline]
    pub(crate) fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The states that it may start in.
    pub fn initial(&self) -> &[StateId] {
        &self.initial
    }

    /// Whether a word may end in `state`.
    #[inline]
    pub fn is_accepting(&self, state: StateId) -> bool {
        self.accepting[state.index()]
    }

    #[inline]
    pub(crate) fn any_accepting(&self, states: &[StateId]) -> bool {
        states.iter().any(|&state| self.is_accepting(state))
    }

    /// The accepting states come in the order of their numbers.
    pub fn accepting_states(&self) -> impl Iterator<Item = StateId> {
        self.graph.states().filter(|&state| self.is_accepting(state))
    }

    /// States are numbered from 0 to one less than this.
    pub fn state_count(&self) -> usize {
        self.graph.state_count()
    }

    /// The transitions of all states together.
    pub fn transition_count(&self) -> usize {
        self.graph.edge_count()
    }

    /// Each transition, in the order of their sources.
    pub fn transitions(&self) -> impl Iterator<Item = Transition> + Clone {
        self.graph.transitions()
    }

    /// Whether it has one initial state, and at most one transition for each state and label.
    pub fn is_deterministic(&self) -> bool {
        self.initial.len() == 1
            && self
                .graph
                .states()
                .all(|state| self.graph.edges(state).is_sorted_by(|a, b| a.symbol < b.symbol))
    }

    /// Whether it accepts a word, in which `None` stands for a label outside its alphabet.
    pub fn accepts(
        &self,
        word: impl IntoIterator<Item = Option<Symbol>>,
        budget: &Budget,
    ) -> Result<bool, Exhausted> {
        Ok(self.rejects_at(word, budget)?.is_none())
    }

    /// Where a rejected word goes wrong: at the first label that no path can read, or else at
    /// its end.
    pub(crate) fn rejects_at(
        &self,
        word: impl IntoIterator<Item = Option<Symbol>>,
        budget: &Budget,
    ) -> Result<Option<usize>, Exhausted> {
        let (mut current, mut next) = (self.initial.clone(), Vec::new());
        let mut position = 0;
        for symbol in word {
            next.clear();
            if let Some(symbol) = symbol {
                next.extend(current.iter().flat_map(|&state| self.graph.successors(state, symbol)));
            }
            if next.is_empty() {
                return Ok(Some(position));
            }
            budget.spend(current.len() + next.len())?;
            next.sort_unstable();
            next.dedup();
            std::mem::swap(&mut current, &mut next);
            position += 1;
        }
        Ok((!self.any_accepting(&current)).then_some(position))
    }

    /// How many of `words`, which are over `alphabet`, it accepts.
    pub(crate) fn count_accepted(
        &self,
        words: &Words,
        alphabet: &Alphabet,
        budget: &Budget,
    ) -> Result<usize, Exhausted> {
        let translation = alphabet.translation_to(&self.alphabet);
        words.iter().try_fold(0, |count, word| {
            let word = word.iter().map(|symbol| translation[symbol.index()]);
            Ok(count + usize::from(self.accepts(word, budget)?))
        })
    }

    pub(crate) fn bytes(&self) -> usize {
        self.graph.bytes() + self.accepting.len()
    }
}

/// A deterministic, partial automaton that starts in state 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dfa(Nfa);

impl Dfa {
    /// The initial state.
    pub const START: StateId = StateId(0);

    pub(super) fn new(alphabet: Arc<Alphabet>, graph: Graph, accepting: Vec<bool>) -> Self {
        let nfa = Nfa { alphabet, graph, initial: vec![Self::START], accepting };
        debug_assert!(nfa.is_deterministic());
        Self(nfa)
    }

    /// Where `symbol` leads from `state`, if anywhere.
    #[inline]
    pub fn step(&self, state: StateId, symbol: Symbol) -> Option<StateId> {
        self.graph.successors(state, symbol).next()
    }
}

impl Deref for Dfa {
    type Target = Nfa;

    #[inline]
    fn deref(&self) -> &Nfa {
        &self.0
    }
}
