//! Checks and outlines against brute force.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use proptest::prelude::*;

use super::logs::LogDifference;
use super::*;
use crate::base::budget::{Budget, MEGABYTE};
use crate::base::random::Seed;
use crate::mining::conformance::{Outline, Part, fitness};
use crate::mining::miners::choose;
use crate::models::automata::testing::{
    Word, labelled_traces, language, nfa, prefixes, seeded, small_nfa, small_traces, trace_set,
};
use crate::models::automata::{Nfa, TraceSet, trim};
use crate::models::formats::{Origins, Places};

fn replay(model: &Nfa, traces: &TraceSet, budget: &Budget) -> (Replay, Vec<String>) {
    let mut warnings = Vec::new();
    (Replay::new(model, traces, &Origins::default(), &mut warnings, budget).unwrap(), warnings)
}

fn numbers<'a>(groups: impl IntoIterator<Item = &'a TraceGroup>) -> BTreeSet<usize> {
    groups.into_iter().flat_map(|group| &group.origins).map(|origin| origin.number).collect()
}

fn numbers_where(words: &[Word], test: impl Fn(&Word) -> bool) -> BTreeSet<usize> {
    (1..).zip(words).filter(|(_, word)| test(word)).map(|(number, _)| number).collect()
}

/// How often each label follows each, with `None` for both ends.
fn successions(log: &[Word]) -> BTreeMap<(Option<String>, Option<String>), usize> {
    let mut counts = BTreeMap::new();
    for word in log {
        let padded = [vec![None], word.iter().cloned().map(Some).collect(), vec![None]].concat();
        for pair in padded.windows(2) {
            *counts.entry((pair[0].clone(), pair[1].clone())).or_default() += 1;
        }
    }
    counts
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn each_rejection_is_where_no_accepted_trace_goes_on(
        model in small_nfa(), positive in small_traces(), negative in small_traces()
    ) {
        let (traces, budget) = (labelled_traces(&positive, &negative), Budget::unlimited());
        let (found, _) = replay(&model, &traces, &budget);
        let (accepted, viable) = (language(&model, 7), prefixes(&trim(&model), 8));
        let rejected = numbers(found.rejected.iter().map(|rejection| &rejection.group));
        prop_assert_eq!(found.positive_rejected(), rejected.len());
        prop_assert_eq!(rejected, numbers_where(&positive, |word| !accepted.contains(word)));
        let let_through = numbers_where(&negative, |word| accepted.contains(word));
        prop_assert_eq!(numbers(&found.wrongly_accepted), let_through);
        for rejection in &found.rejected {
            let word = &positive[rejection.group.origins[0].number - 1];
            let fitting = (1..=word.len()).take_while(|&n| viable.contains_key(&word[..n])).count();
            let prefix = &word[..fitting];
            let can_follow = |label: &String| viable.contains_key(&[prefix, std::slice::from_ref(label)].concat());
            let expected = Vec::from_iter(["a", "b", "c"].map(String::from).into_iter().filter(can_follow));
            prop_assert_eq!((rejection.rejected_at, rejection.found.as_ref()), (fitting, word.get(fitting)));
            prop_assert_eq!(&rejection.expected, &expected);
            prop_assert_eq!(rejection.may_end, accepted.contains(prefix));
        }
        let alone = fitness(&model, &traces.positive, &traces.alphabet, &budget).unwrap();
        prop_assert!((found.fitness.unwrap_or(2.0) - alone.unwrap_or(2.0)).abs() < 1e-12);
    }

    #[test]
    fn a_log_lists_just_what_the_other_lacks(first in small_traces(), second in small_traces()) {
        let (both, places) = (labelled_traces(&first, &second), Places::default());
        let sides = [(&both.positive, &places), (&both.negative, &places)];
        let found = LogDifference::new(sides, &both.alphabet, &mut Vec::new(), &Budget::unlimited());
        let found = found.unwrap();
        for (side, own, other) in [(found.first, &first, &second), (found.second, &second, &first)] {
            prop_assert_eq!(numbers(&side.own_variants), numbers_where(own, |it| !other.contains(it)));
            let (mut pairs, known) = (successions(own), successions(other));
            pairs.retain(|pair, _| !known.contains_key(pair));
            let listed = side.own_successions.into_iter().map(|it| ((it.from, it.to), it.count));
            prop_assert_eq!(BTreeMap::from_iter(listed), pairs);
            let events = own.concat().into_iter().filter(|label| !other.concat().contains(label));
            prop_assert_eq!(side.own_labels.iter().map(|it| it.count).sum::<usize>(), events.count());
        }
    }

    #[test]
    fn an_outline_keeps_what_it_says_and_adds_nothing(model in small_nfa(), log in small_traces()) {
        let (traces, mut wider) = (trace_set(&log), language(&model, 7));
        let fitting = Vec::from_iter(log.iter().filter(|word| wider.contains(*word)));
        for keep in [100, 70, 40, 0] {
            let (words, labels) = (&traces.positive, &traces.alphabet);
            let outline = Outline::new(&model, words, labels, Some(keep), &Budget::unlimited()).unwrap();
            let left = language(&outline.nfa, 7);
            prop_assert!(left.is_subset(&wider));
            prop_assert_eq!(outline.accepted, log.iter().filter(|word| left.contains(*word)).count());
            let wanted = (usize::from(keep) * log.len()).div_ceil(100).max(1);
            prop_assert!(outline.accepted >= wanted.min(fitting.len()));
            if keep == 100 {
                let steps = outline.counts.iter().filter(|(part, _)| matches!(part, Part::Step(_)));
                let events: usize = fitting.iter().map(|word| word.len()).sum();
                prop_assert_eq!(steps.map(|(_, count)| count).sum::<usize>(), events);
            }
            wider = left;
        }
    }
}

