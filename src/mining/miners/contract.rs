//! What every built-in miner must do.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use proptest::prelude::*;

use super::{MINERS, MineError, Miner, choose};
use crate::base::budget::{Budget, Cancellation, Exhausted};
use crate::base::random::Seed;
use crate::models::automata::TraceSet;
use crate::models::automata::testing::{
    Word, labelled_traces, language, seeded, small_traces, trace_set,
};

/// Settings that take other paths than the defaults do.
const VARIANTS: &[&str] = &[
    "ktail-merge:k=0",
    "ktail-merge:included=1,repeat=1,ending=1",
    "temporal-ktail:k=0,support=0",
    "gk-tail:k=0,context=0,limit=1",
    "gk-tail:whole=1",
    "markov:order=1",
    "sk-strings:s=0,either=1",
    "sk-strings:k=0,s=1",
    "alergia:alpha=0",
    "alergia:alpha=1,same_label=0",
];

/// Settings that drop rare behaviour, and so do not promise to accept their input.
const FILTERS: &[&str] = &["markov:count=2", "markov:probability=0.4"];

/// Each miner with whether it promises to accept its positive traces.
fn all_miners() -> impl Iterator<Item = (Arc<dyn Miner>, bool)> {
    let defaults = MINERS.iter().map(|kind| kind.description.name);
    let texts = defaults.chain(VARIANTS.iter().chain(FILTERS).copied());
    texts.map(|text| (choose(text).unwrap().value, !FILTERS.contains(&text)))
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_miner_is_repeatable_and_accepts_its_input(words in small_traces(), mut negative in small_traces()) {
        negative.retain(|word| !words.contains(word));
        let traces = labelled_traces(&words, &negative);
        let budget = Budget::unlimited();
        for (miner, accepts_input) in all_miners() {
            let model = miner.mine(&traces, Seed::new(1), &budget).unwrap();
            let found = miner.findings(&traces, Seed::new(1), &budget).unwrap();
            prop_assert_eq!(&model, &found.model);
            prop_assert!(found.weights.is_none_or(|weights| *weights.nfa() == model));
            prop_assert!(found.notes.iter().all(|note| note.ends_with('.')), "{:?}", found.notes);
            let accepted = model.count_accepted(&traces.positive, &traces.alphabet, &budget);
            prop_assert!(!accepts_input || accepted == Ok(words.len()), "{miner:?}");
        }
    }

    #[test]
    fn a_miner_that_needs_negative_traces_leaves_one_state_without_them(words in small_traces()) {
        for (miner, _) in all_miners().filter(|(miner, _)| miner.needs_negative_traces()) {
            let model = miner.mine(&trace_set(&words), Seed::new(1), &Budget::unlimited()).unwrap();
            prop_assert_eq!(model.state_count(), 1, "{:?}", miner);
        }
    }

    #[test]
    fn miners_that_do_not_generalise_accept_nothing_else(words in small_traces()) {
        for name in ["pta", "ktail:k=1000", "ktail-merge:k=1000", "temporal-ktail:k=1000", "gk-tail:k=1000"] {
            let miner = choose(name).unwrap().value;
            let model = miner.mine(&trace_set(&words), Seed::new(1), &Budget::unlimited()).unwrap();
            prop_assert_eq!(language(&model, 9), words.iter().cloned().collect::<BTreeSet<Word>>());
        }
    }
}

#[test]
fn a_miner_obeys_its_budget() {
    let labels: Vec<String> = (0..50_000).map(|number| number.to_string()).collect();
    let traces = TraceSet::from_labels([labels.iter().map(String::as_str)]);
    let cancellation = Cancellation::default();
    cancellation.cancel();
    for (miner, _) in all_miners() {
        for (budget, reason) in [
            (Budget::new(Duration::ZERO, usize::MAX), Exhausted::Time),
            (Budget::new(Duration::MAX, 10_000), Exhausted::Memory),
            (Budget::unlimited().cancelled_by(&cancellation), Exhausted::Cancelled),
        ] {
            let result = miner.mine(&traces, Seed::new(1), &budget);
            assert_eq!(result.err(), Some(MineError::Exhausted(reason)), "{miner:?}");
        }
    }
}

#[test]
fn a_miner_has_a_page_that_gives_its_parameters() {
    for description in MINERS.iter().map(|kind| kind.description) {
        let path = format!("{}/docs/miners/{}.md", env!("CARGO_MANIFEST_DIR"), description.name);
        let page = std::fs::read_to_string(&path).expect(&path);
        assert_eq!(page.lines().next(), Some(&*format!("# {}", description.name)));
        for parameter in description.parameters {
            assert!(page.contains(&format!("`{}`", parameter.name)), "{path}: {}", parameter.name);
        }
    }
}
