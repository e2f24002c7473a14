//! k-tails after Biermann and Feldman: states of the prefix tree with the same set of tails are one.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::merging::Tree;
use super::reshape::quotient;
use super::{MineError, Miner};
use crate::base::budget::{Budget, Exhausted};
use crate::base::parameters::{Description, Kind, Parameter};
use crate::base::random::Seed;
use crate::models::automata::{Nfa, StateId, TraceSet};

pub(super) const KIND: Kind<Arc<dyn Miner>> = Kind {
    description: Description::new(
        "ktail-merge",
        "Merges states of the prefix tree that have the same set of tails of up to k labels",
    )
    .with(&[
        Parameter::whole("k", [0, 3, 1000], "How far ahead to look; less generalises more"),
        Parameter::whole(
            "included",
            [0, 0, 1],
            "1 also merges a state into one that has all of its tails and more",
        ),
        Parameter::whole("repeat", [0, 0, 1], "1 merges again until nothing changes"),
        Parameter::whole("ending", [0, 0, 1], "1 counts only tails that end a trace"),
    ]),
    build: |arguments| {
        let [included, repeat, ending] =
            ["included", "repeat", "ending"].map(|name| arguments.count(name) == 1);
        Arc::new(KTailMerge { k: arguments.count("k"), included, repeat, ending })
    },
};

/// The number of the tail without labels.
const EMPTY: u32 = 0;

#[derive(Debug)]
struct KTailMerge {
    k: usize,
    included: bool,
    repeat: bool,
    ending: bool,
}

/// The sorted numbers of each state's tails.
#[derive(Default, PartialEq)]
struct Tails {
    numbers: Vec<u32>,
    ends: Vec<usize>,
}

impl Tails {
    fn of(&self, state: StateId) -> &[u32] {
        let start = state.index().checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.numbers[start..self.ends[state.index()]]
    }

    fn push(&mut self, tails: &[u32]) {
        self.numbers.extend(tails);
        self.ends.push(self.numbers.len());
    }

    fn bytes(&self) -> usize {
        4 * self.numbers.capacity() + 8 * self.ends.capacity()
    }
}

impl Miner for KTailMerge {
    fn mine(&self, traces: &TraceSet, _: Seed, budget: &Budget) -> Result<Nfa, MineError> {
        let mut model = Tree::of_positive(traces, budget)?.into_nfa();
        loop {
            let leaders = self.leaders(&model, &self.tails(&model, budget)?, budget)?;
            model = quotient(&model, &leaders);
            if !self.repeat || model.state_count() == leaders.len() {
                return Ok(model);
            }
        }
    }
}

impl KTailMerge {
    /// Each round finds tails that are one label longer.
    fn tails(&self, model: &Nfa, budget: &Budget) -> Result<Tails, Exhausted> {
        let mut tails = Tails::default();
        for state in model.graph().states() {
            tails.push(if !self.ending || model.is_accepting(state) { &[EMPTY] } else { &[] });
        }
        let mut numbers = FxHashMap::default();
        let mut own = Vec::new();
        for _ in 0..self.k {
            let mut longer = Tails::default();
            for state in model.graph().states() {
                own.clear();
                own.extend(model.is_accepting(state).then_some(EMPTY));
                for edge in model.graph().edges(state) {
                    for &rest in tails.of(edge.target) {
                        let fresh = numbers.len() as u32 + 1;
                        own.push(*numbers.entry((edge.symbol, rest)).or_insert(fresh));
                    }
                    budget.spend(1 + tails.of(edge.target).len())?;
                    let tables = 24 * numbers.len() + 4 * own.len();
                    budget.hold(model.bytes() + tails.bytes() + longer.bytes() + tables)?;
                }
                own.sort_unstable();
                own.dedup();
                longer.push(&own);
            }
            if longer == tails {
                break;
            }
            tails = longer;
        }
        Ok(tails)
    }

    /// The state that each state joins.
    fn leaders(
        &self,
        model: &Nfa,
        tails: &Tails,
        budget: &Budget,
    ) -> Result<Vec<StateId>, Exhausted> {
        let mut firsts = FxHashMap::default();
        let mut leaders = Vec::with_capacity(model.state_count());
        for state in model.graph().states() {
            leaders.push(*firsts.entry(tails.of(state)).or_insert(state));
            budget.spend(1 + tails.of(state).len())?;
            budget.hold(model.bytes() + 2 * tails.bytes() + 48 * firsts.len())?;
        }
        if self.included {
            join_larger_sets(&mut leaders, tails, budget)?;
        }
        Ok(leaders)
    }
}