#[test]
fn the_rarest_traces_are_hidden_first() {
    let mut log = vec![vec!["a", "b"]; 7];
    log.extend([vec!["a", "c"], vec!["d"], vec!["a", "c"]]);
    let (traces, budget) = (TraceSet::from_labels(log), Budget::unlimited());
    let model = choose("pta").unwrap().value.mine(&traces, Seed::new(1), &budget).unwrap();
    let left = [None, Some(91), Some(90), Some(71), Some(70), Some(0)].map(|keep| {
        let outline = Outline::new(&model, &traces.positive, &traces.alphabet, keep, &budget);
        outline.map(|it| (it.nfa.transition_count(), it.accepted)).unwrap()
    });
    assert_eq!(left, [(4, 10), (4, 10), (3, 9), (3, 9), (2, 7), (2, 7)]);
}

#[test]
fn a_long_trace_is_shown_around_its_fault() {
    let trace = [vec!["a"; 500], vec!["b"], vec!["a"; 500]].concat();
    let (model, log) = (nfa(&[(0, "a", 0)], &[0]), TraceSet::from_labels([trace]));
    let rejection = replay(&model, &log, &Budget::unlimited()).0.rejected.remove(0);
    let Excerpt { labels, skipped, length } = rejection.group.trace;
    assert_eq!((labels.len(), length, rejection.deviations), (60, 1001, Some(1)));
    assert_eq!(labels[rejection.rejected_at - skipped], "b");
}

#[test]
fn a_list_that_is_cut_short_says_so_and_leaves_the_figures_whole() {
    let label = "x".repeat(100_000);
    let log = TraceSet::from_labels((1..=30).map(|length| vec![label.as_str(); length]));
    let budget = Budget::new(Duration::MAX, 16 * MEGABYTE);
    let (found, warnings) = replay(&nfa(&[], &[0]), &log, &budget);
    assert!(found.rejected.len() < 10 && warnings[0].contains("no room to list everything"));
    assert_eq!((found.positive_rejected(), found.fitness), (30, Some(0.0)));
}
