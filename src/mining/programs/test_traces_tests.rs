//! The chances that we work out are the frequencies with which traces are drawn.

use std::collections::BTreeMap;

use super::{Program, Sampling, System};
use crate::base::budget::Budget;
use crate::base::random::Seed;
use crate::models::automata::Words;
use crate::models::automata::testing::{Word, goodness_of_fit, language};
use crate::models::grammar::Written;

/// Ambiguous ones, loops whose rounds may be empty, reuse, and arguments.
const PROGRAMS: [&str; 4] = [
    "loop { opt { a } opt { b } } opt { a }",
    "loop { loop { alt { a } or { a b } or { opt { c } } } }",
    "#x: opt { p>q.f(1..3) { loop { a } } } reuse #x",
    "alt { a } or { a } or { loop { a } b } p>q.g",
];
const STRATEGIES: [&str; 4] = ["uniform", "uniform-trace", "unbiased", "biased"];
const MAX_LENGTH: usize = 4;

/// Each program, and then its automaton alone.
fn systems() -> impl Iterator<Item = System> {
    PROGRAMS.into_iter().flat_map(|text| {
        let program = Program::written(&Written::parse(text).unwrap(), MAX_LENGTH, Seed::new(3));
        let system = System::of_program(program, &Budget::unlimited()).unwrap();
        [system.clone(), System { program: None, ..system }]
    })
}

fn chances_of_all(system: &System, sampling: Sampling) -> BTreeMap<Word, f64> {
    let all = language(&system.reference, MAX_LENGTH);
    let mut words = Words::default();
    for word in &all {
        words.push(word.iter().map(|label| system.reference.alphabet().symbol(label).unwrap()));
    }
    let log2 =
        system.log2_chances(sampling.strategy, &words, &Budget::unlimited()).unwrap().unwrap();
    let total: f64 = log2.iter().map(|it| it.exp2()).sum();
    assert!(total < 1.0 + 1e-12, "{total}");
    all.into_iter().zip(log2.iter().map(|it| it.exp2() / total)).collect()
}

#[test]
fn traces_are_drawn_as_often_as_their_chances_say() {
    for (index, system) in systems().enumerate() {
        for name in STRATEGIES {
            let sampling = Sampling::choose(name).unwrap().value;
            let drawn = system.traces(sampling, 20_000, &Budget::unlimited()).unwrap();
            let drawn = Vec::from_iter(drawn.positive.iter().map(|it| drawn.alphabet.spell(it)));
            let fit = goodness_of_fit(&drawn, &chances_of_all(&system, sampling));
            assert!(fit > 1e-4, "system {index} under {name}: {fit}");
        }
    }
}

#[test]
fn test_traces_are_distinct_and_ignore_noise() {
    for system in systems() {
        let test =
            |name| system.test_traces(Sampling::choose(name).unwrap().value, &Budget::unlimited());
        let clean = test("biased").unwrap().unwrap();
        assert!(clean.traces.iter().is_sorted_by(|a, b| a < b));
        let all = chances_of_all(&system, Sampling::choose("biased").unwrap().value);
        let exact = clean.traces.iter().map(|it| all[&system.reference.alphabet().spell(it)]);
        let ratios = Vec::from_iter(exact.zip(&clean.chances).map(|(a, b)| a / b));
        assert!(ratios.iter().all(|ratio| (ratio / ratios[0] - 1.0).abs() < 1e-9));
        assert_eq!(test("biased:noise=0.5,negatives=1").unwrap(), Some(clean));
        assert_eq!(test("state-vector").unwrap(), None);
    }
}
