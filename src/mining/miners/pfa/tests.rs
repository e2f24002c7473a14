use std::collections::BTreeMap;
use std::time::Duration;

use proptest::prelude::*;

use super::batch::{END, Trace};
use super::counts::{Counts, Form, Shape};
use super::lanes::{self, LANES};
use super::losses::losses;
use super::model::{Model, Prior};
use super::passes::{self, Thinning};
use super::splitting::Wiring;
use super::*;
use crate::base::random::Stream;
use crate::models::automata::testing::{Word, language, nfa, seeded, small_traces, trace_set};

const FORMS: [Form; 2] = [Form::Free, Form::Tied];
/// They have copies, common prefixes and the empty trace.
const TRACES: [Trace; 6] = [&[1, 2, 0], &[0], &[1, 2, 1, 0], &[1, 2, 0], &[2, 2, 0], &[1, 1, 0]];

fn random_counts(states: usize, form: Form) -> Counts {
    Counts::random(Shape { states, labels: 3, form }, &mut Seed::new(1).stream())
}

fn with_effort<T>(work: impl FnOnce(&mut Draws, &Effort) -> Result<T, Exhausted>) -> T {
    let budget = Budget::unlimited();
    work(&mut Draws::new(&mut Seed::new(2).stream()), &Effort::new(&budget, 0, 0)).unwrap()
}

/// Each sequence of states for a trace, with its chance.
fn paths(model: &Model, trace: Trace) -> Vec<(Vec<usize>, f64)> {
    let states = model.shape.states;
    let path = |number: usize| {
        let places = 0..trace.len() as u32;
        let path = Vec::from_iter(places.map(|place| number / states.pow(place) % states));
        let mut chance = f64::from(model.starts[(0, path[0])]);
        for (place, &label) in trace.iter().enumerate() {
            chance *= f64::from(model.emissions[(label as usize, path[place])]);
            if let Some(&target) = path.get(place + 1) {
                let row = model.shape.block_of(label as usize) + target;
                chance *= f64::from(model.arrivals[(row, path[place])]);
            }
        }
        (path, chance)
    };
    (0..states.pow(trace.len() as u32)).map(path).collect()
}

/// The expected counts and the logarithm of the chance of [`TRACES`], from single paths.
fn counts_of_paths(model: &Model) -> (Counts, f64) {
    let mut counts = Counts::zeros(model.shape);
    let mut log_chance = 0.0;
    for trace in TRACES {
        let paths = paths(model, trace);
        let total: f64 = paths.iter().map(|(_, chance)| chance).sum();
        log_chance += total.ln();
        for (path, chance) in paths {
            let share = (chance / total) as f32;
            counts.starts[(0, path[0])] += share;
            for (place, &label) in trace.iter().enumerate() {
                counts.emissions[(label as usize, path[place])] += share;
                if label as usize != END {
                    let row = model.shape.block_of(label as usize) + path[place + 1];
                    counts.moves[(row, path[place])] += share;
                }
            }
        }
    }
    (counts, log_chance)
}

fn assert_close(found: &Counts, expected: &Counts, tolerance: f32) {
    for (found, expected) in found.tables().into_iter().zip(expected.tables()) {
        for (found, expected) in found.numbers().iter().zip(expected.numbers()) {
            assert!((found - expected).abs() < tolerance, "{found} for {expected}");
        }
    }
}

#[test]
fn the_passes_agree_with_a_sum_over_single_paths() {
    // The larger model needs two arrays for a row.
    for (states, form) in
        [3, LANES + 1].into_iter().flat_map(|states| FORMS.map(|form| (states, form)))
    {
        let model = Model::estimate(&random_counts(states, form), Prior::SLIGHT);
        let thinning = Thinning { forward: 1e-9, backward: 1e-9 };
        let batch = Batch::new(&TRACES);
        let (counts, log_chance) = with_effort(|draws, effort| {
            passes::expected_counts(&model, &batch, thinning, draws, effort)
        });
        let (expected, expected_log_chance) = counts_of_paths(&model);
        assert_close(&counts, &expected, 1e-3);
        assert!((log_chance - expected_log_chance).abs() < 1e-4);
        let score = with_effort(|draws, effort| passes::log_chance(&model, &batch, draws, effort));
        assert!((score - expected_log_chance).abs() < 1e-4);
    }
}

#[test]
fn thinning_keeps_the_mean_counts() {
    let model = Model::estimate(&random_counts(8, Form::Free), Prior::SLIGHT);
    let thinning = Thinning { forward: 0.03, backward: 0.06 };
    let batch = Batch::new(&TRACES);
    let mut mean = counts_of_paths(&model).0;
    with_effort(|draws, effort| {
        for run in 1..=500 {
            let (counts, _) = passes::expected_counts(&model, &batch, thinning, draws, effort)?;
            mean.blend(&counts, 1.0 / run as f32);
        }
        Ok(())
    });
    assert_close(&mean, &counts_of_paths(&model).0, 0.02);
}

