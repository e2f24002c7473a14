//! What every learner and oracle must do.

use std::collections::{BTreeSet, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use proptest::prelude::*;

use super::*;
use crate::base::budget::{Budget, Cancellation, Exhausted};
use crate::base::random::Seed;
use crate::models::automata::testing::{seeded, small_mealy};
use crate::models::automata::{Mealy, StateId, Symbol};

fn learners() -> impl Iterator<Item = &'static str> {
    LEARNERS.iter().map(|kind| kind.description.name).chain(["lstar:classic=1"])
}

fn session<'a>(reference: &'a Reference, names: [&str; 2], budget: &'a Budget) -> Session<'a> {
    let learner = choose_learner(names[0]).unwrap();
    let oracle = choose_oracle(names[1]).unwrap();
    Session::simulated(reference, learner.value, oracle.value, Seed::new(1), budget)
}

fn blind_session<'a>(system: BlackBox, names: [&str; 2], budget: &'a Budget) -> Session<'a> {
    let learner = choose_learner(names[0]).unwrap();
    let oracle = choose_oracle(names[1]).unwrap();
    Session::new(system, learner.value, oracle.value, Seed::new(1), budget)
}

fn random(size: [usize; 3]) -> Reference {
    Reference::new(&random_machine(size, Seed::new(1), &Budget::unlimited()).unwrap()).unwrap()
}

/// The length of a shortest word that tells two states apart, by a search of all pairs.
fn distance(sides: [&Mealy; 2], start: [StateId; 2]) -> Option<usize> {
    let mut seen = BTreeSet::new();
    let mut open = VecDeque::from([(start, 1)]);
    while let Some((pair, length)) = open.pop_front() {
        let edges = [0, 1].map(|side| sides[side].edges(pair[side]));
        let answers = |side: usize| {
            edges[side]
                .iter()
                .map(move |edge| (edge.input, sides[side].outputs().label(edge.output)))
        };
        if answers(0).ne(answers(1)) {
            return Some(length);
        }
        let next = edges[0].iter().zip(edges[1]).map(|(ours, theirs)| [ours.target, theirs.target]);
        open.extend(next.filter(|&pair| seen.insert(pair)).map(|pair| (pair, length + 1)));
    }
    None
}

fn is_minimal_copy(model: &Mealy, system: &Mealy) -> bool {
    let mut pairs = model.states().flat_map(|a| model.states().map(move |b| [a, b]));
    distance([model, system], [model.initial(), system.initial()]).is_none()
        && pairs.all(|[a, b]| a == b || distance([model; 2], [a, b]).is_some())
}

type Queries = Arc<Mutex<Vec<Vec<Symbol>>>>;

/// Notes what it is asked, and lets `answer` change the outputs.
struct Spy {
    inner: Box<dyn Sul>,
    queries: Queries,
    current: usize,
    answer: fn(&[Vec<Symbol>], Output) -> std::result::Result<Output, String>,
}

impl Sul for Spy {
    fn reset(&mut self) -> std::result::Result<(), String> {
        let mut queries = self.queries.lock().unwrap();
        self.current = queries.len();
        queries.push(Vec::new());
        self.inner.reset()
    }

    fn step(&mut self, input: Symbol) -> std::result::Result<Output, String> {
        let mut queries = self.queries.lock().unwrap();
        queries[self.current].push(input);
        (self.answer)(&queries, self.inner.step(input)?)
    }
}

