use std::ops::RangeBounds;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::base::budget::Budget;
use crate::base::random::Seed;
use crate::learning::{
    Cost, LEARNERS, LearnError, Output, Reference, Session, Sul, choose_learner, choose_oracle,
    random_machine,
};
use crate::models::automata::Symbol;

const ORACLE: &str = "hybrid-ads:tests=1000";

fn learners() -> impl Iterator<Item = &'static str> {
    LEARNERS.iter().map(|kind| kind.description.name)
}

fn machine(states: usize, seed: u64) -> Reference {
    let mealy = random_machine([states, 3, 3], Seed::new(seed), &Budget::unlimited());
    Reference::new(&mealy.unwrap()).unwrap()
}

fn simulated<'a>(reference: &'a Reference, names: [&str; 2], budget: &'a Budget) -> Session<'a> {
    let learner = choose_learner(names[0]).unwrap().value;
    let oracle = choose_oracle(names[1]).unwrap().value;
    Session::simulated(reference, learner, oracle, Seed::new(1), budget)
}

#[derive(Clone, Copy)]
enum Mishap {
    /// The output is the next one of the three.
    Garbled,
    /// The input never arrives, so the state is wrong too.
    Lost,
}

/// Gets the number of steps of all instances so far, and the inputs since the reset.
type Mishaps = Arc<dyn Fn(u64, &[Symbol]) -> Option<Mishap> + Send + Sync>;

struct Unlucky {
    system: Box<dyn Sul>,
    steps: Arc<AtomicU64>,
    word: Vec<Symbol>,
    mishaps: Mishaps,
}

impl Sul for Unlucky {
    fn reset(&mut self) -> Result<(), String> {
        self.word.clear();
        self.system.reset()
    }

    fn step(&mut self, input: Symbol) -> Result<Output, String> {
        self.word.push(input);
        match (self.mishaps)(self.steps.fetch_add(1, Ordering::Relaxed), &self.word) {
            None => self.system.step(input),
            Some(Mishap::Garbled) => Ok(Output((self.system.step(input)?.0 + 1) % 3)),
            Some(Mishap::Lost) => Ok(Output::NONE),
        }
    }
}

/// Also gives the number of steps that the instances take.
fn unlucky<'a>(
    reference: &'a Reference,
    (learner, instances): (&str, usize),
    budget: &'a Budget,
    mishaps: impl Fn(u64, &[Symbol]) -> Option<Mishap> + Send + Sync + 'static,
) -> (Session<'a>, Arc<AtomicU64>) {
    let mishaps: Mishaps = Arc::new(mishaps);
    let steps = Arc::<AtomicU64>::default();
    let mut system = reference.black_box(instances);
    let spoil = |system| {
        let unlucky =
            Unlucky { system, steps: steps.clone(), word: Vec::new(), mishaps: mishaps.clone() };
        Box::new(unlucky) as _
    };
    system.instances = system.instances.into_iter().map(spoil).collect();
    let learner = choose_learner(learner).unwrap().value;
    let oracle = choose_oracle(ORACLE).unwrap().value;
    (Session::new(system, learner, oracle, Seed::new(1), budget).judged_by(reference), steps)
}

fn happens(step: u64, chance: f64) -> bool {
    Seed::new(step).stream().chance(chance)
}

#[track_caller]
fn assert_within(value: f64, range: impl RangeBounds<f64>) {
    assert!(range.contains(&value), "{value}");
}

#[test]
fn on_a_reliable_system_the_guard_changes_nothing_but_for_a_few_repeats() {
    let reference = machine(20, 1);
    let guarded = reference.clone().flaky(0.0);
    let budget = Budget::unlimited();
    for learner in learners() {
        let [plain, careful] = [&reference, &guarded].map(|reference| {
            let mut session = simulated(reference, [learner, ORACLE], &budget);
            session.learn().unwrap();
            session.report()
        });
        let flakiness = careful.flakiness.unwrap();
        let total = plain.learning + plain.testing;
        assert_eq!((plain.flakiness, flakiness.wrong, flakiness.mended), (None, 0, 0));
        assert_eq!(careful.learning + careful.testing, total + flakiness.repeats, "{learner}");
        assert_within(flakiness.repeats.symbols as f64 / total.symbols as f64, ..0.1);
    }
}

