//! Which traces are taken for noise, and which are kept.

use super::super::{Blocks, Miner, nested_share};
use crate::base::budget::Budget;
use crate::base::random::Seed;
use crate::mining::programs::{Class, Sampling, System};
use crate::models::automata::TraceSet;

const WHOLE: &str = "main> f> f< g> h> h< g< main<";

/// Each trace comes the given number of times.
fn log(traces: &[(&str, usize)]) -> TraceSet {
    let texts = traces.iter().flat_map(|&(text, count)| std::iter::repeat_n(text, count));
    TraceSet::from_labels(texts.map(str::split_whitespace))
}

struct Recovered {
    pseudocode: Option<String>,
    noisy_traces: usize,
}

/// A note must give the number of traces that the model rejects, unless that is 0.
fn recover(traces: &TraceSet) -> Recovered {
    let budget = Budget::unlimited();
    let found = Blocks::default().findings(traces, Seed::new(1), &budget).unwrap();
    let accepted = found.model.count_accepted(&traces.positive, &traces.alphabet, &budget);
    let noisy_traces = traces.positive.len() - accepted.unwrap();
    let says_so = |note: &String| note.starts_with(&format!("It left out {noisy_traces} of the "));
    assert_eq!(found.notes.len(), usize::from(noisy_traces > 0));
    assert!(found.notes.iter().all(says_so), "{:?}", found.notes);
    Recovered { pseudocode: found.pseudocode, noisy_traces }
}

#[test]
fn each_kind_of_edit_is_left_out() {
    let clean = recover(&log(&[(WHOLE, 30)]));
    for spoilt in [
        "main> f< g> h> h< g< main<",
        "main> f> g> h> h< g< main<",
        "main> f> f< h< g> h> h< g< main<",
        "main> f> g< g> h> h< g< main<",
        "main> f> g> f< h> h< g< main<",
    ] {
        let found = recover(&log(&[(WHOLE, 30), (spoilt, 1)]));
        assert_eq!((found.noisy_traces, &found.pseudocode), (1, &clean.pseudocode), "{spoilt}");
    }
}

#[test]
fn a_swap_that_keeps_the_nesting_is_noise_only_beside_other_noise() {
    let [twice, swapped] = ["g> f> f< f> f< g<", "g> f> f> f< f< g<"];
    let broken = ("g> f> f< f< g<", 1);
    assert_eq!(recover(&log(&[(twice, 30), (swapped, 1)])).noisy_traces, 0);
    assert_eq!(recover(&log(&[(twice, 30), (swapped, 1), broken])).noisy_traces, 2);
    assert_eq!(recover(&log(&[(twice, 30), (swapped, 9), broken])).noisy_traces, 1);
}

#[test]
fn honest_traces_that_do_not_nest_are_kept() {
    let cases: [(&str, &[(&str, usize)]); 6] = [
        ("cut at the end", &[(WHOLE, 30), ("main> f> f< g>", 1), ("main> f>", 2)]),
        ("cut at the start", &[(WHOLE, 30), ("h< g< main<", 1), ("f< g> h>", 1)]),
        ("exceptions", &[(WHOLE, 30), ("main> f> f< g> h> main<", 5)]),
        ("too few to tell", &[(WHOLE, 2), ("main> f< g> h> h< g< main<", 1)]),
        ("two threads", &[(WHOLE, 12), ("f> g> f< g<", 20)]),
        ("marks by chance", &[("read x>0 add x<0 write", 30), ("read x<0 add x>0 write", 1)]),
    ];
    for (name, traces) in cases {
        assert_eq!(recover(&log(traces)).noisy_traces, 0, "{name}");
    }
}

#[test]
fn noise_in_a_generated_straight_program_is_all_found() {
    let budget = Budget::unlimited();
    let class = Class::choose("B").unwrap().value;
    let sampling = Sampling::choose("uniform:noise=0.2").unwrap().value;
    for index in 0..10 {
        let system = System::generate(&class, Seed::new(1), index, &budget).unwrap();
        let traces = system.traces(sampling, 100, &budget).unwrap();
        let clean = system.reference().count_accepted(&traces.positive, &traces.alphabet, &budget);
        assert_eq!(Ok(100 - recover(&traces).noisy_traces), clean);
    }
}

#[test]
fn the_nested_share_counts_traces_whose_calls_all_pair_up() {
    let share = |traces| nested_share(&log(traces), &Budget::unlimited()).unwrap();
    assert_eq!(share(&[(WHOLE, 5), ("x", 1), ("f> g> f< g<", 1), ("f> f< f<", 1)]), 0.625);
    assert_eq!(share(&[("a b", 3)]), 0.0);
    assert_eq!(share(&[]), 0.0);
}

#[test]
fn one_damaged_trace_does_not_turn_many_exceptions_into_noise() {
    let thrown = "main> f> f< g> h> g< main<";
    for damaged in ["f< g> h> h< g< main<", "main> f< g> h> h< g< main<"] {
        assert_eq!(recover(&log(&[(WHOLE, 70), (thrown, 30), (damaged, 1)])).noisy_traces, 0);
    }
}

#[test]
fn empty_traces_say_nothing_about_nesting() {
    assert_eq!(nested_share(&log(&[(WHOLE, 7), ("", 9)]), &Budget::unlimited()), Ok(1.0));
}
