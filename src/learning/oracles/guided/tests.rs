//! The guided oracle on systems that hide their states in typical ways.

use super::{Guided, Sampling, Tester, Verdict};
use crate::base::budget::Budget;
use crate::base::random::Seed;
use crate::learning::{
    Assurance, Machine, Outputs, Reference, Report, Session, State, Teacher, choose_learner,
    choose_oracle,
};
use crate::models::automata::{Alphabet, Symbol};

fn system(
    [states, width]: [usize; 2],
    step: impl Fn(State, usize) -> (State, &'static str),
) -> Reference {
    let outputs = Outputs::default();
    let mut machine = Machine::new(width, states);
    for state in 0..states {
        for input in 0..width {
            let (target, output) = step(state, input);
            machine.set(state, Symbol(input as u32), target, outputs.intern(output));
        }
    }
    let inputs: Alphabet = (0..width).map(|input| format!("i{input}")).collect();
    Reference::new(&machine.to_mealy(&inputs, &outputs)).unwrap()
}

fn learn(system: &Reference, oracle: &str, seed: u64) -> Report {
    let budget = Budget::unlimited();
    let learner = choose_learner("ttt").unwrap().value;
    let oracle = choose_oracle(oracle).unwrap().value;
    let mut session = Session::simulated(system, learner, oracle, Seed::new(seed), &budget);
    session.learn().unwrap();
    session.report()
}

fn assert_is_learned(system: &Reference) {
    for seed in 1..=5 {
        assert_eq!(learn(system, "guided", seed).correct, Some(true), "seed {seed}");
    }
}

/// Each of ten steps takes one input of thirty, and any other ends the session.
fn handshake() -> Reference {
    const ENDED: State = 10;
    system([ENDED + 1, 30], |state, input| {
        let is_expected = state != ENDED && input == state * 7 % 30;
        if is_expected { (state + 1, "ok") } else { (ENDED, "refused") }
    })
}

#[test]
fn a_narrow_way_between_dead_ends_is_followed_to_its_end() {
    assert_is_learned(&handshake());
}

#[test]
fn a_counter_is_found_among_inputs_that_do_nothing() {
    assert_is_learned(&system([6, 4], |count, input| match input {
        0 if count == 5 => (count, "full"),
        0 => (count + 1, "ok"),
        1 => (0, "ok"),
        _ => (count, "ok"),
    }));
}

#[test]
fn an_automaton_is_learned_through_an_input_that_only_reveals() {
    const REVEAL: usize = 4;
    const SINK: State = 6;
    // It accepts after every second input, as long as the inputs follow one cycle.
    assert_is_learned(&system([SINK + 1, REVEAL + 1], |state, input| match input {
        REVEAL => (state, if state != SINK && state % 2 == 0 { "yes" } else { "no" }),
        _ if state != SINK && input == state % REVEAL => ((state + 1) % SINK, ""),
        _ => (SINK, ""),
    }));
}

#[test]
fn the_tests_that_are_claimed_grow_in_step_with_the_effort() {
    let handshake = handshake();
    let tests = |oracle| match learn(&handshake, oracle, 1).assurance {
        Some(Assurance::Sampled { tests, .. }) => tests,
        other => panic!("{other:?}"),
    };
    assert_eq!(tests("guided:effort=150"), 3 * tests("guided:effort=50"));
}

#[test]
fn a_hard_counterexample_prolongs_later_testing_and_leaves_the_claim_alone() {
    let (handshake, budget) = (handshake(), Budget::unlimited());
    let hypothesis = handshake.machine().minimised(&budget).unwrap();
    let test = |hardest| {
        let mut teacher = Teacher::new(handshake.black_box(1), &budget);
        let mut guided = Guided { effort: 10, sampling: Sampling::default(), hardest };
        match guided.test(&hypothesis, &mut teacher, Seed::new(1)).unwrap() {
            Verdict::Accepted(assurance) => (assurance, teacher.cost().resets),
            Verdict::Refuted(word) => panic!("{word:?}"),
        }
    };
    let [fresh, easy, hard, harder, hardest] = [0.0, 0.1, 0.25, 1.0, 4.0].map(test);
    assert_eq!((fresh, harder), (easy, hardest));
    assert_eq!(fresh.0, harder.0);
    assert!(fresh.1 < hard.1 && hard.1 < harder.1);
}

#[test]
fn a_system_of_one_state_and_one_input_gets_the_extra_tests() {
    let report = learn(&system([1, 1], |_, _| (0, "same")), "guided:effort=1", 1);
    assert_eq!(report.assurance, Some(Assurance::sampled(51, 1)));
}
