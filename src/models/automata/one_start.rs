//! An automaton with exactly one initial state, for tools that know no other.

use std::borrow::Cow;

use super::{Nfa, StateId};

/// The same language. If it takes a new state, that is the last.
pub fn with_one_start(nfa: &Nfa) -> Cow<'_, Nfa> {
    if nfa.initial().len() == 1 {
        return Cow::Borrowed(nfa);
    }
    let start = StateId::new(nfa.state_count());
    let first_edges = nfa.initial().iter().flat_map(|&state| nfa.graph().edges(state));
    let mut transitions = Vec::from_iter(nfa.transitions());
    transitions.extend(first_edges.map(|edge| (start, edge.symbol, edge.target)));
    let mut accepting = Vec::from_iter(nfa.graph().states().map(|state| nfa.is_accepting(state)));
    accepting.push(nfa.any_accepting(nfa.initial()));
    Cow::Owned(Nfa::new(nfa.alphabet().clone(), vec![start], accepting, &transitions))
}
