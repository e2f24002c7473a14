//! Cross-validation, for a log that has no reference.

use std::ops::Range;
use std::sync::Arc;

use crate::base::random::Seed;
use crate::mining::scoring::Truth;
use crate::models::automata::{TraceSet, Words};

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
    log: Arc<TraceSet>,
    /// Indices of traces, starting after the held-out ones and wrapping round.
    for_mining: Vec<usize>,
    held_out: Words,
    /// The same for negative traces, of which as large a share is left out.
    negative_for_mining: Vec<usize>,
}

impl Split {
    /// `seed` is that of the fold's shuffle.
    pub fn new(log: Arc<TraceSet>, fold: &Fold, seed: Seed) -> Self {
        let mut stream = seed.named("shuffle").stream();
        let mut split = |words: &Words| {
            let mut order: Vec<usize> = (0..words.len()).collect();
            stream.shuffle(&mut order);
            let [start, end] = [fold.held_out.start, fold.held_out.end]
                .map(|place| place * words.len() / fold.traces);
            order.rotate_left(end);
            let held_out = pick(words, &order.split_off(words.len() - (end - start)));
            (order, held_out)
        };
        let ((for_mining, held_out), (negative_for_mining, _)) =
            (split(&log.positive), split(&log.negative));
        Self { log, for_mining, held_out, negative_for_mining }
    }

    /// Up to `count` positive and `count` negative traces, none of them held out.
    pub fn training(&self, count: usize) -> TraceSet {
        let first = |words, order: &[usize]| pick(words, &order[..count.min(order.len())]);
        TraceSet::observed(first(&self.log.positive, &self.for_mining), &self.log.alphabet)
            .with_negative(
                &first(&self.log.negative, &self.negative_for_mining),
                &self.log.alphabet,
            )
    }

    pub fn truth(&self) -> Truth<'_> {
        Truth::HeldOut(&self.held_out, &self.log.alphabet)
    }
}

fn pick(words: &Words, indices: &[usize]) -> Words {
    let all: Vec<_> = words.iter().collect();
    let mut picked = Words::default();
    indices.iter().for_each(|&index| picked.push(all[index].iter().copied()));
    picked
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn negative_traces_are_mined_from_too() {
        let words =
            |labels: &str| labels.chars().map(|label| vec![label.to_string()]).collect::<Vec<_>>();
        let log = Arc::new(crate::models::automata::testing::labelled_traces(
            &words("abcd"),
            &words("stuvwxyz"),
        ));
        let mined = Split::new(log, &Fold::new(4, 4, 1), Seed::new(1)).training(100);
        assert_eq!((mined.positive.len(), mined.negative.len(), mined.alphabet.len()), (3, 6, 9));
    }

    #[test]
    fn the_folds_of_one_shuffle_hold_out_each_trace_once_and_never_mine_it() {
        let labels: Vec<String> = (0..23).map(|number| number.to_string()).collect();
        let log = Arc::new(TraceSet::from_labels(labels.iter().map(|label| [label.as_str()])));
        for (asked, folds) in [(2, 2), (10, 10), (50, 23)] {
            let mut held_out = Vec::new();
            for round in folds..2 * folds {
                let fold = Fold::new(23, asked, round);
                let split = Split::new(log.clone(), &fold, Seed::new(fold.shuffle.into()));
                let (mined, own) = (
                    split.training(100),
                    split.held_out.iter().map(|word| log.alphabet.label(word[0])),
                );
                assert_eq!(mined.positive.len() + split.held_out.len(), 23);
                held_out.extend(
                    own.inspect(|label| assert_eq!(mined.alphabet.symbol(label), None))
                        .map(|label| label.parse::<u32>().unwrap()),
                );
            }
            held_out.sort_unstable();
            assert_eq!(held_out, (0..23).collect::<Vec<_>>());
        }
    }
}
