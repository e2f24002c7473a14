use std::sync::Arc;

use proptest::prelude::*;

use crate::base::budget::{Budget, Exhausted};
use crate::base::random::Seed;
use crate::learning::*;
use crate::models::automata::testing::{seeded, small_mealy};
use crate::models::automata::{Alphabet, Mealy, MealyEdge, StateId, Symbol};

fn session<'a>(
    system: &'a Reference,
    old: Option<&Mealy>,
    oracle: &str,
    budget: &'a Budget,
) -> Session<'a> {
    let learner = choose_learner("lsharp").unwrap().value;
    let oracle = choose_oracle(oracle).unwrap().value;
    let mut session = Session::simulated(system, learner, oracle, Seed::new(1), budget);
    old.into_iter().for_each(|old| session.start_from(old.clone()));
    session
}

fn report(system: &Mealy, old: Option<&Mealy>, oracle: &str) -> Report {
    let (system, budget) = (Reference::new(system).unwrap(), Budget::unlimited());
    let mut session = session(&system, old, oracle, &budget);
    session.learn().unwrap();
    session.report()
}

fn random(size: [usize; 3], seed: u64) -> Mealy {
    random_machine(size, Seed::new(seed), &Budget::unlimited()).unwrap()
}

fn with_transitions(mealy: &Mealy, states: usize, transitions: Vec<(StateId, MealyEdge)>) -> Mealy {
    Mealy::new(
        mealy.inputs().clone(),
        mealy.outputs().clone(),
        states,
        mealy.initial(),
        transitions,
    )
}

/// An equivalent machine with two copies of each state.
fn doubled(mealy: &Mealy, seed: u64) -> Mealy {
    let (mut stream, count) = (Seed::new(seed).stream(), mealy.state_count());
    let mut transitions = Vec::new();
    for copy in [0, count] {
        for (source, edge) in mealy.transitions() {
            let target = StateId::new(edge.target.index() + count * stream.below(2));
            transitions.push((StateId::new(source.index() + copy), MealyEdge { target, ..edge }));
        }
    }
    with_transitions(mealy, 2 * count, transitions)
}

/// Some transitions are given another target, given another output or dropped.
fn changed(mealy: &Mealy, changes: usize, seed: u64) -> Mealy {
    let (mut stream, count) = (Seed::new(seed).stream(), mealy.state_count());
    let mut transitions: Vec<_> = mealy.transitions().collect();
    for _ in 0..changes.min(transitions.len()) {
        let at = stream.below(transitions.len());
        match stream.below(3) {
            0 => transitions[at].1.target = StateId::new(stream.below(count)),
            1 => transitions[at].1.output = Symbol(stream.below(mealy.outputs().len()) as u32),
            _ => _ = transitions.swap_remove(at),
        }
    }
    with_transitions(mealy, count, transitions)
}

/// The same transitions, with the labels in reverse order and the first of them unknown.
fn relabelled(mealy: &Mealy) -> Mealy {
    let [inputs, outputs] = [mealy.inputs(), mealy.outputs()].map(|alphabet| {
        let mut labels: Vec<_> = alphabet.labels().skip(1).chain(["unknown"]).collect();
        labels.reverse();
        Arc::new(labels.into_iter().collect::<Alphabet>())
    });
    let transitions: Vec<_> = mealy.transitions().collect();
    Mealy::new(inputs, outputs, mealy.state_count(), mealy.initial(), transitions)
}

