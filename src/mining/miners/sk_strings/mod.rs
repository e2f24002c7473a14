//! sk-strings: states are merged if they can generate each other's most probable k-strings.

mod index;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use index::Index;

use super::merging::{Merger, Tree};
use super::{MineError, Miner};
use crate::base::budget::{Budget, Exhausted};
use crate::base::parameters::{Description, Kind, Parameter};
use crate::base::random::Seed;
use crate::models::automata::{Nfa, StateId, TraceSet};

pub(super) const KIND: Kind<Arc<dyn Miner>> = Kind {
    description: Description::new(
        "sk-strings",
        "Merges states that can generate each other's most probable strings of k labels",
    )
    .with(&[
        Parameter::whole("k", [0, 3, 1000], "The length of the strings; less generalises more"),
        Parameter::probability(
            "s",
            0.5,
            "The share of a state's probability that its kept strings cover",
        ),
        Parameter::whole(
            "either",
            [0, 0, 1],
            "1 merges when either state generates the other's strings (OR); 0 asks both (AND)",
        ),
    ]),
    build: |arguments| {
        Arc::new(SkStrings {
            k: arguments.count("k"),
            s: arguments.number("s"),
            either: arguments.count("either") == 1,
        })
    },
};

/// The keys of k labels, or of fewer that end a trace.
type KString = Vec<u32>;

/// More than the error of adding up probabilities in another order.
const ROUNDING: f64 = 1e-6;

#[derive(Debug)]
struct SkStrings {
    k: usize,
    s: f64,
    either: bool,
}

impl Miner for SkStrings {
    fn mine(&self, traces: &TraceSet, _: Seed, budget: &Budget) -> Result<Nfa, MineError> {
        let mut merger = Merger::new(Tree::of_positive(traces, budget)?, budget);
        let mut index = Index::new(self.k, self.s - ROUNDING, budget);
        loop {
            let Some(blue) = merger.blue().next() else { return Ok(merger.into_nfa()) };
            // The index knows only one of the two directions, and with `either` the other will do.
            let few = if self.either { None } else { index.candidates(&merger, blue.node)? };
            let candidates = few.as_deref().unwrap_or(merger.red());
            match self.first_alike(merger.tree(), candidates, blue.node, budget)? {
                Some(red) => {
                    // Without negative traces, no fold is refused.
                    merger.try_merge(red, blue)?;
                    merger.touched_by(blue).for_each(|touch| index.forget(touch.node));
                }
                None => merger.promote(blue),
            }
        }
    }
}

impl SkStrings {
    fn first_alike(
        &self,
        tree: &Tree,
        reds: &[StateId],
        blue: StateId,
        budget: &Budget,
    ) -> Result<Option<StateId>, Exhausted> {
        let of_blue = self.most_probable(tree, blue, budget)?;
        for &red in reds {
            if self.are_alike(tree, red, blue, &of_blue, budget)? {
                return Ok(Some(red));
            }
        }
        Ok(None)
    }

    fn are_alike(
        &self,
        tree: &Tree,
        red: StateId,
        blue: StateId,
        of_blue: &[KString],
        budget: &Budget,
    ) -> Result<bool, Exhausted> {
        let red_generates = self.generates(tree, red, of_blue, budget)?;
        if red_generates == self.either {
            return Ok(red_generates);
        }
        Ok(self.may_cover(tree, blue, red, budget)?
            && self.generates(tree, blue, &self.most_probable(tree, red, budget)?, budget)?)
    }

    /// Whether the strings that a blue state generates have enough of a red one's probability to
    /// be its top strings. That is far cheaper than finding those, and rules out most pairs.
    fn may_cover(
        &self,
        tree: &Tree,
        blue: StateId,
        red: StateId,
        budget: &Budget,
    ) -> Result<bool, Exhausted> {
        let mut open = vec![(blue, red, 0, 1.0)];
        let mut mass = 0.0;
        while let Some((blue, red, length, chance)) = open.pop() {
            let [blue, red] = [blue, red].map(|node| &tree.nodes[node.index()]);
            budget.spend(1 + blue.branches.len() + red.branches.len())?;
            if length == self.k {
                mass += chance;
                continue;
            }
            let per_trace = chance / f64::from(red.visits());
            if blue.ends.accepted > 0 {
                mass += per_trace * f64::from(red.ends.accepted);
            }
            open.extend(blue.branches.iter().filter_map(|branch| {
                let own = red.branch(branch.key)?;
                Some((branch.target, own.target, length + 1, per_trace * f64::from(own.traces)))
            }));
        }
        Ok(mass + ROUNDING >= self.s)
    }

