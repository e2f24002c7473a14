//! The learner and the suites against brute force, and the paper's example.

use std::collections::BTreeSet;
use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;

use super::nsga::{Candidate, Problem, is_no_worse};
use super::study::{Study, followed};
use super::*;
use crate::base::budget::Budget;
use crate::base::random::Seed;
use crate::formal::eventb::{Project, example_files};
use crate::learning::{BlackBox, CoverTable, Output, Outputs, Sul, Teacher};
use crate::models::automata::testing::seeded;
use crate::models::automata::{Alphabet, Nfa, StateId};

/// Complete, over two letters. Each state has whether it accepts, and its targets.
type Plain = Vec<(bool, [usize; 2])>;

fn plain_dfa() -> impl Strategy<Value = Plain> {
    (1..=12usize)
        .prop_flat_map(|states| vec((prop::bool::weighted(0.75), [0..states, 0..states]), states))
}

fn words_up_to(bound: usize) -> Vec<Word> {
    let word =
        |length: usize, bits: u32| (0..length).map(|place| Symbol(bits >> place & 1)).collect();
    (0..=bound).flat_map(|length| (0..1 << length).map(move |bits| word(length, bits))).collect()
}

fn accepts(dfa: &Plain, word: &[Symbol]) -> bool {
    dfa[word.iter().fold(0, |state, letter| dfa[state].1[letter.index()])].0
}

/// The most words that are pairwise dissimilar, which is the size of the smallest cover (Câmpeanu and others, 2001).
fn least_size(language: impl Fn(&[Symbol]) -> bool, bound: usize) -> usize {
    let mut kept = Vec::<Word>::new();
    for word in words_up_to(bound) {
        let after = |start: &Word| {
            Vec::from_iter(
                words_up_to(bound - word.len())
                    .iter()
                    .map(|end| language(&[&start[..], end].concat())),
            )
        };
        if kept.iter().all(|other| after(other) != after(&word)) {
            kept.push(word);
        }
    }
    kept.len()
}

struct Acceptor(Plain, usize, [Output; 2]);

impl Sul for Acceptor {
    fn reset(&mut self) -> std::result::Result<(), String> {
        self.1 = 0;
        Ok(())
    }

    fn step(&mut self, letter: Symbol) -> std::result::Result<Output, String> {
        self.1 = self.0[self.1].1[letter.index()];
        Ok(self.2[usize::from(self.0[self.1].0)])
    }
}

