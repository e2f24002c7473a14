//! Where an automaton accepts what another does not.

use rustc_hash::FxHashSet;

use crate::base::budget::{Budget, Exhausted};
use crate::benchmark::report::Marks;
use crate::models::automata::{Dfa, Nfa};

/// For each trace of `nfa` that `judge` rejects, the transition at which the judge stops, or the
/// state in which the trace ends too early. The judge must have no dead state, as a minimal DFA.
pub(super) fn departures(nfa: &Nfa, judge: &Dfa, budget: &Budget) -> Result<Marks, Exhausted> {
    let translation = nfa.alphabet().translation_to(judge.alphabet());
    let to_end = nfa.graph().reversed().distances_from(nfa.accepting_states());
    let mut open: Vec<_> = nfa.initial().iter().map(|&state| (state, Dfa::START)).collect();
    let mut seen = FxHashSet::from_iter(open.iter().copied());
    let mut marks = Marks::default();
    while let Some((state, judged)) = open.pop() {
        if nfa.is_accepting(state) && !judge.is_accepting(judged) {
            marks.states.insert(state);
        }
        let edges = nfa.graph().edges(state);
        for edge in edges.iter().filter(|edge| to_end[edge.target.index()].is_some()) {
            match translation[edge.symbol.index()].and_then(|symbol| judge.step(judged, symbol)) {
                None => _ = marks.transitions.insert((state, edge.symbol, edge.target)),
                Some(next) if seen.insert((edge.target, next)) => open.push((edge.target, next)),
                Some(_) => {}
            }
        }
        budget.spend(1 + edges.len())?;
        budget.hold(32 * seen.len())?;
    }
    Ok(marks)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::models::automata::testing::{language, prefixes, seeded, small_nfa};
    use crate::models::automata::{determinise, minimise};

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn the_marks_are_where_listed_words_leave_the_judge(nfa in small_nfa(), other in small_nfa()) {
            let budget = Budget::unlimited();
            let judge = minimise(&determinise(&other, 100, &budget).unwrap(), &budget).unwrap();
            // No pair of states is further from the start.
            let longest = nfa.state_count() * judge.state_count() - 1;
            if longest > 7 {
                return Ok(());
            }
            let (allowed, accepted) = (prefixes(&judge, longest + 1), language(&judge, longest));
            let can_end = |state| {
                let from = Nfa::new(nfa.alphabet().clone(), vec![state], nfa.graph().states().map(|s| nfa.is_accepting(s)).collect(), &Vec::from_iter(nfa.graph().transitions()));
                !language(&from, 4).is_empty()
            };
            let live: Vec<_> = nfa.graph().states().map(can_end).collect();
            let mut expected = Marks::default();
            for (word, states) in prefixes(&nfa, longest).into_iter().filter(|(word, _)| allowed.contains_key(word)) {
                expected.states.extend(states.iter().filter(|&&s| nfa.is_accepting(s) && !accepted.contains(&word)));
                expected.transitions.extend(nfa.graph().transitions().filter(|(source, symbol, target)| {
                    let longer = [word.clone(), nfa.alphabet().spell(&[*symbol])].concat();
                    states.contains(source) && live[target.index()] && !allowed.contains_key(&longer)
                }));
            }
            prop_assert_eq!(departures(&nfa, &judge, &budget).unwrap(), expected);
        }
    }
}
