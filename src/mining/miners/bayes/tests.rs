use std::collections::BTreeMap;

use proptest::prelude::*;

use super::draft::Draft;
use super::evidence::Evidence;
use super::growth::{Bounds, Growth};
use super::model::{Edge, Model};
use super::prior::Prior;
use super::ruin::Ruin;
use super::tree::{Counts, Tally};
use super::*;
use crate::mining::programs::{Class, Sampling, System};
use crate::models::automata::testing::{
    Word, labelled_traces, language, nfa, seeded, small_traces, trace_set,
};

fn mine(traces: &TraceSet) -> Nfa {
    Bayes.mine(traces, Seed::new(1), &Budget::unlimited()).unwrap()
}

fn words(texts: &[&str]) -> Vec<Word> {
    texts.iter().map(|text| text.chars().map(String::from).collect()).collect()
}

fn unusual_prior(labels: usize) -> Prior {
    Prior { label_weight: 0.7, stop_ratio: 0.4, accepting_odds: 1.5, ..Prior::vague(labels) }
}

/// The counts of a state's options, of which the last is the end.
fn counts_of(options: &[u32]) -> Counts {
    let (&stops, labels) = options.split_last().unwrap();
    let seen = labels.iter().filter(|&&count| count > 0).count() as u32;
    let tally = Tally { visits: options.iter().sum(), stops, labels: seen, rejects: false };
    Counts { states: vec![tally], labels: labels.to_vec() }
}

/// Goes through every set of options that a state may allow, and draws from Pólya's urn.
fn chance_by_brute_force(prior: &Prior, options: &[u32]) -> f64 {
    let labels = options.len() - 1;
    let chance_with = |set: u32| {
        let allows = |option: usize| set >> option & 1 == 1;
        let mut chance = if allows(labels) { prior.accepting_odds } else { 1.0 };
        chance /= 1.0 + prior.accepting_odds;
        let mut urn = [prior.forbidden_weight, prior.allowed_weight];
        for label in 0..labels {
            chance *= urn[usize::from(allows(label))] / (urn[0] + urn[1]);
            urn[usize::from(allows(label))] += 1.0;
        }
        let weight =
            |option| if option == labels { prior.stop_weight() } else { prior.label_weight };
        let mut total: f64 = (0..=labels).filter(|&option| allows(option)).map(weight).sum();
        for (option, &count) in options.iter().enumerate() {
            for earlier in 0..count {
                if !allows(option) {
                    return 0.0;
                }
                chance *= (weight(option) + f64::from(earlier)) / total;
                total += 1.0;
            }
        }
        chance
    };
    (0..1 << options.len()).map(chance_with).sum()
}

/// What the positive traces do in each state and on each edge, by running them one by one.
fn recounted(model: &Model, traces: &TraceSet) -> Model {
    let mut states = vec![Tally::default(); model.states.len()];
    let mut counts = BTreeMap::new();
    for trace in traces.positive.iter() {
        let mut state = 0;
        for symbol in trace {
            let is_next = |edge: &&Edge| (edge.source, edge.label) == (state, symbol.0);
            let edge = model.edges.iter().find(is_next).unwrap();
            let count = counts.entry((state, symbol.0)).or_insert(0);
            states[state as usize].visits += 1;
            states[state as usize].labels += u32::from(*count == 0);
            *count += 1;
            state = edge.target;
        }
        states[state as usize].visits += 1;
        states[state as usize].stops += 1;
    }
    let recount = |edge: &Edge| Edge { count: counts[&(edge.source, edge.label)], ..*edge };
    Model { states, edges: model.edges.iter().map(recount).collect() }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_states_evidence_is_the_sum_over_all_that_it_may_allow(
        options in prop::collection::vec(prop_oneof![Just(0u32), 0..6u32], 2..7),
    ) {
        let prior = unusual_prior(options.len() - 1);
        let expected = chance_by_brute_force(&prior, &options).ln();
        prop_assert!((prior.log_counts(&counts_of(&options)) - expected).abs() < 1e-3);
    }

    /// Some of the growths are in a hurry, and each after the first starts from a ruin.
    #[test]
    fn each_growth_counts_truly_and_rejects_the_negative_traces(
        positive in small_traces(),
        mut negative in small_traces(),
        seed: u64,
        steps in 0..2000usize,
    ) {
        negative.retain(|word| !positive.contains(word));
        let (traces, budget) = (labelled_traces(&positive, &negative), Budget::unlimited());
        let tree = Tree::new(&traces, Counting::Full, &budget).unwrap();
        let evidence = Evidence::new(unusual_prior(tree.labels), 4);
        let (mut draft, mut stream) = (Draft::new(&tree), Seed::new(seed).stream());
        let mut ruin = Ruin::bare();
        for _ in 0..10 {
            draft.restart(ruin.states, &ruin.edges);
            let bounds = Bounds { states: usize::MAX, steps, barred: None };
            let growth = Growth::new(&mut draft, &evidence, bounds, &mut stream);
            prop_assert_eq!(growth.complete(0, &budget), Ok(true));
            let model = draft.model();
            prop_assert_eq!(&model, &recounted(&model, &traces));
            let automaton = model.to_nfa(&traces.alphabet);
            let accepted = automaton.count_accepted(&traces.negative, &traces.alphabet, &budget);
            prop_assert_eq!(accepted, Ok(0));
            let prior = evidence.prior;
            let afresh = prior.log_counts(&model.counts()) + prior.log_targets(&model);
            prop_assert!((evidence.of_model(&model) - afresh).abs() < 1e-9);
            if !model.edges.is_empty() {
                ruin = Ruin::of(&model, &mut stream);
            }
        }
    }
}