    fn generates(
        &self,
        tree: &Tree,
        state: StateId,
        strings: &[KString],
        budget: &Budget,
    ) -> Result<bool, Exhausted> {
        for string in strings {
            budget.spend(1 + string.len())?;
            let end = string.iter().try_fold(&tree.nodes[state.index()], |node, &key| {
                node.branch(key).map(|branch| &tree.nodes[branch.target.index()])
            });
            if !end.is_some_and(|node| string.len() == self.k || node.ends.accepted > 0) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Searches best first, since a state on a cycle may have exponentially many strings.
    fn most_probable(
        &self,
        tree: &Tree,
        state: StateId,
        budget: &Budget,
    ) -> Result<Vec<KString>, Exhausted> {
        // The bits of a positive float are in its order. A string that has ended has no state.
        let mut open = BinaryHeap::from([(1f64.to_bits(), Reverse(KString::new()), Some(state))]);
        let mut kept = Vec::new();
        let mut mass = 0.0;
        while let Some((bits, Reverse(string), state)) = open.pop() {
            let chance = f64::from_bits(bits);
            let Some(state) = state.filter(|_| string.len() < self.k) else {
                kept.push(string);
                mass += chance;
                // Rounding must not drop a string when all are asked for.
                if mass >= self.s && self.s < 1.0 {
                    break;
                }
                continue;
            };
            let node = &tree.nodes[state.index()];
            let visits = f64::from(node.visits());
            let times = |traces: u32| (chance * (f64::from(traces) / visits)).to_bits();
            budget.spend((1 + node.branches.len()) * (8 + string.len()))?;
            let strings = open.len() + kept.len() + node.branches.len();
            budget.hold(tree.bytes().saturating_add(strings.saturating_mul(64 + 4 * self.k)))?;
            for branch in node.branches.iter() {
                let longer = [&string[..], &[branch.key]].concat();
                open.push((times(branch.traces), Reverse(longer), Some(branch.target)));
            }
            if node.ends.accepted > 0 {
                open.push((times(node.ends.accepted), Reverse(string), None));
            }
        }
        Ok(kept)
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use rustc_hash::FxHashMap;

    use super::*;
    use crate::mining::miners::merging::naive::{Naive, repeated_traces};
    use crate::models::automata::testing::{Word, seeded, trace_set};

    fn all_strings(naive: &Naive, state: usize, k: usize, chance: f64) -> Vec<(Word, f64)> {
        if k == 0 {
            return vec![(Word::new(), chance)];
        }
        let times = |traces| chance * (f64::from(traces) / f64::from(naive.visits(state)));
        let mut strings = vec![(Word::new(), times(naive.accepted(state)))];
        for (label, (target, traces)) in naive.steps(state) {
            for (rest, chance) in all_strings(naive, target, k - 1, times(traces)) {
                strings.push(([vec![label.clone()], rest].concat(), chance));
            }
        }
        strings.retain(|&(_, chance)| chance > 0.0);
        strings
    }

    fn covers(miner: &SkStrings, naive: &Naive, generator: usize, other: usize) -> bool {
        let [own, mut wanted] =
            [generator, other].map(|state| all_strings(naive, state, miner.k, 1.0));
        wanted.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mass = |count: usize| wanted[..count].iter().map(|(_, chance)| chance).sum::<f64>();
        let kept = (1..wanted.len()).find(|&count| mass(count) >= miner.s).unwrap_or(wanted.len());
        wanted[..kept].iter().all(|(string, _)| own.iter().any(|(other, _)| other == string))
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn it_follows_its_definition(words in repeated_traces(), k in 0..4usize, quarters in 0..=4u8, either: bool) {
            let miner = SkStrings { k, s: f64::from(quarters) / 4.0, either };
            let expected = Naive::new(&words, &[]).merge_in_order(|naive, red, blue| {
                let ways = [covers(&miner, naive, red, blue), covers(&miner, naive, blue, red)];
                if either { ways.contains(&true) } else { ways == [true; 2] }
            });
            expected.assert_is(&miner.mine(&trace_set(&words), Seed::new(1), &Budget::unlimited()).unwrap());
        }
    }

    proptest! {
        #![proptest_config(seeded(30))]

        #[test]
        fn the_index_overlooks_no_red_state(words in vec(vec("[a-e]", 0..120), 1..30), k in 2..6usize, quarters in 1..=4u8) {
            let miner = SkStrings { k, s: f64::from(quarters) / 4.0, either: false };
            let traces = trace_set(&words);
            let budget = Budget::unlimited();
            let merger = Merger::new(Tree::of_positive(&traces, &budget).unwrap(), &budget);
            let mut of_blue = FxHashMap::default();
            let expected = merger.merge_in_order(|tree, red, blue| {
                let of_blue = of_blue.entry(blue).or_insert_with(|| miner.most_probable(tree, blue, &budget).unwrap());
                miner.are_alike(tree, red, blue, of_blue, &budget)
            });
            prop_assert_eq!(miner.mine(&traces, Seed::new(1), &budget).unwrap(), expected.unwrap());
        }
    }
}
