//! Last steps that several miners share.

use std::sync::Arc;

use crate::models::automata::{Alphabet, Nfa, StateId, Transition};

/// The automaton whose initial state does what any of `starts` does. Such a state also stays as
/// it is only where something leads back to it and there are others.
pub(super) fn with_one_start(
    alphabet: &Arc<Alphabet>,
    starts: &[StateId],
    accepting: &[bool],
    mut transitions: Vec<Transition>,
) -> Nfa {
    let initial = StateId(0);
    let mut is_start = vec![false; accepting.len()];
    starts.iter().for_each(|start| is_start[start.index()] = true);
    let mut stays = vec![false; accepting.len()];
    transitions.iter().for_each(|&(.., target)| stays[target.index()] = true);
    if let Some(first) = starts.first().filter(|&first| starts.iter().all(|start| start == first)) {
        stays[first.index()] = false;
    }
    let mut numbers = vec![initial; accepting.len()];
    let mut now_accepting = vec![starts.iter().any(|start| accepting[start.index()])];
    for state in (0..accepting.len()).filter(|&state| stays[state]) {
        numbers[state] = StateId::new(now_accepting.len());
        now_accepting.push(accepting[state]);
    }
    for index in 0..transitions.len() {
        let (source, symbol, target) = transitions[index];
        transitions[index] = (numbers[source.index()], symbol, numbers[target.index()]);
        if is_start[source.index()] && stays[source.index()] {
            transitions.push((initial, symbol, numbers[target.index()]));
        }
    }
    Nfa::new(alphabet.clone(), vec![initial], now_accepting, &transitions)
}

/// Makes one state of all that have the same leader, which is any state. The new states are in
/// the order of their first members.
pub(super) fn quotient(nfa: &Nfa, leaders: &[StateId]) -> Nfa {
    let mut numbers = vec![None; leaders.len()];
    let mut accepting = Vec::new();
    let mut merged = Vec::with_capacity(leaders.len());
    for (state, leader) in nfa.graph().states().zip(leaders) {
        let number = *numbers[leader.index()].get_or_insert_with(|| {
            accepting.push(false);
            StateId::new(accepting.len() - 1)
        });
        accepting[number.index()] |= nfa.is_accepting(state);
        merged.push(number);
    }
    let transitions: Vec<_> = (nfa.graph().transitions())
        .map(|(source, symbol, target)| (merged[source.index()], symbol, merged[target.index()]))
        .collect();
    let initial = nfa.initial().iter().map(|state| merged[state.index()]).collect();
    Nfa::new(nfa.alphabet().clone(), initial, accepting, &transitions)
}
