//! Which traces of a log a round mines, and which it holds out.

use std::ops::Range;
use std::sync::Arc;

use super::log::Log;
use crate::base::random::Seed;
use crate::mining::scoring::HeldOut;
use crate::models::automata::{TraceSet, Words};

pub(super) const MAX_FOLDS: u32 = 1000;

/// Which part of a shuffled log a round holds out. Each run of `folds` rounds shares a shuffle,
/// and holds out every trace once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Fold {
    pub shuffle: u32,
    held_out: Range<usize>,
    traces: usize,
}

impl Fold {
    /// A log with fewer traces than folds gets a fold for each trace.
    pub fn new(traces: usize, folds: u32, round: u32) -> Self {
        let folds = (folds as usize).min(traces).max(1);
        let (shuffle, fold) = (round as usize / folds, round as usize % folds);
        Self {
            shuffle: shuffle as u32,
            held_out: fold * traces / folds..(fold + 1) * traces / folds,
            traces,
        }
    }

    /// Whether this round is the last of its shuffle.
    pub fn ends_shuffle(&self) -> bool {
        self.held_out.end == self.traces
    }

    /// How many traces are left to mine from.
    pub fn remaining(&self) -> usize {
        self.traces - self.held_out.len()
    }
}

/// A log, split for one round.
pub(super) struct Split {
    pub log: Arc<Log>,
    /// These number the groups of positive traces to mine, in the order in which they are taken.
    for_mining: Vec<usize>,
    negative_for_mining: Vec<usize>,
    /// A log that has only a reference holds nothing out.
    pub held_out: Option<Arc<HeldOut>>,
}

impl Split {
    /// `seed` is that of the fold's shuffle. As large a share of the negative traces is held out.
    pub fn of_fold(log: Arc<Log>, fold: &Fold, seed: Seed) -> Self {
        let mut stream = seed.named("shuffle").stream();
        let mut split = |words: &Words, groups: &[Vec<usize>]| {
            let mut order = Vec::from_iter(0..groups.len());
            stream.shuffle(&mut order);
            let [start, end] = [fold.held_out.start, fold.held_out.end]
                .map(|place| place * groups.len() / fold.traces);
            order.rotate_left(end);
            let held_out = order.split_off(groups.len() - (end - start));
            // The copies in a group are tested once.
            (order, pick(words, held_out.iter().map(|&group| groups[group][0])))
        };
        let (for_mining, positive) = split(&log.traces.positive, &log.positive_groups);
        let (negative_for_mining, negative) = split(&log.traces.negative, &log.negative_groups);
        let held_out = HeldOut {
            traces: TraceSet { alphabet: log.traces.alphabet.clone(), positive, negative },
            is_labelled: !log.traces.negative.is_empty(),
            chances: None,
            all_positive: log.all_positive.clone(),
        };
        Self { log, for_mining, negative_for_mining, held_out: Some(Arc::new(held_out)) }
    }

    /// All of a log may be mined if it has a reference or test traces. With a seed its traces are
    /// shuffled, so that the first few are a fair sample. Without, they keep the file's order.
    pub fn of_whole(log: Arc<Log>, seed: Option<Seed>) -> Self {
        let mut for_mining = Vec::from_iter(0..log.positive_groups.len());
        let mut negative_for_mining = Vec::from_iter(0..log.negative_groups.len());
        if let Some(seed) = seed {
            let mut stream = seed.named("shuffle").stream();
            stream.shuffle(&mut for_mining);
            stream.shuffle(&mut negative_for_mining);
        }
        Self { held_out: log.test.clone(), log, for_mining, negative_for_mining }
    }

    /// Up to `count` groups of positive traces and as many of negative ones, none of them held out.
    pub fn training(&self, count: usize) -> TraceSet {
        let Log { traces, positive_groups, negative_groups, .. } = &*self.log;
        let first = |words, groups: &[Vec<usize>], order: &[usize]| {
            pick(words, order.iter().take(count).flat_map(|&group| &groups[group]).copied())
        };
        let positive = first(&traces.positive, positive_groups, &self.for_mining);
        let negative = first(&traces.negative, negative_groups, &self.negative_for_mining);
        TraceSet::observed(positive, &traces.alphabet).with_negative(&negative, &traces.alphabet)
    }
}

fn pick(words: &Words, places: impl Iterator<Item = usize>) -> Words {
    let all: Vec<_> = words.iter().collect();
    let mut picked = Words::default();
    places.for_each(|place| picked.push(all[place].iter().copied()));
    picked
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::automata::testing::labelled_traces;

    /// Each character is a trace of one label.
    fn log(positive: &str, negative: &str) -> Arc<Log> {
        let words =
            |labels: &str| labels.chars().map(|label| vec![label.to_string()]).collect::<Vec<_>>();
        let traces = labelled_traces(&words(positive), &words(negative));
        Arc::new(Log::new(traces, None, None, None).unwrap())
    }

    fn labels(set: &TraceSet, words: &Words) -> String {
        words.iter().map(|word| set.alphabet.label(word[0])).collect()
    }

    #[test]
    fn a_labelled_log_is_split_by_distinct_traces_and_mined_with_its_copies() {
        let (positive, negative) = ("aabbbcdd", "ssstuvwxyzz");
        for round in 0..4 {
            let split =
                Split::of_fold(log(positive, negative), &Fold::new(4, 4, round), Seed::new(1));
            let mined = split.training(usize::MAX);
            let tested = &split.held_out.as_ref().unwrap().traces;
            assert_eq!((tested.positive.len(), tested.negative.len()), (1, 2));
            let held_out = labels(tested, &tested.positive) + &labels(tested, &tested.negative);
            for (all, words) in [(positive, &mined.positive), (negative, &mined.negative)] {
                let mut found = Vec::from_iter(labels(&mined, words).chars());
                found.sort_unstable();
                assert_eq!(String::from_iter(found), all.replace(|it| held_out.contains(it), ""));
            }
        }
    }

    #[test]
    fn the_folds_of_one_shuffle_hold_out_each_trace_once_and_never_mine_it() {
        let all = "abcdefghijklmnopqrstuvw";
        for (asked, folds) in [(2, 2), (10, 10), (50, 23)] {
            let mut held_out = Vec::new();
            for round in folds..2 * folds {
                let fold = Fold::new(23, asked, round);
                let split = Split::of_fold(log(all, ""), &fold, Seed::new(fold.shuffle.into()));
                let mined = split.training(100);
                let tested = &split.held_out.unwrap().traces;
                assert_eq!(mined.positive.len() + tested.positive.len(), 23);
                assert_eq!(mined.alphabet.len(), mined.positive.len());
                held_out.extend(labels(tested, &tested.positive).chars());
            }
            held_out.sort_unstable();
            assert_eq!(String::from_iter(held_out), all);
        }
    }
}