fn spied_on(
    mut system: BlackBox,
    answer: fn(&[Vec<Symbol>], Output) -> std::result::Result<Output, String>,
) -> (BlackBox, Queries) {
    let queries = Queries::default();
    let spy = |inner| Box::new(Spy { inner, queries: queries.clone(), current: 0, answer }) as _;
    system.instances = system.instances.into_iter().map(spy).collect();
    (system, queries)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn each_learner_finds_the_minimal_machine_from_short_or_long_counterexamples(mealy in small_mealy()) {
let reference = Reference::new(&mealy).unwrap();
let budget = Budget::unlimited();
        for learner in learners() {
            for oracle in ["perfect", "random-walk:tests=20,length=40"] {
                let mut session = session(&reference, [learner, oracle], &budget);
                session.learn().unwrap();
                while let Some(word) = session.hypothesis().difference(reference.machine(), &budget).unwrap() {
                    prop_assert_eq!(session.report().correct, Some(false));
                    session.refute(word);
                    session.learn().unwrap();
                }
                prop_assert!(is_minimal_copy(&session.model(), &mealy), "{} with {}", learner, oracle);
                prop_assert_eq!(session.report().correct, Some(true));
                // A cover automaton for a higher bound may differ only in its transitions.
                prop_assert!(learner == "cover" || session.rounds().is_sorted_by(|a, b| a.states < b.states));
            }
        }
    }

    #[test]
    fn the_perfect_oracle_gives_a_shortest_counterexample(mealy in small_mealy()) {
let reference = Reference::new(&mealy).unwrap();
let budget = Budget::unlimited();
        let mut session = session(&reference, ["kv", "perfect"], &budget);
        while session.round().unwrap().is_none() {
            let found = session.rounds().last().unwrap().counterexample.as_ref().map(Vec::len);
            prop_assert_eq!(found, distance([&session.model(), &mealy], [StateId(0); 2]));
        }
        prop_assert_eq!(session.report().testing, Cost::default());
    }

    #[test]
    fn a_complete_suite_is_right_within_its_bound(mealy in small_mealy(), extra in 0..3) {
let reference = Reference::new(&mealy).unwrap();
let budget = Budget::unlimited();
        let states = reference.machine().minimised(&budget).unwrap().state_count();
        for oracle in ["w", "wp"] {
            let mut session = session(&reference, ["ttt", &format!("{oracle}:extra_states={extra}")], &budget);
            let Assurance::Bounded { states: bound } = session.learn().unwrap() else { panic!() };
            prop_assert!(bound < states || is_minimal_copy(&session.model(), &mealy), "{}", oracle);
        }
    }
}

#[test]
fn each_oracle_finds_an_ordinary_machine_alike_under_one_seed() {
    let reference = random([25, 3, 2]);
    let budget = Budget::unlimited();
    for oracle in ORACLES.iter().map(|kind| kind.description.name) {
        for learner in learners() {
            let [first, second] = [(); 2].map(|()| {
                let mut session = session(&reference, [learner, oracle], &budget);
                session.learn().unwrap();
                session.report()
            });
            assert_eq!((first.states, first.correct), (25, Some(true)), "{learner}, {oracle}");
            let total = (first.learning + first.testing).symbols;
            assert!(first.symbols_until_correct.is_some_and(|symbols| symbols <= total));
            assert_eq!(first, second);
        }
    }
}

#[test]
fn the_count_is_what_the_instances_were_asked_and_one_is_asked_again_only_to_confirm() {
    let reference = random([15, 4, 2]);
    let budget = Budget::unlimited();
    for (learner, instances) in learners().flat_map(|learner| [(learner, 1), (learner, 3)]) {
        let (system, queries) = spied_on(reference.black_box(instances), |_, output| Ok(output));
        let mut session = blind_session(system, [learner, "hybrid-ads:tests=300"], &budget);
        session.learn().unwrap();
        let report = session.report();
        let queries = queries.lock().unwrap();
        let asked = Cost { resets: queries.len() as u64, symbols: queries.concat().len() as u64 };
        assert_eq!((report.states, report.correct), (15, None), "{learner}");
        assert_eq!(report.learning + report.testing, asked, "{learner}");
        let is_old =
            |&at: &usize| queries[..at].iter().any(|earlier| earlier.starts_with(&queries[at]));
        let repeats = (0..queries.len()).filter(is_old).count() as u64;
        let confirmations = report.flakiness.unwrap().repeats.resets;
        assert!(instances > 1 || repeats == confirmations, "{learner}");
    }
}

#[test]
fn a_test_stops_at_its_first_wrong_answer() {
    let reference = random([15, 4, 2]);
    let budget = Budget::unlimited();
    let mut session = session(&reference, ["kv", "random-walk:length=1000"], &budget);
    session.round().unwrap();
    let symbols = session.rounds()[0].counterexample.as_ref().unwrap().len() as u64;
    assert_eq!(session.report().testing, Cost { resets: 1, symbols });
    assert!(symbols < 20);
}

