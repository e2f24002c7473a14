//! Results and summaries as flat records, for CSV and JSON alike.

use serde::Serialize;
use utoipa::ToSchema;

use super::learners::RUN_COLUMNS;
use super::{Cell, RunRecord, RunsRecord, Summary};
use crate::base::spreadsheet::as_text;
use crate::base::stats::{Interval, Mean};
use crate::benchmark::experiment::{Outcome, Plan, Row, Setting, Versions};
use crate::processes::sandbox::Confinement;

/// Of `results.csv` and `summary.csv`.
const FORMAT_VERSION: u32 = 1;

/// One trial under one measure. An undefined value is null, or empty in CSV.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct ResultRecord {
    pub class: String,
    /// The program's index in its class, from 0.
    pub program: u32,
    /// Or the oracle.
    pub strategy: String,
    /// For a log that is mined whole, the most that any round has. Null for a learner.
    pub traces: Option<u32>,
    /// Or the learner.
    pub miner: String,
    pub measure: String,
    pub outcome: Outcome,
    pub precision: Option<f64>,
    pub recall: Option<f64>,
    pub f1: Option<f64>,
    /// Of the model as the miner returned it.
    pub states: Option<u64>,
    pub transitions: Option<u64>,
    /// Of the reference's minimal DFA.
    pub reference_states: Option<u64>,
    /// Of the miner alone.
    pub cpu_seconds: Option<f64>,
    /// The largest that a built-in miner's tables grew, or a program's resident memory.
    pub memory_bytes: Option<u64>,
    /// False for an estimate, which has 95% intervals in the next four fields.
    pub exact: Option<bool>,
    pub precision_low: Option<f64>,
    pub precision_high: Option<f64>,
    pub recall_low: Option<f64>,
    pub recall_high: Option<f64>,
    /// As `traces`, unless a log has fewer.
    pub mined_traces: Option<usize>,
    /// Why the trial failed.
    pub detail: Option<String>,
    /// The trial's number in its experiment.
    pub trial: u64,
    pub generator_version: u32,
    pub scorer_version: u32,
    /// Such as `mine@3f2a9c01b7de`; null for a built-in miner.
    pub miner_version: Option<String>,
    /// Null for a built-in miner.
    pub confinement: Option<Confinement>,
    pub limit_seconds: f64,
    pub limit_megabytes: u32,
    pub format_version: u32,
    /// The longest trace that was drawn or scored. Null for a log or a machine.
    pub max_length: Option<usize>,
    /// How many labels of the reference, or of a log's held-out traces, a mined model lacks.
    pub labels_only_in_reference: Option<u64>,
    /// How many labels of a mined model the reference or the log lacks.
    pub labels_only_in_model: Option<u64>,
    /// Only for a learner. In CSV its fields are further columns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<RunRecord>,
}

impl ResultRecord {
    pub fn new(plan: &Plan, versions: Versions, row: &Row) -> Self {
        let trial = plan.trial(row.trial);
        let (score, own) = (row.result.as_ref().ok(), plan.miner_info(trial.setting.miner));
        let [precision_low, precision_high] =
            ends(score.and_then(|score| score.precision_interval));
        let [recall_low, recall_high] = ends(score.and_then(|score| score.recall_interval));
        let (class, strategy, traces, miner, measure) = labels(plan, trial.setting, row.measure);
        Self {
            class,
            program: trial.program,
            strategy,
            traces,
            miner,
            measure,
            outcome: row.outcome(),
            precision: score.and_then(|score| score.precision),
            recall: score.and_then(|score| score.recall),
            f1: score.and_then(|score| score.f1),
            states: row.states,
            transitions: row.transitions,
            reference_states: row.reference_states,
            cpu_seconds: row.cpu_seconds,
            memory_bytes: row.memory_bytes,
            exact: score.map(|score| score.exact),
            precision_low,
            precision_high,
            recall_low,
            recall_high,
            mined_traces: traces.map(|_| plan.mined_traces(trial)),
            detail: row.result.as_ref().err().map(|failure| failure.detail.clone()),
            trial: row.trial,
            generator_version: versions.generator,
            scorer_version: versions.scorer,
            miner_version: own.map(|own| own.version.full_name()),
            confinement: own.map(|own| own.confinement),
            limit_seconds: plan.spec().limits.seconds,
            limit_megabytes: plan.spec().limits.megabytes,
            format_version: FORMAT_VERSION,
            max_length: plan.max_length(trial.setting.class),
            labels_only_in_reference: row.unshared_labels.map(|counts| counts.only_in_reference),
            labels_only_in_model: row.unshared_labels.map(|counts| counts.only_in_model),
            run: plan.has_learners().then(|| RunRecord::new(plan, row)),
        }
    }
}

