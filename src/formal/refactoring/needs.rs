//! What the documents ask of a scope, and the scopes that meet it.

use std::collections::{BTreeMap, BTreeSet};

use super::Options;
use super::request::{LEAST_DEFAULT_SCOPE, MAX_SCOPE, Sizes};
use crate::base::diagnostic::grouped;

/// What the documents ask of a scope.
#[derive(Default)]
pub(super) struct Needs {
    /// The documents state these sizes of sets and sequences.
    pub sizes: BTreeSet<u64>,
    /// What those come to, if the sets have no member in common.
    pub sum: u64,
    /// A whole given set has exactly the scope's size, so no larger scope stands in for these.
    pub exact_sizes: BTreeSet<u64>,
    /// The given sets that the axioms of both sides keep small.
    pub largest_sets: BTreeMap<String, usize>,
    /// These integers are to be tried, with their neighbours.
    pub integers: BTreeSet<i64>,
    /// The longest range that a set of integers may have to hold, if that is too long to try.
    pub unreached_run: Option<u64>,
}

impl Needs {
    /// The size that a scope must pass, and words for it.
    pub fn greatest(&self) -> (u64, String) {
        match self.sizes.last().copied().unwrap_or(0) {
            size if size >= self.sum => (size, format!("a size of {}", grouped(size))),
            _ => (self.sum, format!("sizes that add up to {}", grouped(self.sum))),
        }
    }

    /// It passes every single stated size that any scope can.
    pub fn passing_scope(&self) -> usize {
        let passable = self.sizes.range(..MAX_SCOPE as u64).next_back();
        passable.map_or(0, |size| *size as usize + 1).max(LEAST_DEFAULT_SCOPE)
    }

    /// A difference mostly shows in a small scope, so those come first, in case the budget ends.
    pub fn scopes(&self) -> Vec<usize> {
        let last = self.passing_scope();
        let doubled = std::iter::successors(Some(LEAST_DEFAULT_SCOPE), |scope| Some(2 * scope));
        let is_worth_it = |&scope: &usize| scope == LEAST_DEFAULT_SCOPE || 2 * scope <= last;
        let exact = self.exact_sizes.range(..last as u64).map(|&size| size as usize);
        let around = exact.flat_map(|size| size.saturating_sub(1).max(1)..=size + 1);
        let summed = (last as u64..MAX_SCOPE as u64).contains(&self.sum);
        let summed = summed.then(|| self.sum as usize + 1);
        let scopes = doubled.take_while(is_worth_it).chain(around).chain([last]).chain(summed);
        BTreeSet::from_iter(scopes).into_iter().collect()
    }

    pub fn sizes_at(&self, scope: usize, options: &Options) -> Sizes {
        let limited = self.largest_sets.iter().map(|(name, most)| (name.clone(), scope.min(*most)));
        Sizes { scope, sets: limited.chain(options.sets.clone()).collect() }
    }
}
