use std::collections::BTreeSet;

use proptest::prelude::{any, prop_assert, prop_assert_eq, proptest};

use super::*;
use crate::models::automata::testing::{language, seeded};
use crate::models::automata::{Nfa, Symbol};

fn settings(view: View, query: &str) -> Settings {
    Settings::new(view).with_query(query).unwrap()
}

fn specimen(settings: &Settings) -> Specimen {
    Specimen::new(settings, &Budget::unlimited()).unwrap()
}

fn written(code: &str) -> Specimen {
    specimen(&settings(View::Program, &format!("code={code}")))
}

fn word(specimen: &Specimen, trace: &str) -> Vec<Symbol> {
    specimen.word(&trace.split(' ').map(String::from).collect::<Vec<_>>())
}

#[test]
fn an_address_holds_what_differs_from_the_defaults() {
    let query =
        "k=5&k=03&traces=20&class=B&alt=0&loop=7&step=4&utm_source=x&go=step%3D%26program%3D2";
    let address = settings(View::Miner, query).address("/x");
    assert_eq!(address, "/x?class=B&loop=7&program=2&k=3");
    assert_eq!(settings(View::Miner, &address[3..]).address("/x"), address);
}

#[test]
fn a_bad_setting_is_named() {
    for (query, expected) in [
        ("k=13", "k: must be a whole number from 0 to 12, not `13`"),
        ("go=class%3DH", "class: must be one of A, B, C, D, E, F, G, not `H`"),
    ] {
        assert_eq!(Settings::new(View::Miner).with_query(query).unwrap_err().to_string(), expected);
    }
}

#[test]
fn the_programs_that_it_starts_with_are_short_and_show_their_class() {
    for (class, words) in [("B", &["reuse"][..]), ("C", &["alt", "opt"]), ("F", &["loop", "reuse"])]
    {
        for program in 1..=10 {
            let found =
                specimen(&settings(View::Program, &format!("class={class}&program={program}")));
            let text = found.pseudocode();
            assert!(
                found.lines.len() <= 20 && words.iter().all(|word| text.contains(word)),
                "{text}"
            );
        }
    }
}

#[test]
fn a_label_is_traced_to_its_line_through_reuse_and_past_dead_ends() {
    let program = written("#1: a>b.f { x } alt { reuse #1 y } or { reuse #1 z }");
    let found = program
        .places_along(&word(&program, "a>b.f x a<b.f a>b.f x a<b.f z"), &Budget::unlimited());
    let found: Vec<_> =
        found.unwrap().concat().iter().map(|it| (it.line, it.via.clone())).collect();
    let reused = |line| (line, vec![7]);
    assert_eq!(
        found,
        [(0, vec![]), (1, vec![]), (2, vec![]), reused(0), reused(1), reused(2), (8, vec![])]
    );
}

#[test]
fn coverage_counts_the_traces_that_have_a_step() {
    let (program, budget) =
        (written("x opt { #1: a>b.f } reuse #1 loop { z }"), Budget::unlimited());
    let traces = program.traces_by("unbiased", 50, &budget).unwrap();
    let with = |label| {
        let symbol = traces.alphabet.symbol(label).unwrap();
        Some(traces.positive.iter().filter(|trace| trace.contains(&symbol)).count())
    };
    let coverage = Coverage::new(&program, "unbiased", 50, &budget).unwrap();
    let call = traces.alphabet.symbol("a>b.f");
    let twice = traces.positive.iter().filter(|trace| trace.get(3).copied() == call).count();
    assert_eq!(
        coverage.lines,
        [Some(50), None, Some(twice), None, Some(50), None, with("z"), None]
    );
    let mut lengths: Vec<_> = traces.positive.iter().map(<[_]>::len).collect();
    lengths.sort_unstable();
    assert_eq!(coverage.length_range(), [lengths[0], lengths[24], lengths[49]]);
    assert_eq!(coverage.transitions, program.system.reference.transition_count());
}

#[test]
fn a_typed_trace_is_followed_as_far_as_it_goes() {
    let reference = written("x alt { y } or { z }").system.reference;
    for (trace, expected) in [("x", (false, 1, 2)), ("x z", (true, 2, 0)), ("x w y", (false, 1, 0))]
    {
        let labels: Vec<_> = trace.split(' ').map(String::from).collect();
        let verdict = Verdict::new(&reference, &labels, &Budget::unlimited()).unwrap();
        assert_eq!((verdict.is_accepted, verdict.read, verdict.next.len()), expected, "{trace}");
    }
}

