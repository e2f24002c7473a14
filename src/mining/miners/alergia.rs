//! Alergia: states are merged unless the frequencies of their futures differ significantly.

use std::sync::Arc;

use super::merging::{Merger, Tree};
use super::miner::with_frequencies;
use super::{MineError, Miner};
use crate::base::budget::{Budget, Exhausted};
use crate::base::parameters::{Description, Kind, Parameter};
use crate::base::random::Seed;
use crate::mining::findings::Findings;
use crate::models::automata::{Nfa, StateId, TraceSet};

pub(super) const KIND: Kind<Arc<dyn Miner>> = Kind {
    description: Description::new(
        "alergia",
        "Merges states unless the frequencies of their futures differ",
    )
    .with(&[
        Parameter::probability("alpha", 0.05, "The level of each test; less merges more"),
        Parameter::whole(
            "same_label",
            [0, 1, 1],
            "1 merges only states that the same label leads to, as in a Markov chain",
        ),
    ]),
    build: |arguments| {
        Arc::new(Alergia {
            alpha: arguments.number("alpha"),
            same_label: arguments.count("same_label") == 1,
        })
    },
};

#[derive(Debug)]
struct Alergia {
    alpha: f64,
    same_label: bool,
}

impl Miner for Alergia {
    fn mine(&self, traces: &TraceSet, _: Seed, budget: &Budget) -> Result<Nfa, MineError> {
        let tree = Tree::of_positive(traces, budget)?;
        // The system's logarithm may round differently on another machine.
        let scale = (libm::log(2.0 / self.alpha) / 2.0).sqrt();
        let mut test = Hoeffding { scale, pending: Vec::new() };
        Ok(Merger::new(tree, budget).merge_in_order(|tree, red, blue| {
            let last_key = |node: StateId| tree.nodes[node.index()].last_key;
            let may_merge = !self.same_label || last_key(red) == last_key(blue);
            Ok(may_merge && test.passes(tree, red, blue, budget)?)
        })?)
    }

    fn findings(
        &self,
        traces: &TraceSet,
        seed: Seed,
        budget: &Budget,
    ) -> Result<Findings, MineError> {
        with_frequencies(self.mine(traces, seed, budget)?, traces, budget)
    }
}

struct Hoeffding {
    /// √(ln(2 / α) / 2)
    scale: f64,
    pending: Vec<(StateId, StateId)>,
}

impl Hoeffding {
    /// Tests the pair, and each pair that one word leads to from there. That ends, since a blue
    /// state is the root of a tree.
    fn passes(
        &mut self,
        tree: &Tree,
        red: StateId,
        blue: StateId,
        budget: &Budget,
    ) -> Result<bool, Exhausted> {
        self.pending.clear();
        self.pending.push((red, blue));
        while let Some((red, blue)) = self.pending.pop() {
            let [red, blue] = [red, blue].map(|node| &tree.nodes[node.index()]);
            budget.spend(1 + red.branches.len() + blue.branches.len())?;
            let [red_visits, blue_visits] = [red, blue].map(|node| f64::from(node.visits()));
            // So few visits can show no difference, and further down there are no more.
            if self.scale >= blue_visits.sqrt() {
                continue;
            }
            let bound = self.scale * (1.0 / red_visits.sqrt() + 1.0 / blue_visits.sqrt());
            let differ = |in_red: u32, in_blue: u32| {
                (f64::from(in_red) / red_visits - f64::from(in_blue) / blue_visits).abs() > bound
            };
            let mut only_red = red.branches.iter().filter(|own| blue.branch(own.key).is_none());
            if differ(red.ends.accepted, blue.ends.accepted)
                || only_red.any(|own| differ(own.traces, 0))
            {
                return Ok(false);
            }
            for branch in blue.branches.iter() {
                let own = red.branch(branch.key);
                if differ(own.map_or(0, |own| own.traces), branch.traces) {
                    return Ok(false);
                }
                self.pending.extend(own.map(|own| (own.target, branch.target)));
            }
        }
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::mining::miners::merging::naive::{Naive, repeated_traces};
    use crate::models::automata::testing::{Word, language, nfa, seeded, trace_set};

    fn mine(alpha: f64, same_label: bool, words: &[Word]) -> Nfa {
        let miner = Alergia { alpha, same_label };
        miner.mine(&trace_set(words), Seed::new(1), &Budget::unlimited()).unwrap()
    }

    fn are_compatible(naive: &Naive, alpha: f64, states: [usize; 2]) -> bool {
        let [m, n] = states.map(|state| f64::from(naive.visits(state)));
        let bound = (0.5 * (2.0 / alpha).ln()).sqrt() * (1.0 / m.sqrt() + 1.0 / n.sqrt());
        let close = |[f, g]: [u32; 2]| (f64::from(f) / m - f64::from(g) / n).abs() <= bound;
        close(states.map(|state| naive.accepted(state)))
            && ["a", "b", "c"].into_iter().all(|label| {
                let steps = states.map(|state| naive.steps(state).get(label).copied());
                close(steps.map(|step| step.map_or(0, |(_, traces)| traces)))
                    && (steps[0].zip(steps[1]))
                        .is_none_or(|(p, q)| are_compatible(naive, alpha, [p.0, q.0]))
            })
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn it_follows_its_definition(words in repeated_traces(), alpha in 0.001..1.0, same_label: bool) {
            let expected = Naive::new(&words, &[]).merge_in_order(|naive, red, blue| {
                (!same_label || naive.prefixes[red].last() == naive.prefixes[blue].last())
                    && are_compatible(naive, alpha, [red, blue])
            });
            expected.assert_is(&mine(alpha, same_label, &words));
        }
    }

    #[test]
    fn enough_traces_identify_a_stochastic_automaton() {
        let mut stream = Seed::new(1).stream();
        let mut draw = || {
            let mut word = Word::new();
            while stream.chance(0.6) {
                word.extend(["a", ["b", "c"][stream.below(2)]].map(String::from));
            }
            word
        };
        let words: Vec<_> = (0..2000).map(|_| draw()).collect();
        let target = nfa(&[(0, "a", 1), (1, "b", 0), (1, "c", 0)], &[0]);
        for (same_label, states) in [(false, 2), (true, 4)] {
            let model = mine(0.001, same_label, &words);
            assert_eq!((model.state_count(), language(&model, 8)), (states, language(&target, 8)));
        }
    }
}
