//! EDSM: of all merges of a blue state into a red one, the one with the most evidence comes first.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::merging::{Blue, Merger, Reading, Tree};
use super::{MineError, Miner, machines};
use crate::base::budget::{Budget, Exhausted};
use crate::base::parameters::{Description, Kind};
use crate::base::random::Seed;
use crate::mining::findings::Findings;
use crate::models::automata::{Nfa, StateId, TraceSet};

pub(super) const KIND: Kind<Arc<dyn Miner>> = Kind {
    description: Description::new(
        "edsm",
        "Makes the merge with the most evidence first, and accepts no negative trace",
    )
    .with(&[machines::MEALY]),
    build: |arguments| Arc::new(Edsm(machines::reading(arguments))),
};

#[derive(Debug)]
pub(super) struct Edsm(pub Reading);

/// What is known about the merges of one blue state. A merge that contradicts the traces does so
/// after any other merge too, and evidence changes only with a merge, so few are tried again.
#[derive(Default)]
struct Candidates {
    /// How many red states have been considered.
    considered: usize,
    /// The states that are not ruled out, in order, with their evidence if it is up to date.
    open: Vec<(StateId, Option<usize>)>,
}

impl Candidates {
    /// Finds the evidence of open merges, and stops at the first possible one unless `all`.
    fn update(&mut self, merger: &mut Merger, blue: Blue, all: bool) -> Result<(), Exhausted> {
        self.open.extend(merger.red()[self.considered..].iter().map(|&red| (red, None)));
        self.considered = merger.red().len();
        let mut kept = 0;
        let mut next = 0;
        while next < self.open.len() && (all || kept == 0) {
            let (red, mut evidence) = self.open[next];
            if evidence.is_none() {
                evidence = merger.evidence(red, blue)?;
            }
            self.open[kept] = (red, evidence);
            kept += usize::from(evidence.is_some());
            next += 1;
        }
        self.open.drain(kept..next);
        Ok(())
    }
}

impl Miner for Edsm {
    fn mine(&self, traces: &TraceSet, seed: Seed, budget: &Budget) -> Result<Nfa, MineError> {
        Ok(self.findings(traces, seed, budget)?.model)
    }

    fn findings(&self, traces: &TraceSet, _: Seed, budget: &Budget) -> Result<Findings, MineError> {
        machines::mine_as(self.0, traces, budget, |tree, _| Ok(merge(tree, budget)?))
    }

    fn needs_negative_traces(&self) -> bool {
        // In a Mealy machine the outputs keep states apart.
        self.0 == Reading::Labels
    }
}

fn merge(tree: Tree, budget: &Budget) -> Result<Nfa, Exhausted> {
    let mut merger = Merger::new(tree, budget);
    let mut known: BTreeMap<Blue, Candidates> = BTreeMap::new();
    'round: loop {
        let blues: Vec<_> = merger.blue().collect();
        for all in [false, true] {
            let mut bytes = merger.bytes();
            for &blue in &blues {
                let candidates = known.entry(blue).or_default();
                candidates.update(&mut merger, blue, all)?;
                bytes += 64 + size_of_val(&candidates.open[..]);
                budget.spend(1 + candidates.open.len())?;
                budget.hold(bytes)?;
                if candidates.open.is_empty() {
                    known.remove(&blue);
                    merger.promote(blue);
                    continue 'round;
                }
            }
        }
        let merges = known.iter_mut().flat_map(|(&blue, candidates)| {
            candidates.open.iter_mut().map(move |(red, evidence)| (evidence.take(), *red, blue))
        });
        let Some((_, red, blue)) = merges.min_by_key(|&(evidence, ..)| Reverse(evidence)) else {
            return Ok(merger.into_nfa());
        };
        merger.try_merge(red, blue)?;
        known.remove(&blue);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::mining::miners::merging::naive::Naive;
    use crate::models::automata::testing::{labelled_traces, seeded, small_traces};

    fn by_definition(mut naive: Naive) -> Naive {
        loop {
            let merges = |blue| {
                naive.red.iter().filter_map(|&red| naive.merged(red, blue)).collect::<Vec<_>>()
            };
            if let Some(blue) = naive.blue().into_iter().find(|&blue| merges(blue).is_empty()) {
                naive.red.push(blue);
                continue;
            }
            match naive.blue().into_iter().flat_map(merges).min_by_key(Naive::labelled_states) {
                Some(best) => naive = best,
                None => return naive,
            }
        }
    }

    proptest! {
            #![proptest_config(seeded(200))]

            #[test]
            fn it_follows_its_definition(positive in small_traces(), mut negative in small_traces()) {
                negative.retain(|word| !positive.contains(word));
    let traces = labelled_traces(&positive, &negative);
    let budget = Budget::unlimited();
                let model = Edsm(Reading::Labels).mine(&traces, Seed::new(1), &budget).unwrap();
                by_definition(Naive::new(&positive, &negative)).assert_is(&model);
                prop_assert_eq!(model.count_accepted(&traces.negative, &traces.alphabet, &budget), Ok(0));
            }
        }
}