#[test]
fn too_much_work_is_refused() {
    let refusal = |query: &str| {
        let settings = settings(View::Program, query);
        Specimen::new(&settings, &budget())
            .and_then(|it| it.traces(&settings, &budget()))
            .unwrap_err()
            .to_string()
    };
    let doubling: String =
        (1..12).map(|n| format!("#{n}: do {{ reuse #{0} reuse #{0} }} ", n - 1)).collect();
    assert!(refusal(&format!("code=#0: x {doubling}")).contains("more than the 2,000 labels"));
    assert!(refusal(&format!("code={}", "x ".repeat(41))).contains("shortest trace has 41 labels"));
    assert!(refusal(&format!("code={}", "x ".repeat(3001))).contains("at most 6,000 bytes"));
    assert!(refusal(&format!("code={}", "x".repeat(61))).contains("60 characters"));
    assert!(refusal("class=B&list=0&call=0").contains("cannot be all reuse"));
    let exponential =
        format!("code=loop {{ #1: alt {{ a }} or {{ b }} }} a {}", "reuse #1 ".repeat(30));
    assert!(refusal(&exponential).contains("The explorer works for 2 seconds"));
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_merges_end_in_the_miners_model_and_the_first_wrong_one_is_found(
        program in 1..1000u32, k in 0..5usize, has_reuse in any::<bool>(),
    ) {
        let class = if has_reuse { "G" } else { "C" };
        let query = format!("class={class}&program={program}&k={k}&traces=3&length=14&depth=3");
        let (settings, budget) = (settings(View::Merges, &query), Budget::unlimited());
        let specimen = specimen(&settings);
        let mined = Playground::new(&specimen, &settings, &budget).unwrap();
        let merges = Merges::new(&mined.traces, k);
        let stage = |count| merges.after(count, &specimen, &budget).unwrap();
        let same = |a: &Nfa, b: &Nfa| {
            let options = crate::models::equivalence::Options::default();
            let found = crate::models::equivalence::compare([a, b].map(crate::models::equivalence::Model::Fsa), &options, &budget);
            found.unwrap().counterexample.is_none()
        };
        prop_assert!(same(&stage(merges.list.len()).model, &mined.model));
        let given: BTreeSet<_> = mined.traces.positive.iter().map(|it| mined.traces.alphabet.spell(it)).collect();
        prop_assert_eq!(language(&stage(0).model, 14), given);
        let is_wrong = |&count: &usize| !stage(count).assessment(&specimen, &budget).unwrap().wrong_traces.accepted.is_empty();
        prop_assert_eq!(merges.first_wrong(&specimen, &budget).unwrap(), (0..=merges.list.len()).find(is_wrong));
    }
}

#[test]
fn the_rounds_of_every_learner_show_its_queries_and_true_counterexamples() {
    for learner in ["lsharp", "ttt", "kv", "lstar"] {
        let query = format!("learner={learner}&machine=vending-machine&oracle=wp");
        let (system, rounds) =
            learn(&settings(View::Learner, &query), &Budget::unlimited()).unwrap();
        let (last, earlier) = rounds.split_last().unwrap();
        assert!(last.is_correct && last.counterexample.is_empty());
        assert_eq!(last.hypothesis.state_count(), system.state_count());
        assert!(earlier.iter().all(|round| round.counterexample.iter().any(|[_, a, b]| a != b)));
        for round in rounds.iter().filter(|round| round.learning.resets <= 60) {
            assert_eq!(round.queries.len() as u64, round.learning.resets);
            assert_eq!(round.queries.concat().len() as u64, round.learning.symbols);
        }
    }
}

#[test]
fn what_the_lessons_say_is_so() {
    let budget = Budget::unlimited();
    let lesson = |number: usize, query| {
        Lesson::all()[number - 1].settings().unwrap().with_query(query).unwrap()
    };
    let scores = |number, query| {
        let settings = lesson(number, query);
        let score =
            Playground::new(&specimen(&settings), &settings, &budget).unwrap().assessment.score;
        (score.precision.unwrap(), score.recall.unwrap())
    };
    assert_eq!(Lesson::all().len(), 5);
    assert!(
        Lesson::all()
            .iter()
            .all(|it| it.answers.iter().filter(|answer| answer.is_right).count() == 1)
    );

    assert_eq!(language(&specimen(&lesson(1, "")).system.reference, 40).len(), 4);
    assert_eq!([scores(2, ""), scores(2, "traces=12")], [(1.0, 0.5), (1.0, 1.0)]);
    assert_eq!([scores(3, ""), scores(3, "k=2")], [(1.0, 1.0), (0.5, 1.0)]);
    assert!(matches!(scores(3, "k=0"), (..0.001, 1.0)));

    let merges = |query| {
        let settings = lesson(4, query);
        let specimen = specimen(&settings);
        let merges =
            Merges::new(&specimen.traces(&settings, &budget).unwrap(), settings.number("k"));
        (merges.list.len(), merges.first_wrong(&specimen, &budget).unwrap())
    };
    assert_eq!(
        ["", "traces=200", "k=1", "k=3"].map(merges),
        [(1, Some(1)), (1, Some(1)), (2, Some(1)), (0, None)]
    );

    let (lock, rounds) = learn(&lesson(5, ""), &budget).unwrap();
    assert!(rounds[0].hypothesis.state_count() == 1 && lock.state_count() > 1);
    let steps = &rounds[0].counterexample;
    let [key, answer, _] = &steps[steps.len() - 1];
    assert!(
        rounds[0].queries.concat().iter().any(|[input, other]| input == key && other != answer)
    );
}
