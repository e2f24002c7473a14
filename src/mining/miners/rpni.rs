//! RPNI: each state is merged into the first earlier one that the traces allow.

use std::sync::Arc;

use super::merging::{Merger, Reading};
use super::{MineError, Miner, machines};
use crate::base::budget::Budget;
use crate::base::parameters::{Description, Kind};
use crate::base::random::Seed;
use crate::mining::findings::Findings;
use crate::models::automata::{Nfa, TraceSet};

pub(super) const KIND: Kind<Arc<dyn Miner>> = Kind {
    description: Description::new(
        "rpni",
        "Merges states for as long as no negative trace is accepted",
    )
    .with(&[machines::MEALY]),
    build: |arguments| Arc::new(Rpni(machines::reading(arguments))),
};

#[derive(Debug)]
struct Rpni(Reading);

impl Miner for Rpni {
    fn mine(&self, traces: &TraceSet, seed: Seed, budget: &Budget) -> Result<Nfa, MineError> {
        Ok(self.findings(traces, seed, budget)?.model)
    }

    fn findings(&self, traces: &TraceSet, _: Seed, budget: &Budget) -> Result<Findings, MineError> {
        machines::mine_as(self.0, traces, budget, |mut tree, traces| {
            // This is how AALpy settles ties, so the two give the same models.
            tree.take_turns_from(traces, budget)?;
            Ok(Merger::new(tree, budget).merge_in_order(|_, _, _| Ok(true))?)
        })
    }

    fn needs_negative_traces(&self) -> bool {
        // In a Mealy machine the outputs keep states apart.
        self.0 == Reading::Labels
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::mining::miners::merging::naive::Naive;
    use crate::models::automata::testing::{
        Word, labelled_traces, language, nfa, seeded, small_mealy, small_traces, trace_set,
    };
    use crate::models::automata::{Symbol, split_answer};

    fn mine(reading: Reading, traces: &TraceSet) -> Result<Nfa, MineError> {
        Rpni(reading).mine(traces, Seed::new(1), &Budget::unlimited())
    }

    fn spaced(traces: &[&str]) -> TraceSet {
        TraceSet::from_labels(traces.iter().map(|trace| trace.split(' ')))
    }

    fn assert_reproduces_as_a_mealy_machine(traces: &TraceSet) {
        let model = mine(Reading::Inputs, traces).unwrap();
        let accepted =
            model.count_accepted(&traces.positive, &traces.alphabet, &Budget::unlimited());
        assert_eq!(accepted, Ok(traces.positive.len()));
        let inputs = (model.graph().transitions()).map(|(state, symbol, _)| {
            (state, split_answer(model.alphabet().label(symbol)).unwrap().0)
        });
        assert_eq!(inputs.collect::<BTreeSet<_>>().len(), model.transition_count());
    }

    #[test]
    fn outputs_that_clash_only_after_folding_keep_states_apart() {
        assert_reproduces_as_a_mealy_machine(&spaced(&["a/x a/x b/y", "b/y a/z a/z"]));
    }

    #[test]
    fn two_spellings_are_one_step() {
        let traces = TraceSet::from_labels([["a/x", "b/y"], ["a / x", "a/x"]]);
        let found = Rpni(Reading::Inputs).findings(&traces, Seed::new(1), &Budget::unlimited());
        let Findings { model, machine, .. } = found.unwrap();
        assert_eq!((machine.unwrap().transition_count(), model.transition_count()), (2, 3));
    }

    #[test]
    fn traces_that_no_machine_fits_are_named() {
        let error = |reading, traces| mine(reading, &traces).unwrap_err().to_string();
        assert!(
            error(Reading::Inputs, spaced(&["a/x b/y", "b/x", "a/x b/z"]))
                .ends_with("trace 1 and trace 3 have the same inputs up to step 2, where `b` gives `y` in the first and `z` in the second")
        );
        assert!(error(Reading::Inputs, spaced(&["a/x b"])).contains("`b` is not of the form"));
        let both = labelled_traces(&[vec![], vec!["a".to_owned()]], &[vec!["a".to_owned()]]);
        assert!(
            error(Reading::Labels, both).ends_with("positive trace 2 is also negative trace 1")
        );
    }

    #[test]
    fn all_short_words_identify_a_language() {
        let target = nfa(&[(0, "a", 1), (1, "a", 2), (2, "a", 0), (0, "b", 0), (2, "b", 1)], &[1]);
        let all = language(&nfa(&[(0, "a", 0), (0, "b", 0)], &[0]), 7);
        let accepted = language(&target, 7);
        let (positive, negative): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|word| accepted.contains(word));
        let model = mine(Reading::Labels, &labelled_traces(&positive, &negative)).unwrap();
        assert_eq!(language(&model, 11), language(&target, 11));
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn it_accepts_the_positive_traces_and_no_negative_one(positive in small_traces(), mut negative in small_traces()) {
            negative.retain(|word| !positive.contains(word));
            let accepted = language(&mine(Reading::Labels, &labelled_traces(&positive, &negative)).unwrap(), 7);
            prop_assert!(positive.iter().all(|word| accepted.contains(word)));
            prop_assert!(!negative.iter().any(|word| accepted.contains(word)));
        }

        #[test]
        fn it_follows_its_definition(positive in small_traces(), mut negative in small_traces()) {
            negative.retain(|word| !positive.contains(word));
            let model = mine(Reading::Labels, &labelled_traces(&positive, &negative)).unwrap();
            let naive = Naive::new(&positive, &negative).with_turns_from([positive, negative].concat());
            naive.merge_in_order(|_, _, _| true).assert_is(&model);
        }

        #[test]
        fn it_reproduces_the_runs_of_any_machine(mealy in small_mealy(), words in vec(vec(0..3u32, 0..12), 0..12)) {
            let run = |word: &Vec<u32>| -> Word {
                let inputs: Vec<_> = word.iter().map(|input| Symbol(input % mealy.inputs().len() as u32)).collect();
                inputs.iter().zip(mealy.outputs_from(mealy.initial(), &inputs)).map(|(input, output)| format!("{}/{}", input.0, output.0)).collect()
            };
            assert_reproduces_as_a_mealy_machine(&trace_set(&words.iter().map(run).collect::<Vec<_>>()));
        }
    }
}
