use std::collections::BTreeSet;

use proptest::prelude::*;

use super::fit::{EVENNESS, Fit};
use super::table::Visits;
use super::*;
use crate::base::random::Stream;
use crate::models::automata::testing::{Word, language, nfa, seeded, small_traces, trace_set};

fn mine(words: &[Word]) -> Nfa {
    Usage.mine(&trace_set(words), Seed::new(1), &Budget::unlimited()).unwrap()
}

fn sharing(words: &[Word]) -> Sharing {
    Sharing::measure(&trace_set(words), &Budget::unlimited()).unwrap()
}

fn sample(words: &[Word]) -> Sample {
    let traces = trace_set(words);
    let budget = Budget::unlimited();
    let selection = Selection::draw(&traces, false, &mut Seed::new(1).stream(), &budget).unwrap();
    Sample::new(&selection, &[], &budget).unwrap()
}

fn words(texts: &[&str]) -> Vec<Word> {
    texts.iter().map(|text| text.split_whitespace().map(String::from).collect()).collect()
}

/// Each edge has several labels, separated by spaces.
fn protocol(edges: &[(u32, &str, u32)], accepting: &[u32]) -> Nfa {
    let transitions: Vec<_> = (edges.iter())
        .flat_map(|&(from, labels, to)| labels.split(' ').map(move |label| (from, label, to)))
        .collect();
    nfa(&transitions, accepting)
}

fn file() -> Nfa {
    let edges = [
        (0, "new", 1),
        (1, "name path", 1),
        (1, "open", 2),
        (2, "name path read write", 2),
        (2, "close", 1),
    ];
    protocol(&edges, &[1])
}

/// Goes on from `word`, which leads to `state`, with every edge and stopping equally likely.
fn walk(target: &Nfa, mut word: Word, mut state: StateId, stream: &mut Stream) -> (Word, StateId) {
    loop {
        let edges = target.graph().edges(state);
        let choice = stream.below(edges.len() + usize::from(target.is_accepting(state)));
        let Some(edge) = edges.get(choice) else { return (word, state) };
        word.push(target.alphabet().label(edge.symbol).to_owned());
        state = edge.target;
    }
}

fn independent(target: &Nfa, count: usize) -> Vec<Word> {
    let mut stream = Seed::new(2).stream();
    (0..count).map(|_| walk(target, Word::new(), StateId(0), &mut stream).0).collect()
}

/// Each trace extends an earlier one.
fn copied(target: &Nfa, count: usize) -> Vec<Word> {
    let mut stream = Seed::new(3).stream();
    let mut pool = vec![(Word::new(), StateId(0))];
    for _ in 0..count {
        let (word, state) = pool[stream.below(pool.len())].clone();
        pool.push(walk(target, word, state, &mut stream));
    }
    pool.into_iter().skip(1).map(|(word, _)| word).collect()
}

#[test]
fn it_finds_a_protocol_from_independent_traces() {
    let traces = independent(&file(), 60);
    assert!(!sharing(&traces).shows_copying());
    assert_eq!(language(&mine(&traces), 6), language(&file(), 6));
}

#[test]
fn it_finds_a_protocol_from_copied_traces() {
    let traces = copied(&file(), 200);
    assert!(sharing(&traces).shows_copying());
    assert_eq!(language(&mine(&traces), 6), language(&file(), 6));
}

#[test]
fn a_call_that_only_prepares_the_next_makes_no_state() {
    let caller = [(0, "new", 1), (1, "a b c d", 1), (1, "argument", 2), (2, "a b c use", 1)];
    let traces = copied(&protocol(&caller, &[1]), 300);
    let object = protocol(&[(0, "new", 1), (1, "a b c d argument use", 1)], &[1]);
    let found = Usage.findings(&trace_set(&traces), Seed::new(1), &Budget::unlimited()).unwrap();
    assert_eq!(language(&found.model, 4), language(&object, 4));
    assert!(found.notes[1].contains("argument"), "{:?}", found.notes);
}

#[test]
fn a_strict_alternation_is_no_habit() {
    let edges = [(0, "new", 1), (1, "size name", 1), (1, "ask", 2), (2, "take skip", 1)];
    let target = protocol(&edges, &[1]);
    let traces = copied(&target, 300);
    assert!(sharing(&traces).shows_copying());
    assert_eq!(language(&mine(&traces), 5), language(&target, 5));
}

#[test]
fn agreement_is_that_of_the_pairs_of_traces() {
    // After `a x` one of three pairs agrees, and two of three traces agree with that after `b x`.
    let found = sharing(&words(&["a x y", "a x y", "a x z", "a x", "b x y"]));
    assert_eq!((found.after_same_prefix, found.after_same_events), (1.0 / 3.0, 2.0 / 3.0));
}

fn try_usage(words: &[Word]) -> (Suitability, Option<Nfa>) {
    let (suitability, found) =
        try_on(&trace_set(words), Seed::new(1), &Budget::unlimited()).unwrap();
    (suitability, found.map(|found| found.model))
}

