//! Temporal rules between two labels that hold in every trace.

#[cfg(test)]
pub(super) mod naive;
mod watch;

pub(super) use watch::{Direction, Watch};

use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{Symbol, TraceSet};

/// What a rule says about a premise a and a label b.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Relation {
    /// Each a has a b somewhere after it.
    Followed,
    /// Each a has a b somewhere before it.
    Preceded,
    /// No a has a b anywhere after it.
    NeverFollowed,
}

pub(super) const RELATIONS: [Relation; 3] =
    [Relation::Followed, Relation::Preceded, Relation::NeverFollowed];

/// Sets of labels are rows of bits.
pub(super) struct Rules {
    /// The words in a set.
    width: usize,
    /// For each premise, its set under each relation.
    sets: Vec<u64>,
    /// The labels that every trace must have.
    inevitable: Vec<u64>,
}

impl Rules {
    /// All rules, and that the labels found in every trace must occur.
    pub fn all(traces: &TraceSet, budget: &Budget) -> Result<Self, Exhausted> {
        Ok(Self::with_support(traces, budget)?.0)
    }

    /// Only `Followed` and `Preceded`, for premises in at least a share `support` of the traces.
    pub fn supported(traces: &TraceSet, support: f64, budget: &Budget) -> Result<Self, Exhausted> {
        let (mut rules, holders) = Self::with_support(traces, budget)?;
        let width = rules.width;
        for (row, holders) in rules.sets.chunks_mut(3 * width).zip(holders) {
            let is_supported = holders as f64 / traces.positive.len() as f64 >= support;
            row[if is_supported { 2 * width } else { 0 }..].fill(0);
        }
        rules.inevitable.fill(0);
        Ok(rules)
    }

    /// Finds the rules, and also gives the number of traces that have each label.
    fn with_support(traces: &TraceSet, budget: &Budget) -> Result<(Self, Vec<usize>), Exhausted> {
        let labels = traces.alphabet.len();
        let width = labels.div_ceil(64).max(1);
        budget.hold(labels.saturating_mul(24 * width))?;
        let mut sets = Vec::new();
        for _ in 0..labels {
            budget.spend(3 * width)?;
            sets.resize(sets.len() + 3 * width, u64::MAX);
        }
        let mut rules = Self { width, sets, inevitable: vec![u64::MAX; width] };
        let mut holders = vec![0; labels];
        let [mut seen, mut later] = [0; 2].map(|_| vec![0; width]);
        let mut firsts = Vec::new();
        for trace in traces.positive.iter() {
            budget.spend(width + trace.len())?;
            seen.fill(0);
            later.fill(0);
            // Only a label's first and last occurrences can refute a rule.
            for (position, &symbol) in trace.iter().enumerate() {
                if !contains(&seen, symbol) {
                    budget.spend(3 * width)?;
                    rules.narrow(symbol, Relation::Preceded, seen.iter().copied());
                    insert(&mut seen, symbol);
                    holders[symbol.index()] += 1;
                    firsts.push(position);
                }
            }
            for (position, &symbol) in trace.iter().enumerate().rev() {
                if !contains(&later, symbol) {
                    rules.narrow(symbol, Relation::Followed, later.iter().copied());
                }
                if firsts.pop_if(|first| *first == position).is_some() {
                    rules.narrow(symbol, Relation::NeverFollowed, later.iter().map(|word| !word));
                }
                insert(&mut later, symbol);
            }
            rules.inevitable.iter_mut().zip(&seen).for_each(|(word, seen)| *word &= seen);
        }
        Ok((rules, holders))
    }

    fn narrow(&mut self, premise: Symbol, relation: Relation, allowed: impl Iterator<Item = u64>) {
        let start = self.start(premise, relation);
        self.sets[start..].iter_mut().zip(allowed).for_each(|(word, allowed)| *word &= allowed);
    }

    fn start(&self, premise: Symbol, relation: Relation) -> usize {
        (3 * premise.index() + relation as usize) * self.width
    }

    fn set(&self, premise: Symbol, relation: Relation) -> &[u64] {
        &self.sets[self.start(premise, relation)..][..self.width]
    }

    pub fn holds(&self, premise: Symbol, relation: Relation, label: Symbol) -> bool {
        contains(self.set(premise, relation), label)
    }

    pub fn is_inevitable(&self, label: Symbol) -> bool {
        contains(&self.inevitable, label)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.sets[..])
    }
}

fn contains(set: &[u64], symbol: Symbol) -> bool {
    set[symbol.index() / 64] >> (symbol.index() % 64) & 1 == 1
}

fn insert(set: &mut [u64], symbol: Symbol) {
    set[symbol.index() / 64] |= 1 << (symbol.index() % 64);
}

fn remove(set: &mut [u64], symbol: Symbol) {
    set[symbol.index() / 64] &= !(1 << (symbol.index() % 64));
}