#[test]
fn the_chance_of_the_targets_is_that_of_drawing_them_one_by_one() {
    let edge = |(source, target)| Edge { source, label: 0, target, count: 1 };
    let edges = [(0, 1), (1, 1), (1, 2), (2, 0), (2, 1), (0, 1)].map(edge).to_vec();
    let model = Model { states: vec![Tally::default(); 3], edges };
    let prior = Prior { loop_odds: 0.25, novelty: 3.0, discount_odds: 1.0, ..Prior::vague(1) };
    // A fifth are loops, and each state's tickets are its entries less a half.
    let draws = [3.5 / 4.0, 4.0 / 5.0, 0.5 / 6.0, 0.5 / 7.0, 1.5 / 8.0];
    let expected = 0.2 * 0.8f64.powi(5) * draws.iter().product::<f64>();
    assert!((prior.log_targets(&model) - expected.ln()).abs() < 1e-9);
}

#[test]
fn frequencies_alone_tell_states_apart() {
    let mut stream = Seed::new(1).stream();
    let mut draw = || {
        let mut word = Word::new();
        while stream.chance(0.9) {
            let chance_of_a = if word.len().is_multiple_of(2) { 0.8 } else { 0.3 };
            word.push(if stream.chance(chance_of_a) { "a" } else { "b" }.into());
        }
        word
    };
    let traces = trace_set(&Vec::from_iter((0..200).map(|_| draw())));
    let found = Bayes.findings(&traces, Seed::new(1), &Budget::unlimited()).unwrap();
    let a = traces.alphabet.symbol("a").unwrap();
    let weights = found.weights.unwrap();
    let of_a = Vec::from_iter(weights.transitions().filter(|it| it.0.1 == a).map(|it| it.1));
    assert_eq!(found.model.state_count(), 2);
    assert!((of_a[0] - 0.72).abs() < 0.04 && (of_a[1] - 0.27).abs() < 0.04, "{of_a:?}");
}

#[test]
fn negative_traces_tell_states_apart() {
    let of_lengths =
        |lengths: &[usize]| Vec::from_iter(lengths.iter().map(|&it| vec!["a".into(); it]));
    let positive = of_lengths(&[0, 1, 3, 4, 7, 12]);
    assert_eq!(mine(&trace_set(&positive)).state_count(), 1);
    let model = mine(&labelled_traces(&positive, &of_lengths(&[2, 5, 8])));
    let thirds = nfa(&[(0, "a", 1), (1, "a", 2), (2, "a", 0)], &[0, 1]);
    assert_eq!(language(&model, 20), language(&thirds, 20));
}

#[test]
fn repeats_change_nothing_where_there_are_negative_traces() {
    let (mut positive, negative) = (words(&["ab", "abab", "b", "abb"]), words(&["a", "ba"]));
    let once = mine(&labelled_traces(&positive, &negative));
    positive.extend(words(&["ab"; 500]));
    assert_eq!(mine(&labelled_traces(&positive, &negative)), once);
}

#[test]
fn a_trace_that_is_both_positive_and_negative_is_accepted() {
    let model = mine(&labelled_traces(&words(&["ab", "b"]), &words(&["ab", "a"])));
    let accepted = language(&model, 2);
    assert!(accepted.contains(&words(&["ab"])[0]) && !accepted.contains(&words(&["a"])[0]));
}

#[test]
fn without_positive_traces_nothing_is_accepted() {
    for traces in [TraceSet::default(), labelled_traces(&[], &words(&["", "ab"]))] {
        assert!(language(&mine(&traces), 3).is_empty());
    }
}

#[test]
fn it_recovers_random_automata() {
    let budget = Budget::unlimited();
    let class = Class::choose("stamina:states=12,labels=5").unwrap().value;
    for (index, strategy) in [(0, "unbiased"), (1, "unbiased:negatives=1")] {
        let system = System::generate(&class, Seed::new(1), index, &budget).unwrap();
        let draw = |strategy, count| {
            system.traces(Sampling::choose(strategy).unwrap().value, count, &budget).unwrap()
        };
        let (model, test) = (mine(&draw(strategy, 1000)), draw("uniform:negatives=1", 1000));
        let accepted = |words| model.count_accepted(words, &test.alphabet, &budget).unwrap();
        let counts = [accepted(&test.positive), accepted(&test.negative)];
        assert!(counts[0] >= 980 && counts[1] <= 20, "{strategy}: {counts:?}");
    }
}
