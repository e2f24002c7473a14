//! Small automata and brute-force oracles for tests. The oracles share no code with the
//! algorithms that they check.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::subsequence;
use proptest::test_runner::RngSeed;
use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::{Alphabet, Mealy, MealyEdge, Nfa, StateId, Symbol, TraceSet};

pub type Word = Vec<String>;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(2013),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// An automaton that starts in state 0.
pub fn nfa(transitions: &[(u32, &str, u32)], accepting: &[u32]) -> Nfa {
    let mut alphabet = Alphabet::default();
    let ends = transitions.iter().flat_map(|&(source, _, target)| [source, target]);
    let accepting = (0..=ends.max().unwrap_or(0)).map(|s| accepting.contains(&s)).collect();
    let transitions: Vec<_> = (transitions.iter())
        .map(|&(source, label, target)| (StateId(source), alphabet.intern(label), StateId(target)))
        .collect();
    Nfa::new(Arc::new(alphabet), vec![StateId(0)], accepting, &transitions)
}

/// The words whose `n`th label from the end is `a`. Its DFA has 2^n states.
pub fn nth_from_last(n: u32) -> Nfa {
    let mut transitions = vec![(0, "a", 0), (0, "b", 0), (0, "a", 1)];
    transitions.extend((1..n).flat_map(|state| ["a", "b"].map(|label| (state, label, state + 1))));
    nfa(&transitions, &[n])
}

/// Often ambiguous, with dead states, several initial states, and labels in any order.
pub fn small_nfa() -> impl Strategy<Value = Nfa> {
    let labels = subsequence(vec!["a", "b", "c"], 2..=3).prop_shuffle();
    (1..=5u32, labels).prop_flat_map(|(states, labels)| {
        let state = || (0..states).prop_map(StateId);
        let transition = (state(), (0..labels.len() as u32).prop_map(Symbol), state());
        let transitions = vec(transition, 0..=4 * states as usize);
        let alphabet = Arc::new(Alphabet::from_iter(labels));
        (vec(state(), 1..=2), vec(any::<bool>(), states as usize), transitions).prop_map(
            move |(initial, accepting, transitions)| {
                Nfa::new(alphabet.clone(), initial, accepting, &transitions)
            },
        )
    })
}

/// Deterministic and sometimes partial. One output is rare, so states often look alike for long.
pub fn small_mealy() -> impl Strategy<Value = Mealy> {
    (1..=9usize, 1..=3usize).prop_flat_map(|(states, inputs)| {
        let edge = proptest::option::weighted(0.95, (proptest::bool::weighted(0.15), 0..states));
        vec(edge, states * inputs).prop_map(move |table| {
            let transitions = table.into_iter().enumerate().filter_map(|(cell, edge)| {
                let (output, target) = edge?;
                let (input, output) = (Symbol((cell % inputs) as u32), Symbol(output.into()));
                Some((
                    StateId::new(cell / inputs),
                    MealyEdge { input, output, target: StateId::new(target) },
                ))
            });
            let alphabet = |labels: &[&str]| Arc::new(Alphabet::from_iter(labels));
            Mealy::new(
                alphabet(&["a", "b", "c"][..inputs]),
                alphabet(&["x", "y"]),
                states,
                StateId(0),
                transitions.collect(),
            )
        })
    })
}

/// Each word of up to `max_length` labels that has a path, with the states where its paths end.
pub fn prefixes(nfa: &Nfa, max_length: usize) -> BTreeMap<Word, BTreeSet<StateId>> {
    let mut found: BTreeMap<Word, BTreeSet<StateId>> = BTreeMap::new();
    let mut open: Vec<_> = nfa.initial().iter().map(|&state| (Word::new(), state)).collect();
    while let Some((word, state)) = open.pop() {
        if found.entry(word.clone()).or_default().insert(state) && word.len() < max_length {
            for edge in nfa.graph().edges(state) {
                let label = nfa.alphabet().label(edge.symbol).to_owned();
                open.push(([&word[..], &[label]].concat(), edge.target));
            }
        }
    }
    found
}

/// Each accepted word of up to `max_length` labels.
pub fn language(nfa: &Nfa, max_length: usize) -> BTreeSet<Word> {
    let accepted = |states: &BTreeSet<StateId>| states.iter().any(|&s| nfa.is_accepting(s));
    let prefixes = prefixes(nfa, max_length).into_iter();
    prefixes.filter(|(_, states)| accepted(states)).map(|(word, _)| word).collect()
}

/// The chance of each word when a length is drawn first, and then a word of that length.
pub fn even_by_length(words: &BTreeSet<Word>) -> BTreeMap<Word, f64> {
    let mut per_length: BTreeMap<usize, usize> = BTreeMap::new();
    words.iter().for_each(|word| *per_length.entry(word.len()).or_default() += 1);
    let chance = |word: &Word| 1.0 / (per_length.len() * per_length[&word.len()]) as f64;
    words.iter().map(|word| (word.clone(), chance(word))).collect()
}

/// The chance of each word when all are equally likely.
pub fn even_by_word(words: &BTreeSet<Word>) -> BTreeMap<Word, f64> {
    words.iter().map(|word| (word.clone(), 1.0 / words.len() as f64)).collect()
}

/// The p-value of Pearson's test that `draws` come from `chances`. An impossible draw gives 0.
pub fn goodness_of_fit(draws: &[Word], chances: &BTreeMap<Word, f64>) -> f64 {
    let mut counts: BTreeMap<&Word, f64> = BTreeMap::new();
    draws.iter().for_each(|word| *counts.entry(word).or_default() += 1.0);
    if counts.keys().any(|&word| !chances.contains_key(word)) {
        return 0.0;
    }
    let deviation = |(word, chance): (&Word, &f64)| {
        let expected = chance * draws.len() as f64;
        (counts.get(word).unwrap_or(&0.0) - expected).powi(2) / expected
    };
    let statistic = chances.iter().map(deviation).sum();
    ChiSquared::new(chances.len() as f64 - 1.0).map_or(1.0, |test| test.sf(statistic))
}

/// A few short traces over three labels, the empty trace and no traces at all included.
pub fn small_traces() -> impl Strategy<Value = Vec<Word>> {
    let label = proptest::sample::select(vec!["a", "b", "c"]).prop_map(String::from);
    vec(vec(label, 0..8), 0..6)
}

pub fn trace_set(words: &[Word]) -> TraceSet {
    TraceSet::from_labels(words.iter().map(|word| word.iter().map(String::as_str)))
}

pub fn labelled_traces(positive: &[Word], negative: &[Word]) -> TraceSet {
    let mut traces = trace_set(positive);
    let alphabet = Arc::make_mut(&mut traces.alphabet);
    for word in negative {
        traces.negative.push(word.iter().map(|label| alphabet.intern(label)));
    }
    traces
}
