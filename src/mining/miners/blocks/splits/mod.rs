//! Ways of taking a sample apart: into a first and a second half, two branches, or rounds.
//!
//! `recipes` suggests splits, `guesses` says how many bits each might take, and `ranking` picks the best.

mod guesses;
mod ranking;
mod recipes;

pub(super) use ranking::{bytes_to_propose, propose};

use rustc_hash::FxHashMap;

use super::bits::choice_bits;
use super::sample::Sample;

/// Of the items of a sample, only this many suggest splits.
pub(super) const MAX_PIVOTS: usize = 40;
/// The same, once the search has run far past its allowance.
pub(super) const FEW_PIVOTS: usize = 5;

/// Each has an entry for each run of the sample.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Split {
    /// Where the second half starts.
    List(Vec<u32>),
    /// Whether it takes the first branch.
    Alt(Vec<bool>),
    /// Where each round ends.
    Loop(Vec<Vec<u32>>),
}

impl Split {
    /// The cuts after all that the runs start with alike, and before all that they end with alike.
    pub fn common_ends(sample: &Sample) -> impl Iterator<Item = Self> {
        let first = sample[0].0;
        let shortest = sample.iter().map(|(items, _)| items.len()).min().unwrap_or(0);
        let start = (0..shortest)
            .take_while(|&at| sample.iter().all(|(items, _)| items[at] == first[at]))
            .count();
        let end = (1..=shortest)
            .take_while(|&back| {
                sample
                    .iter()
                    .all(|(items, _)| items[items.len() - back] == first[first.len() - back])
            })
            .count();
        let after_start = (start > 0).then(|| vec![start as u32; sample.len()]);
        let before_end =
            (end > 0).then(|| sample.iter().map(|(items, _)| (items.len() - end) as u32).collect());
        after_start.into_iter().chain(before_end).map(Self::List)
    }

    /// The samples of the parts, and the bits that say how the parts make up each run.
    pub fn apply<'a>(&self, sample: &Sample<'a>) -> (Vec<Sample<'a>>, f64) {
        let runs = sample.iter().copied();
        match self {
            Self::List(cuts) => {
                let halves = runs
                    .zip(cuts)
                    .map(|((items, weight), &cut)| (items.split_at(cut as usize), weight));
                let first = halves.clone().map(|((first, _), weight)| (first, weight)).collect();
                (vec![first, halves.map(|((_, second), weight)| (second, weight)).collect()], 0.0)
            }
            Self::Alt(sides) => {
                let [a, b]: [Sample; 2] = [true, false].map(|side| {
                    runs.clone()
                        .zip(sides)
                        .filter(|(_, own)| **own == side)
                        .map(|(run, _)| run)
                        .collect()
                });
                let bits = choice_bits(a.weight(), b.weight());
                (vec![a, b], bits)
            }
            Self::Loop(ends) => {
                // Most rounds are repeats, and adding those up first leaves few to sort.
                let mut weights = FxHashMap::default();
                for ((items, weight), ends) in runs.zip(ends) {
                    rounds(items, ends)
                        .for_each(|round| *weights.entry(round).or_default() += weight);
                }
                let body = Sample::from_iter(weights);
                let bits = choice_bits(body.weight(), sample.weight());
                (vec![body], bits)
            }
        }
    }
}

fn rounds<'a>(items: &'a [u32], ends: &[u32]) -> impl Iterator<Item = &'a [u32]> {
    ends.iter().scan(0, move |start, &end| {
        Some(&items[std::mem::replace(start, end as usize)..end as usize])
    })
}
