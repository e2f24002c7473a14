//! EDSM: of all merges of a blue state into a red one, the one with the most evidence comes first.

mod candidates;

use std::collections::BTreeMap;
use std::sync::Arc;

use candidates::{Alteration, Candidates};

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
    loop {
        add_new_blues(&merger, &mut known);
        match next_move(&mut merger, &mut known, budget)? {
            Some(Move::Promote(blue)) => {
                known.remove(&blue);
                merger.promote(blue);
            }
            Some(Move::Merge(red, blue)) => {
                known.remove(&blue);
                merger.try_merge(red, blue)?;
                let alteration = Alteration::new(merger.touched_by(blue));
                known.iter_mut().for_each(|(&other, it)| it.forget(&alteration, other));
            }
            None => return Ok(merger.into_nfa()),
        }
    }
}

/// Both have their blue states in order, so one pass finds those that `known` lacks.
fn add_new_blues(merger: &Merger, known: &mut BTreeMap<Blue, Candidates>) {
    let mut old = known.keys().peekable();
    let new = Vec::from_iter(merger.blue().filter(|blue| old.next_if_eq(&blue).is_none()));
    known.extend(new.into_iter().map(|blue| (blue, Candidates::default())));
}

enum Move {
    Promote(Blue),
    Merge(StateId, Blue),
}

/// `known` has every blue state. There is no move once there are none.
fn next_move(
    merger: &mut Merger,
    known: &mut BTreeMap<Blue, Candidates>,
    budget: &Budget,
) -> Result<Option<Move>, Exhausted> {
    for (&blue, candidates) in known.iter_mut() {
        if !candidates.has_any(merger, blue)? {
            return Ok(Some(Move::Promote(blue)));
        }
        budget.spend(1)?;
    }
    let mut bytes = merger.bytes();
    let mut best = None;
    for (&blue, candidates) in known {
        if let Some((evidence, red)) = candidates.best(merger, blue)?
            && best.as_ref().is_none_or(|&(most, _)| evidence > most)
        {
            best = Some((evidence, Move::Merge(red, blue)));
        }
        bytes += candidates.bytes();
        budget.spend(candidates.len())?;
        budget.hold(bytes)?;
    }
    Ok(best.map(|(_, merge)| merge))
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::mining::miners::merging::naive::Naive;
    use crate::models::automata::testing::{Word, labelled_traces, seeded, small_traces};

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

    /// Tries every fold again after each move.
    fn without_memory(tree: Tree, budget: &Budget) -> Nfa {
        let mut merger = Merger::new(tree, budget);
        loop {
            let mut known = BTreeMap::new();
            add_new_blues(&merger, &mut known);
            match next_move(&mut merger, &mut known, budget).unwrap() {
                Some(Move::Promote(blue)) => merger.promote(blue),
                Some(Move::Merge(red, blue)) => assert!(merger.try_merge(red, blue).unwrap()),
                None => return merger.into_nfa(),
            }
        }
    }

    fn many_traces() -> impl Strategy<Value = Vec<Word>> {
        vec(vec("[a-f]", 0..7), 20..60)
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

        #[test]
        fn remembered_evidence_is_never_stale(positive in many_traces(), mut negative in many_traces()) {
            negative.retain(|word| !positive.contains(word));
            let traces = labelled_traces(&positive, &negative);
            let budget = Budget::unlimited();
            let tree = || Tree::new(&traces, Reading::Labels, &budget).unwrap();
            prop_assert_eq!(merge(tree(), &budget).unwrap(), without_memory(tree(), &budget));
        }
    }
}
