use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;

use super::*;
use crate::base::budget::Budget;
use crate::base::random::Seed;
use crate::models::automata::Nfa;
use crate::models::automata::testing::{
    Word, even_by_length, even_by_word, language, nfa, nth_from_last, seeded, small_nfa,
};

const BOUND: usize = 5;
const EXACT_MEASURES: [Measure; 3] = [Measure::Length, Measure::Trace, Measure::Walk];

/// Compares with at most `max_states` states for determinising.
fn compare<T>(
    sides: [&Nfa; 2],
    bound: usize,
    max_states: usize,
    ask: impl FnOnce(&Comparison) -> T,
) -> T {
    let budget = Budget::unlimited();
    let [reference, model] =
        sides.map(|nfa| Language::with_state_limit(nfa, max_states, &budget).unwrap());
    ask(&Comparison::new(&reference, &model, bound, &budget).unwrap())
}

fn score(sides: [&Nfa; 2], measure: Measure, bound: usize, max_states: usize) -> Score {
    compare(sides, bound, max_states, |comparison| {
        comparison.score(measure, Seed::new(1)).unwrap().usual()
    })
}

/// The chance of each word under a random walk, from the language alone: after a prefix, the
/// choices are the labels that some accepted word goes on with, and stopping.
fn by_walk(nfa: &Nfa) -> BTreeMap<Word, f64> {
    // A prefix that can be completed at all can be completed in fewer labels than there are states.
    let words = language(nfa, BOUND + nfa.state_count());
    let mut choices: BTreeMap<&[String], BTreeSet<Option<&String>>> = BTreeMap::new();
    for word in &words {
        for cut in 0..=word.len().min(BOUND) {
            choices.entry(&word[..cut]).or_default().insert(word.get(cut));
        }
    }
    let chance = |word: &Word| {
        (0..=word.len()).map(|cut| 1.0 / choices[&word[..cut]].len() as f64).product::<f64>()
    };
    let short = words.iter().filter(|word| word.len() <= BOUND);
    let total: f64 = short.clone().map(chance).sum();
    short.map(|word| (word.clone(), chance(word) / total)).collect()
}

fn brute_force(source: &Nfa, judge: &Nfa, measure: Measure) -> Option<f64> {
    let chances = match measure {
        Measure::Trace => even_by_word(&language(source, BOUND)),
        Measure::Walk => by_walk(source),
        _ => even_by_length(&language(source, BOUND)),
    };
    let accepted = language(judge, BOUND);
    (!chances.is_empty()).then(|| accepted.iter().filter_map(|word| chances.get(word)).sum())
}

fn is_close(a: Option<f64>, b: Option<f64>, tolerance: f64) -> bool {
    a.zip(b).map_or(a == b, |(a, b)| (a - b).abs() <= tolerance)
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn exact_scores_equal_brute_force(reference in small_nfa(), model in small_nfa()) {
        for measure in EXACT_MEASURES {
            let score = score([&reference, &model], measure, BOUND, 100);
            prop_assert!(score.exact);
            prop_assert!(is_close(score.recall, brute_force(&reference, &model, measure), 1e-12), "{measure:?}");
            prop_assert!(is_close(score.precision, brute_force(&model, &reference, measure), 1e-12), "{measure:?}");
        }
    }

    #[test]
    fn scores_by_length_equal_brute_force(reference in small_nfa(), model in small_nfa()) {
        let (right, mined) = (language(&reference, BOUND), language(&model, BOUND));
        let share = |source: &BTreeSet<Word>, judge: &BTreeSet<Word>, length| {
            let words: Vec<_> = source.iter().filter(|word| word.len() == length).collect();
            let accepted = words.iter().filter(|&&word| judge.contains(word)).count();
            (!words.is_empty()).then(|| accepted as f64 / words.len() as f64)
        };
        let expected = (0..=BOUND)
            .map(|length| LengthScore { length, precision: share(&mined, &right, length), recall: share(&right, &mined, length) })
            .filter(|score| score.precision.is_some() || score.recall.is_some());
        let actual = compare([&reference, &model], BOUND, 100, |c| c.by_length().unwrap());
        prop_assert_eq!(actual, Some(expected.collect()));
    }

    #[test]
    fn wrong_traces_are_wrong_distinct_and_shortest(reference in small_nfa(), model in small_nfa()) {
        let (right, mined) = (language(&reference, BOUND), language(&model, BOUND));
        let wrong = compare([&reference, &model], BOUND, 100, |c| c.wrong_traces(4, Seed::new(1)).unwrap());
        for (found, all) in [(wrong.accepted, &mined - &right), (wrong.rejected, &right - &mined)] {
            let mut found: Vec<_> = found.into_iter().map(|trace| trace.labels).collect();
            found.retain(|word| word.len() <= BOUND);
            let mut shortest: Vec<_> = all.iter().map(Vec::len).collect();
            shortest.sort_unstable();
            shortest.truncate(4);
            prop_assert_eq!(found.iter().map(Vec::len).collect::<Vec<_>>(), shortest);
            prop_assert_eq!(all.iter().filter(|word| found.contains(word)).count(), found.len());
        }
    }
}