/// Means over the programs of one setting, with 95% intervals from `_low` to `_high`.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct SummaryRecord {
    pub class: String,
    pub strategy: String,
    /// Null for a learner.
    pub traces: Option<u32>,
    pub miner: String,
    pub measure: String,
    pub scored: u64,
    /// Trials without a score. They count as 0, unless `failures` is `omit`.
    pub failed: u64,
    /// Scored trials without a precision. That of a model with no trace counts as 0.
    pub undefined_precision: u64,
    /// Scored trials whose scores are estimates.
    pub estimated: u64,
    pub precision: Option<f64>,
    pub precision_low: Option<f64>,
    pub precision_high: Option<f64>,
    pub recall: Option<f64>,
    pub recall_low: Option<f64>,
    pub recall_high: Option<f64>,
    /// The mean of each program's F1.
    pub f1: Option<f64>,
    pub f1_low: Option<f64>,
    pub f1_high: Option<f64>,
    pub states: Option<f64>,
    pub states_low: Option<f64>,
    pub states_high: Option<f64>,
    pub reference_states: Option<f64>,
    pub cpu_seconds: Option<f64>,
    /// The trials that are in the mean scores.
    pub counted: u64,
    pub format_version: u32,
    /// Trials in which the reference has labels that the model lacks.
    pub with_labels_only_in_reference: u64,
    /// Trials in which the model has labels that the reference lacks.
    pub with_labels_only_in_model: u64,
    /// Only for a learner. In CSV its fields are further columns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub runs: Option<RunsRecord>,
}

impl SummaryRecord {
    pub fn all(summary: &Summary) -> impl Iterator<Item = Self> {
        summary
            .cells()
            .map(|(setting, measure, cell)| Self::new(summary.plan(), setting, measure, cell))
    }

    fn new(plan: &Plan, setting: Setting, measure: usize, cell: &Cell) -> Self {
        let bounds = |mean: Mean, most: f64| {
            ends(mean.interval().map(|interval| interval.within(0.0, most)))
        };
        let [precision_low, precision_high] = bounds(cell.precision, 1.0);
        let [recall_low, recall_high] = bounds(cell.recall, 1.0);
        let [f1_low, f1_high] = bounds(cell.f1, 1.0);
        let [states_low, states_high] = bounds(cell.states, f64::MAX);
        let (class, strategy, traces, miner, measure) = labels(plan, setting, measure);
        Self {
            runs: plan.has_learners().then(|| RunsRecord::new(&miner, &strategy, &cell.runs)),
            class,
            strategy,
            traces,
            miner,
            measure,
            scored: cell.scored,
            failed: cell.failed(),
            undefined_precision: cell.undefined_precision,
            estimated: cell.estimated,
            precision: cell.precision.value(),
            precision_low,
            precision_high,
            recall: cell.recall.value(),
            recall_low,
            recall_high,
            f1: cell.f1.value(),
            f1_low,
            f1_high,
            states: cell.states.value(),
            states_low,
            states_high,
            reference_states: cell.reference_states.value(),
            cpu_seconds: cell.cpu_seconds.value(),
            counted: cell.counted,
            with_labels_only_in_reference: cell.label_gaps.only_in_reference,
            with_labels_only_in_model: cell.label_gaps.only_in_model,
            format_version: FORMAT_VERSION,
        }
    }
}

fn labels(
    plan: &Plan,
    setting: Setting,
    measure: usize,
) -> (String, String, Option<u32>, String, String) {
    let [class, strategy, miner, measure] = plan.labels(setting, measure).map(String::from);
    let traces = (!plan.has_learners()).then(|| plan.most_traces(setting));
    (class, strategy, traces, miner, measure)
}

pub(super) fn ends(interval: Option<Interval>) -> [Option<f64>; 2] {
    [interval.map(|interval| interval.low), interval.map(|interval| interval.high)]
}

const RESULT_COLUMNS: &str = "class,program,strategy,traces,miner,measure,outcome,precision,recall,f1,\
    states,transitions,reference_states,cpu_seconds,memory_bytes,exact,precision_low,precision_high,\
    recall_low,recall_high,mined_traces,detail,trial,generator_version,scorer_version,\
    miner_version,confinement,limit_seconds,limit_megabytes,format_version,\
    max_length,labels_only_in_reference,labels_only_in_model";

/// A piece of `results.csv`. The first piece has the header, even if it has no rows.
pub fn results_csv(plan: &Plan, versions: Versions, rows: &[Row], is_first: bool) -> Vec<u8> {
    let more = if plan.has_learners() { RUN_COLUMNS } else { "" };
    let header = if is_first { format!("{RESULT_COLUMNS}{more}\n") } else { String::new() };
    let writer = csv::WriterBuilder::new().has_headers(false).from_writer(header.into());
    let flat = |row| {
        let record = ResultRecord::new(plan, versions, row);
        (ResultRecord { class: as_text(&record.class), run: None, ..record }, record.run)
    };
    write_all(writer, rows.iter().map(flat))
}

/// The whole of `summary.csv`.
pub fn summary_csv(summary: &Summary) -> Vec<u8> {
    let records = SummaryRecord::all(summary).map(|record| {
        (SummaryRecord { class: as_text(&record.class), runs: None, ..record }, record.runs)
    });
    write_all(csv::Writer::from_writer(Vec::new()), records)
}

/// Only `class` is free text. The others start with a checked name or with words of ours.
fn write_all(
    mut writer: csv::Writer<Vec<u8>>,
    records: impl Iterator<Item = (impl Serialize, Option<impl Serialize>)>,
) -> Vec<u8> {
    const INFALLIBLE: &str = "flat records can be written to memory";
    for (record, more) in records {
        match more {
            Some(more) => writer.serialize((record, more)),
            None => writer.serialize(record),
        }
        .expect(INFALLIBLE);
    }
    writer.into_inner().expect(INFALLIBLE)
}
