use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;

use super::*;
use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::testing::{
    Word, language, nfa, seeded, small_nfa, small_traces, trace_set,
};
use crate::models::automata::{Nfa, StateId, determinise};

fn words(texts: &[&str]) -> Vec<Word> {
    texts.iter().map(|text| text.chars().map(String::from).collect()).collect()
}

fn fitted(model: &Nfa, training: &[Word]) -> Weighted {
    Weighted::fit(model, &trace_set(training), &Budget::unlimited()).unwrap()
}

/// The plain and the smoothed logarithms.
fn log2_chances(model: &Weighted, words: &[Word]) -> [Vec<f64>; 2] {
    let (set, budget) = (trace_set(words), Budget::unlimited());
    [Weighted::log2_chances, Weighted::smoothed_log2_chances]
        .map(|chances| chances(model, &set.positive, &set.alphabet, &budget).unwrap())
}

/// Follows each path on its own. The traces are over `a` to `d`.
fn by_paths(model: &Weighted, smoothing: Option<&Smoothing>, word: &[String]) -> f64 {
    fn background(model: &Weighted, smoothing: Option<&Smoothing>, word: &[String]) -> f64 {
        smoothing.map_or(0.0, |it| {
            let mut known = BTreeMap::new();
            for (_, symbol, _) in model.nfa().transitions() {
                known
                    .insert(model.nfa().alphabet().label(symbol), it.label_chances[symbol.index()]);
            }
            let stranger = it.unknown / (4 - known.len()) as f64;
            word.iter().map(|label| known.get(&**label).unwrap_or(&stranger)).product::<f64>()
                * it.stop
        })
    }
    fn from(model: &Weighted, smoothing: Option<&Smoothing>, at: StateId, word: &[String]) -> f64 {
        let staying = match word.split_first() {
            None => model.stop(at),
            Some((label, rest)) => (model.transitions())
                .filter(|((source, symbol, _), _)| {
                    *source == at && model.nfa().alphabet().label(*symbol) == label
                })
                .map(|((_, _, target), chance)| chance * from(model, smoothing, target, rest))
                .sum(),
        };
        let escape = smoothing.map_or(0.0, |it| it.escapes[at.index()]);
        (1.0 - escape) * staying + escape * background(model, smoothing, word)
    }
    let staying: f64 = model.starts().map(|(at, p)| p * from(model, smoothing, at, word)).sum();
    let escape = smoothing.map_or(0.0, |it| it.escape_at_start);
    (1.0 - escape) * staying + escape * background(model, smoothing, word)
}

/// The chance that a walk of up to 20,000 steps has stopped.
fn total_chance(model: &Weighted) -> f64 {
    let mut at = vec![0.0; model.nfa().state_count()];
    model.starts().for_each(|(state, chance)| at[state.index()] = chance);
    let mut stopped = 0.0;
    for _ in 0..20_000 {
        stopped += (0..at.len()).map(|s| at[s] * model.stop(StateId::new(s))).sum::<f64>();
        let mut next = vec![0.0; at.len()];
        model.transitions().for_each(|((s, _, t), p)| next[t.index()] += at[s.index()] * p);
        at = next;
        if at.iter().sum::<f64>() < 1e-12 {
            break;
        }
    }
    stopped
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn chances_are_sums_over_paths(model in small_nfa(), training in small_traces()) {
        let weighted = fitted(&model, &training);
        let everything = nfa(&[(0, "a", 0), (0, "b", 0), (0, "c", 0), (0, "d", 0)], &[0]);
        let all = Vec::from_iter(language(&everything, 3));
        let [plain, smoothed] = log2_chances(&weighted, &all);
        for (index, word) in all.iter().enumerate() {
            prop_assert!((plain[index].exp2() - by_paths(&weighted, None, word)).abs() < 1e-12);
            let expected = by_paths(&weighted, weighted.smoothing(), word).log2();
            prop_assert!((smoothed[index] - expected).abs() < 1e-9);
        }
        let possible = all.iter().zip(plain).filter(|(_, log2)| log2.is_finite());
        let possible: BTreeSet<Word> = possible.map(|(word, _)| word.clone()).collect();
        prop_assert_eq!(possible, language(&model, 3));
    }

    /// A second start, from which nothing is accepted, takes the fit off its path for DFAs.
    #[test]
    fn both_ways_of_counting_agree(model in small_nfa(), training in small_traces()) {
        let dfa = determinise(&model, 100, &Budget::unlimited()).unwrap();
        let accepting = dfa.graph().states().map(|it| dfa.is_accepting(it)).chain([false]).collect();
        let initial = vec![StateId(0), StateId::new(dfa.state_count())];
        let twin = Nfa::new(dfa.alphabet().clone(), initial, accepting, &Vec::from_iter(dfa.transitions()));
        let [one, other] = [&*dfa, &twin].map(|it| log2_chances(&fitted(it, &training), &training));
        prop_assert_eq!(one, other);
    }

    #[test]
    fn fitted_weights_are_a_distribution(model in small_nfa(), training in small_traces()) {
        let weighted = fitted(&model, &training);
        let smoothing = weighted.smoothing().unwrap();
        if language(&model, 5).is_empty() {
            prop_assert_eq!((total_chance(&weighted), smoothing.escape_at_start), (0.0, 1.0));
        } else {
            prop_assert!((total_chance(&weighted) - 1.0).abs() < 1e-6);
        }
        let background = smoothing.label_chances.iter().sum::<f64>() + smoothing.unknown;
        prop_assert!((background + smoothing.stop - 1.0).abs() < 1e-12);
    }
}

