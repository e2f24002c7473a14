//! Removing the states that no accepted word passes through.

use std::borrow::Cow;

use super::{Nfa, StateId};

/// The same language, with only states that are reachable and can reach acceptance.
/// The result has no states if the language is empty.
pub fn trim(nfa: &Nfa) -> Cow<'_, Nfa> {
    let graph = nfa.graph();
    let from_start = graph.distances_from(nfa.initial().iter().copied());
    if from_start.iter().all(Option::is_some) && all_lead_onwards(nfa) {
        return Cow::Borrowed(nfa);
    }
    let to_end = graph.reversed().distances_from(nfa.accepting_states());
    let useful =
        |state: &StateId| from_start[state.index()].is_some() && to_end[state.index()].is_some();
    if graph.states().all(|state| useful(&state)) {
        return Cow::Borrowed(nfa);
    }
    let mut renumbered = vec![None; nfa.state_count()];
    let mut accepting = Vec::new();
    for state in graph.states().filter(useful) {
        renumbered[state.index()] = Some(StateId::new(accepting.len()));
        accepting.push(nfa.is_accepting(state));
    }
    let kept = |state: StateId| renumbered[state.index()];
    let transitions: Vec<_> = graph
        .transitions()
        .filter_map(|(source, symbol, target)| Some((kept(source)?, symbol, kept(target)?)))
        .collect();
    let initial = nfa.initial().iter().filter_map(|&state| kept(state)).collect();
    Cow::Owned(Nfa::new(nfa.alphabet().clone(), initial, accepting, &transitions))
}

/// Whether each state accepts or leads to one with a higher number, which proves that all can
/// reach acceptance. It holds for most mined models, and spares reversing them.
fn all_lead_onwards(nfa: &Nfa) -> bool {
    let graph = nfa.graph();
    let leads_onwards = |state| graph.edges(state).iter().any(|edge| edge.target > state);
    graph.states().all(|state| nfa.is_accepting(state) || leads_onwards(state))
}
