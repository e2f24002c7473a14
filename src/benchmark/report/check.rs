//! The result of a check in words and as CSV, for the command and the page alike.

use super::figures::{percentage, score};
use crate::base::budget::{Budget, Exhausted};
use crate::base::diagnostic::{counted, grouped, quoted};
use crate::base::spreadsheet::as_text;
use crate::mining::checking::{Checked, Finding, LogSide, Rejection, Replay, TraceGroup};
use crate::mining::conformance::Outline;

/// A sentence names at most so many of the labels that were expected.
const MOST_EXPECTED: usize = 10;

/// What a check found, in a sentence or two.
pub fn verdict(checked: &Checked) -> String {
    match &checked.finding {
        Finding::Model(replay) if replay.negative_traces == 0 => {
            format!("The model accepts {}.", share(replay.accepted, replay.traces, "trace"))
        }
        Finding::Model(replay) => format!(
            "The model accepts {} and {}.",
            share(replay.positive_accepted, replay.positive_traces, "positive trace"),
            share(replay.negative_accepted, replay.negative_traces, "negative trace")
        ),
        Finding::Log(logs) => {
            let own = |side: &LogSide| share(side.own_trace_count, side.traces, "trace");
            format!(
                "Both files are logs. The first has {} that the second lacks, \
                 and the second has {} that the first lacks.",
                own(&logs.first),
                own(&logs.second)
            )
        }
    }
}

/// Such as `3 of 4 traces (75%)`.
pub fn share(some: usize, all: usize, noun: &str) -> String {
    let part = format!("{} of {}", grouped(some), counted(all, noun));
    if all == 0 { part } else { format!("{part} ({})", percent(some, all)) }
}

pub fn percent(some: usize, all: usize) -> String {
    percentage(&(all > 0).then(|| some as f64 / all as f64))
}

/// The name and the value of each figure that applies.
pub fn figures(replay: &Replay) -> Vec<(&'static str, String)> {
    let mut figures = vec![
        ("Fitness", score(&replay.fitness)),
        ("Escaping-edges precision", score(&replay.escaping_precision)),
    ];
    if replay.negative_traces > 0 {
        figures.push(("Sensitivity", score(&replay.sensitivity)));
        figures.push(("Specificity", score(&replay.specificity)));
        figures.push(("BCR", score(&replay.bcr)));
    }
    for (name, value) in
        [("Perplexity", replay.perplexity), ("Minimal perplexity", replay.minimal_perplexity)]
    {
        let text = |it: f64| if it.is_finite() { format!("{it:.4}") } else { "∞".to_owned() };
        figures.extend(value.map(|value| (name, text(value))));
    }
    figures
}

/// Where a trace goes wrong, and what was expected there.
pub fn cause(rejection: &Rejection) -> String {
    let place = match &rejection.found {
        Some(label) => format!("Event {} is {}", grouped(rejection.rejected_at + 1), quoted(label)),
        None => format!("It ends after {}", counted(rejection.rejected_at, "event")),
    };
    format!("{place}, where the model expects {}.", expectation(rejection))
}

/// Such as `` `a`, `b` or the end ``.
fn expectation(rejection: &Rejection) -> String {
    let mut choices =
        Vec::from_iter(rejection.expected.iter().take(MOST_EXPECTED).map(|label| quoted(label)));
    if let more @ 1.. = rejection.expected_count - choices.len() {
        choices.push(counted(more, "other label"));
    }
    choices.extend(rejection.may_end.then(|| "the end".to_owned()));
    match choices.split_last() {
        None => "nothing, since it accepts no trace".to_owned(),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
    }
}

/// How much of a model with this many transitions an outline has, and of the log, in a sentence.
pub fn what_is_left(subject: &str, outline: &Outline, transitions: usize) -> String {
    format!(
        "{subject} has {} of {}, and accepts {}.",
        grouped(outline.nfa.transition_count()),
        counted(transitions, "transition"),
        share(outline.accepted, outline.traces, "trace")
    )
}

/// A row for each trace that is judged wrongly, or that only one log has.
pub fn as_csv(checked: &Checked, budget: &Budget) -> Result<Vec<u8>, Exhausted> {
    const HEADER: [&str; 9] =
        ["finding", "number", "case", "line", "length", "event", "found", "expected", "deviations"];
    let optional = |number: Option<usize>| number.map(|it| it.to_string()).unwrap_or_default();
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(HEADER).expect("memory can be written to");
    for (finding, group, rejection) in entries(&checked.finding) {
        let details = rejection.map(|it| {
            let found = as_text(it.found.as_deref().unwrap_or_default());
            let event = (it.rejected_at + 1).to_string();
            [event, found, as_text(&expectation(it)), optional(it.deviations)]
        });
        let details = details.unwrap_or_default();
        for origin in &group.origins {
            let place = [
                finding.to_owned(),
                origin.number.to_string(),
                as_text(origin.case.as_deref().unwrap_or_default()),
                optional(origin.line),
                group.trace.length.to_string(),
            ];
            csv.write_record(place.iter().chain(&details)).expect("memory can be written to");
            budget.hold(2 * csv.get_ref().len())?;
        }
    }
    Ok(csv.into_inner().expect("memory can be written to"))
}

fn entries(finding: &Finding) -> Vec<(&'static str, &TraceGroup, Option<&Rejection>)> {
    match finding {
        Finding::Model(replay) => {
            let rejected = replay.rejected.iter().map(|it| ("rejected", &it.group, Some(it)));
            let accepted = replay.wrongly_accepted.iter().map(|it| ("wrongly_accepted", it, None));
            rejected.chain(accepted).collect()
        }
        Finding::Log(logs) => {
            let first = logs.first.own_variants.iter().map(|it| ("only_in_first", it, None));
            let second = logs.second.own_variants.iter().map(|it| ("only_in_second", it, None));
            first.chain(second).collect()
        }
    }
}