#[test]
fn a_deterministic_automaton_gets_its_frequencies() {
    let model = nfa(&[(0, "a", 1), (1, "b", 1), (1, "c", 2), (1, "d", 2), (1, "x", 3)], &[2]);
    let weighted = fitted(&model, &words(&["ac", "ac", "abc", "ab", "z"]));
    // State 1 was left four times, and one more visit is spread over `b`, `c` and `d`.
    let expected = [1.0, 4.0 / 15.0, 10.0 / 15.0, 1.0 / 15.0, 0.0];
    assert!(weighted.transitions().zip(expected).all(|((_, a), b)| (a - b).abs() < 1e-15));
    let smoothing = weighted.smoothing().unwrap();
    assert_eq!(smoothing.escape_at_start, 3.0 / 7.0);
    assert_eq!(smoothing.escapes, [1.0 / 5.0, 1.0 / 6.0, 1.0 / 5.0, 1.0 / 2.0]);
}

#[test]
fn an_ambiguous_trace_goes_to_the_path_that_others_make_likely() {
    let model =
        nfa(&[(0, "a", 1), (0, "a", 2), (1, "b", 3), (1, "c", 3), (2, "b", 3), (2, "d", 3)], &[3]);
    let training = words(&[["ab"; 500], ["ac"; 500]].concat());
    let [plain, _] = log2_chances(&fitted(&model, &training), &words(&["ab", "ac"]));
    assert!(plain.iter().all(|log2| (log2.exp2() - 0.5).abs() < 0.005), "{plain:?}");
}

#[test]
fn a_path_that_fell_far_behind_still_counts() {
    let model = nfa(&[(0, "a", 1), (0, "a", 2), (1, "a", 1), (2, "a", 2), (2, "b", 3)], &[1, 3]);
    let chances = Chances {
        starts: vec![1.0],
        steps: vec![0.5, 0.5, 0.5, 2f64.powi(-1000), 1.0],
        stops: vec![0.0, 0.5, 0.0, 1.0],
    };
    let long = words(&[&("a".repeat(5001) + "b"), &"a".repeat(5001)]);
    let [plain, smoothed] = log2_chances(&Weighted::new(model.clone(), chances, None), &long);
    assert_eq!(plain, [-5_000_001.0, -5002.0]);
    assert_eq!(smoothed, plain);
    assert!(log2_chances(&fitted(&model, &long), &long)[0].iter().all(|&log2| log2 > -20.0));
}

#[test]
fn a_fit_keeps_to_its_budget() {
    let model = nfa(&[(0, "a", 0), (0, "a", 1)], &[1]);
    let training = trace_set(&words(&[&"a".repeat(10_000)]));
    let budget = Budget::new(std::time::Duration::MAX, 10_000);
    assert_eq!(Weighted::fit(&model, &training, &budget), Err(Exhausted::Memory));
}
