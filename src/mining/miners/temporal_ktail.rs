//! Temporal KTail: as KTail, but positions stay apart where joining them would break a mined rule.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::reshape::with_one_start;
use super::rules::Direction::{Backward, Forward};
use super::rules::{Rules, Watch};
use super::windows::Windows;
use super::{MineError, Miner};
use crate::base::budget::{Budget, Exhausted};
use crate::base::parameters::{Description, Kind, Parameter};
use crate::base::random::Seed;
use crate::models::automata::{Nfa, StateId, Symbol, TraceSet};

pub(super) const KIND: Kind<Arc<dyn Miner>> = Kind {
    description: Description::new(
        "temporal-ktail",
        "As ktail, but never breaks a rule that one label follows or precedes another",
    )
    .with(&[
        Parameter::whole("k", [0, 3, 1_000_000], "How far ahead to look; less generalises more"),
        Parameter::probability(
            "support",
            0.2,
            "The share of traces that must have a rule's premise",
        ),
    ]),
    build: |arguments| {
        Arc::new(TemporalKTail { k: arguments.count("k"), support: arguments.number("support") })
    },
};

#[derive(Debug)]
struct TemporalKTail {
    k: usize,
    support: f64,
}

impl Miner for TemporalKTail {
    fn mine(&self, traces: &TraceSet, _: Seed, budget: &Budget) -> Result<Nfa, MineError> {
        let rules = Rules::supported(traces, self.support, budget)?;
        let mut watch = Watch::new(&rules, budget);
        let mut windows = Windows::new(self.k);
        let mut own_windows = Vec::new();
        let mut states_of_window: Vec<Vec<StateId>> = Vec::new();
        let mut starts = Vec::new();
        let mut accepting = Vec::new();
        let mut transitions = FxHashSet::default();
        for trace in traces.positive.iter() {
            windows.along(trace, &mut own_windows, budget)?;
            states_of_window.resize(windows.count, Vec::new());
            let future_bytes = (trace.len() + 1).saturating_mul(8 * rules.summary_width());
            let held = future_bytes
                .saturating_add(windows.bytes() + 48 * windows.count + 4 * starts.len());
            budget.hold(held.saturating_add(watch.bytes()))?;
            let futures = futures(trace, &rules, budget)?;
            let mut past = rules.empty_summary(Forward);
            let mut last = None;
            for (position, future) in futures.chunks(past.len()).rev().enumerate() {
                let alike = &mut states_of_window[own_windows[position].index()];
                budget.spend((1 + alike.len()) * past.len())?;
                let found = alike.iter().copied().find(|&state| watch.admits(state, &past, future));
                let state = found.unwrap_or_else(|| watch.add_state());
                if found.is_none() {
                    alike.push(state);
                    accepting.push(false);
                }
                watch.include(state, Forward, &past)?;
                watch.include(state, Backward, future)?;
                match last {
                    None => starts.push(state),
                    Some((source, symbol)) if transitions.insert((source, symbol, state)) => {
                        watch.link(source, Some(symbol), state)?;
                    }
                    Some(_) => {}
                }
                budget.hold(held + watch.bytes() + 48 * transitions.len())?;
                if let Some(&symbol) = trace.get(position) {
                    past.copy_from_slice(watch.summary(state, Forward));
                    rules.extend(&mut past, Forward, symbol);
                    last = Some((state, symbol));
                } else {
                    accepting[state.index()] = true;
                }
            }
        }
        // An automaton sorts its transitions, so the order of the set does not show.
        Ok(with_one_start(&traces.alphabet, &starts, &accepting, Vec::from_iter(transitions)))
    }
}

