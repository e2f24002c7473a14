mod noise;
mod rating;

use proptest::collection::vec;
use proptest::prelude::*;

use crate::base::budget::Budget;
use crate::base::random::{Seed, Stream};
use crate::mining::miners::choose;
use crate::models::automata::TraceSet;
use crate::models::automata::testing::seeded;

/// The pseudocode, on one line, that a miner finds in 100 runs of `run`.
fn recovered(miner: &str, run: impl Fn(&mut Stream) -> String) -> String {
    let mut stream = Seed::new(1).stream();
    let runs: Vec<_> = (0..100).map(|_| run(&mut stream)).collect();
    let traces = TraceSet::from_labels(runs.iter().map(|run| run.split_whitespace()));
    let text =
        choose(miner).unwrap().value.pseudocode(&traces, &Budget::unlimited()).unwrap().unwrap();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn rounds(stream: &mut Stream, round: impl Fn(&mut Stream) -> String) -> String {
    std::iter::from_fn(|| stream.chance(0.7).then(|| round(stream))).collect()
}

fn either(stream: &mut Stream, a: &str, b: &str) -> String {
    if stream.chance(0.5) { a } else { b }.to_owned()
}

#[test]
fn flat_traces_give_their_loops_and_choices() {
    let found = recovered("blocks", |s| {
        format!("open {} close", rounds(s, |s| format!("seek {} done ", either(s, "read", ""))))
    });
    assert_eq!(found, "open loop { seek opt { read } done } close");
}

#[test]
fn a_block_that_comes_three_times_is_no_loop() {
    let found = recovered("blocks", |s| {
        [(); 3].map(|()| format!("f> {} f< ", either(s, "x", ""))).concat()
    });
    assert_eq!(found, "#1: f> { opt { x } } reuse #1 reuse #1");
}

#[test]
fn the_marks_of_calls_and_returns_are_a_setting() {
    let run = |s: &mut Stream| {
        format!("enter:main {} exit:main", rounds(s, |_| "enter:f(1) exit:f ".to_owned()))
    };
    assert_eq!(
        recovered("blocks:call=enter,return=exit", run),
        "enter:main { loop { enter:f(1) } }"
    );
    assert_eq!(
        recovered("blocks", run),
        r#""enter:main" loop { "enter:f(1)" "exit:f" } "exit:main""#
    );
}

#[test]
fn two_blocks_with_one_label_stay_apart() {
    let found =
        recovered("blocks", |s| format!("{} f> y f<", rounds(s, |_| "f> x f< ".to_owned())));
    assert_eq!(found, "loop { f> { x } } f> { y }");
}

#[test]
fn a_rare_call_gets_the_body_that_the_common_one_shows() {
    let call = |s: &mut Stream| {
        format!("f> {} {} {} f< ", either(s, "a", ""), either(s, "b", ""), either(s, "c", ""))
    };
    let found = recovered("blocks", |s| {
        call(s) + &if s.chance(0.04) { format!("again {}", call(s)) } else { String::new() }
    });
    assert_eq!(found, "#1: f> { opt { a } opt { b } opt { c } } opt { again reuse #1 }");
}

#[test]
fn a_loop_with_few_rounds_is_a_loop() {
    let found = recovered("blocks", |s| {
        let rounds: String = std::iter::from_fn(|| s.chance(0.35).then_some("f> f< ")).collect();
        format!("a {rounds} b")
    });
    assert_eq!(found, "a loop { f> } b");
}

#[test]
fn a_choice_between_loops_is_no_loop_over_a_choice() {
    let found = recovered("blocks", |s| {
        let label = ["a ", "b ", "c "][s.below(3)];
        let run = rounds(s, |_| label.to_owned());
        if s.chance(0.1) { "d".to_owned() } else { run }
    });
    assert_eq!(found.matches("loop").count(), 3, "{found}");
    assert!(found.starts_with("alt"), "{found}");
}

#[test]
fn a_part_that_never_repeats_is_no_loop() {
    assert_eq!(recovered("blocks", |s| either(s, "a b", "a")), "a opt { b }");
}

#[test]
fn traces_spread_over_lengths_show_that_a_rare_call_excludes_a_loop() {
    // By its choices alone, `opt { b } loop { c }` would do as well. It has twice the traces.
    let mut runs = Vec::from_iter((0..50).map(|rounds| vec!["c"; rounds]));
    runs.extend(runs.clone());
    runs[1] = vec!["b"];
    let traces = TraceSet::from_labels(runs);
    let budget = Budget::unlimited();
    let model = choose("blocks").unwrap().value.mine(&traces, Seed::new(1), &budget).unwrap();
    let accepts = |labels: &[&str]| {
        model.accepts(labels.iter().map(|label| model.alphabet().symbol(label)), &budget).unwrap()
    };
    assert!(accepts(&["b"]) && accepts(&["c"; 70]));
    assert!(!accepts(&["b", "c"]) && !accepts(&["c", "b"]));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn it_accepts_traces_whose_calls_do_not_nest(words in vec(vec(proptest::sample::select(vec!["f>", "f<", "g>", "g<", "x"]), 0..14), 1..12)) {
        let traces = TraceSet::from_labels(words.iter().map(|word| word.iter().copied()));
        let budget = Budget::unlimited();
        let model = choose("blocks").unwrap().value.mine(&traces, Seed::new(1), &budget).unwrap();
        prop_assert_eq!(model.count_accepted(&traces.positive, &traces.alphabet, &budget), Ok(words.len()));
    }
}

#[test]
fn very_deep_calls_do_not_overflow_the_stack() {
    let trace = |depth| [vec!["f>"; depth], vec!["f<"; depth]].concat();
    let traces = TraceSet::from_labels([trace(5000), trace(3)]);
    let budget = Budget::unlimited();
    let model = choose("blocks").unwrap().value.mine(&traces, Seed::new(1), &budget).unwrap();
    assert_eq!(model.count_accepted(&traces.positive, &traces.alphabet, &budget), Ok(2));
}