proptest! {
    #![proptest_config(seeded(25))]

    #[test]
    fn estimates_come_near_the_exact_scores(reference in small_nfa(), model in small_nfa()) {
        let sampled = (Measure::Sampled { samples: 1000 }, Measure::Length, 100);
        let undetermined = EXACT_MEASURES.map(|measure| (measure, measure, 0));
        for (asked, meant, max_states) in undetermined.into_iter().chain([sampled]) {
            let estimate = score([&reference, &model], asked, 8, max_states);
            let exact = score([&reference, &model], meant, 8, 100);
            prop_assert!(!estimate.exact);
            // Four standard errors of 1,000 draws.
            prop_assert!(is_close(estimate.precision, exact.precision, 0.064), "{asked:?} {estimate:?} {exact:?}");
            prop_assert!(is_close(estimate.recall, exact.recall, 0.064), "{asked:?} {estimate:?} {exact:?}");
        }
    }
}

#[test]
fn a_word_with_many_paths_counts_once() {
    // `a…a` has 2^n paths and `b…b` has one, so counting paths would give nearly 1.
    let model = nfa(
        &[
            (0, "a", 1),
            (1, "a", 1),
            (1, "a", 2),
            (2, "a", 1),
            (2, "a", 2),
            (0, "b", 3),
            (3, "b", 3),
        ],
        &[1, 2, 3],
    );
    let reference = nfa(&[(0, "a", 0)], &[0]);
    assert_eq!(score([&reference, &model], Measure::Length, 100, 100).precision, Some(0.5));
}

#[test]
fn counts_beyond_f64_keep_their_ratio_and_hide_no_thin_branch() {
    let labels: Vec<String> = (0..2000).map(|number| number.to_string()).collect();
    let any =
        |state, count| labels[..count].iter().map(move |label| (state, label.as_str(), state));
    let all = nfa(&any(0, 2000).collect::<Vec<_>>(), &[0]);
    let all_but_one = nfa(&any(0, 1999).collect::<Vec<_>>(), &[0]);
    let by_length = compare([&all, &all_but_one], 100, 100, |c| c.by_length().unwrap().unwrap());
    assert!(is_close(by_length[100].recall, Some(0.9995f64.powi(100)), 1e-12));

    // Beside 2000^n prefixes that are accepted only beyond the bound, one word of each length is.
    let mut transitions: Vec<_> =
        any(2, 2000).chain([(0, "x", 1), (1, "x", 1), (0, "y", 2)]).collect();
    transitions.extend((2..400).map(|state| (state, "z", state + 1)));
    let lopsided = nfa(&transitions, &[1, 400]);
    let even_lengths = nfa(&[(0, "x", 1), (1, "x", 0)], &[0]);
    assert_eq!(score([&lopsided, &even_lengths], Measure::Length, 300, 1000).recall, Some(0.5));
}

#[test]
fn an_automaton_scores_exactly_one_against_itself() {
    let automaton = nth_from_last(4);
    for measure in EXACT_MEASURES {
        let score = score([&automaton, &automaton], measure, 100, 100);
        assert_eq!([score.precision, score.recall, score.f1], [Some(1.0); 3]);
    }
}

#[test]
fn a_model_with_no_word_in_the_bound_has_no_precision() {
    let (short, long) = (nfa(&[(0, "a", 1)], &[1]), nfa(&[(0, "a", 1), (1, "a", 2)], &[2]));
    for measure in EXACT_MEASURES.into_iter().chain([Measure::Sampled { samples: 1000 }]) {
        for max_states in [0, 100] {
            let one = score([&short, &long], measure, 1, max_states);
            assert_eq!([one.precision, one.recall, one.f1], [None, Some(0.0), Some(0.0)]);
            let both = score([&long, &long], measure, 1, max_states);
            assert_eq!([both.precision, both.recall, both.f1], [None; 3]);
        }
    }
}