#[test]
fn thinning_names_the_states_that_are_left() {
    let mut row = [[0.0; LANES]; 8];
    for (state, share) in [(0, 0.5), (31, 0.01), (32, 0.04), (127, 0.25)] {
        row.as_flattened_mut()[state] = share;
    }
    let kept = lanes::thin(&mut row, 2.0, 0.125, &[0.5; 128]);
    let left = lanes::members(kept).map(|state| (state, row.as_flattened()[state]));
    assert_eq!(Vec::from_iter(left), [(0, 1.0), (32, 0.125), (127, 0.5)]);
    assert_eq!(lanes::total(&row), 1.625);
}

#[test]
fn the_rough_logarithm_is_as_close_as_it_says() {
    for number in (-2000..2000).map(|step| 1.01f32.powi(step)) {
        assert!((lanes::rough_log(number) - number.ln()).abs() < 2e-4, "{number}");
    }
}

/// The chance of a trace if two states are one at one place. There, a path that enters either of
/// them goes on from each by its share, and in the tied form draws anew after the label.
fn chance_if_merged(model: &Model, trace: Trace, place: usize, pair: [(usize, f64); 2]) -> f64 {
    let states = model.shape.states;
    let mut chances = Vec::from_iter((0..states).map(|state| f64::from(model.starts[(0, state)])));
    let share_out = |chances: &mut [f64]| {
        let both = chances[pair[0].0] + chances[pair[1].0];
        pair.iter().for_each(|&(state, share)| chances[state] = share * both);
    };
    for (here, label) in trace.iter().map(|&label| label as usize).enumerate() {
        if here == place {
            share_out(&mut chances);
        }
        (0..states).for_each(|state| chances[state] *= f64::from(model.emissions[(label, state)]));
        if here == place && model.shape.form == Form::Tied {
            share_out(&mut chances);
        }
        if label != END {
            let step = |source: usize, target| {
                f64::from(model.arrivals[(model.shape.block_of(label) + target, source)])
            };
            let arrive =
                |target| (0..states).map(|source| chances[source] * step(source, target)).sum();
            chances = (0..states).map(arrive).collect();
        }
    }
    chances.iter().sum()
}

#[test]
fn a_loss_is_the_sum_of_what_a_merge_loses_at_each_place() {
    for form in FORMS {
        let model = Model::estimate(&random_counts(3, form), Prior { discount: 0.0, floor: 10.0 });
        let batch = Batch::new(&TRACES);
        let found =
            with_effort(|draws, effort| losses(&model, &[1.0, 5.0, 3.0], &batch, draws, effort));
        let pair = [(0, 0.25), (2, 0.75)];
        let mut expected = 0.0;
        for trace in TRACES {
            let chance = |place| chance_if_merged(&model, trace, place, pair).ln();
            expected +=
                (0..trace.len()).map(|place| chance(usize::MAX) - chance(place)).sum::<f64>();
        }
        assert!(expected.abs() > 0.05, "{expected}");
        assert!((f64::from(found[(0, 2)]) - expected).abs() < 2e-3, "{found:?} for {expected}");
    }
}

#[test]
fn merging_the_halves_undoes_a_split() {
    for (form, wiring) in FORMS.into_iter().zip([Wiring::Random, Wiring::Layers]) {
        let counts = random_counts(5, form);
        let halves = splitting::split(&counts, 5, wiring, &mut Seed::new(3).stream());
        let visits = halves.visits();
        // The halves of a state are the two whose visits add up to its own.
        let parent = |twin: usize| {
            let is_parent = |&state: &usize| {
                (visits[state] + visits[twin] - counts.visits()[state]).abs() < 1e-3
            };
            (0..5).find(is_parent).unwrap()
        };
        let numbers = Vec::from_iter((0..5).chain((5..10).map(parent)));
        assert_close(&halves.renumbered(&numbers, 5), &counts, 1e-3);
    }
}

fn learn(most_states: usize, traces: &TraceSet) -> Weighted {
    Pfa { most_states }.learn(traces, Seed::new(1), &Budget::unlimited()).unwrap()
}

fn words(count: usize, mut draw: impl FnMut(&mut Stream) -> String) -> Vec<Word> {
    let mut stream = Seed::new(4).stream();
    (0..count).map(|_| draw(&mut stream).chars().map(String::from).collect()).collect()
}

