//! Taking labels out of an automaton.

use std::sync::Arc;

use super::{Alphabet, Nfa, StateId, remove_empty};

/// The automaton of those traces that have none of the labels that `is_cut` names.
pub fn cut_labels(nfa: &Nfa, is_cut: impl Fn(&str) -> bool) -> Nfa {
    without_labels(nfa, is_cut).0
}

/// The automaton of all traces, each with the labels left out that `is_hidden` names. The result
/// can be quadratic in size, so this gives up after `max_steps`.
pub fn hide_labels(nfa: &Nfa, is_hidden: impl Fn(&str) -> bool, max_steps: usize) -> Option<Nfa> {
    let (rest, removed) = without_labels(nfa, is_hidden);
    remove_empty(&rest, &removed, max_steps)
}

/// Also gives the source and target of each transition that it removes.
fn without_labels(nfa: &Nfa, is_removed: impl Fn(&str) -> bool) -> (Nfa, Vec<(StateId, StateId)>) {
    let alphabet: Alphabet = nfa.alphabet().labels().filter(|label| !is_removed(label)).collect();
    let translation = nfa.alphabet().translation_to(&alphabet);
    let mut kept = Vec::new();
    let mut removed = Vec::new();
    for (source, symbol, target) in nfa.transitions() {
        match translation[symbol.index()] {
            Some(symbol) => kept.push((source, symbol, target)),
            None => removed.push((source, target)),
        }
    }
    (nfa.with_transitions(Arc::new(alphabet), &kept), removed)
}
