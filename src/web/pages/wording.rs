//! Figures and times as pages show them.

use std::time::Duration;

use jiff::Timestamp;
use serde_json::Value;

use crate::base::budget::MEGABYTE;
use crate::base::parameters::Choice;
use crate::benchmark::challenge::{MetricMean, Standing};
use crate::benchmark::experiment::{LogInfo, Plan, Subject};
use crate::benchmark::report::aggregator::note_on_mean;
use crate::mining::scoring::Metric;

pub(super) use crate::base::diagnostic::{counted, grouped};
pub(super) use crate::base::wording::capitalised;
use crate::benchmark::report::Unit;
use crate::benchmark::report::figures::{UNDEFINED, decimals, short};
pub(super) use crate::benchmark::report::figures::{interval, of_metric, score, worst};
pub(super) use crate::benchmark::report::prose::plain;

pub(super) fn count(value: &Option<u64>) -> String {
    value.map_or_else(|| UNDEFINED.to_owned(), grouped)
}

pub(super) fn milliseconds(seconds: &Option<f64>) -> String {
    seconds.map_or_else(|| UNDEFINED.to_owned(), |seconds| format!("{:.2} ms", 1000.0 * seconds))
}

pub(super) fn duration(duration: Duration) -> String {
    match duration.as_secs_f64().ceil().max(1.0) as u64 {
        seconds @ ..100 => counted(seconds, "second"),
        seconds @ ..6000 => counted((seconds + 30) / 60, "minute"),
        seconds => counted((seconds + 1800) / 3600, "hour"),
    }
}

pub(super) fn moment(time: &Timestamp) -> String {
    time.strftime("%-d %b %Y, %H:%M UTC").to_string()
}

/// A message of ours as a sentence. One that starts with a name, such as a file's, keeps its case.
pub(in crate::web) fn sentence(message: &str) -> String {
    let text = plain(message);
    let first_word = text.split(' ').next().unwrap_or_default();
    let is_word = first_word.chars().all(|it| it.is_alphabetic() || "-',;".contains(it));
    let end = if text.ends_with(['.', '?', '!']) { "" } else { "." };
    format!("{}{end}", if is_word { capitalised(&text) } else { text })
}

/// A message's first line as a sentence, and its other lines as they are.
pub(in crate::web) fn cause_and_log(message: &str) -> (String, &str) {
    let (cause, log) = message.split_once('\n').unwrap_or((message, ""));
    (sentence(cause.trim_end_matches(':')), log)
}

pub(super) fn megabytes(bytes: &u64) -> String {
    format!("{:.1}", *bytes as f64 / MEGABYTE as f64)
}

/// What one of an experiment's repetitions is called in a class.
pub(super) fn round(plan: &Plan, class: &usize) -> String {
    Unit::of(plan, *class).to_string()
}

/// Such as `class G`, or a system's name.
pub(super) fn class(plan: &Plan, class: &usize) -> String {
    let Choice { label, value, .. } = &plan.classes()[*class];
    if matches!(value, Subject::Class(_)) { format!("class {label}") } else { label.clone() }
}

/// The kind and size of a file from its inspection, such as `Automaton: 5 states, 10 transitions`.
pub(super) fn contents(inspection: &Value) -> String {
    if !LogInfo::of_inspection(inspection).is_cross_validated() {
        return contents_of_data_set(inspection);
    }
    let kind = match inspection["kind"].as_str() {
        _ if format_name(inspection) == "program" => "Program",
        Some("fsa") => "Automaton",
        Some("mealy") => "Mealy machine",
        Some("moore") => "Moore machine",
        _ => "Log",
    };
    let counts = ["state", "transition", "input", "trace", "event", "label"].into_iter();
    let counts: Vec<_> = counts
        .filter_map(|noun| Some(counted(inspection[format!("{noun}s")].as_u64()?, noun)))
        .collect();
    let negative = inspection["negative_traces"].as_u64().filter(|&count| count > 0);
    format!(
        "{kind}: {}{}",
        counts.join(", "),
        negative.map(|count| format!("; {} negative", grouped(count))).unwrap_or_default()
    )
}

/// Such as `Data set: 40 traces, a reference of 5 states, 10 test traces`.
fn contents_of_data_set(inspection: &Value) -> String {
    let count = |field: &str, noun| Some(counted(inspection[field].as_u64()?, noun));
    let parts = [
        count("traces", "trace"),
        count("reference_states", "state").map(|states| format!("a reference of {states}")),
        count("test_traces", "test trace"),
        (inspection["solution"] == true).then(|| "their true chances".to_owned()),
        (inspection["scored_labels"] == "shared").then(|| "scored on shared labels".to_owned()),
    ];
    format!("Data set: {}", Vec::from_iter(parts.into_iter().flatten()).join(", "))
}

pub(super) fn format_name(inspection: &Value) -> &str {
    inspection["format"].as_str().unwrap_or_default()
}

pub(super) fn warnings(inspection: &Value) -> Vec<&str> {
    inspection["warnings"].as_array().into_iter().flatten().filter_map(Value::as_str).collect()
}

/// A mean on a leaderboard, which may be infinite.
pub(super) fn mean(mean: &MetricMean) -> String {
    of_metric(mean.metric, Some(mean.value()))
}

/// A sentence on each of these metrics whose means are not arithmetic.
pub(super) fn notes_on_means(metrics: &[&Metric]) -> String {
    Vec::from_iter(metrics.iter().filter_map(|metric| note_on_mean(metric))).join(" ")
}

/// As [`mean`], for a narrow column.
pub(super) fn short_mean(mean: &MetricMean) -> String {
    short(mean.metric, mean.value())
}

/// A mean's interval, such as `0.612 to 0.704`.
pub(super) fn range(mean: &MetricMean) -> String {
    let Some(interval) = mean.interval else { return UNDEFINED.to_owned() };
    let decimals = decimals(mean.metric.unit);
    format!("{:.decimals$} to {:.decimals$}", interval.low, interval.high)
}

/// What a submission lacks, such as `3 missing, 1 unreadable`.
pub(super) fn gaps(standing: &Standing) -> String {
    let all = [
        (standing.missing, "missing"),
        (standing.unreadable, "unreadable"),
        (standing.failed, "failed"),
        (standing.unscored, "too large to score"),
        (standing.estimated, "estimated"),
    ];
    all.iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!("{} {what}", grouped(count)))
        .collect::<Vec<_>>()
        .join(", ")
}
