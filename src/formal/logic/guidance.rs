//! Which unknowns of a search get their candidates from its conditions, and not only from their type.

use std::collections::BTreeSet;

use super::formula::Clauses;
use super::{Search, Slot};

impl Search {
    /// The unknowns about which some condition, or some case of one, gives a hint.
    pub fn guided(&self) -> BTreeSet<Slot> {
        let mut guided = BTreeSet::new();
        let mut pending: Vec<&Clauses> = vec![&self.clauses];
        while let Some(clauses) = pending.pop() {
            guided.extend(clauses.hints.iter().map(|hint| self.unknowns[hint.about].slot));
            pending.extend(clauses.forks.iter().flat_map(|fork| &fork.branches));
        }
        guided
    }
}
