//! Reads `results.csv` back.

use serde::Deserialize;

use crate::base::diagnostic::{Diagnostic, grouped};
use crate::base::spreadsheet::as_text;
use crate::base::stats::Interval;
use crate::benchmark::experiment::{Failure, Learned, Outcome, Plan, Row, Versions};
use crate::learning::Cost;
use crate::mining::scoring::{LabelCounts, Score};

/// More than fit into a bundle that we packed. They are held in memory.
const MAX_ROWS: usize = 3_000_000;

#[derive(Deserialize)]
struct Record {
    trial: u64,
    class: String,
    program: u32,
    strategy: String,
    traces: Option<u32>,
    miner: String,
    measure: String,
    outcome: Outcome,
    detail: String,
    precision: Option<f64>,
    recall: Option<f64>,
    f1: Option<f64>,
    exact: Option<bool>,
    precision_low: Option<f64>,
    precision_high: Option<f64>,
    recall_low: Option<f64>,
    recall_high: Option<f64>,
    states: Option<u64>,
    transitions: Option<u64>,
    reference_states: Option<u64>,
    cpu_seconds: Option<f64>,
    memory_bytes: Option<u64>,
    generator_version: u32,
    scorer_version: u32,
    labels_only_in_reference: Option<u64>,
    labels_only_in_model: Option<u64>,
    // Only experiments on learners have the rest.
    correct: Option<bool>,
    rounds: Option<u32>,
    learning_resets: Option<u64>,
    learning_symbols: Option<u64>,
    testing_resets: Option<u64>,
    testing_symbols: Option<u64>,
    symbols_until_correct: Option<u64>,
    progress: Option<String>,
}

pub(super) fn parse(plan: &Plan, versions: Versions, csv: &[u8]) -> Result<Vec<Row>, Diagnostic> {
    let mut rows: Vec<Row> = Vec::new();
    for record in csv::Reader::from_reader(csv).deserialize::<Record>() {
        let row =
            record.map_err(|error| Diagnostic::new(error.to_string()))?.into_row(plan, versions);
        let refuse =
            |cause: &str| Diagnostic::new(format!("row {}: {cause}", grouped(rows.len() + 1)));
        let row = row.map_err(refuse)?;
        if rows.last().is_some_and(|last| (last.trial, last.measure) >= (row.trial, row.measure)) {
            return Err(refuse("it is repeated, or out of the order of trials"));
        }
        if rows.len() == MAX_ROWS {
            return Err(refuse("a bundle cannot have so many"));
        }
        rows.push(row);
    }
    if rows.is_empty() { Err(Diagnostic::new("it has no results")) } else { Ok(rows) }
}

/// The rows up to the first that cannot be read, one at a time.
pub fn leading_rows(
    plan: &Plan,
    versions: Versions,
    csv: impl std::io::Read,
) -> impl Iterator<Item = Row> {
    let records = csv::Reader::from_reader(csv).into_deserialize::<Record>();
    records.map_while(move |record| record.ok()?.into_row(plan, versions).ok())
}

impl Record {
    fn learned(&self) -> Option<Learned> {
        // So that sums cannot overflow.
        let count = |count: Option<u64>| count.filter(|&count| count < 1 << 53);
        let cost =
            |resets, symbols| Some(Cost { resets: count(resets)?, symbols: count(symbols)? });
        Some(Learned {
            correct: self.correct?,
            rounds: self.rounds?.into(),
            learning: cost(self.learning_resets, self.learning_symbols)?,
            testing: cost(self.testing_resets, self.testing_symbols)?,
            symbols_until_correct: self.symbols_until_correct,
            progress: Learned::parse_progress(self.progress.as_ref()?)?,
        })
    }

    fn into_row(self, plan: &Plan, versions: Versions) -> Result<Row, &'static str> {
        let trial = plan.trial(self.trial);
        let setting = trial.setting;
        let is_planned = self.trial < plan.trial_count()
            && self.class == as_text(&plan.classes()[setting.class].label)
            && self.program == trial.program
            && self.strategy == plan.strategy_label(setting)
            && self.traces == (!plan.has_learners()).then(|| plan.most_traces(setting))
            && self.miner == plan.miner_label(setting.miner);
        let measure = (0..plan.measures().len())
            .find(|&measure| is_planned && plan.measure_label(setting, measure) == self.measure)
            .ok_or("the spec has no such trial")?;
        if (self.generator_version, self.scorer_version) != (versions.generator, versions.scorer) {
            return Err("its versions are not the bundle's");
        }
        // Rounding may carry a score a little past 1.
        let is_score = |score: f64| (0.0..=1.000_001).contains(&score);
        if ![self.precision, self.recall, self.f1].into_iter().flatten().all(is_score) {
            return Err("a score must be from 0 to 1");
        }
        if self.cpu_seconds.is_some_and(|seconds| !(0.0..1e9).contains(&seconds)) {
            return Err("`cpu_seconds` is out of range");
        }
        let learned = self.learned().filter(|_| plan.has_learners()).map(Box::new);
        if plan.has_learners() && self.outcome == Outcome::Scored && learned.is_none() {
            return Err(
                "a scored trial of a learner needs `correct`, its costs and its `progress`",
            );
        }
        let interval =
            |low: Option<f64>, high: Option<f64>| Some(Interval { low: low?, high: high? });
        let result = match self.outcome {
            Outcome::Scored => Ok(Score {
                precision: self.precision,
                recall: self.recall,
                f1: self.f1,
                exact: self.exact.ok_or("a scored trial needs `exact`")?,
                precision_interval: interval(self.precision_low, self.precision_high),
                recall_interval: interval(self.recall_low, self.recall_high),
            }),
            outcome => Err(Failure { outcome, detail: self.detail }),
        };
        Ok(Row {
            trial: self.trial,
            measure,
            result,
            states: self.states,
            transitions: self.transitions,
            reference_states: self.reference_states,
            cpu_seconds: self.cpu_seconds,
            memory_bytes: self.memory_bytes,
            unshared_labels: LabelCounts::from_columns(
                self.labels_only_in_reference,
                self.labels_only_in_model,
            ),
            learned,
        })
    }
}
