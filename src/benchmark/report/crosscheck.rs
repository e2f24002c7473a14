//! A cross-check for people: the words that the terminal and the page share, and the terminal's text.

use super::equivalence::{differences_text, visible};
use crate::base::diagnostic::counted;
use crate::models::equivalence::Side;
use crate::processes::crosscheck::{Check, Findings, Learned};

pub(crate) fn name(side: Side) -> &'static str {
    ["A", "B"][side.index()]
}

pub(crate) fn verdict(findings: &Findings) -> String {
    let all = findings.inputs.len();
    let width = findings.stages.last().map_or(all, |stage| stage.inputs);
    if let Some(failure) = &findings.failure {
        let place = failure.system.map(|side| format!(" in {}", name(side))).unwrap_or_default();
        return format!("Undecided. The check stopped{place}: {}.", failure.message);
    }
    let inputs = match findings.left_out.iter().all(Vec::is_empty) {
        true => counted(all, "input"),
        false => counted(all, "chosen input"),
    };
    match &findings.counterexample {
        None => format!("No difference was found. The models of A and B agree on {inputs}."),
        Some(word) => format!(
            "A and B truly differ: both were run on a counterexample of {}. With {}{inputs}, \
             their models have no shorter one.",
            counted(word.len(), "step"),
            if width < all { format!("the first {width} of the ") } else { "the ".to_owned() },
        ),
    }
}

/// What came of one comparison of the models.
pub(crate) fn outcome(check: &Check) -> String {
    let Some(word) = &check.counterexample else { return "the models agree".to_owned() };
    let shown = match check.refuted[..] {
        [] => "a true difference".to_owned(),
        [side] => format!("that the model of {} is wrong", name(side)),
        _ => "that both models are wrong".to_owned(),
    };
    format!("a counterexample of {} shows {shown}", counted(word.len(), "step"))
}

/// What the user should know before trusting the verdict.
pub(crate) fn warnings(findings: &Findings) -> Vec<String> {
    let mut warnings = Vec::new();
    for (side, learned) in [Side::A, Side::B].into_iter().zip(&findings.systems) {
        let name = name(side);
        if learned.report.correct == Some(false) && findings.failure.is_none() {
            warnings.push(format!(
                "the model of {name} differs from the given machine, so a difference may be \
                 missed; give the oracle more tests"
            ));
        }
        if learned.traffic.is_some_and(|traffic| traffic.is_all_recalled()) {
            warnings.push(format!("{name} was asked nothing: all answers are from its cache"));
        }
        warnings.extend(learned.report.flakiness.and_then(|flakiness| flakiness.warning(name)));
    }
    warnings.extend(findings.comparison.iter().flat_map(|found| found.warnings.clone()));
    warnings
}

/// The verdict, the differences, and how far each model can be trusted.
pub fn crosscheck_text(findings: &Findings) -> String {
    let mut parts = vec![visible(&verdict(findings))];
    parts.extend(findings.comparison.iter().filter(|c| !c.equivalent).map(differences_text));
    let systems = [Side::A, Side::B].into_iter().zip(&findings.systems);
    parts.extend(systems.map(|(side, learned)| format!("{}: {}", name(side), account(learned))));
    parts.join("\n\n")
}

fn account(Learned { report, traffic, .. }: &Learned) -> String {
    let (states, spent) = (counted(report.states, "state"), report.learning + report.testing);
    let mut text = format!("{states}, from {spent}");
    text.extend(report.assurance.map(|assurance| format!("\n   {assurance}")));
    text.extend(traffic.map(|traffic| format!("\n   sent {traffic}")));
    text.extend(report.flakiness.map(|flakiness| format!("\n   answers: {flakiness}")));
    text
}