#[test]
fn every_learner_gets_through_noise_and_its_rate_is_seen() {
    let budget = Budget::unlimited();
    let (mut mended, mut wrong, mut answers) = (0, 0, 0);
    for (seed, learner) in (0..15).zip(learners().collect::<Vec<_>>().into_iter().cycle()) {
        let reference = machine(15, seed).flaky(0.01);
        for oracle in ["perfect", ORACLE] {
            let method = (choose_learner(learner).unwrap(), choose_oracle(oracle).unwrap());
            // With one seed, all runs would have their wrong answers at the same steps.
            let seed = Seed::new(seed).named(oracle);
            let mut session =
                Session::simulated(&reference, method.0.value, method.1.value, seed, &budget);
            session.learn().unwrap();
            let report = session.report();
            assert_eq!((report.states, report.correct), (15, Some(true)), "{learner}, {oracle}");
            let seen = report.flakiness.unwrap();
            mended += seen.mended;
            wrong += seen.wrong;
            answers += seen.answers;
        }
    }
    assert!(mended > 20, "{mended}");
    assert_within(wrong as f64 / answers as f64, 0.009..0.011);
}

#[test]
fn false_states_do_not_breed() {
    // With two outputs states are alike for long, and a wrong answer sets many apart.
    let budget = Budget::unlimited();
    for seed in 0..5 {
        let mealy = random_machine([40, 6, 2], Seed::new(seed), &budget).unwrap();
        let reliable = Reference::new(&mealy).unwrap();
        let [usual, noisy] = [reliable.clone(), reliable.flaky(0.005)].map(|reference| {
            let mut session = simulated(&reference, ["lsharp", "perfect"], &budget);
            session.learn().unwrap();
            session.report().learning.symbols as f64
        });
        assert_within(noisy / usual, ..3.0);
    }
}

#[test]
fn lost_inputs_are_got_over_and_every_step_is_counted() {
    let reference = machine(15, 2);
    let budget = Budget::unlimited();
    for who in learners().flat_map(|learner| [(learner, 1), (learner, 3)]) {
        let mishaps = |step, _: &[_]| happens(step, 0.005).then_some(Mishap::Lost);
        let (mut session, steps) = unlucky(&reference, who, &budget, mishaps);
        session.learn().unwrap();
        let report = session.report();
        assert_eq!((report.states, report.correct), (15, Some(true)), "{who:?}");
        assert_eq!((report.learning + report.testing).symbols, steps.load(Ordering::Relaxed));
        assert!(report.flakiness.unwrap().repeats != Cost::default());
    }
}

#[test]
fn wherever_one_answer_is_wrong_the_model_is_right() {
    let reference = machine(4, 3);
    let budget = Budget::unlimited();
    for (unlucky_step, learner) in (0..150).zip(["lsharp", "ttt"].into_iter().cycle()) {
        let mishaps = move |step, _: &[_]| (step == unlucky_step).then_some(Mishap::Garbled);
        let (mut session, _) = unlucky(&reference, (learner, 1), &budget, mishaps);
        session.learn().unwrap();
        let report = session.report();
        assert_eq!((report.states, report.correct), (4, Some(true)), "step {unlucky_step}");
        assert!(report.flakiness.unwrap().wrong <= 1);
    }
}

#[test]
fn no_state_rests_on_one_wrong_answer() {
    let reference = machine(1, 3);
    let budget = Budget::unlimited();
    for (unlucky_step, learner) in (0..40).flat_map(|step| learners().map(move |it| (step, it))) {
        let mishaps = move |step, _: &[_]| (step == unlucky_step).then_some(Mishap::Garbled);
        let (mut session, _) = unlucky(&reference, (learner, 1), &budget, mishaps);
        session.learn().unwrap();
        assert!(session.rounds().iter().all(|round| round.states == 1), "{learner} {unlucky_step}");
    }
}

#[test]
fn a_choice_is_named_with_its_query_even_among_noise() {
    let reference = machine(10, 4);
    let budget = Budget::unlimited();
    let choice = [Symbol(1), Symbol(2)];
    for (share, noise) in [(0.5, 0.0), (0.2, 0.0), (0.8, 0.0), (0.3, 0.002)] {
        let mishaps = move |step, word: &[_]| {
            happens(step, if word == choice { share } else { noise }).then_some(Mishap::Garbled)
        };
        let error = unlucky(&reference, ("lsharp", 1), &budget, mishaps).0.learn().unwrap_err();
        let LearnError::Nondeterministic { query, earlier, now, .. } = error else {
            panic!("{error}")
        };
        assert_eq!(query, reference.inputs().spell(&choice));
        assert_ne!(earlier, now);
    }
}

#[test]
fn a_system_that_changes_is_not_taken_for_a_flaky_one() {
    let reference = machine(10, 4);
    let budget = Budget::unlimited();
    let mishaps = |step, _: &[_]| (step > 500).then_some(Mishap::Garbled);
    let error = unlucky(&reference, ("lsharp", 1), &budget, mishaps).0.learn().unwrap_err();
    assert!(matches!(error, LearnError::Nondeterministic { .. }), "{error}");
}