#[test]
fn it_suits_copied_traces_and_those_that_its_states_explain() {
    let traces = independent(&file(), 60);
    assert_eq!(try_usage(&traces), (Suitability::Explained { states: 3 }, Some(mine(&traces))));
    let traces = copied(&file(), 200);
    let (suitability, model) = try_usage(&traces);
    assert!(suitability.reason().starts_with("the traces seem to copy each other"));
    assert_eq!(model, Some(mine(&traces)));
}

#[test]
fn it_does_not_suit_traces_whose_frequencies_say_more() {
    let plenty = independent(&file(), 5_000);
    assert!(matches!(try_usage(&plenty), (Suitability::Plentiful { .. }, None)));

    // Every label is always allowed, but the last one is likely to come again.
    let mut stream = Seed::new(4).stream();
    let mut label = 0;
    let mut next = || {
        label = if stream.chance(0.6) { label } else { stream.below(2) };
        label.to_string()
    };
    let sticky: Vec<Word> = (0..40).map(|length| (0..length).map(|_| next()).collect()).collect();
    assert!(matches!(try_usage(&sticky), (Suitability::Unexplained { .. }, None)));
}

#[test]
fn it_does_not_suit_traces_that_need_many_states() {
    let chain: Word = (0..24).map(|number| number.to_string()).collect();
    assert_eq!(try_usage(&vec![chain; 10]), (Suitability::Large, None));
}

#[test]
fn the_missed_bits_are_those_of_predicting_each_event_in_turn() {
    let traces = trace_set(&words(&["a b", "a b", "a b"]));
    let model = nfa(&[(0, "a", 0), (0, "b", 0)], &[0]);
    // The state gives each label 1/2. Each of two contexts gives its label 1/2, 3/4 and 5/6.
    let expected = 2.0 * (1.5 * 5.0 / 3.0_f64).log2();
    let found = suitability::missed_bits(&model, &traces, &Budget::unlimited()).unwrap();
    assert!((found - expected).abs() < 1e-9, "{found}");
}

#[test]
fn traces_beyond_the_sample_are_accepted() {
    let mut long: Word = ["a", "b"].repeat(20_000).into_iter().map(String::from).collect();
    long.push("c".to_owned());
    let traces = trace_set(&[long]);
    let budget = Budget::unlimited();
    let selection = Selection::draw(&traces, false, &mut Seed::new(1).stream(), &budget).unwrap();
    let sample = Sample::new(&selection, &[], &budget).unwrap();
    assert_eq!(sample.labels.len(), 2);
    let model = automaton(&Table::of_loops(1, 4), &traces, &budget).unwrap();
    assert_eq!(model.count_accepted(&traces.positive, &traces.alphabet, &budget), Ok(1));
}

#[test]
fn no_traces_give_no_words_and_empty_traces_the_empty_word() {
    assert_eq!(language(&mine(&[]), 3), BTreeSet::new());
    assert_eq!(language(&mine(&words(&["", ""])), 3), BTreeSet::from([Word::new()]));
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn it_accepts_its_traces(words in small_traces()) {
        let traces = trace_set(&words);
        let accepted = mine(&words).count_accepted(&traces.positive, &traces.alphabet, &Budget::unlimited());
        prop_assert_eq!(accepted, Ok(words.len()));
    }

    /// Follows each trace on its own, and multiplies the chances of its steps.
    #[test]
    fn the_cost_of_a_sample_is_near_that_of_its_steps(mut words in small_traces(), seed: u64) {
        words.push(Word::new());
        let sample = sample(&words);
        let end = sample.end();
        let mut stream = Seed::new(seed).stream();
        let mut table = Table::of_loops(3, end + 1);
        table.targets.fill_with(|| stream.below(3) as u8);
        let mut steps = Vec::new();
        for trace in trace_set(&words).positive.iter() {
            let mut state = 0;
            for label in trace.iter().map(|symbol| symbol.index()).chain([end]) {
                steps.push((state, label));
                state = table.target(state, label);
            }
        }

        let mut visits = Visits::default();
        visits.replay(&table, &sample);
        let mut fit = Fit::default();
        let cost = fit.cost(&visits, &sample);
        let popularities = &fit.popularities;
        let weight = sample.totals.iter().sum::<f64>() / steps.len() as f64;
        let mut expected = 0.0;
        for &(state, label) in &steps {
            let allowed = (0..=end).filter(|&other| steps.contains(&(state, other)));
            let offered: f64 = allowed.map(|other| popularities[other]).sum();
            expected -= weight * (popularities[label] / offered).ln();
        }
        for popularity in &popularities[..end] {
            expected += EVENNESS * (popularity - 1.0 - popularity.ln());
        }
        // The fit stops before it has converged, which can only add to the cost.
        prop_assert!((expected - 1e-9..expected + 0.2).contains(&cost), "{cost} {expected}");
    }
}