#[test]
fn a_model_too_large_to_determinise_is_estimated_with_an_interval() {
    // Half of the model's words of each length also end in `a`.
    let (reference, model) = (nth_from_last(1), nth_from_last(30));
    let estimate = score([&reference, &model], Measure::Length, 32, 1000);
    let interval = estimate.precision_interval.unwrap();
    assert!(!estimate.exact && interval.low < 0.5 && 0.5 < interval.high, "{estimate:?}");
    let wrong =
        compare([&reference, &model], 32, 1000, |c| c.wrong_traces(1, Seed::new(1)).unwrap());
    assert!(!wrong.exact);
    assert_eq!((wrong.accepted[0].labels.len(), wrong.rejected[0].labels.len()), (30, 1));
}

#[test]
fn a_dfa_that_fits_in_memory_when_its_counts_do_not_is_still_estimated() {
    let budget = Budget::new(std::time::Duration::MAX, 1 << 19);
    let language = Language::new(&nth_from_last(11), &budget).unwrap();
    let comparison = Comparison::new(&language, &language, 20, &budget).unwrap();
    assert!(language.dfa().is_some());
    assert_eq!(
        comparison.score(Measure::Sampled { samples: 20 }, Seed::new(1)).unwrap().usual().f1,
        Some(1.0)
    );
}

/// Every word of `a`, on as many paths as five labels have words, or else a word of `b` and `c`.
fn with_a_decoy() -> Nfa {
    let mut transitions = vec![(0, "a", 1), (0, "b", 6), (6, "b", 6), (6, "c", 6)];
    transitions.extend([(0, "d", 7), (0, "e", 7)]);
    transitions.extend((1..6).flat_map(|from| (1..6).map(move |to| (from, "a", to))));
    nfa(&transitions, &[1, 2, 3, 4, 5, 6, 7])
}

#[test]
fn an_estimate_is_not_drawn_to_the_words_with_most_paths() {
    let (reference, model) = (nfa(&[(0, "a", 0)], &[0]), with_a_decoy());
    for measure in [Measure::Length, Measure::Trace] {
        let exact = score([&reference, &model], measure, 40, 100).precision.unwrap();
        let estimate = score([&reference, &model], measure, 40, 0);
        let interval = estimate.precision_interval.unwrap();
        assert!(exact < 0.03 && is_close(estimate.precision, Some(exact), 0.02), "{estimate:?}");
        assert!(interval.low <= exact && exact <= interval.high && interval.high < 0.06);
    }
}

/// Each state has so many random targets for each label, and half of the states accept.
fn random_automaton(states: u32, labels: &[String], targets: f64, seed: u64) -> Nfa {
    let mut stream = Seed::new(seed).stream();
    let mut transitions = Vec::new();
    for (state, label) in (0..states).flat_map(|state| labels.iter().map(move |it| (state, it))) {
        for _ in 0..(targets + stream.unit()) as usize {
            transitions.push((state, label.as_str(), stream.below(states as usize) as u32));
        }
    }
    nfa(&transitions, &Vec::from_iter((0..states).filter(|_| stream.chance(0.5))))
}

fn labels(count: usize) -> Vec<String> {
    (0..count).map(|number| format!("l{number}")).collect()
}

#[test]
fn intervals_cover_the_exact_scores_of_ambiguous_automata() {
    let (mut intervals, mut misses) = (0, 0);
    for seed in 0..40 {
        let sides = [seed, seed + 100].map(|seed| random_automaton(8, &labels(2), 1.3, seed));
        let exact = score(sides.each_ref(), Measure::Length, 16, 1000);
        let estimate = score(sides.each_ref(), Measure::Sampled { samples: 60 }, 16, 0);
        let pairs = [
            exact.precision.zip(estimate.precision_interval),
            exact.recall.zip(estimate.recall_interval),
        ];
        for (share, interval) in pairs.into_iter().flatten() {
            intervals += 1;
            misses += usize::from(share < interval.low || interval.high < share);
        }
    }
    // One in twenty may miss, and this allows for three standard errors more.
    assert!(intervals > 70 && misses <= 10, "{misses} of {intervals}");
}

#[test]
fn a_pair_too_costly_to_count_is_estimated_after_few_steps() {
    let [reference, model] = [1, 2].map(|seed| random_automaton(1000, &labels(20), 1.0, seed));
    let (budget, length) = (Budget::unlimited(), Measure::choose("length").unwrap());
    let found = assess(&reference, &model, &length, None, Seed::new(1), &budget).unwrap();
    // The two are independent, so a long word is accepted by about half of the model's states.
    assert!(!found.score.exact && is_close(found.score.recall, Some(0.5), 0.1), "{found:?}");
    assert!(found.warnings.iter().any(|warning| warning.contains("estimates")));
    assert!(budget.steps() < 30_000_000, "{}", budget.steps());
}
