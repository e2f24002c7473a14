//! Foreseeing what an exact score costs, so that an estimate takes its place in good time.
//!
//! Costs are counted in steps and not in seconds, so the choice is the same on every machine.

use super::bound::USUAL_MAX_LENGTH;
use crate::models::automata::{Dfa, Graph, Nfa};

/// States that a DFA or a product may have beyond the size of what it was made from.
pub(super) const EXTRA_STATES: usize = 250_000;
/// In one step the count of one length passes a state or an edge. These take up to 10 seconds.
const MAX_COUNTING_STEPS: usize = 300_000_000;
/// A step on a set of states costs more, since sets are sorted and hashed.
const MAX_SUBSET_STEPS: usize = 200_000_000;

/// The traces that are drawn from each side when an exact measure has to be estimated.
const USUAL_DRAWS: usize = 1000;
/// However much they cost, so many are drawn.
const FEWEST_DRAWS: usize = 30;

pub(super) fn max_dfa_states(nfa: &Nfa) -> usize {
    // A model mined from traces may need a state for each of their prefixes.
    EXTRA_STATES + 4 * nfa.transition_count()
}

pub(super) fn max_determinising_steps(nfa: &Nfa) -> usize {
    // An estimate would pass each transition once for each length, too.
    MAX_SUBSET_STEPS + USUAL_MAX_LENGTH * nfa.transition_count()
}

/// The most states that any product of these two may have.
pub(super) fn max_product_states(dfas: [&Dfa; 2]) -> usize {
    4 * (EXTRA_STATES + dfas[0].state_count() + dfas[1].state_count())
}

/// The most states of a product whose traces could still be counted.
pub(super) fn countable_product_states(dfas: [&Dfa; 2], max_length: usize) -> usize {
    let steps_per_state = dfas.map(|dfa| size(dfa.graph()) / dfa.state_count());
    let steps_per_state = steps_per_state[0].max(steps_per_state[1]);
    // Whether a longer bound costs more shows only in the finished product.
    let lengths = max_length.clamp(1, USUAL_MAX_LENGTH);
    let own = 4 * (dfas[0].state_count() + dfas[1].state_count());
    let affordable = |passes: usize| own + MAX_COUNTING_STEPS / passes / steps_per_state;
    let all_pairs = (dfas[0].state_count() + 1).saturating_mul(dfas[1].state_count() + 1);
    if all_pairs <= affordable(lengths) {
        return max_product_states(dfas);
    }
    // A pair is passed only at the lengths at which both of its states are.
    let passes = dfas.map(|dfa| counting_steps(dfa.graph(), lengths) / size(dfa.graph()));
    max_product_states(dfas).min(affordable(passes[0].min(passes[1]).max(1)))
}

/// Whether counting on the product of these two is affordable, or no dearer than an estimate.
pub(super) fn is_countable(product: &Graph, dfas: [&Dfa; 2], max_length: usize) -> bool {
    let steps_to_estimate =
        max_length.saturating_mul(size(dfas[0].graph()) + size(dfas[1].graph()));
    let allowed = MAX_COUNTING_STEPS.max(steps_to_estimate);
    max_length.saturating_mul(size(product)) <= allowed
        || counting_steps(product, max_length) <= allowed
}

/// Whether an estimate should do without the rest of its draws.
pub(super) fn has_drawn_enough(draws: usize, steps: usize) -> bool {
    draws >= USUAL_DRAWS || (draws >= FEWEST_DRAWS && steps > MAX_SUBSET_STEPS)
}

fn size(graph: &Graph) -> usize {
    graph.state_count() + graph.edge_count()
}

/// An upper bound. A state is passed only at the lengths from its shortest path to its longest.
fn counting_steps(graph: &Graph, max_length: usize) -> usize {
    let shortest = graph.distances_from([Dfa::START]);
    let longest = longest_paths(graph);
    let steps = graph.states().map(|state| {
        let first = shortest[state.index()].unwrap_or(0) as usize;
        let last = longest[state.index()].map_or(max_length, |length| length.min(max_length));
        (last + 1).saturating_sub(first) * (1 + graph.edges(state).len())
    });
    steps.sum()
}

/// The length of the longest path from the start to each state. There is none after a cycle.
fn longest_paths(graph: &Graph) -> Vec<Option<usize>> {
    let mut unseen_edges = vec![0u32; graph.state_count()];
    graph.transitions().for_each(|(.., target)| unseen_edges[target.index()] += 1);
    let mut longest = vec![None; graph.state_count()];
    // States are settled in the order of their longest paths. So the edge into a state that is
    // seen last lies on that state's longest path.
    let mut settled = Vec::from_iter((unseen_edges[0] == 0).then_some((Dfa::START, 0)));
    let mut next = 0;
    while let Some(&(state, length)) = settled.get(next) {
        next += 1;
        longest[state.index()] = Some(length);
        for edge in graph.edges(state) {
            unseen_edges[edge.target.index()] -= 1;
            if unseen_edges[edge.target.index()] == 0 {
                settled.push((edge.target, length + 1));
            }
        }
    }
    longest
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::budget::Budget;
    use crate::models::automata::testing::{nfa, seeded, small_nfa};
    use crate::models::automata::{determinise, spread};

    /// The steps that are foreseen, and those that counting takes.
    fn steps(automaton: &Nfa, max_length: usize) -> (usize, usize) {
        let budget = Budget::unlimited();
        let dfa = determinise(automaton, usize::MAX, &budget).unwrap();
        let mut taken = 0;
        spread(dfa.graph(), Dfa::START, max_length, &budget, |_, state, words| {
            taken += 1 + dfa.graph().edges(state).len();
            words
        })
        .unwrap();
        (counting_steps(dfa.graph(), max_length), taken)
    }

    proptest! {
        #![proptest_config(seeded(150))]

        #[test]
        fn counting_takes_no_more_than_was_foreseen(automaton in small_nfa(), bound in 0..9usize) {
            let (foreseen, taken) = steps(&automaton, bound);
            prop_assert!(taken <= foreseen);
        }
    }

    #[test]
    fn layers_afford_a_larger_product_than_cycles_do() {
        let affordable = |has_cycle: bool| {
            let mut transitions = Vec::new();
            for state in 0..2047 {
                transitions.extend([(state, "a", 2 * state + 1), (state, "b", 2 * state + 2)]);
            }
            let leaves = (2047..4095).filter(|_| has_cycle);
            transitions.extend(
                leaves.flat_map(|leaf| ["a", "b", "c", "d", "e", "f", "g"].map(|it| (leaf, it, 0))),
            );
            let automaton = nfa(&transitions, &[4094]);
            let dfa = determinise(&automaton, usize::MAX, &Budget::unlimited()).unwrap();
            countable_product_states([&dfa, &dfa], 100)
        };
        assert!(affordable(true) < affordable(false));
    }

    #[test]
    fn without_a_cycle_a_long_bound_costs_nothing() {
        let shortcut = nfa(&[(0, "a", 1), (1, "b", 2), (0, "c", 2), (2, "d", 3)], &[3]);
        assert_eq!(steps(&shortcut, 10_000), (11, 11));
    }
}