/// A system and an old model, which is related to it in one of many ways or not at all.
fn versions() -> impl Strategy<Value = [Mealy; 2]> {
    let sized = (1..14usize, 1..5usize, any::<u64>())
        .prop_map(|(states, inputs, seed)| random([states, inputs, 2], seed));
    let machine = prop_oneof![small_mealy(), sized].boxed();
    (machine.clone(), machine, 0..5, 0..6usize, any::<u64>()).prop_map(
        |(first, second, relation, changes, seed)| {
            let larger = changed(&doubled(&first, seed), changes, !seed);
            match relation {
                0 => [first, second],
                1 => [first, larger],
                2 => [larger, first],
                3 => [changed(&first, changes, seed), first],
                _ => [larger, relabelled(&first)],
            }
        },
    )
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_old_model_leads_to_the_minimal_machine_at_each_width([system, old] in versions()) {
        let (system, budget) = (Reference::new(&system).unwrap(), Budget::unlimited());
        for oracle in ["perfect", "bounded:length=2", "random-walk:tests=3,length=30"] {
            let mut session = session(&system, Some(&old), oracle, &budget);
            for width in [1, 2, usize::MAX] {
                session.use_inputs(width);
                session.learn().unwrap();
                while let Some(word) = session.hypothesis().difference(system.machine(), &budget).unwrap() {
                    prop_assert!(oracle != "perfect");
                    prop_assert!(oracle != "bounded:length=2" || word.len() > 2);
                    session.refute(word);
                    session.learn().unwrap();
                }
                let learned = session.hypothesis();
                prop_assert_eq!(learned.width(), width.min(system.machine().width()));
                prop_assert_eq!(learned.state_count(), learned.minimised(&budget).unwrap().state_count());
            }
        }
    }

    #[test]
    fn a_complete_suite_keeps_its_claim([system, old] in versions(), extra in 0..2) {
        let states = report(&system, None, "perfect").states;
        for oracle in ["w", "wp"] {
            let report = report(&system, Some(&old), &format!("{oracle}:extra_states={extra}"));
            let Some(Assurance::Bounded { states: bound }) = report.assurance else { panic!() };
            prop_assert!(report.states <= states);
            prop_assert!(bound < states || (report.correct, report.states) == (Some(true), states));
        }
    }

    /// Plain L# promises as much, however weak the oracle is.
    #[test]
    fn an_accepted_model_has_no_state_too_many_and_is_right_if_it_has_all([system, old] in versions()) {
        let states = report(&system, None, "perfect").states;
        let report = report(&system, Some(&old), "random-walk:tests=1,length=1");
        prop_assert!(report.states <= states);
        prop_assert_eq!(report.correct, Some(report.states == states));
    }
}

#[test]
fn a_right_model_is_the_first_hypothesis_and_is_tested_as_hard_as_any() {
    let system = random([30, 4, 3], 1);
    let old = doubled(&system, 1);
    let proved = report(&system, Some(&old), "perfect");
    assert_eq!((proved.states, proved.rounds, proved.learning), (30, 1, Cost::default()));

    let [afresh, tested] =
        [None, Some(&old)].map(|old| report(&system, old, "random-wp:tests=500"));
    assert_eq!((tested.rounds, tested.symbols_until_correct), (1, Some(0)));
    assert_eq!(tested.assurance, afresh.assurance);
}

#[test]
fn a_small_change_is_cheap_and_an_unrelated_model_costs_little() {
    let (mut afresh, mut related, mut unrelated) = (0, 0, 0);
    for seed in 0..10 {
        let (near, far) = (random([40, 5, 3], seed), random([40, 5, 3], seed + 10));
        let system = changed(&near, 3, seed);
        let symbols = |old| report(&system, old, "perfect").learning.symbols;
        afresh += symbols(None);
        related += symbols(Some(&near));
        unrelated += symbols(Some(&far));
    }
    assert!(4 * related < afresh, "{related} against {afresh}");
    assert!(4 * unrelated < 5 * afresh, "{unrelated} against {afresh}");
}

#[test]
fn a_learner_that_starts_again_asks_little_that_is_new() {
    let budget = Budget::unlimited();
    for oracle in ["perfect", "random-wp:tests=500"] {
        let (mut first, mut again) = (0, 0);
        for seed in 0..10 {
            let old = random([20, 4, 3], seed);
            let system = Reference::new(&changed(&old, 4, seed)).unwrap();
            let mut session = session(&system, Some(&old), oracle, &budget);
            session.learn().unwrap();
            let before = session.report().learning.symbols;
            session.use_inputs(4);
            session.learn().unwrap();
            first += before;
            again += session.report().learning.symbols - before;
        }
        assert!(5 * again < first, "{oracle}: {again} after {first}");
    }
}

#[test]
fn a_huge_old_model_obeys_the_budget() {
    let system = Reference::new(&random([3, 10, 2], 1)).unwrap();
    let budget = Budget::new(std::time::Duration::MAX, 50_000);
    let result = session(&system, Some(&random([400, 10, 2], 1)), "perfect", &budget).learn();
    assert_eq!(result, Err(Exhausted::Memory.into()));
}
