//! Arguments, noise, negative traces and random automata.

use super::*;
use crate::base::budget::Budget;
use crate::base::random::Seed;
use crate::models::automata::{TraceSet, Words};

fn system(class: &str, index: u32) -> System {
    System::generate(
        &Class::choose(class).unwrap().value,
        Seed::new(1),
        index,
        &Budget::unlimited(),
    )
    .unwrap()
}

fn drawn(system: &System, strategy: &str, count: usize) -> TraceSet {
    system.traces(Sampling::choose(strategy).unwrap().value, count, &Budget::unlimited()).unwrap()
}

fn accepted(system: &System, traces: &TraceSet, words: &Words) -> usize {
    system.reference.count_accepted(words, &traces.alphabet, &Budget::unlimited()).unwrap()
}

#[test]
fn noise_spoils_its_share_of_the_traces_and_leaves_the_rest() {
    for index in 0..5 {
        let system = system("G", index);
        let [clean, noisy] =
            ["biased", "biased:noise=0.25"].map(|strategy| drawn(&system, strategy, 400));
        let same = clean
            .positive
            .iter()
            .zip(noisy.positive.iter())
            .filter(|(a, b)| clean.alphabet.spell(a) == noisy.alphabet.spell(b));
        let right = accepted(&system, &noisy, &noisy.positive);
        assert!(same.count() == right && (265..335).contains(&right), "{right}");
    }
}

#[test]
fn negative_traces_are_rejected_near_misses_with_no_new_label() {
    for class in ["D", "stamina"] {
        let system = system(class, 0);
        let [plain, traces] =
            ["uniform", "uniform:negatives=2"].map(|strategy| drawn(&system, strategy, 30));
        assert_eq!((&plain.positive, &plain.alphabet), (&traces.positive, &traces.alphabet));
        assert_eq!((traces.negative.len(), accepted(&system, &traces, &traces.negative)), (60, 0));
        for (miss, trace) in traces.negative.iter().step_by(2).zip(traces.positive.iter()) {
            let start = miss.iter().zip(trace).take_while(|(a, b)| a == b).count();
            let end = miss.iter().rev().zip(trace.iter().rev()).take_while(|(a, b)| a == b).count();
            assert!(start + end + 2 >= miss.len().max(trace.len()));
        }
    }
}

#[test]
fn an_argument_decides_a_branch_and_runs_obey_the_reference() {
    let mut guards = 0;
    for index in 0..20 {
        let system = system("C:arguments=1,values=20", index);
        for strategy in ["unbiased", "state-vector"] {
            let traces = drawn(&system, strategy, 50);
            assert_eq!(accepted(&system, &traces, &traces.positive), 50);
        }
        let reference = &system.reference;
        let call = |symbol| reference.alphabet().label(symbol).split('(').next();
        let parts_ways = |state| {
            reference.graph().edges(state).windows(2).any(|pair| {
                call(pair[0].symbol) == call(pair[1].symbol) && pair[0].target != pair[1].target
            })
        };
        guards += reference.graph().states().filter(|&state| parts_ways(state)).count();
        assert!(pseudocode(system.program.as_ref().unwrap()).contains('('));
    }
    assert!(guards > 10, "{guards}");
}

#[test]
fn random_automata_have_their_size_and_give_traces() {
    for (index, (states, labels)) in (0..).zip([(2, 2), (50, 2), (50, 5), (50, 50), (300, 10)]) {
        let system = system(&format!("stamina:states={states},labels={labels}"), index);
        assert_eq!(system.reference.state_count(), states);
        assert!(
            system.reference.transition_count() >= states - 1
                && system.reference.alphabet().len() == labels
        );
        for kind in STRATEGIES {
            let traces = drawn(&system, kind.description.name, 20);
            assert_eq!(accepted(&system, &traces, &traces.positive), 20);
        }
    }
}
