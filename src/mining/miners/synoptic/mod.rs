//! Synoptic: a graph with one node for each label is refined until it obeys the mined rules, and
//! then coarsened for as long as it does.

mod graph;
mod partitions;
mod paths;

use std::sync::Arc;

use partitions::{Event, Partitions};
use paths::{Paths, Role};

use super::reshape::quotient;
use super::rules::Direction::{Backward, Forward};
use super::rules::{RELATIONS, Relation, Rules, Watch};
use super::{MineError, Miner};
use crate::base::budget::{Budget, Exhausted};
use crate::base::parameters::{Description, Kind, Parameter};
use crate::base::random::Seed;
use crate::models::automata::{Nfa, StateId, Symbol, TraceSet};

pub(super) const KIND: Kind<Arc<dyn Miner>> = Kind {
    description: Description::new(
        "synoptic",
        "Splits a graph of the labels until it obeys the temporal rules of the traces",
    )
    .with(&[Parameter::whole(
        "coarsen",
        [0, 1, 1],
        "1 merges nodes again wherever the rules allow",
    )]),
    build: |arguments| Arc::new(Synoptic { coarsen: arguments.count("coarsen") == 1 }),
};

#[derive(Debug)]
struct Synoptic {
    coarsen: bool,
}

impl Miner for Synoptic {
    fn mine(&self, traces: &TraceSet, _: Seed, budget: &Budget) -> Result<Nfa, MineError> {
        let rules = Rules::all(traces, budget)?;
        let mut partitions = Partitions::new(traces, rules.bytes(), budget)?;
        // A split only removes paths, so a rule that holds once holds for good.
        for label in partitions.labels() {
            for relation in RELATIONS {
                let roles = roles(&partitions, &rules, relation, label);
                let mut paths = Paths::new(partitions.graph(), roles, budget)?;
                while let Some(path) = paths.shortest(partitions.graph())? {
                    let old = partitions.split_along(&path)?;
                    paths.note_split(partitions.graph(), old)?;
                }
            }
        }
        let (model, events) = partitions.into_nfa(&traces.alphabet);
        Ok(if self.coarsen { coarsen(&model, &events, &rules, budget)? } else { model })
    }
}

/// What each partition is to the paths that break some rule with this relation to `label`.
fn roles(partitions: &Partitions, rules: &Rules, relation: Relation, label: Symbol) -> Vec<Role> {
    let is_premise = |event| match event {
        Event::Start => relation == Relation::Followed && rules.is_inevitable(label),
        Event::Label(premise) => rules.holds(premise, relation, label),
        Event::End => false,
    };
    let role = |&event: &Event| {
        let is_premise = is_premise(event);
        let is_label = event == Event::Label(label);
        match relation {
            Relation::Followed => {
                Role { is_source: is_premise, is_goal: event == Event::End, is_avoided: is_label }
            }
            Relation::Preceded => {
                Role { is_source: event == Event::Start, is_goal: is_premise, is_avoided: is_label }
            }
            Relation::NeverFollowed => {
                Role { is_source: is_premise, is_goal: is_label, is_avoided: false }
            }
        }
    };
    partitions.events().iter().map(role).collect()
}