#[test]
fn it_finds_the_states_that_the_last_label_does_not_show() {
    let words = words(200, |stream| {
        let mut text = String::new();
        while stream.chance(0.6) {
            text += ["aab", "bb"][stream.below(2)];
        }
        text
    });
    let target = nfa(&[(0, "a", 1), (1, "a", 2), (2, "b", 0), (0, "b", 2)], &[0]);
    let weights = learn(96, &trace_set(&words));
    assert_eq!(weights.nfa().state_count(), 3);
    assert_eq!(language(weights.nfa(), 9), language(&target, 9));
}

/// No deterministic automaton has these chances: each label says a little about the hidden coin.
#[test]
fn it_learns_a_mixture_of_two_coins() {
    let words = words(1500, |stream| {
        let bias = [0.1, 0.9][stream.below(2)];
        let mut text = String::new();
        while stream.chance(0.8) {
            text.push(if stream.chance(bias) { 'a' } else { 'b' });
        }
        text
    });
    let traces = trace_set(&words);
    let weights = learn(4, &traces);
    assert!(!weights.nfa().is_deterministic());
    let found =
        weights.smoothed_log2_chances(&traces.positive, &traces.alphabet, &Budget::unlimited());
    let truth = words.iter().map(|word| {
        let heads = word.iter().filter(|label| *label == "a").count() as i32;
        let tails = word.len() as i32 - heads;
        let chance = |bias: f64| bias.powi(heads) * (1.0 - bias).powi(tails);
        (0.2 * 0.8f64.powi(heads + tails) * (chance(0.1) + chance(0.9)) / 2.0).log2()
    });
    let excess_bits = (truth.sum::<f64>() - found.unwrap().iter().sum::<f64>()) / 1500.0;
    assert!(excess_bits.abs() < 0.02, "{excess_bits}");
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn its_automaton_accepts_the_traces_and_has_chances(words in small_traces(), most_states in 1..6usize) {
        let traces = trace_set(&words);
        let weights = learn(most_states, &traces);
        let model = weights.nfa();
        prop_assert!(model.state_count() <= most_states);
        let accepted = model.count_accepted(&traces.positive, &traces.alphabet, &Budget::unlimited());
        prop_assert_eq!(accepted, Ok(words.len()));
        let mut sums = BTreeMap::from_iter(model.accepting_states().map(|state| (state, weights.stop(state))));
        for ((source, _, _), chance) in weights.transitions() {
            prop_assert!(chance > 0.0);
            *sums.entry(source).or_default() += chance;
        }
        let starts: f64 = weights.starts().map(|(_, chance)| chance).sum();
        prop_assert!(words.is_empty() || sums.values().chain([&starts]).all(|sum| (sum - 1.0).abs() < 1e-9));
    }

    #[test]
    fn the_order_of_the_traces_does_not_matter(mut words in small_traces()) {
        let first = learn(96, &trace_set(&words));
        words.reverse();
        prop_assert_eq!(language(first.nfa(), 4), language(learn(96, &trace_set(&words)).nfa(), 4));
    }
}

#[test]
fn a_trace_that_the_counts_lack_is_given_a_path() {
    let shape = Shape { states: 3, labels: 3, form: Form::Free };
    let mut skeleton = Skeleton::new(Counts::of_chain(shape, &Batch::new(&[&[1, 2, 0]])));
    assert_eq!(Vec::from_iter(skeleton.transitions()), [(0, 1, 1), (1, 2, 2)]);
    with_effort(|draws, effort| skeleton.admit(&Batch::new(&[&[1, 2, 2, 0]]), draws, effort));
    let traces = TraceSet::from_labels([vec!["a", "b"], vec!["a", "b", "b"]]);
    let budget = Budget::unlimited();
    let weights =
        automaton::weighted(&skeleton, &Sample::new(&traces).symbols, &traces, &budget).unwrap();
    assert_eq!(weights.nfa().transition_count(), 3);
    assert_eq!(weights.nfa().count_accepted(&traces.positive, &traces.alphabet, &budget), Ok(2));
}

#[test]
fn empty_traces_give_one_accepting_state() {
    let weights = learn(96, &trace_set(&vec![Word::new(); 7]));
    assert_eq!((weights.nfa().state_count(), weights.stop(StateId::new(0))), (1, 1.0));
}

#[test]
fn it_stops_in_the_middle_of_a_search_when_its_time_is_up() {
    let words = words(5000, |stream| (0..20).map(|_| ['a', 'b'][stream.below(2)]).collect());
    let traces = trace_set(&words);
    let budget = Budget::new(Duration::from_millis(20), usize::MAX);
    let result = Pfa { most_states: 96 }.learn(&traces, Seed::new(1), &budget);
    assert_eq!(result.err(), Some(Exhausted::Time));
}
