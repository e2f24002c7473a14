//! How long traces must be for a score to overlook nothing, where the user gives no bound.
//!
//! The bound is at least [`USUAL_MAX_LENGTH`], and reaches every transition of the reference. For
//! a model that is scored alone it also reaches what the model does wrong. Then a wrongly accepted
//! trace exists only if one exists within the bound, and so does a wrongly rejected one.

use rustc_hash::FxHashMap;

use super::sides::{MODEL, REFERENCE};
use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{Dfa, Graph, Nfa, Product, StateId, Symbol, minimise};

/// The largest length bound that there may be, whether it is given or not.
pub const MAX_LENGTH_BOUND: usize = 10_000;

/// The bound of the CARE paper. A default bound is never lower.
pub const USUAL_MAX_LENGTH: usize = 100;

/// The least bound under which each transition that is on an accepted trace is on one that counts.
pub fn reach(nfa: &Nfa) -> usize {
    let from_start = nfa.graph().distances_from(nfa.initial().iter().copied());
    let to_end = nfa.graph().reversed().distances_from(nfa.accepting_states());
    longest_detour(nfa.graph(), &from_start, &to_end)
}

/// The default bound for these two, or `floor` if that is more. `product` is theirs.
pub(super) fn for_pair(
    dfas: [&Dfa; 2],
    product: &Product,
    floor: usize,
    budget: &Budget,
) -> Result<usize, Exhausted> {
    // Minimising can only lower what is needed, so most pairs are settled without it.
    if needed(dfas[REFERENCE], product, budget)? <= floor {
        return Ok(floor);
    }
    // The bound must not depend on how a model happens to be drawn.
    let reference = minimise(dfas[REFERENCE], budget)?;
    let model = minimise(dfas[MODEL], budget)?;
    let product = Product::new([&reference, &model], usize::MAX, budget)?;
    Ok(needed(&reference, &product, budget)?.max(floor))
}

fn needed(reference: &Dfa, product: &Product, budget: &Budget) -> Result<usize, Exhausted> {
    let graph = product.graph();
    budget.hold(2 * graph.bytes() + 40 * graph.state_count())?;
    budget.spend(4 * (graph.state_count() + graph.edge_count()))?;
    let from_start = graph.distances_from([Dfa::START]);
    let reversed = graph.reversed();
    let to_trace_only_of = |side: usize| {
        let is_goal = |&state: &StateId| product.is_accepted_only_by(side, state);
        reversed.distances_from(graph.states().filter(is_goal))
    };
    let wrongly_accepted = longest_detour(graph, &from_start, &to_trace_only_of(MODEL));
    let wrongly_rejected = longest_omission(product, &from_start, &to_trace_only_of(REFERENCE));
    Ok(reach(reference).max(wrongly_accepted).max(wrongly_rejected))
}

/// Each edge has a shortest path through it from a start to an end. This is the longest of those.
fn longest_detour(graph: &Graph, from_start: &[Option<u32>], to_end: &[Option<u32>]) -> usize {
    let lengths = graph.transitions().filter_map(|(source, _, target)| {
        Some(from_start[source.index()]? + 1 + to_end[target.index()]?)
    });
    lengths.max().unwrap_or(0) as usize
}

