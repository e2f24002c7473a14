//! Tells whether two states can be merged without breaking a rule.
//!
//! Each state has a summary of the paths that lead to it, and one of the paths from it to an end.
//! A summary is three sets, with the labels b for which *some* such path…
//!
//! | Relation | …to the state | …from the state |
//! |---|---|---|
//! | `Followed` | still requires b | has no b |
//! | `Preceded` | has no b | requires an earlier b |
//! | `NeverFollowed` | forbids b | has b |
//!
//! So a past and a future break a rule exactly if their summaries meet. What a state guarantees is
//! kept as its complement, which makes every update a union.

use std::collections::VecDeque;

use super::{Relation, Rules, insert, remove};
use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{StateId, Symbol};

#[derive(Clone, Copy, Debug)]
pub(in crate::mining::miners) enum Direction {
    /// Pasts grow along transitions.
    Forward,
    /// Futures grow against them.
    Backward,
}

use Direction::{Backward, Forward};

/// A link has no label if it joins two merged states.
type Link = (Option<Symbol>, StateId);

/// A growing automaton, whose summaries are always up to date.
pub(in crate::mining::miners) struct Watch<'a> {
    rules: &'a Rules,
    budget: &'a Budget,
    /// For each direction, the summary of each state.
    summaries: [Vec<u64>; 2],
    links: [Vec<Vec<Link>>; 2],
    link_count: usize,
    changed: VecDeque<StateId>,
    is_changed: Vec<bool>,
}

impl Rules {
    /// The words in a summary.
    pub fn summary_width(&self) -> usize {
        3 * self.width
    }

    /// The summary of the empty past or future.
    pub fn empty_summary(&self, direction: Direction) -> Vec<u64> {
        let [none, all] = [0, u64::MAX].map(|word| vec![word; self.width]);
        match direction {
            Forward => [&self.inevitable[..], &all, &none].concat(),
            Backward => [&all[..], &none, &none].concat(),
        }
    }

    /// Adds a label to the end of a past, or to the start of a future.
    pub fn extend(&self, summary: &mut [u64], direction: Direction, symbol: Symbol) {
        let (followed, rest) = summary.split_at_mut(self.width);
        let (preceded, never) = rest.split_at_mut(self.width);
        remove(followed, symbol);
        remove(preceded, symbol);
        match direction {
            Forward => {
                unite(followed, self.set(symbol, Relation::Followed));
                unite(never, self.set(symbol, Relation::NeverFollowed));
            }
            Backward => {
                unite(preceded, self.set(symbol, Relation::Preceded));
                insert(never, symbol);
            }
        }
    }
}

impl<'a> Watch<'a> {
    pub fn new(rules: &'a Rules, budget: &'a Budget) -> Self {
        Self {
            rules,
            budget,
            summaries: Default::default(),
            links: Default::default(),
            link_count: 0,
            changed: VecDeque::new(),
            is_changed: Vec::new(),
        }
    }

    /// A state that no path touches yet.
    pub fn add_state(&mut self) -> StateId {
        for (summaries, links) in self.summaries.iter_mut().zip(&mut self.links) {
            summaries.resize(summaries.len() + self.rules.summary_width(), 0);
            links.push(Vec::new());
        }
        self.is_changed.push(false);
        StateId::new(self.is_changed.len() - 1)
    }

    pub fn summary(&self, state: StateId, direction: Direction) -> &[u64] {
        let width = self.rules.summary_width();
        &self.summaries[direction as usize][state.index() * width..][..width]
    }

    /// Whether a state can also have this past and this future, which fit each other.
    pub fn admits(&self, state: StateId, past: &[u64], future: &[u64]) -> bool {
        let are_apart = |a: &[u64], b: &[u64]| a.iter().zip(b).all(|(a, b)| a & b == 0);
        are_apart(past, self.summary(state, Backward))
            && are_apart(future, self.summary(state, Forward))
    }

    /// Gives a state more pasts or futures, and passes them on.
    pub fn include(
        &mut self,
        state: StateId,
        direction: Direction,
        summary: &[u64],
    ) -> Result<(), Exhausted> {
        self.absorb(state, direction, summary);
        while let Some(source) = self.changed.pop_front() {
            self.is_changed[source.index()] = false;
            let links = std::mem::take(&mut self.links[direction as usize][source.index()]);
            self.budget.spend(links.len() * summary.len())?;
            let mut passed = summary.to_vec();
            for &(symbol, target) in &links {
                self.pass(source, direction, symbol, &mut passed);
                self.absorb(target, direction, &passed);
            }
            self.links[direction as usize][source.index()] = links;
        }
        Ok(())
    }

    /// Adds a transition, or with no symbol an empty one.
    pub fn link(
        &mut self,
        source: StateId,
        symbol: Option<Symbol>,
        target: StateId,
    ) -> Result<(), Exhausted> {
        self.link_count += 1;
        let mut passed = vec![0; self.rules.summary_width()];
        for (direction, from, to) in [(Forward, source, target), (Backward, target, source)] {
            self.links[direction as usize][from.index()].push((symbol, to));
            self.pass(from, direction, symbol, &mut passed);
            self.include(to, direction, &passed)?;
        }
        self.budget.spend(passed.len())
    }

    fn pass(
        &self,
        from: StateId,
        direction: Direction,
        symbol: Option<Symbol>,
        passed: &mut [u64],
    ) {
        passed.copy_from_slice(self.summary(from, direction));
        if let Some(symbol) = symbol {
            self.rules.extend(passed, direction, symbol);
        }
    }

    fn absorb(&mut self, state: StateId, direction: Direction, summary: &[u64]) {
        let own = &mut self.summaries[direction as usize][state.index() * summary.len()..];
        if unite(own, summary) && !std::mem::replace(&mut self.is_changed[state.index()], true) {
            self.changed.push_back(state);
        }
    }

    pub fn bytes(&self) -> usize {
        self.rules.bytes()
            + 16 * self.summaries[0].len()
            + 128 * self.is_changed.len()
            + 32 * self.link_count
    }
}

/// Whether `set` grew.
fn unite(set: &mut [u64], other: &[u64]) -> bool {
    let mut added = 0;
    for (word, other) in set.iter_mut().zip(other) {
        added |= other & !*word;
        *word |= other;
    }
    added != 0
}
