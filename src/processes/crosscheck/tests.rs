use super::*;
use crate::base::random::Seed;
use crate::learning::{LEARNERS, choose_learner, choose_oracle, random_machine};
use crate::models::automata::StateId;

fn run(pair: [&Mealy; 2], learner: &str, oracle: &str, stages: &str) -> Findings {
    let mut subjects = pair.map(|mealy| Subject::model(mealy).unwrap());
    let wanted = Inputs { stages: stages.to_owned(), ..Inputs::default() };
    let schedule = Schedule::new(&subjects, &wanted).unwrap();
    let learner = choose_learner(learner).unwrap();
    let oracle = choose_oracle(oracle).unwrap();
    let method = Method { learner: learner.value, oracle: oracle.value, seed: Seed::new(1) };
    let findings = crosscheck(&mut subjects, &schedule, &method, &Budget::unlimited(), |_| {});
    let findings = findings.unwrap();
    assert!(findings.failure.is_none(), "{:?}", findings.failure);
    findings
}

/// A random machine, and one in which a transition leads elsewhere, and another may be missing.
fn pair(seed: u64) -> [Mealy; 2] {
    let old = random_machine([8, 4, 2], Seed::new(seed), &Budget::unlimited()).unwrap();
    let mut transitions: Vec<_> = old.transitions().collect();
    transitions[seed as usize * 7 % 32].1.target = StateId::new(seed as usize % 8);
    transitions.truncate(32 - usize::from(seed.is_multiple_of(5)));
    let inputs = old.inputs().clone();
    let outputs = old.outputs().clone();
    let new = Mealy::new(inputs, outputs, 8, old.initial(), transitions);
    [old, new]
}

fn answers(mealy: &Mealy, word: &[String]) -> Vec<Option<Symbol>> {
    let mut state = mealy.initial();
    let step = |input: &String| {
        let edge = mealy.step(state, mealy.inputs().symbol(input).unwrap())?;
        state = edge.target;
        Some(edge.output)
    };
    word.iter().map(step).collect()
}

#[test]
fn with_right_models_the_verdict_and_the_length_are_those_of_the_systems() {
    for seed in 0..30 {
        let [old, new] = &pair(seed);
        let models = [old, new].map(Model::Mealy);
        let truth = compare(models, &Options::default(), &Budget::unlimited()).unwrap();
        let found = run([old, new], "lsharp", "perfect", "all").counterexample;
        assert_eq!(found.map(|word| word.len()), truth.counterexample.map(|word| word.len()));
        assert_eq!(run([old, new], "ttt", "perfect", "1,2,3").equivalent, Some(truth.equivalent));
    }
}

#[test]
fn with_hardly_any_testing_wrong_models_are_refined_and_every_reported_difference_is_true() {
    let mut refinements = 0;
    let mut differences = 0;
    for (seed, kind) in (0..80).zip(LEARNERS.iter().cycle()) {
        let [old, new] = &pair(seed);
        let findings = run([old, new], kind.description.name, "random-walk:tests=2", "2");
        let checks = findings.stages.iter().flat_map(|stage| &stage.checks);
        refinements += checks.filter(|check| !check.refuted.is_empty()).count();
        for difference in findings.comparison.unwrap().differences {
            assert_ne!(answers(old, &difference.witness), answers(new, &difference.witness));
            differences += 1;
        }
    }
    assert!(refinements > 20 && differences > 20, "{refinements} and {differences}");
}

#[test]
fn a_later_stage_pays_only_for_what_is_new() {
    let [machine, _] = &pair(3);
    let at_once = run([machine, machine], "lstar", "w:extra_states=1", "all");
    let staged = run([machine, machine], "lstar", "w:extra_states=1", "3");
    let [first, second] = [0, 1].map(|stage| staged.stages[stage].spent[0].resets);
    assert_eq!((staged.equivalent, staged.systems[0].report.correct), (Some(true), Some(true)));
    assert!(second - first < at_once.stages[0].spent[0].resets, "{first}, then {second}");
}

#[test]
fn a_gap_that_changes_state_matches_a_missing_transition() {
    let read = |edges: &str| {
        let dot = format!("digraph {{ __start0 -> p; p -> p [label=\"a / x\"]; {edges} }}");
        let reading = crate::models::formats::read(dot.as_bytes(), &Default::default()).unwrap();
        reading.into_mealy().unwrap().content
    };
    let moving = read(r#"p -> q [label="b / (no transition)"]; q -> q [label="a / y"]"#);
    let staying = read(r#"q -> q [label="b / x"]"#);
    let found = run([&moving, &staying], "lsharp", "perfect", "all");
    assert_eq!(found.counterexample.unwrap(), ["b", "a"]);
}
