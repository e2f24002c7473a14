//! The subset construction.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::{Dfa, Edge, Graph, Nfa, StateId, by_symbol};
use crate::base::budget::{Budget, Exhausted};

/// A DFA for the same language, of at most `max_states` states, all reachable.
pub fn determinise(nfa: &Nfa, max_states: usize, budget: &Budget) -> Result<Dfa, Exhausted> {
    determinise_within(nfa, max_states, usize::MAX, budget)
}

/// As [`determinise`], but it also gives up after so many of the budget's steps.
pub fn determinise_within(
    nfa: &Nfa,
    max_states: usize,
    max_steps: usize,
    budget: &Budget,
) -> Result<Dfa, Exhausted> {
    let last_step = budget.steps().saturating_add(max_steps);
    let mut subsets = Subsets::new(nfa.state_count());
    subsets.intern(nfa.initial().iter().copied());
    let mut graph = Graph::with_capacity(nfa.state_count(), nfa.transition_count());
    let mut accepting = Vec::with_capacity(nfa.state_count());
    let mut merged = Vec::new();
    while graph.state_count() < subsets.len() {
        let members = subsets.members(StateId::new(graph.state_count()));
        accepting.push(nfa.any_accepting(members));
        let edges = match members {
            [only] => nfa.graph().edges(*only),
            _ => {
                nfa.graph().collect_edges(members, &mut merged);
                &merged[..]
            }
        };
        budget.spend(members.len() + edges.len())?;
        graph.push_state(by_symbol(edges).map(|(symbol, run)| Edge {
            symbol,
            target: subsets.intern(run.iter().map(|edge| edge.target)),
        }));
        if subsets.len() > max_states || budget.steps() > last_step {
            return Err(Exhausted::States(max_states.min(subsets.len())));
        }
        budget.hold(nfa.bytes() + subsets.bytes() + graph.bytes())?;
    }
    Ok(Dfa::new(nfa.alphabet().clone(), graph, accepting))
}

/// Sorted sets of states, numbered in the order they were first seen.
pub(super) struct Subsets {
    members: Vec<StateId>,
    starts: Vec<usize>,
    /// Most sets have one member, and are found here without hashing.
    singletons: Vec<Option<StateId>>,
    others: HashTable<(u64, StateId)>,
}

impl Subsets {
    pub fn new(states: usize) -> Self {
        Self {
            members: Vec::with_capacity(states),
            starts: vec![0],
            singletons: vec![None; states],
            others: HashTable::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn members(&self, subset: StateId) -> &[StateId] {
        &self.members[self.starts[subset.index()]..self.starts[subset.index() + 1]]
    }

    #[inline]
    pub fn intern(&mut self, states: impl Iterator<Item = StateId>) -> StateId {
        let (start, fresh) = (self.members.len(), StateId::new(self.len()));
        for state in states {
            self.members.push(state);
        }
        let found = match &self.members[start..] {
            [only] => *self.singletons[only.index()].get_or_insert(fresh),
            set => {
                let hash = FxBuildHasher.hash_one(set);
                let same = |&(other, id): &(u64, StateId)| other == hash && self.members(id) == set;
                self.others.find(hash, same).map(|&(_, id)| id).unwrap_or_else(|| {
                    self.others.insert_unique(hash, (hash, fresh), |&(hash, _)| hash);
                    fresh
                })
            }
        };
        if found == fresh {
            self.starts.push(self.members.len());
        } else {
            self.members.truncate(start);
        }
        found
    }

    pub fn bytes(&self) -> usize {
        4 * self.members.len()
            + 8 * (self.starts.len() + self.singletons.len())
            + 32 * self.others.len()
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use proptest::prelude::*;

    use super::*;
    use crate::models::automata::testing::{language, nth_from_last, seeded, small_nfa};
    use crate::models::automata::trim;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn determinising_and_trimming_keep_the_language(nfa in small_nfa()) {
            let dfa = determinise(&nfa, 100, &Budget::unlimited()).unwrap();
            prop_assert!(dfa.is_deterministic());
            prop_assert_eq!(language(&dfa, 6), language(&nfa, 6));
            prop_assert_eq!(language(&trim(&nfa), 6), language(&nfa, 6));
        }
    }

    #[test]
    fn an_exponential_blow_up_stops_at_each_limit() {
        let run = |states, budget| determinise(&nth_from_last(40), states, &budget).unwrap_err();
        assert_eq!(run(500, Budget::unlimited()), Exhausted::States(500));
        let by_steps =
            determinise_within(&nth_from_last(40), usize::MAX, 500, &Budget::unlimited());
        assert!(matches!(by_steps, Err(Exhausted::States(..500))));
        assert_eq!(run(usize::MAX, Budget::new(Duration::MAX, 100_000)), Exhausted::Memory);
        assert_eq!(run(usize::MAX, Budget::new(Duration::ZERO, usize::MAX)), Exhausted::Time);
    }
}