/// The length that it takes to show each step or ending of the reference that the model refuses.
///
/// One refusal of each is enough. A model that only remembers its traces refuses the same steps
/// at the end of every trace, and its longest trace must not raise the bound.
fn longest_omission(
    product: &Product,
    from_start: &[Option<u32>],
    to_rejected: &[Option<u32>],
) -> usize {
    let mut shortest: FxHashMap<(StateId, Option<Symbol>), u32> = FxHashMap::default();
    for state in product.graph().states() {
        let ([Some(in_reference), Some(_)], Some(depth)) =
            (product.pair(state), from_start[state.index()])
        else {
            continue;
        };
        let refused_steps = product.graph().edges(state).iter().filter_map(|edge| {
            let is_refused = product.pair(edge.target)[MODEL].is_none();
            let rest = to_rejected[edge.target.index()].filter(|_| is_refused)?;
            Some((Some(edge.symbol), depth + 1 + rest))
        });
        let refused_ending = product.is_accepted_only_by(REFERENCE, state).then_some((None, depth));
        for (step, length) in refused_steps.chain(refused_ending) {
            let least = shortest.entry((in_reference, step)).or_insert(length);
            *least = length.min(*least);
        }
    }
    shortest.into_values().max().unwrap_or(0) as usize
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::base::random::Seed;
    use crate::mining::scoring::{Assessment, Measure, assess};
    use crate::models::automata::testing::{Word, language, nfa, seeded, small_nfa};
    use crate::models::automata::{determinise, trim};

    const LISTED: usize = 7;

    fn minimal(nfa: &Nfa) -> Dfa {
        let budget = Budget::unlimited();
        minimise(&determinise(&trim(nfa), usize::MAX, &budget).unwrap(), &budget).unwrap()
    }

    /// The transitions that some words of `dfa` take, up to a length.
    fn taken(dfa: &Dfa, words: &BTreeSet<Word>, bound: usize) -> BTreeSet<(StateId, Symbol)> {
        let mut taken = BTreeSet::new();
        for word in words.iter().filter(|word| word.len() <= bound) {
            let mut state = Dfa::START;
            for symbol in word.iter().map(|label| dfa.alphabet().symbol(label).unwrap()) {
                taken.insert((state, symbol));
                state = dfa.step(state, symbol).unwrap();
            }
        }
        taken
    }

    proptest! {
        #![proptest_config(seeded(150))]

        #[test]
        fn the_reach_is_the_least_length_that_takes_every_transition(automaton in small_nfa()) {
            let dfa = minimal(&automaton);
            let words = language(&dfa, LISTED);
            let takes_all = |&bound: &usize| taken(&dfa, &words, bound).len() == dfa.transition_count();
            prop_assert_eq!((0..=LISTED).find(takes_all), Some(reach(&dfa)).filter(|&it| it <= LISTED));
        }

        #[test]
        fn longer_traces_show_no_further_mistake(reference in small_nfa(), model in small_nfa()) {
            let budget = Budget::unlimited();
            let dfas = [&reference, &model].map(minimal);
            let product = Product::new(dfas.each_ref(), usize::MAX, &budget).unwrap();
            let bound = for_pair(dfas.each_ref(), &product, 0, &budget).unwrap();
            let [right, mined] = [&reference, &model].map(|side| language(side, LISTED));
            let (accepted, rejected) = (&mined - &right, &right - &mined);
            prop_assert_eq!(taken(&dfas[0], &right, bound), taken(&dfas[0], &right, LISTED));
            prop_assert_eq!(taken(&dfas[1], &accepted, bound), taken(&dfas[1], &accepted, LISTED));
            for wrong in [accepted, rejected] {
                prop_assert!(wrong.iter().map(Vec::len).min().unwrap_or(0) <= bound);
            }
        }
    }

    /// A path of `a` through the states 0 to `length`, and further transitions.
    fn path(length: u32, more: &[(u32, &str, u32)], accepting: &[u32]) -> Nfa {
        let steps = (0..length).map(|state| (state, "a", state + 1));
        nfa(&Vec::from_iter(steps.chain(more.iter().copied())), accepting)
    }

    fn scored(
        sides: [&Nfa; 2],
        measure: &str,
        max_length: Option<usize>,
    ) -> Result<Assessment, Exhausted> {
        let measure = Measure::choose(measure).unwrap();
        assess(sides[0], sides[1], &measure, max_length, Seed::new(1), &Budget::unlimited())
    }

    /// The default bound, precision and recall.
    fn by_default(reference: &Nfa, model: &Nfa) -> (usize, f64, f64) {
        let found = scored([reference, model], "length", None).unwrap();
        (found.max_length, found.score.precision.unwrap(), found.score.recall.unwrap())
    }

    #[test]
    fn a_long_path_counts_on_either_side_unless_the_user_bounds_it() {
        let short = path(0, &[(0, "abort", 1)], &[1]);
        let long = path(120, &[(0, "abort", 120)], &[120]);
        assert_eq!(by_default(&long, &short), (120, 1.0, 0.5));
        assert_eq!(by_default(&short, &long), (120, 0.5, 1.0));
        let bounded = scored([&long, &short], "length", Some(100)).unwrap();
        assert_eq!((bounded.max_length, bounded.score.f1), (100, Some(1.0)));
        assert!(bounded.warnings.iter().any(|warning| warning.starts_with("recall is 1 although")));
    }

    #[test]
    fn a_deep_ending_or_refusal_counts_although_each_label_is_right() {
        let any = path(0, &[(0, "a", 0)], &[0]);
        let up_to = |last: u32| Vec::from_iter(0..=last);
        let stops = path(149, &[], &up_to(149));
        assert_eq!(by_default(&any, &stops), (150, 1.0, 150.0 / 151.0));
        let skips_one = path(150, &[(150, "a", 150)], &[&up_to(148)[..], &[150]].concat());
        assert_eq!(by_default(&any, &skips_one), (149, 1.0, 149.0 / 150.0));
        // Both cycles are short, but they first accept together after 13 · 17 − 1 labels.
        let cycle =
            |states: u32, accepting: &[u32]| path(states - 1, &[(states - 1, "a", 0)], accepting);
        let (bound, precision, _) = by_default(&cycle(13, &up_to(11)), &cycle(17, &[16]));
        assert!(bound >= 220 && precision < 1.0, "{bound} {precision}");
    }

    #[test]
    fn an_early_mistake_hides_no_later_one() {
        let reference = path(0, &[(0, "a", 0), (0, "b", 0)], &[0]);
        let model = path(149, &[], &Vec::from_iter(0..=149));
        assert_eq!(by_default(&reference, &model).0, 150);
    }

    #[test]
    fn what_a_model_does_right_does_not_raise_the_bound() {
        let any = path(0, &[(0, "a", 0)], &[0]);
        let unrolled = path(300, &[(300, "a", 300)], &Vec::from_iter(0..=300));
        assert_eq!(by_default(&any, &unrolled), (100, 1.0, 1.0));
        let remembered = path(300, &[(0, "b", 301)], &[300, 301]);
        let branching = path(0, &[(0, "a", 0), (0, "b", 0)], &[0]);
        assert_eq!(by_default(&branching, &remembered).0, 100);
    }

    #[test]
    fn a_pair_that_needs_more_than_the_limit_gets_no_bounded_score() {
        let short = path(0, &[(0, "abort", 1)], &[1]);
        let long = path(10_001, &[(0, "abort", 10_001)], &[10_001]);
        for sides in [[&long, &short], [&short, &long]] {
            let refusal = scored(sides, "length", None).unwrap_err();
            assert_eq!(refusal, Exhausted::Reach { needed: 10_001, limit: 10_000 });
            assert!(scored(sides, "length", Some(50)).is_ok());
        }
        assert!(scored([&long, &short], "entropy", None).unwrap().score.recall < Some(1.0));
    }
}