#[test]
fn states_that_differ_only_after_many_inputs_are_found() {
    let mut counter = Machine::new(2, 70);
    let outputs = Outputs::default();
    let budget = Budget::unlimited();
    for state in 0..70 {
        counter.set(state, Symbol(0), (state + 1) % 70, outputs.intern(&(state == 69).to_string()));
    }
    let reference =
        Reference::new(&counter.to_mealy(&["tick", "never"].into_iter().collect(), &outputs))
            .unwrap();
    for learner in learners() {
        let mut session = session(&reference, [learner, "perfect"], &budget);
        session.learn().unwrap();
        assert_eq!(
            (session.report().states, session.model().transition_count()),
            (70, 70),
            "{learner}"
        );
    }
}

#[test]
fn learners_and_oracles_obey_their_budget() {
    let reference = random([400, 10, 2]);
    let cancellation = Cancellation::default();
    cancellation.cancel();
    let oracles = ORACLES.iter().map(|kind| ["kv", kind.description.name]);
    for names in learners().map(|learner| [learner, "perfect"]).chain(oracles) {
        for (budget, reason) in [
            (Budget::new(Duration::ZERO, usize::MAX), Exhausted::Time),
            (Budget::new(Duration::MAX, 50_000), Exhausted::Memory),
            (Budget::unlimited().cancelled_by(&cancellation), Exhausted::Cancelled),
        ] {
            assert_eq!(
                session(&reference, names, &budget).learn(),
                Err(reason.into()),
                "{names:?}"
            );
        }
    }
}

#[test]
fn more_inputs_are_learned_on_top_of_the_first() {
    let reference = random([20, 5, 2]);
    let budget = Budget::unlimited();
    for learner in learners() {
        let mut session = session(&reference, [learner, "hybrid-ads:tests=500"], &budget);
        for width in [2, 5, 3] {
            session.use_inputs(width);
            session.learn().unwrap();
            assert_eq!(
                (session.model().inputs().len(), session.report().correct),
                (width, Some(true))
            );
        }
    }
}

#[test]
fn recalled_queries_cost_nothing() {
    let reference = random([20, 3, 2]);
    let budget = Budget::unlimited();
    let mut stored = Vec::new();
    let mut first = session(&reference, ["ttt", "perfect"], &budget);
    first.teacher().record_with(|word, outputs| {
        stored.push((word.to_vec(), outputs.to_vec()));
        Ok(())
    });
    first.learn().unwrap();
    drop(first);
    let mut second = session(&reference, ["ttt", "perfect"], &budget);
    stored.iter().for_each(|(word, outputs)| second.teacher().recall(word, outputs).unwrap());
    second.learn().unwrap();
    assert_eq!((second.report().states, second.report().learning), (20, Cost::default()));
}

#[test]
fn a_failure_or_a_changed_answer_names_its_query() {
    let reference = random([20, 3, 2]);
    let budget = Budget::unlimited();
    for (learner, instances) in learners().flat_map(|learner| [(learner, 1), (learner, 2)]) {
        let fails = |queries: &[Vec<_>], output| {
            (queries.len() < 30).then_some(output).ok_or("gone".to_owned())
        };
        let (system, queries) = spied_on(reference.black_box(instances), fails);
        let inputs = system.inputs.clone();
        let error = blind_session(system, [learner, "wp"], &budget).learn().unwrap_err();
        let LearnError::System { cause, query } = error else { panic!("{error}") };
        assert!(
            cause == "gone"
                && queries.lock().unwrap().iter().any(|word| inputs.spell(word) == query)
        );

        let changes =
            |queries: &[Vec<_>], output| Ok(if queries.len() < 30 { output } else { Output::NONE });
        let (system, _) = spied_on(reference.black_box(instances), changes);
        let error = blind_session(system, [learner, "wp"], &budget).learn().unwrap_err();
        assert!(
            error
                .to_string()
                .contains("and now `(no transition)`, at the last input of the query [\"i"),
            "{error}"
        );
    }
}

#[test]
fn the_perfect_oracle_is_refused_for_an_unknown_system() {
    let budget = Budget::unlimited();
    let error = blind_session(random([2, 2, 2]).black_box(1), ["kv", "perfect"], &budget).learn();
    assert!(error.unwrap_err().to_string().contains("needs a known machine"));
}
