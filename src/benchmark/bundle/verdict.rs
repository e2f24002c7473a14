//! Whether running a bundle again gave the same numbers.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Bundle;
use crate::base::diagnostic::{counted, grouped};
use crate::benchmark::experiment::{Learned, Outcome, Row};
use crate::mining::scoring::Metric;

const DIFFERENCES_LISTED: usize = 20;

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether every row of the bundle came out the same to the last digit, time and memory aside.
    pub same: bool,
    /// How many rows the bundle has.
    pub rows: u64,
    pub differing: u64,
    /// Rows of the bundle that the replay did not reach.
    pub missing: u64,
    /// The largest difference between a score in the bundle and the same score in the replay.
    pub largest_difference: f64,
    /// The first 20.
    pub differences: Vec<Difference>,
    /// The verdict in words.
    pub findings: Vec<String>,
}

/// The first column in which a row differs.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Difference {
    pub trial: u64,
    pub miner: String,
    pub measure: String,
    pub column: String,
    pub bundled: String,
    pub replayed: String,
}

/// Checks new rows against a bundle's, as they come.
#[derive(Debug)]
pub struct Replay {
    bundle: Bundle,
    verdict: Verdict,
    /// Differing rows in which either run passed a limit.
    at_limits: u64,
    /// Differing rows of a live system that gave wrong answers.
    with_slips: u64,
    /// New rows that the bundle lacks.
    unchecked: u64,
}

impl Replay {
    pub fn new(bundle: Bundle) -> Self {
        let rows = bundle.rows.len() as u64;
        let verdict = Verdict { rows, missing: rows, ..Verdict::default() };
        Self { bundle, verdict, at_limits: 0, with_slips: 0, unchecked: 0 }
    }

    /// Each row must come once.
    pub fn add(&mut self, new: &Row) {
        let (Bundle { plan, rows, .. }, verdict) = (&self.bundle, &mut self.verdict);
        let place =
            rows.binary_search_by_key(&(new.trial, new.measure), |row| (row.trial, row.measure));
        let Ok(old) = place.map(|place| &rows[place]) else {
            return self.unchecked += 1;
        };
        verdict.missing -= 1;
        // An earlier version of a measure may have had fewer metrics.
        let bundled_metrics = plan.scores_in(plan.trial(old.trial).setting.class, old.measure);
        let mut new = new.clone();
        if let Ok(scores) = &mut new.result {
            scores.figures.retain(|figure| bundled_metrics.contains(&figure.metric));
        }
        let new = &new;
        let Some((column, bundled, replayed)) = first_difference(old, new) else { return };
        verdict.differing += 1;
        let is_at_limit = |row: &Row| {
            matches!(row.outcome(), Outcome::TimedOut | Outcome::OutOfMemory | Outcome::Unscored)
        };
        self.at_limits += u64::from(is_at_limit(old) || is_at_limit(new));
        let has_slipped = old.learned.as_ref().is_some_and(|run| run.wrong_answers > Some(0));
        let is_live = plan.is_live(plan.trial(old.trial).setting.class);
        self.with_slips += u64::from(has_slipped && is_live);
        for metric in scores(old) {
            if let (Some(old), Some(new)) = (old.value(metric), new.value(metric)) {
                verdict.largest_difference = verdict.largest_difference.max((old - new).abs());
            }
        }
        if verdict.differences.len() < DIFFERENCES_LISTED {
            let setting = plan.trial(new.trial).setting;
            verdict.differences.push(Difference {
                trial: new.trial,
                miner: plan.entrant_label(setting.entrant).to_owned(),
                measure: plan.measure_label(setting, new.measure).to_owned(),
                column,
                bundled,
                replayed,
            });
        }
    }

