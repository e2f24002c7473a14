//! A cover automaton and its suites, in words.

use crate::base::diagnostic::{counted, grouped};
use crate::formal::cover::{Mismatch, Point, Summary};
use crate::formal::eventb::{Finding, Step};
use crate::models::grammar::spell_trace;

const MISMATCHES_SHOWN: usize = 20;

pub fn costs(point: &Point) -> String {
    format!(
        "{}, {} in all, the longest {}",
        counted(point.tests, "test"),
        counted(point.total_length, "event"),
        point.longest
    )
}

pub fn sequences(summary: &Summary) -> String {
    let at_least = if summary.feasible_sequences == u64::MAX { "at least " } else { "" };
    format!("{at_least}{}", grouped(summary.feasible_sequences))
}

/// A sequence that the automaton gets wrong, as a counterexample is typed.
pub fn wrong_on(summary: &Summary) -> Option<String> {
    summary.wrong_on.as_ref().map(spell_trace)
}

pub fn effort(summary: &Summary) -> String {
    let queries = format!(
        "{} {}",
        grouped(summary.queries),
        if summary.queries == 1 { "query" } else { "queries" }
    );
    let effort = format!(
        "Learning took {queries} and {}",
        counted(summary.counterexamples.len(), "counterexample")
    );
    match summary.queries_afresh {
        Some(afresh) => {
            format!("{effort}; without the earlier table it takes {} queries.", grouped(afresh))
        }
        None => effort + ".",
    }
}

/// What a reader must know beside the figures, apart from the faults of the model.
pub fn cautions(summary: &Summary) -> Vec<String> {
    let mut cautions = summary.warnings.clone();
    if summary.scope.has_more_choices {
        cautions.push("the axioms allow more constants than were followed, so feasible sequences may be missing; fix some constants, or allow more choices".to_owned());
    }
    if !summary.unused_events.is_empty() {
        cautions.push(format!(
            "within this bound and scope, these events never occur: {}",
            summary.unused_events.join(", ")
        ));
    }
    cautions
}

fn finding_text(Finding { place, message, run, state, .. }: &Finding) -> String {
    let mut text = format!("{place}: {message}.");
    if !run.constants.is_empty() {
        text += &format!("\n  Constants  {}", Step::listed(&run.constants));
    }
    if !state.is_empty() {
        text += &format!("\n  After      {run}\n  State      {}", Step::listed(state));
    }
    text
}

pub fn cover_text(summary: &Summary) -> String {
    let Summary { machine, bound, scope, .. } = summary;
    let mut lines = vec![
        format!(
            "{machine}, up to {}: {}, any rejecting sink included.",
            counted(bound, "event"),
            counted(summary.states, "state")
        ),
        format!("Feasible sequences, with the empty one: {}.", sequences(summary)),
        format!("Scope: {scope}."),
        effort(summary),
    ];
    lines.extend(
        wrong_on(summary)
            .map(|word| format!("The automaton is not finished: it is wrong on `{word}`.")),
    );
    lines.push(format!(
        "\n{:20}{}, {} with a refusal at the end",
        "conformance",
        counted(summary.tests, "test"),
        grouped(summary.refusal_tests)
    ));
    for front in &summary.coverage {
        lines.push(format!(
            "\nSuites that cover {} of {}:",
            grouped(front.covered),
            counted(front.goals, &front.coverage.to_string())
        ));
        for (index, point) in front.optimised.iter().chain([&front.greedy]).enumerate() {
            let mark = if index == front.recommended { " (recommended)" } else { "" };
            lines.push(format!("{:20}{}{mark}", point.name, costs(point)));
        }
    }
    lines.extend(summary.findings.iter().map(|finding| format!("\n{}", finding_text(finding))));
    lines.join("\n")
}

pub fn replay_verdict(tests: usize, mismatches: &[Mismatch]) -> String {
    format!("{} of {} passed.", grouped(tests - mismatches.len()), counted(tests, "test"))
}

pub fn replay_text(tests: usize, mismatches: &[Mismatch]) -> String {
    let failures = mismatches
        .iter()
        .take(MISMATCHES_SHOWN)
        .map(|it| format!("Test {}: {}.\n", it.test, it.cause));
    String::from_iter(failures) + &replay_verdict(tests, mismatches)
}