/// Merges each state into the first with the same event that the rules allow. A merge only adds
/// paths, so one that is refused would be refused later too.
fn coarsen(
    model: &Nfa,
    events: &[Event],
    rules: &Rules,
    budget: &Budget,
) -> Result<Nfa, Exhausted> {
    let mut watch = Watch::new(rules, budget);
    for _ in events {
        watch.add_state();
        budget.hold(watch.bytes())?;
    }
    for (source, symbol, target) in model.graph().transitions() {
        watch.link(source, Some(symbol), target)?;
        budget.hold(watch.bytes())?;
    }
    for &state in model.initial() {
        watch.include(state, Forward, &rules.empty_summary(Forward))?;
    }
    for state in model.accepting_states() {
        watch.include(state, Backward, &rules.empty_summary(Backward))?;
    }
    let mut leaders: Vec<_> = model.graph().states().collect();
    let mut kept: Vec<Vec<StateId>> = vec![Vec::new(); model.alphabet().len()];
    for (state, event) in model.graph().states().zip(events) {
        let Event::Label(symbol) = event else { continue };
        let alike = &mut kept[symbol.index()];
        budget.spend((1 + alike.len()) * rules.summary_width())?;
        let [past, future] = [Forward, Backward].map(|direction| watch.summary(state, direction));
        if let Some(&leader) = alike.iter().find(|&&other| watch.admits(other, past, future)) {
            leaders[state.index()] = leader;
            watch.link(state, None, leader)?;
            watch.link(leader, None, state)?;
        } else {
            alike.push(state);
        }
    }
    Ok(quotient(model, &leaders))
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::graph::{Graph, Partition};
    use super::*;
    use crate::mining::miners::rules::naive::{LABELS, Rule, bracketed_traces, breaks, rules_of};
    use crate::models::automata::testing::{Word, language, seeded, small_traces, trace_set};

    fn mine(coarsen: bool, words: &[Word]) -> Nfa {
        Synoptic { coarsen }.mine(&trace_set(words), Seed::new(1), &Budget::unlimited()).unwrap()
    }

    fn all_rules(words: &[Word]) -> Vec<Rule> {
        let is_inevitable =
            |label: &&str| words.iter().all(|word| word.iter().any(|other| other == label));
        let inevitable =
            LABELS.into_iter().filter(is_inevitable).map(|label| ("^", Relation::Followed, label));
        rules_of(words, 0.0).into_iter().chain(inevitable).collect()
    }

    fn breadth_first(graph: &Graph, roles: &[Role]) -> Option<Vec<Partition>> {
        let mut seen = Vec::from_iter(roles.iter().map(|role| role.is_source));
        let sources = (0..).zip(roles).filter(|(_, role)| role.is_source);
        let mut open = VecDeque::from_iter(sources.map(|(source, _)| vec![source]));
        while let Some(path) = open.pop_front() {
            for next in graph.successors(path[path.len() - 1]) {
                let longer = [&path[..], &[next]].concat();
                let role = roles[next as usize];
                if role.is_goal {
                    return Some(longer);
                }
                if !role.is_avoided && !std::mem::replace(&mut seen[next as usize], true) {
                    open.push_back(longer);
                }
            }
        }
        None
    }

    proptest! {
        #![proptest_config(seeded(150))]

        #[test]
        fn kept_distances_give_the_path_of_a_new_search(words in vec(vec("[a-d]", 0..40), 1..4)) {
            let traces = trace_set(&words);
            let budget = Budget::unlimited();
            let rules = Rules::all(&traces, &budget).unwrap();
            let mut partitions = Partitions::new(&traces, 0, &budget).unwrap();
            for label in partitions.labels() {
                for relation in RELATIONS {
                    let roles = |partitions: &Partitions| roles(partitions, &rules, relation, label);
                    let mut paths = Paths::new(partitions.graph(), roles(&partitions), &budget).unwrap();
                    loop {
                        let path = paths.shortest(partitions.graph()).unwrap();
                        prop_assert_eq!(&path, &breadth_first(partitions.graph(), &roles(&partitions)));
                        let Some(path) = path else { break };
                        let old = partitions.split_along(&path).unwrap();
                        paths.note_split(partitions.graph(), old).unwrap();
                    }
                }
            }
        }

        #[test]
        fn it_accepts_its_input_and_breaks_no_rule(words in prop_oneof![bracketed_traces(), small_traces()], coarsen: bool) {
            let model = mine(coarsen, &words);
            let traces = trace_set(&words);
            prop_assert!(!breaks(&model, &all_rules(&words)));
            let accepted = model.count_accepted(&traces.positive, &traces.alphabet, &Budget::unlimited());
            prop_assert_eq!(accepted, Ok(words.len()));
        }

        #[test]
        fn merging_any_two_states_of_one_label_would_break_a_rule(words in bracketed_traces()) {
            let model = mine(true, &words);
            let rules = all_rules(&words);
            let mut entries: Vec<_> = model.graph().transitions().map(|(_, symbol, target)| (symbol, target)).collect();
            entries.sort_unstable();
            entries.dedup();
            for (index, &(symbol, state)) in entries.iter().enumerate() {
                for &(_, other) in entries[..index].iter().filter(|entry| entry.0 == symbol) {
                    let mut leaders: Vec<_> = model.graph().states().collect();
                    leaders[state.index()] = other;
                    prop_assert!(breaks(&quotient(&model, &leaders), &rules));
                }
            }
        }

        #[test]
        fn the_order_of_the_traces_does_not_matter(mut words in bracketed_traces()) {
            let before = language(&mine(true, &words), 6);
            words.reverse();
            prop_assert_eq!(language(&mine(true, &words), 6), before);
        }
    }
}