    pub fn finish(self) -> Verdict {
        let Verdict { rows, differing, missing, largest_difference, .. } = self.verdict;
        let same = differing + missing == 0;
        let all = counted(rows, "row");
        let held = self.bundle.trial_count();
        let planned = self.bundle.plan.trial_count();
        let findings = [
            (same, format!("The replay gave the same numbers in the bundle's {all}.")),
            (
                differing > 0,
                format!(
                    "The replay gave other numbers in {} of the bundle's {all}.",
                    grouped(differing)
                ),
            ),
            (largest_difference > 0.0, format!("Scores differ by up to {largest_difference:.1e}.")),
            (
                self.at_limits > 0,
                format!(
                    "In {} of them a run passed a limit, which may depend on the machine.",
                    grouped(self.at_limits)
                ),
            ),
            (
                self.with_slips > 0,
                format!(
                    "In {} of them a live system gave wrong answers, which its model cannot repeat.",
                    grouped(self.with_slips)
                ),
            ),
            (
                missing > 0,
                format!("The replay did not reach {} of the bundle's {all}.", grouped(missing)),
            ),
            (
                held < planned && self.unchecked == 0,
                format!(
                    "The bundle has only {} of the {} that its spec plans, so the others were not run.",
                    grouped(held),
                    counted(planned, "trial")
                ),
            ),
            (
                self.unchecked > 0,
                format!(
                    "The bundle is incomplete, so {} of the replay could not be checked.",
                    counted(self.unchecked, "row")
                ),
            ),
        ];
        let findings = findings.into_iter().filter_map(|(holds, text)| holds.then_some(text));
        let release = &self.bundle.packed_by;
        let outdated = self.bundle.plan.why_outdated();
        let outdated =
            outdated.map(|cause| format!("The bundle is from minerbench {release}: {cause}."));
        let findings = findings.chain(outdated).collect();
        Verdict { same, findings, ..self.verdict }
    }
}

/// The first column in which two runs of a trial differ, time and memory aside, and its two values.
pub fn first_difference(old: &Row, new: &Row) -> Option<(String, String, String)> {
    let metrics = Vec::from_iter(scores(old).chain(scores(new)));
    let mut columns = columns(old, &metrics).into_iter().zip(columns(new, &metrics));
    let ((column, old), (_, new)) = columns.find(|(old, new)| old != new)?;
    Some((column, old, new))
}

fn scores(row: &Row) -> impl Iterator<Item = &'static Metric> {
    row.result.iter().flat_map(|scores| &scores.figures).map(|figure| figure.metric)
}

/// What must not differ between runs. A number is written with every digit that it has.
fn columns(row: &Row, metrics: &[&Metric]) -> Vec<(String, String)> {
    fn text(value: Option<impl std::fmt::Debug>) -> String {
        value.map_or_else(|| "undefined".to_owned(), |value| format!("{value:?}"))
    }
    let scores = row.result.as_ref().ok();
    let run = row.learned.as_deref();
    let mut columns = vec![("outcome".to_owned(), row.outcome().to_string())];
    columns.extend(metrics.iter().map(|metric| (metric.name.to_owned(), text(row.value(metric)))));
    for metric in metrics {
        let ends = scores.and_then(|scores| scores.interval(metric)).map(|it| [it.low, it.high]);
        columns.push((format!("{}_interval", metric.name), text(ends)));
    }
    let others = [
        ("exact", text(scores.map(|scores| scores.exact))),
        ("states", text(row.states)),
        ("transitions", text(row.transitions)),
        ("reference_states", text(row.reference_states)),
        ("correct", text(run.map(|run| run.correct))),
        ("rounds", text(run.map(|run| run.rounds))),
        ("learning_resets", text(run.map(|run| run.learning.resets))),
        ("learning_symbols", text(run.map(|run| run.learning.symbols))),
        ("testing_resets", text(run.map(|run| run.testing.resets))),
        ("testing_symbols", text(run.map(|run| run.testing.symbols))),
        ("symbols_until_correct", text(run.and_then(|run| run.symbols_until_correct))),
        ("progress", text(run.map(Learned::progress_text))),
    ];
    columns.extend(others.map(|(name, value)| (name.to_owned(), value)));
    columns
}
