//! Finds the few red states whose top strings a blue state may generate, without a look at each.
//!
//! The strings of the blue state must have the share `s` of the red one's probability. So if it has
//! n strings, one of them has a chance of at least s / n there, and red states are filed under their
//! likely strings. A merge changes some red states, and those are candidates for every blue state
//! until they are filed again.

use rustc_hash::FxHashMap;

use crate::base::budget::{Budget, Exhausted};
use crate::mining::miners::merging::{Merger, Tree};
use crate::models::automata::StateId;

/// A string is likely if it has this chance. With less, each merge would change more red states.
const LIKELY: f64 = 0.12;
/// Longer strings are cut to this length, so that a red state depends on few nodes.
const MAX_LENGTH: usize = 4;
/// It is quicker to look at fewer red states than to file them.
const MIN_RED_STATES: usize = 100;
/// Red states are filed in batches, since one that a merge changed is often changed by the next.
const QUERIES_BETWEEN_FILINGS: usize = 16;

/// Strings that share a hash only give more candidates.
type StringHash = u64;

fn extended(string: StringHash, key: u32) -> StringHash {
    const LARGE_PRIME: u64 = 0x0000_0100_0000_01b3;
    string.wrapping_mul(LARGE_PRIME).wrapping_add(u64::from(key) + 1)
}

/// A red state under one of its likely strings.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    /// How many strings of this chance it takes to reach the share `s`.
    needed: u32,
    /// The state's place in [`Merger::red`].
    red: u32,
}

pub(super) struct Index<'a> {
    k: usize,
    /// The miner's `s`, less what rounding may lose.
    share: f64,
    budget: &'a Budget,
    /// For each string, its entries in order.
    entries: FxHashMap<StringHash, Vec<Entry>>,
    entry_count: usize,
    /// For each red state, its entries if it is filed.
    entries_of: Vec<Option<Vec<(StringHash, Entry)>>>,
    unfiled: Vec<u32>,
    /// For a node, the red states whose entries were worked out from its counts.
    dependents: FxHashMap<StateId, Vec<u32>>,
    dependencies: usize,
    queries: usize,
}

impl<'a> Index<'a> {
    pub fn new(k: usize, share: f64, budget: &'a Budget) -> Self {
        Self {
            k,
            share,
            budget,
            entries: FxHashMap::default(),
            entry_count: 0,
            entries_of: Vec::new(),
            unfiled: Vec::new(),
            dependents: FxHashMap::default(),
            dependencies: 0,
            queries: 0,
        }
    }

    /// In their order, all red states whose top strings `blue` generates, and some others.
    /// It gives `None` where it cannot narrow them down.
    pub fn candidates(
        &mut self,
        merger: &Merger,
        blue: StateId,
    ) -> Result<Option<Vec<StateId>>, Exhausted> {
        if merger.red().len() < MIN_RED_STATES {
            return Ok(None);
        }
        let strings = self.strings(merger.tree(), blue, 0.0, |_| {})?;
        if self.share / (strings.len() as f64) < LIKELY {
            return Ok(None);
        }
        self.unfiled.extend(self.entries_of.len() as u32..merger.red().len() as u32);
        self.entries_of.resize(merger.red().len(), None);
        self.queries += 1;
        if self.queries.is_multiple_of(QUERIES_BETWEEN_FILINGS) {
            self.file_all(merger)?;
        }
        let mut found = self.unfiled.clone();
        for entries in strings.iter().filter_map(|(string, _)| self.entries.get(string)) {
            let enough = entries.iter().take_while(|entry| entry.needed as usize <= strings.len());
            found.extend(enough.map(|entry| entry.red));
        }
        self.budget.spend(found.len())?;
        found.sort_unstable();
        found.dedup();
        Ok(Some(found.into_iter().map(|red| merger.red()[red as usize]).collect()))
    }

    /// Takes note that a merge changed a node.
    pub fn forget(&mut self, node: StateId) {
        for red in self.dependents.remove(&node).unwrap_or_default() {
            self.dependencies -= 1;
            if let Some(entries) = self.entries_of[red as usize].take() {
                entries.into_iter().for_each(|(string, entry)| self.remove(string, entry));
                self.unfiled.push(red);
            }
        }
    }

    fn file_all(&mut self, merger: &Merger) -> Result<(), Exhausted> {
        let mut read = Vec::new();
        while let Some(red) = self.unfiled.pop() {
            let state = merger.red()[red as usize];
            let strings = self.strings(merger.tree(), state, LIKELY, |node| read.push(node))?;
            let entry = |chance: f64| Entry { needed: (self.share / chance).ceil() as u32, red };
            let entries = Vec::from_iter(strings.iter().map(|&(it, chance)| (it, entry(chance))));
            entries.iter().for_each(|&(string, entry)| self.insert(string, entry));
            self.entries_of[red as usize] = Some(entries);
            read.drain(..).for_each(|node| self.add_dependent(node, red));
        }
        let tables = self.entry_count + self.entries_of.len() + self.dependents.len();
        self.budget.hold(merger.bytes() + 64 * tables + 8 * self.dependencies)
    }

    fn insert(&mut self, string: StringHash, entry: Entry) {
        let entries = self.entries.entry(string).or_default();
        entries.insert(entries.partition_point(|&other| other < entry), entry);
        self.entry_count += 1;
    }

    fn remove(&mut self, string: StringHash, entry: Entry) {
        let entries = self.entries.get_mut(&string).expect("the entry was filed");
        entries.remove(entries.partition_point(|&other| other < entry));
        self.entry_count -= 1;
        if entries.is_empty() {
            self.entries.remove(&string);
        }
    }

    fn add_dependent(&mut self, node: StateId, red: u32) {
        let dependents = self.dependents.entry(node).or_default();
        if let Err(place) = dependents.binary_search(&red) {
            dependents.insert(place, red);
            self.dependencies += 1;
        }
    }

    /// The strings of a state that have at least some chance, each with its own.
    /// `note` is given each node whose counts they depend on.
    fn strings(
        &self,
        tree: &Tree,
        state: StateId,
        least_chance: f64,
        mut note: impl FnMut(StateId),
    ) -> Result<Vec<(StringHash, f64)>, Exhausted> {
        let mut strings = Vec::new();
        let mut open = vec![(state, 0, 0, 1.0)];
        while let Some((state, string, length, chance)) = open.pop() {
            if length == self.k.min(MAX_LENGTH) {
                strings.push((string, chance));
                continue;
            }
            note(state);
            let node = &tree.nodes[state.index()];
            self.budget.spend(1 + node.branches.len())?;
            let per_trace = chance / f64::from(node.visits());
            let chance_of = |traces: u32| {
                Some(per_trace * f64::from(traces)).filter(|&it| traces > 0 && it >= least_chance)
            };
            strings.extend(chance_of(node.ends.accepted).map(|chance| (string, chance)));
            open.extend(node.branches.iter().filter_map(|it| {
                Some((it.target, extended(string, it.key), length + 1, chance_of(it.traces)?))
            }));
        }
        Ok(strings)
    }
}
