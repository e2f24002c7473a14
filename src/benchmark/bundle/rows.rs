//! Reads `results.csv` back.

use csv::StringRecord;
use serde::Deserialize;

use crate::base::diagnostic::{Diagnostic, grouped};
use crate::base::spreadsheet::as_text;
use crate::base::stats::Interval;
use crate::benchmark::experiment::{Failure, Learned, Outcome, Plan, Row, SYMBOLS};
use crate::learning::Cost;
use crate::mining::scoring::{LabelCounts, Metric, Scores};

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
    exact: Option<bool>,
    states: Option<u64>,
    transitions: Option<u64>,
    reference_states: Option<u64>,
    cpu_seconds: Option<f64>,
    /// Only an experiment in which some miner is a program has it.
    startup_seconds: Option<f64>,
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
    wrong_answers: Option<u64>,
    repeated_symbols: Option<u64>,
    oracle_cpu_seconds: Option<f64>,
    oracle_memory_bytes: Option<u64>,
}

pub(super) fn parse(plan: &Plan, csv: &[u8]) -> Result<Vec<Row>, Diagnostic> {
    let mut rows: Vec<Row> = Vec::new();
    let mut reader = csv::Reader::from_reader(csv);
    let unreadable = |error: csv::Error| Diagnostic::new(error.to_string());
    let header = reader.headers().map_err(unreadable)?.clone();
    for cells in reader.into_records() {
        let line = Line { header: &header, cells: cells.map_err(unreadable)? };
        let row = line.record().map_err(unreadable)?.into_row(plan, &line);
        let refuse =
            |cause: &str| Diagnostic::new(format!("row {}: {cause}", grouped(rows.len() + 1)));
        let row = row.map_err(|cause| refuse(&cause))?;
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
pub fn leading_rows(plan: &Plan, csv: impl std::io::Read) -> impl Iterator<Item = Row> {
    let mut reader = csv::Reader::from_reader(csv);
    let header = reader.headers().cloned().unwrap_or_default();
    reader.into_records().map_while(move |cells| {
        let line = Line { header: &header, cells: cells.ok()? };
        line.record().ok()?.into_row(plan, &line).ok()
    })
}

/// One line of the file. Which metrics it has depends on the plan, so they are found by name.
struct Line<'a> {
    header: &'a StringRecord,
    cells: StringRecord,
}

impl Line<'_> {
    fn record(&self) -> Result<Record, csv::Error> {
        self.cells.deserialize(Some(self.header))
    }

    /// Gives `None` if the cell is empty, or there is no such column.
    fn number(&self, column: &str) -> Result<Option<f64>, String> {
        let cell = self.header.iter().zip(&self.cells).find(|&(name, _)| name == column);
        let text = cell.map(|(_, text)| text).filter(|text| !text.is_empty());
        text.map(str::parse).transpose().map_err(|_| format!("`{column}` is no number"))
    }

    fn scores(&self, metrics: &[&'static Metric], exact: bool) -> Result<Scores, String> {
        let mut scores = Scores { exact, ..Scores::NONE };
        for &metric in metrics {
            let Metric { name, range: [least, most], .. } = metric;
            let value = self.number(name)?;
            // Rounding may carry a score a little past its range.
            if value.is_some_and(|value| !(*least..=most + 1e-6).contains(&value)) {
                return Err(format!("`{name}` must be from {least} to {most}"));
            }
            let low = self.number(&format!("{name}_low"))?;
            let high = self.number(&format!("{name}_high"))?;
            scores = scores.with_estimate(metric, value, Interval::from_ends(low, high));
        }
        Ok(scores)
    }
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
            wrong_answers: self.wrong_answers,
            repeated_symbols: self.repeated_symbols,
        })
    }

    fn into_row(self, plan: &Plan, line: &Line) -> Result<Row, String> {
        let trial = plan.trial(self.trial);
        let setting = trial.setting;
        let is_planned = self.trial < plan.trial_count()
            && self.class == as_text(&plan.classes()[setting.class].label)
            && self.program == trial.program
            && self.strategy == plan.evidence_label(setting)
            && self.traces == plan.traces_in(setting)
            && self.miner == plan.entrant_label(setting.entrant);
        let measure = (plan.measures_of(setting.class))
            .find(|&measure| is_planned && plan.measure_label(setting, measure) == self.measure)
            .ok_or("the spec has no such trial")?;
        let versions =
            (plan.generator_version(setting.class), plan.scorer_version_in(setting.class, measure));
        if (self.generator_version, self.scorer_version) != versions {
            return Err("its versions are not the bundle's".to_owned());
        }
        for (column, seconds) in
            [("cpu_seconds", self.cpu_seconds), ("oracle_cpu_seconds", self.oracle_cpu_seconds)]
        {
            if seconds.is_some_and(|seconds| !(0.0..1e9).contains(&seconds)) {
                return Err(format!("`{column}` is out of range"));
            }
        }
        let is_part_of_time =
            |part: f64| self.cpu_seconds.is_some_and(|all| (0.0..=all).contains(&part));
        if !self.startup_seconds.is_none_or(is_part_of_time) {
            return Err("`startup_seconds` must be from 0 to `cpu_seconds`".to_owned());
        }
        let is_called = self.cpu_seconds.is_some() && plan.needs_no_startup(setting.entrant);
        let has_costs = plan.cost_metrics().contains(&&SYMBOLS);
        let learned = self.learned().filter(|_| has_costs).map(Box::new);
        if has_costs && self.outcome == Outcome::Scored && learned.is_none() {
            let lack = "a scored trial of a learner needs `correct`, its costs and its `progress`";
            return Err(lack.to_owned());
        }
        let result = match self.outcome {
            Outcome::Scored => {
                let exact = self.exact.ok_or("a scored trial needs `exact`")?;
                Ok(line.scores(plan.scores_in(setting.class, measure), exact)?)
            }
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
            startup_seconds: self.startup_seconds.or(is_called.then_some(0.0)),
            memory_bytes: self.memory_bytes,
            oracle_cpu_seconds: self.oracle_cpu_seconds,
            oracle_memory_bytes: self.oracle_memory_bytes,
            unshared_labels: LabelCounts::from_columns(
                self.labels_only_in_reference,
                self.labels_only_in_model,
            ),
            learned,
        })
    }
}
