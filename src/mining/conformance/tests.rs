//! Conformance against brute force, which lists a model's words.

use std::collections::BTreeSet;
use std::time::Duration;

use proptest::prelude::*;

use super::*;
use crate::base::budget::{Budget, Exhausted};
use crate::base::random::Seed;
use crate::models::automata::testing::{
    Word, language, nfa, nth_from_last, prefixes, seeded, small_nfa, trace_set,
};
use crate::models::automata::{Nfa, TraceSet, trim};

fn words(texts: &[&str]) -> Vec<Word> {
    texts.iter().map(|text| text.chars().map(String::from).collect()).collect()
}

/// Fitness and precision.
fn scores(model: &Nfa, log: &TraceSet, budget: &Budget) -> Result<[Option<f64>; 2], Exhausted> {
    Ok([
        fitness(model, &log.positive, &log.alphabet, budget)?,
        escaping_precision(model, &log.positive, &log.alphabet, budget)?,
    ])
}

/// Short, so that they often repeat. No small automaton has the label `d`.
fn short_traces() -> impl Strategy<Value = Vec<Word>> {
    let label = proptest::sample::select(vec!["a", "a", "b", "b", "c", "d"]).prop_map(String::from);
    proptest::collection::vec(proptest::collection::vec(label, 0..=3), 0..8)
}

fn insertions_and_deletions(one: &[String], other: &[String]) -> usize {
    match (one, other) {
        ([], rest) | (rest, []) => rest.len(),
        ([a, one @ ..], [b, other @ ..]) if a == b => insertions_and_deletions(one, other),
        _ => {
            let dropped = insertions_and_deletions(&one[1..], other);
            1 + dropped.min(insertions_and_deletions(one, &other[1..]))
        }
    }
}

fn naive_fitness(model: &Nfa, log: &[Word]) -> Option<f64> {
    let Some(shortest) = language(model, model.state_count()).iter().map(Vec::len).min() else {
        return (!log.is_empty()).then_some(0.0);
    };
    // A longer word costs more than dropping the whole trace and adding the shortest word.
    let accepted = language(model, 2 * log.iter().map(Vec::len).max()? + shortest);
    let of_trace = |trace: &Word| {
        let cost = accepted.iter().map(|word| insertions_and_deletions(trace, word)).min().unwrap();
        1.0 - cost as f64 / (trace.len() + shortest).max(1) as f64
    };
    Some(log.iter().map(of_trace).sum::<f64>() / log.len() as f64)
}

fn naive_precision(model: &Nfa, log: &[Word]) -> Option<f64> {
    fn after<'a>(prefix: &[String], words: impl Iterator<Item = &'a Word>) -> BTreeSet<&'a String> {
        words.filter_map(|word| word.strip_prefix(prefix)?.first()).collect()
    }
    let readable = prefixes(&trim(model), 3);
    let (mut escaping, mut allowed) = (0, 0);
    for prefix in log.iter().flat_map(|trace| (0..trace.len()).map(|length| &trace[..length])) {
        let in_model = after(prefix, readable.keys());
        allowed += in_model.len();
        escaping += in_model.difference(&after(prefix, log.iter())).count();
    }
    (allowed > 0).then(|| 1.0 - escaping as f64 / allowed as f64)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn both_scores_are_those_of_brute_force(model in small_nfa(), log in short_traces()) {
        let found = scores(&model, &trace_set(&log), &Budget::unlimited()).unwrap();
        let expected = [naive_fitness(&model, &log), naive_precision(&model, &log)];
        for (found, expected) in found.into_iter().zip(expected) {
            prop_assert_eq!(found.is_some(), expected.is_some());
            prop_assert!((found.unwrap_or(0.0) - expected.unwrap_or(0.0)).abs() < 1e-12);
        }
    }
}

#[test]
fn the_example_of_the_manual_has_its_scores() {
    let model = nfa(&[(0, "a", 1), (1, "b", 1), (1, "c", 2), (1, "d", 2)], &[2]);
    let of = |log| scores(&model, &trace_set(&words(log)), &Budget::unlimited()).unwrap();
    assert_eq!(of(&["ac", "ac", "abc"]), [Some(1.0), Some(2.0 / 3.0)]);
    assert_eq!(of(&["ab"])[0], Some(0.75));
}

#[test]
fn a_model_that_cannot_be_determinised_needs_little_memory() {
    let mut stream = Seed::new(1).stream();
    let mut trace = Vec::from_iter((0..5000).map(|_| ["a", "b"][stream.below(2)]));
    trace.push("a");
    trace.extend(["b"; 40]);
    let (model, log) = (nth_from_last(40), TraceSet::from_labels([trace]));
    let found = scores(&model, &log, &Budget::new(Duration::MAX, 50_000));
    // Dropping the last label mends the trace, and it always takes one label of two.
    assert_eq!(found, Ok([Some(1.0 - 1.0 / (5041.0 + 40.0)), Some(0.5)]));
    let hurried = Budget::new(Duration::ZERO, usize::MAX);
    assert_eq!(scores(&model, &log, &hurried), Err(Exhausted::Time));
}
