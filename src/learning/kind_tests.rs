use std::collections::BTreeSet;
use std::sync::Arc;

use proptest::prelude::*;

use super::*;
use crate::base::budget::Budget;
use crate::base::random::Seed;
use crate::models::automata::testing::seeded;
use crate::models::automata::{Alphabet, Dfa, Model, Moore, Nfa, StateId, Symbol, determinise};

/// For each state, its output and the targets of `a` and `b`. A target past the last is missing.
fn tables(outputs: u32) -> impl Strategy<Value = Vec<(u32, [usize; 2])>> {
    (1..6_usize).prop_flat_map(move |states| {
        prop::collection::vec((0..outputs, [0..=states, 0..=states]), states)
    })
}

fn letters() -> Arc<Alphabet> {
    Arc::new(["a", "b"].into_iter().collect())
}

fn transitions(table: &[(u32, [usize; 2])]) -> Vec<(StateId, Symbol, StateId)> {
    let steps = (0..table.len()).flat_map(|state| [0, 1].map(|input| (state, input)));
    steps
        .filter(|&(state, input)| table[state].1[input] < table.len())
        .map(|(state, input)| {
            (StateId::new(state), Symbol(input as u32), StateId::new(table[state].1[input]))
        })
        .collect()
}

fn dfa(table: &[(u32, [usize; 2])]) -> Dfa {
    let accepting = table.iter().map(|&(output, _)| output == 1).collect();
    let nfa = Nfa::new(letters(), vec![StateId(0)], accepting, &transitions(table));
    determinise(&nfa, 100, &Budget::unlimited()).unwrap()
}

/// All words of up to five letters, which reach and tell apart six states.
fn words() -> Vec<Vec<Symbol>> {
    let word = |length, bits: u32| Vec::from_iter((0..length).map(|at| Symbol(bits >> at & 1)));
    (0..6).flat_map(|length| (0..1 << length).map(move |bits| word(length, bits))).collect()
}

/// What `answer` says after each word and each suffix.
fn hankel<T>(answer: impl Fn(&[Symbol]) -> T) -> Vec<Vec<T>> {
    let words = words();
    let row =
        |prefix: &Vec<_>| words.iter().map(|it| answer(&[&prefix[..], it].concat())).collect();
    words.iter().map(row).collect()
}

fn follow(transitions: &[(StateId, Symbol, StateId)], word: &[Symbol]) -> Option<StateId> {
    word.iter().try_fold(StateId(0), |state, &input| {
        transitions.iter().find(|it| (it.0, it.1) == (state, input)).map(|it| it.2)
    })
}

fn learned<'a>(reference: &'a Reference, names: [&str; 2], budget: &'a Budget) -> Session<'a> {
    let learner = choose_learner(names[0]).unwrap().value;
    let oracle = choose_oracle(names[1]).unwrap().value;
    let mut session = Session::simulated(reference, learner, oracle, Seed::new(1), budget);
    session.learn().unwrap();
    session
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_dfa_comes_back_with_a_state_for_each_residual(table in tables(2), learner in 0..LEARNERS.len()) {
        let reference = Reference::of_membership(&dfa(&table)).unwrap();
        let budget = Budget::unlimited();
        let session = learned(&reference, [LEARNERS[learner].description.name, "perfect"], &budget);
        let Model::Automaton(model) = session.model_of_its_kind() else { panic!() };
        let given = transitions(&table);
        let truth = hankel(|word| follow(&given, word).is_some_and(|end| table[end.index()].0 == 1));
        let found = Vec::from_iter(model.transitions());
        prop_assert_eq!(&hankel(|word| model.is_accepting(follow(&found, word).unwrap())), &truth);
        let residuals = BTreeSet::from_iter(truth).len();
        prop_assert_eq!([model.state_count(), session.report().states], [residuals; 2]);
    }

    #[test]
    fn a_moore_machine_comes_back_minimal_with_its_first_output(table in tables(3)) {
        let outputs = Arc::new(Alphabet::from_iter(["x", "y", "z"]));
        let of_states = table.iter().map(|&(output, _)| Symbol(output)).collect();
        let moore = Moore::new(letters(), outputs, StateId(0), of_states, &transitions(&table));
        let reference = Reference::of_moore(&moore).unwrap();
        let budget = Budget::unlimited();
        let session = learned(&reference, ["lsharp", "perfect"], &budget);
        let Model::Moore(model) = session.model_of_its_kind() else { panic!() };
        let behaviour = |machine: &Moore| {
            let steps = Vec::from_iter(machine.transitions());
            let output = |state| machine.outputs().label(machine.output(state)).to_owned();
            hankel(|word| follow(&steps, word).map(output))
        };
        let truth = behaviour(&moore);
        prop_assert_eq!(&behaviour(&model), &truth);
        let residuals = BTreeSet::from_iter(truth.into_iter().filter(|row| row[0].is_some())).len();
        prop_assert_eq!([model.state_count(), session.report().states], [residuals; 2]);
    }
}

/// Angluin's example accepts an even number of each letter.
fn even_letters() -> Reference {
    Reference::of_membership(&dfa(&[(1, [1, 2]), (0, [0, 3]), (0, [3, 0]), (0, [2, 1])])).unwrap()
}

#[test]
fn each_word_that_is_asked_about_costs_one_query_and_its_length() {
    let reference = even_letters();
    let budget = Budget::unlimited();
    for learner in LEARNERS.iter().map(|kind| kind.description.name) {
        let mut session = learned(&reference, [learner, "wp"], &budget);
        let tree = session.teacher().tree();
        let mut asked = BTreeSet::new();
        let mut open = vec![Node::ROOT];
        while let Some(node) = open.pop() {
            open.extend(tree.children(node));
            let mut word = tree.word(node);
            if word.last() == Some(&Symbol(2)) {
                word.retain(|&input| input != Symbol(2));
                asked.insert(word);
            }
        }
        let symbols = asked.iter().map(|word| word.len() as u64).sum();
        let report = session.report();
        assert_eq!(report.learning + report.testing, Cost { resets: asked.len() as u64, symbols });
    }
}

#[test]
fn the_first_table_of_angluins_example_takes_her_five_queries() {
    let reference = even_letters();
    let budget = Budget::unlimited();
    let session = learned(&reference, ["lstar:classic=1", "perfect"], &budget);
    // They are the empty word, `a`, `b`, `aa` and `ab`.
    assert_eq!(session.rounds()[0].learning, Cost { resets: 5, symbols: 6 });
}

#[test]
fn a_bound_on_a_dfa_counts_letters_only() {
    let only_aa = Reference::of_membership(&dfa(&[(0, [1, 3]), (0, [2, 3]), (1, [3, 3])])).unwrap();
    let budget = Budget::unlimited();
    let report = |oracle| learned(&only_aa, ["ttt", oracle], &budget).report();
    assert_eq!(report("bounded:length=1").assurance, Some(Assurance::Covering { length: 1 }));
    assert!(report("bounded:length=2").states > 1);
}
