//! KTail as CARE runs it: one pass, in which positions with the same next k labels are one state.
//!
//! Other tools mean other algorithms by this name; `docs/miners/ktail.md` has the exact definition.

use std::sync::Arc;

use super::reshape::with_one_start;
use super::windows::{END, Windows};
use super::{MineError, Miner};
use crate::base::budget::Budget;
use crate::base::parameters::{Description, Kind, Parameter};
use crate::base::random::Seed;
use crate::models::automata::{Nfa, StateId, TraceSet};

pub(super) const KIND: Kind<Arc<dyn Miner>> = Kind {
    description: Description::new(
        "ktail",
        "Positions in the traces that share their next k labels become one state",
    )
    .with(&[Parameter::whole(
        "k",
        [0, 3, 1_000_000],
        "How far ahead to look; less generalises more",
    )]),
    build: |arguments| Arc::new(KTail { k: arguments.count("k") }),
};

#[derive(Debug)]
pub(super) struct KTail {
    pub k: usize,
}

impl Miner for KTail {
    fn mine(&self, traces: &TraceSet, _: Seed, budget: &Budget) -> Result<Nfa, MineError> {
        let mut windows = Windows::new(self.k);
        let mut starts = Vec::with_capacity(traces.positive.len());
        let mut previous = None;
        for trace in traces.positive.iter() {
            budget.spend(1 + trace.len())?;
            if previous.replace(trace) == Some(trace) {
                continue;
            }
            let mut state = END;
            for position in (0..trace.len()).rev() {
                state = windows.before(state, &trace[position..], budget)?;
            }
            starts.push(state);
        }
        // Windows were found backwards, so numbering them in reverse follows the traces.
        let states = windows.count;
        let mut transitions = windows.transitions;
        let ends = transitions.iter_mut().flat_map(|(source, _, target)| [source, target]);
        for state in ends.chain(&mut starts) {
            *state = StateId::new(states - 1 - state.index());
        }
        let accepting: Vec<_> = (0..states).map(|state| state == states - 1).collect();
        Ok(with_one_start(&traces.alphabet, &starts, &accepting, transitions))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::models::automata::testing::{Word, language, nfa, seeded, small_traces, trace_set};

    fn mine(k: usize, words: &[Word]) -> Nfa {
        KTail { k }.mine(&trace_set(words), Seed::new(1), &Budget::unlimited()).unwrap()
    }

    fn window(word: &[String], position: usize, k: usize) -> &[String] {
        &word[position..word.len().min(position + k)]
    }

    proptest! {
        #![proptest_config(seeded(200))]

        /// The language without any automaton: a word starts as some trace does, and each of
        /// its stretches of k + 1 labels, cut short at the end, is one of a trace.
        #[test]
        fn it_accepts_the_words_that_look_locally_like_traces(words in small_traces(), k in 1..4usize) {
            let stretches = |word| (0..=Vec::len(word)).map(move |position| window(word, position, k + 1));
            let seen: BTreeSet<_> = words.iter().flat_map(stretches).collect();
            let mut expected = language(&nfa(&[(0, "a", 0), (0, "b", 0), (0, "c", 0)], &[0]), 5);
            expected.retain(|word| {
                words.iter().any(|trace| window(trace, 0, k) == window(word, 0, k))
                    && (0..=word.len()).all(|position| seen.contains(window(word, position, k + 1)))
            });
            prop_assert_eq!(language(&mine(k, &words), 5), expected);
        }

        #[test]
        fn its_size_is_the_number_of_windows(words in small_traces(), k in 0..4usize) {
            let first: BTreeSet<_> = words.iter().map(|word| window(word, 0, k)).collect();
            let later: BTreeSet<_> = (words.iter())
                .flat_map(|word| (1..=word.len()).map(|position| window(word, position, k)))
                .collect();
            let expected = if first.len() == 1 { (&first | &later).len() } else { later.len() + 1 };
            let model = mine(k, &words);
            prop_assert_eq!((model.state_count(), model.initial().len()), (expected, 1));
        }
    }

    #[test]
    fn with_no_look_ahead_it_accepts_every_word_of_the_seen_labels() {
        let model = mine(0, &[vec!["a".to_owned(), "b".to_owned()]]);
        assert_eq!(model, nfa(&[(0, "a", 0), (0, "b", 0)], &[0]));
    }
}