/// The words whose prefixes are all accepted.
fn prefix_closed(dfa: &Plain) -> Nfa {
    let edges = dfa.iter().enumerate().flat_map(|(from, (_, targets))| {
        (0..).zip(targets).map(move |(letter, &to)| (from, letter, to))
    });
    let edges = edges
        .filter(|&(.., to)| dfa[to].0)
        .map(|(from, letter, to)| (StateId::new(from), Symbol(letter), StateId::new(to)));
    Nfa::new(
        Arc::new(Alphabet::from_iter(["a", "b"])),
        vec![StateId(0)],
        vec![true; dfa.len()],
        &Vec::from_iter(edges),
    )
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_cover_of_any_dfa_agrees_up_to_each_bound_and_is_minimal(dfa in plain_dfa(), first in 1..4usize, takes_longest: bool) {
let outputs = Outputs::default();
let budget = Budget::unlimited();
        let answers = ["no", "yes"].map(|label| outputs.intern(label));
        let instances = vec![Box::new(Acceptor(dfa.clone(), 0, answers)) as _];
        let mut teacher = Teacher::new(BlackBox { inputs: Arc::new(Alphabet::from_iter(["a", "b"])), outputs, instances }, &budget);
        let mut table = CoverTable::of_automaton(2, first, answers[usize::from(dfa[0].0)]);
        for bound in [first, first + 1, first + 4] {
            table.raise_bound(bound);
            for round in 0.. {
                prop_assert!(round < 50);
                table.close(&mut teacher).unwrap();
                let states = table.states(&teacher);
                let is_wrong = |word: &Word| (states[table.machine().reached(0, word)].1 == answers[1]) != accepts(&dfa, word);
                let mut wrong = words_up_to(bound).into_iter().filter(is_wrong);
                let Some(word) = (if takes_longest { wrong.next_back() } else { wrong.next() }) else { break };
                table.add_prefix(&word);
            }
            prop_assert_eq!(table.machine().state_count(), least_size(|word| accepts(&dfa, word), bound));
        }
    }

    #[test]
    fn the_conformance_suite_catches_each_wrong_transition(dfa in plain_dfa(), bound in 1..7usize) {
let feasible = prefix_closed(&dfa);
let budget = Budget::unlimited();
        let mut study = Study::new(&feasible, bound, None, None, &budget).unwrap();
        study.finish().unwrap();
let access = study.access_words();
let suffixes = Vec::from_iter(study.table.suffixes());
        prop_assert_eq!(access.len(), least_size(|word| followed(&feasible, word) == word.len(), bound));
        let suite = conformance::words(&access, &suffixes, 0, bound, &feasible, &budget).unwrap();
let automaton = study.automaton();
let all = words_up_to(bound);
        let states = automaton.state_count();
        let has_sink = access.len() > states;
        for (source, letter, target) in (0..states).flat_map(|s| (0..2).flat_map(move |l| (0..states + usize::from(has_sink)).map(move |t| (s, l, t)))) {
            let cell = (StateId::new(source), Symbol(letter));
            let mut edges = Vec::from_iter(automaton.graph().transitions().filter(|&(from, on, _)| (from, on) != cell));
            edges.extend((target < states).then_some((cell.0, cell.1, StateId::new(target))));
            let mutant = Nfa::new(automaton.alphabet().clone(), vec![StateId(0)], vec![true; states], &edges);
            let differs = |word: &Word| followed(&mutant, word) != followed(&feasible, word);
            prop_assert_eq!(suite.iter().any(differs), all.iter().any(differs));
        }
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn the_optimiser_finds_the_front_that_trying_all_subsets_does(tests in vec((1u32..256, 1..8usize), 4..11)) {
        let reachable = Vec::from_iter((0..8).filter(|bit| tests.iter().any(|(mask, _)| mask >> bit & 1 == 1)));
        let goals = |mask: u32| (0..).zip(&reachable).filter(|&(_, bit)| mask >> bit & 1 == 1).map(|(goal, _)| goal).collect();
        let problem = Problem::new(reachable.len(), tests.iter().map(|&(mask, length)| Candidate { goals: goals(mask), length }).collect());
        let costs = |chosen: Vec<usize>| {
let covered = chosen.iter().fold(0, |all, &it| all | tests[it].0);
let lengths = chosen.iter().map(|&it| tests[it].1);
            (covered.count_ones() as usize == reachable.len()).then(|| [chosen.len(), lengths.clone().sum(), lengths.max().unwrap()])
        };
        let subsets = (1..1 << tests.len()).map(|mask| Vec::from_iter((0..tests.len()).filter(|it| mask >> it & 1 == 1)));
        let all = BTreeSet::from_iter(subsets.filter_map(costs));
        let best = all.iter().filter(|&&ours| all.iter().all(|&theirs| theirs == ours || !is_no_worse(theirs, ours)));
        let budget = Budget::unlimited();
        let greedy = problem.greedy(&budget).unwrap();
        let front = problem.optimise(&greedy, &mut Seed::new(1).stream(), &budget).unwrap();
        prop_assert_eq!(costs(greedy.chosen), Some(greedy.costs));
        prop_assert_eq!(Vec::from_iter(front.into_iter().map(|it| costs(it.chosen))), Vec::from_iter(best.copied().map(Some)));
    }
}

fn bepicolombo(machine: &str, size: usize, bound: usize, earlier: Option<&Cover>) -> Cover {
    let mut request = Request { machine: Some(machine.to_owned()), bound, ..Request::default() };
    request.scope.sets.insert("TC".to_owned(), size);
    let table = earlier.map(|it| Table::read(&serde_json::to_string(&it.table).unwrap()).unwrap());
    cover(&Project::read(&example_files()).unwrap(), &request, table.as_ref(), &Budget::unlimited())
        .unwrap()
}

#[test]
fn bepicolombo_has_the_sizes_of_an_independent_computation() {
    for (size, bound, expected) in
        [(4, 3, (4, 11)), (4, 4, (7, 30)), (4, 6, (16, 240)), (8, 8, (19, 2654))]
    {
        let summary = bepicolombo("M0", size, bound, None).summary;
        assert_eq!((summary.states, summary.feasible_sequences), expected);
        assert_eq!((summary.findings, summary.wrong_on), (vec![], None));
    }
}

#[test]
fn two_tests_cover_the_events_and_every_suite_replays() {
    let result = bepicolombo("M0", 4, 4, None);
    let project = Project::read(&example_files()).unwrap();
    let replay = |suite: &Suite, machine| {
        replay_on_machine(suite, &project, machine, &Budget::unlimited()).unwrap()
    };
    let suite = |name: &str| result.suite(&name.parse().unwrap()).unwrap();
    let events = BTreeSet::from_iter(
        suite("event").tests.into_iter().flat_map(|it| it.run.steps).map(|it| it.event),
    );
    assert_eq!((suite("event").tests.len(), events.len()), (2, 5));
    for name in ["conformance", "state", "transition-1", "event-greedy"] {
        assert_eq!(
            replay(&Suite::read(&serde_json::to_string(&suite(name)).unwrap()).unwrap(), None),
            []
        );
    }
    assert!(replay(&suite("event"), Some("M1"))[0].cause.ends_with(".checked is false"));
    let mut wrong = suite("event");
    wrong.tests[0].refused = Some("ReceiveTC".to_owned());
    wrong.tests[1].run.steps[1].parameters.insert("tc".to_owned(), "TC9".to_owned());
    let causes = Vec::from_iter(replay(&wrong, None).into_iter().map(|it| it.cause));
    assert!(
        causes[0].contains("should be refused") && causes[1].contains("`TC9` is no set or element"),
        "{causes:?}"
    );
}

#[test]
fn a_higher_bound_or_a_refinement_asks_less_than_a_fresh_start() {
    let first = bepicolombo("M0", 4, 4, None);
    for (machine, bound) in [("M0", 6), ("M1", 4), ("M1", 6)] {
        let [next, fresh] =
            [Some(&first), None].map(|earlier| bepicolombo(machine, 4, bound, earlier).summary);
        assert_eq!(
            (next.states, next.queries_afresh, &next.warnings),
            (fresh.states, Some(fresh.queries), &vec![])
        );
        assert!(
            next.queries < fresh.queries,
            "{machine}, {bound}: {} and {}",
            next.queries,
            fresh.queries
        );
    }
    assert_eq!(bepicolombo("M0", 4, 4, Some(&first)).summary.queries, 0);
}

#[test]
fn a_table_that_rules_out_too_much_is_set_aside() {
    let narrow = bepicolombo("M0", 1, 4, None);
    let [next, fresh] =
        [Some(&narrow), None].map(|earlier| bepicolombo("M1", 4, 4, earlier).summary);
    assert_eq!((next.states, next.queries), (fresh.states, fresh.queries));
    assert!(next.warnings[0].starts_with("M1 can do `ReceiveTC ReceiveTC`"), "{:?}", next.warnings);
}

#[test]
fn counterexamples_by_hand_lead_to_the_same_automaton() {
    let project = Project::read(&example_files()).unwrap();
    let budget = Budget::unlimited();
    let mut request =
        Request { machine: Some("M0".to_owned()), manual: true, ..Request::default() };
    let mut result = cover(&project, &request, None, &budget).unwrap();
    assert!(result.summary.wrong_on.is_some());
    while let Some(word) = result.summary.wrong_on.clone() {
        request.counterexamples = vec![word];
        result = cover(&project, &request, Some(&result.table), &budget).unwrap();
    }
    assert_eq!(result.summary.states, bepicolombo("M0", 3, 4, None).summary.states);
}
