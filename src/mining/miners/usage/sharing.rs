//! Whether traces were drawn one by one, or copied from each other as a test generator does.
//!
//! Independent traces with the same prefix go on alike no more often than those that only share
//! their recent events, since either puts them in the same state. Copies go on alike more often.

use super::tree::{Branch, first_events, prefix_tree};
use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::TraceSet;

/// Only the first traces of a log, with this many events, are looked at.
const MAX_EVENTS: usize = 500_000;

/// States that recent events do not reveal cause some excess too, so a small one proves nothing.
const MIN_EXCESS: f64 = 0.15;

/// The excess must be this many standard errors, so that few prefixes do not decide by chance.
const MIN_STANDARD_ERRORS: f64 = 4.0;

/// How often two traces take the same next label, on average over the prefixes that traces share.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Sharing {
    /// The number of those prefixes.
    prefixes: usize,
    /// The chance if both traces have that prefix.
    pub after_same_prefix: f64,
    /// The chance if one has instead the other prefix that ends most like it.
    pub after_same_events: f64,
}

/// A prefix that some trace goes on from.
struct Fork<'a> {
    /// Its last labels, with the very last in the highest bits.
    recent: u128,
    /// Its branches other than the ending, by label.
    branches: &'a [Branch],
    /// The traces that take those.
    traces: f64,
}

impl Sharing {
    pub fn measure(traces: &TraceSet, budget: &Budget) -> Result<Self, Exhausted> {
        let end = traces.alphabet.len();
        let tree = prefix_tree(first_events(traces.positive.iter(), MAX_EVENTS), end, budget)?;
        let label_bits = (end + 1).ilog2() + 1;
        let mut forks = forks(&tree, end, label_bits);
        forks.sort_by_key(|fork| fork.recent);

        let mut sharing = Self::default();
        for (index, fork) in forks.iter().enumerate().filter(|(_, fork)| fork.traces >= 2.0) {
            budget.spend(fork.branches.len())?;
            let neighbours = [index.wrapping_sub(1), index + 1].map(|index| forks.get(index));
            let difference = |other: &&Fork| other.recent ^ fork.recent;
            let likest = neighbours.into_iter().flatten().min_by_key(difference);
            if let Some(other) = likest.filter(|it| difference(it).leading_zeros() >= label_bits) {
                sharing.prefixes += 1;
                sharing.after_same_prefix += fork.agreement_within();
                sharing.after_same_events += fork.agreement_with(other);
            }
        }
        sharing.after_same_prefix /= sharing.prefixes.max(1) as f64;
        sharing.after_same_events /= sharing.prefixes.max(1) as f64;
        Ok(sharing)
    }

    pub fn shows_copying(&self) -> bool {
        let excess = self.after_same_prefix - self.after_same_events;
        // Each prefix adds a difference of two chances, whose variance is at most 1.
        let standard_errors = excess * (self.prefixes as f64).sqrt();
        excess >= MIN_EXCESS * (1.0 - self.after_same_events)
            && standard_errors >= MIN_STANDARD_ERRORS
    }
}

fn forks(tree: &[Branch], end: usize, label_bits: u32) -> Vec<Fork<'_>> {
    let mut recent = vec![0u128];
    for branch in tree {
        let last = u128::from(branch.label + 1) << (u128::BITS - label_bits);
        recent.push(last | (recent[branch.source as usize] >> label_bits));
    }
    let mut forks = Vec::new();
    for siblings in tree.chunk_by(|a, b| a.source == b.source) {
        // An ending comes before the other branches of its node.
        let branches = &siblings[usize::from(siblings[0].label as usize == end)..];
        if let Some(first) = branches.first() {
            let traces = branches.iter().map(|branch| branch.weight).sum();
            forks.push(Fork { recent: recent[first.source as usize], branches, traces });
        }
    }
    forks
}

impl Fork<'_> {
    /// The chance that two different traces of this fork take the same label.
    fn agreement_within(&self) -> f64 {
        let pairs = |traces: f64| traces * (traces - 1.0);
        self.branches.iter().map(|branch| pairs(branch.weight)).sum::<f64>() / pairs(self.traces)
    }

    /// The chance that a trace of this fork and one of `other` take the same label.
    fn agreement_with(&self, other: &Self) -> f64 {
        let pairs = self.branches.iter().filter_map(|branch| {
            let found = other.branches.binary_search_by_key(&branch.label, |it| it.label).ok()?;
            Some(branch.weight * other.branches[found].weight)
        });
        pairs.sum::<f64>() / (self.traces * other.traces)
    }
}
