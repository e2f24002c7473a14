//! Removing transitions that read no label.

use super::{Graph, Nfa, StateId, Symbol};

/// An automaton on the same states that accepts what `nfa` would with the `empty` transitions
/// added. The result can be quadratic in size, so this gives up after `max_steps`.
pub fn remove_empty(nfa: &Nfa, empty: &[(StateId, StateId)], max_steps: usize) -> Option<Nfa> {
    let jumps = empty.iter().map(|&(source, target)| (source, Symbol(0), target));
    let jumps = Graph::from_transitions(nfa.state_count(), jumps);
    let mut last_seen_from = vec![None; nfa.state_count()];
    let mut accepting = vec![false; nfa.state_count()];
    let (mut transitions, mut open, mut steps_left) = (Vec::new(), Vec::new(), max_steps);
    for source in nfa.graph().states() {
        open.push(source);
        while let Some(state) = open.pop() {
            if last_seen_from[state.index()].replace(source) == Some(source) {
                continue;
            }
            let (edges, jumps) = (nfa.graph().edges(state), jumps.edges(state));
            steps_left = steps_left.checked_sub(edges.len() + jumps.len())?;
            accepting[source.index()] |= nfa.is_accepting(state);
            transitions.extend(edges.iter().map(|edge| (source, edge.symbol, edge.target)));
            open.extend(jumps.iter().map(|jump| jump.target));
        }
    }
    Some(Nfa::new(nfa.alphabet().clone(), nfa.initial().to_vec(), accepting, &transitions))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::models::automata::testing::{Word, language, nfa, seeded, small_nfa};

    #[test]
    fn a_long_chain_passes_the_limit() {
        let chain: Vec<_> = (0..100).map(|state| (StateId(state), StateId(state + 1))).collect();
        let automaton = nfa(&[(100, "a", 100)], &[100]);
        assert!(remove_empty(&automaton, &chain, 1000).is_none());
        assert_eq!(remove_empty(&automaton, &chain, 10_000).unwrap().transition_count(), 101);
    }

    proptest! {
        #![proptest_config(seeded(300))]

        /// The transitions on the first label play the empty ones.
        #[test]
        fn the_language_is_that_of_walking_the_empty_transitions(original in small_nfa()) {
            let mut open: Vec<_> = original.initial().iter().map(|&s| (Word::new(), s)).collect();
            let mut seen = BTreeSet::new();
            while let Some((word, state)) = open.pop() {
                if word.len() <= 3 && seen.insert((word.clone(), state)) {
                    for edge in original.graph().edges(state) {
                        let mut longer = word.clone();
                        if edge.symbol != Symbol(0) {
                            longer.push(original.alphabet().label(edge.symbol).to_owned());
                        }
                        open.push((longer, edge.target));
                    }
                }
            }
            let accepted = seen.into_iter().filter(|(_, state)| original.is_accepting(*state));
            let (empty, kept): (Vec<_>, Vec<_>) =
                original.graph().transitions().partition(|(_, symbol, _)| *symbol == Symbol(0));
            let empty: Vec<_> = empty.into_iter().map(|(from, _, to)| (from, to)).collect();
            let accepting = original.graph().states().map(|s| original.is_accepting(s)).collect();
            let rest =
                Nfa::new(original.alphabet().clone(), original.initial().to_vec(), accepting, &kept);
            let result = remove_empty(&rest, &empty, usize::MAX).unwrap();
            prop_assert_eq!(language(&result, 3), accepted.map(|(word, _)| word).collect());
        }
    }
}