/// The summary of what is ahead of each position, from the last to the first.
fn futures(trace: &[Symbol], rules: &Rules, budget: &Budget) -> Result<Vec<u64>, Exhausted> {
    let mut future = rules.empty_summary(Backward);
    let mut futures = future.clone();
    for &symbol in trace.iter().rev() {
        budget.spend(future.len())?;
        rules.extend(&mut future, Backward, symbol);
        futures.extend(&future);
    }
    Ok(futures)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::mining::miners::ktail::KTail;
    use crate::mining::miners::rules::Relation;
    use crate::mining::miners::rules::naive::{Rule, bracketed_traces, breaks, rules_of};
    use crate::models::automata::testing::{Word, language, seeded, trace_set};

    fn mine(miner: &dyn Miner, traces: &TraceSet) -> Nfa {
        miner.mine(traces, Seed::new(1), &Budget::unlimited()).unwrap()
    }

    fn mined_rules(words: &[Word], support: f64) -> Vec<Rule> {
        let mut rules = rules_of(words, support);
        rules.retain(|rule| rule.1 != Relation::NeverFollowed);
        rules
    }

    /// Starts from one state for each position, and checks the whole automaton for each merge.
    fn by_definition(words: &[Word], k: usize, rules: &[Rule]) -> Nfa {
        let traces = trace_set(words);
        let positions: Vec<_> = (traces.positive.iter())
            .flat_map(|trace| (0..=trace.len()).map(move |at| (at == 0, &trace[at..])))
            .collect();
        let automaton = |states: &[StateId]| {
            let mut initial = Vec::new();
            let mut steps = Vec::new();
            let mut accepting = vec![false; states.len()];
            for (at, &(is_first, rest)) in positions.iter().enumerate() {
                initial.extend(is_first.then_some(states[at]));
                accepting[states[at].index()] |= rest.is_empty();
                steps.extend(rest.first().map(|&symbol| (states[at], symbol, states[at + 1])));
            }
            Nfa::new(traces.alphabet.clone(), initial, accepting, &steps)
        };
        let window = |at: usize| positions[at].1.iter().take(k);
        let mut states: Vec<_> = (0..positions.len()).map(StateId::new).collect();
        for at in 0..positions.len() {
            for other in (0..=at).filter(|&other| window(other).eq(window(at))) {
                if other == at || states[other].index() == other {
                    states[at] = StateId::new(other);
                    if !breaks(&automaton(&states), rules) {
                        break;
                    }
                }
            }
        }
        automaton(&states)
    }

    proptest! {
        #![proptest_config(seeded(150))]

        #[test]
        fn it_breaks_no_rule_that_it_mined(words in bracketed_traces(), k in 0..4usize, support in 0.0..1.0) {
            let model = mine(&TemporalKTail { k, support }, &trace_set(&words));
            prop_assert!(!breaks(&model, &mined_rules(&words, support)));
        }

        #[test]
        fn it_follows_its_definition(words in bracketed_traces(), k in 0..3usize, support in 0.0..1.0) {
            let model = mine(&TemporalKTail { k, support }, &trace_set(&words));
            let expected = by_definition(&words, k, &mined_rules(&words, support));
            prop_assert_eq!(language(&model, 4), language(&expected, 4));
        }
    }

    #[test]
    fn a_shared_stretch_remembers_which_bracket_is_open() {
        let words = ["aeefb", "ceefd"].map(|word| word.chars().map(String::from).collect::<Word>());
        // Labels of negative traces push the others past the first word of a set.
        let mut alphabet =
            crate::models::automata::Alphabet::from_iter((0..62).map(|n| n.to_string()));
        let mut positive = crate::models::automata::Words::default();
        for word in &words {
            positive.push(word.iter().map(|label| alphabet.intern(label)));
        }
        let traces = TraceSet { alphabet: Arc::new(alphabet), positive, ..TraceSet::default() };
        let rules = mined_rules(&words, 0.2);
        assert!(breaks(&mine(&KTail { k: 2 }, &traces), &rules));
        let model = mine(&TemporalKTail { k: 2, support: 0.2 }, &traces);
        assert_eq!(language(&model, 9), words.into());
    }
}