/// Takes the sets from large to small. Each joins the first that includes it and joined no other.
fn join_larger_sets(
    leaders: &mut [StateId],
    tails: &Tails,
    budget: &Budget,
) -> Result<(), Exhausted> {
    let mut distinct: Vec<_> = (0..leaders.len())
        .map(StateId::new)
        .filter(|&state| leaders[state.index()] == state)
        .collect();
    distinct.sort_by_key(|&state| Reverse(tails.of(state).len()));
    let mut holders: FxHashMap<u32, Vec<StateId>> = FxHashMap::default();
    let mut joined = leaders.to_vec();
    for &state in &distinct {
        let own = tails.of(state);
        let lists = own.iter().map(|tail| holders.get(tail).map_or(&[][..], Vec::as_slice));
        let candidates = lists.min_by_key(|list| list.len()).unwrap_or(&distinct[..1]);
        budget.spend((1 + candidates.len()).saturating_mul(1 + own.len()))?;
        let includes =
            |other: &&StateId| own.iter().all(|tail| tails.of(**other).binary_search(tail).is_ok());
        match candidates.iter().find(includes) {
            Some(&larger) => joined[state.index()] = larger,
            None => own.iter().for_each(|&tail| holders.entry(tail).or_default().push(state)),
        }
        budget.hold(2 * tails.bytes() + 80 * holders.len())?;
    }
    leaders.iter_mut().for_each(|leader| *leader = joined[leader.index()]);
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::mining::miners::merging::naive::Naive;
    use crate::models::automata::testing::{Word, language, nfa, seeded, small_traces, trace_set};

    type Steps<'a> = Vec<(u32, &'a str, u32)>;

    fn tails<'a>(
        miner: &KTailMerge,
        steps: &Steps<'a>,
        ends: &[u32],
        state: u32,
        k: usize,
    ) -> BTreeSet<Vec<&'a str>> {
        let mut found = BTreeSet::new();
        if ends.contains(&state) || (k == 0 && !miner.ending) {
            found.insert(Vec::new());
        }
        for &(_, label, target) in steps.iter().filter(|step| k > 0 && step.0 == state) {
            let rests = tails(miner, steps, ends, target, k - 1);
            found.extend(rests.into_iter().map(|rest| [vec![label], rest].concat()));
        }
        found
    }

    /// The number of states and the language. A state is named by its first prefix.
    fn by_definition(miner: &KTailMerge, words: &[Word]) -> (usize, BTreeSet<Word>) {
        let prefixes = Naive::new(words, &[]).prefixes;
        let mut names: Vec<_> = (0..prefixes.len() as u32).collect();
        let mut is_done = false;
        loop {
            let name =
                |word: &[String]| names[prefixes.iter().position(|other| other == word).unwrap()];
            let steps: BTreeSet<_> = (prefixes.iter())
                .filter_map(|word| {
                    word.split_last().map(|(label, rest)| (name(rest), label.as_str(), name(word)))
                })
                .collect();
            let steps = Steps::from_iter(steps);
            let ends: Vec<_> = words.iter().map(|word| name(word)).collect();
            if is_done {
                return (BTreeSet::from_iter(&names).len(), language(&nfa(&steps, &ends), 5));
            }
            let sets: Vec<_> =
                names.iter().map(|&state| tails(miner, &steps, &ends, state, miner.k)).collect();
            let joins = |own: &BTreeSet<_>| {
                let fits = sets
                    .iter()
                    .filter(|&other| other == own || miner.included && other.is_superset(own));
                fits.min_by_key(|other| Reverse(other.len()))
            };
            let first =
                |own| sets.iter().position(|other| joins(other) == joins(own)).unwrap() as u32;
            let merged: Vec<_> = sets.iter().map(first).collect();
            is_done = !miner.repeat || merged == names;
            names = merged;
        }
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn it_follows_its_definition(words in small_traces(), k in 0..4usize, included: bool, repeat: bool, ending: bool) {
            let miner = KTailMerge { k, included, repeat, ending };
            let model = miner.mine(&trace_set(&words), Seed::new(1), &Budget::unlimited()).unwrap();
            prop_assert_eq!((model.state_count(), language(&model, 5)), by_definition(&miner, &words));
        }
    }
}
