//! Results and summaries as flat records, for CSV and JSON alike.

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;

use super::learners::{RUN_COLUMNS, RUNS_COLUMNS};
use super::{Cell, RunRecord, RunsRecord, Summary};
use crate::base::spreadsheet::as_text;
use crate::base::stats::Interval;
use crate::benchmark::experiment::{
    CPU_SECONDS, Outcome, Plan, REFERENCE_STATES, Row, STATES, SYMBOLS, Setting,
};
use crate::mining::scoring::{F1, Metric, PRECISION, RECALL, USUAL_METRICS};
use crate::processes::sandbox::Confinement;

/// The version of `results.csv` and `summary.csv`.
const FORMAT_VERSION: u32 = 1;

/// One trial under one measure. An undefined value is null, or empty in CSV.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct ResultRecord {
    pub class: String,
    /// The program's index in its class, from 0.
    pub program: u32,
    /// The strategy that drew the traces, or the oracle that tested the learner.
    pub strategy: String,
    /// For a log that is mined whole, the most that any round has. Null for a learner.
    pub traces: Option<u32>,
    /// The miner, or the learner.
    pub miner: String,
    pub measure: String,
    pub outcome: Outcome,
    pub precision: Option<f64>,
    pub recall: Option<f64>,
    pub f1: Option<f64>,
    /// The size of the model as its entrant gave it.
    pub states: Option<u64>,
    pub transitions: Option<u64>,
    /// The size of the reference's minimal DFA.
    pub reference_states: Option<u64>,
    /// The entrant's own time, without generating or scoring.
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
    /// The version of the class's generator.
    pub generator_version: u32,
    /// The version of the measure.
    pub scorer_version: u32,
    /// Such as `mine@3f2a9c01b7de`; null for a built-in miner.
    pub miner_version: Option<String>,
    /// Null unless the miner, the learner or the oracle is a user's program.
    pub confinement: Option<Confinement>,
    pub limit_seconds: f64,
    pub limit_megabytes: u32,
    pub format_version: u32,
    /// The longest trace that was drawn or scored. Null without a reference automaton.
    pub max_length: Option<usize>,
    /// How many labels of the reference, or of a log's held-out traces, a mined model lacks.
    pub labels_only_in_reference: Option<u64>,
    /// How many labels of a mined model the reference or the log lacks.
    pub labels_only_in_model: Option<u64>,
    /// The version of a built-in miner or learner. Other entrants have none.
    pub entrant_version: Option<u32>,
    /// The version of the strategy or built-in oracle.
    pub evidence_version: Option<u32>,
    /// Only for a learner. In CSV its fields are further columns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<RunRecord>,
    /// The further metrics of the measures, and the parts of a program's time. In CSV they are the last columns.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub metrics: BTreeMap<String, MetricRecord>,
}

/// A value or a mean, with its 95% interval if it has one. An infinite mean is null.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct MetricRecord {
    pub value: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

/// A record for each metric that has no columns of its own in every experiment.
fn further_metrics(
    plan: &Plan,
    record: impl Fn(&Metric) -> (Option<f64>, [Option<f64>; 2]),
) -> BTreeMap<String, MetricRecord> {
    let named = |metric: &&Metric| {
        let (value, [low, high]) = record(metric);
        (metric.name.to_owned(), MetricRecord { value, low, high })
    };
    let given = [&plan.all_scores(), plan.parts_of_time()].concat();
    given.iter().filter(|metric| !USUAL_METRICS.contains(metric)).map(named).collect()
}

/// Whether its records have the columns of a learner's costs.
fn has_costs(plan: &Plan) -> bool {
    plan.cost_metrics().contains(&&SYMBOLS)
}

impl ResultRecord {
    pub fn new(plan: &Plan, row: &Row) -> Self {
        let trial = plan.trial(row.trial);
        let scores = row.result.as_ref().ok();
        let own = plan.miner_info(trial.setting.entrant);
        let ends = |metric: &Metric| Interval::ends(scores.and_then(|it| it.interval(metric)));
        let [precision_low, precision_high] = ends(&PRECISION);
        let [recall_low, recall_high] = ends(&RECALL);
        let (class, strategy, traces, miner, measure) = labels(plan, trial.setting, row.measure);
        Self {
            class,
            program: trial.program,
            strategy,
            traces,
            miner,
            measure,
            outcome: row.outcome(),
            precision: row.value(&PRECISION),
            recall: row.value(&RECALL),
            f1: row.value(&F1),
            states: row.states,
            transitions: row.transitions,
            reference_states: row.reference_states,
            cpu_seconds: row.cpu_seconds,
            memory_bytes: row.memory_bytes,
            exact: scores.map(|scores| scores.exact),
            precision_low,
            precision_high,
            recall_low,
            recall_high,
            mined_traces: traces.map(|_| plan.mined_traces(trial)),
            detail: row.result.as_ref().err().map(|failure| failure.detail.clone()),
            trial: row.trial,
            generator_version: plan.generator_version(trial.setting.class),
            scorer_version: plan.scorer_version_in(trial.setting.class, row.measure),
            miner_version: (!plan.is_built_in(trial.setting.entrant)).then(|| {
                let complete = &plan.entrants()[trial.setting.entrant].complete;
                own.map_or_else(|| complete.clone(), |own| own.version.full_name())
            }),
            confinement: plan.programs_in(trial.setting).next().map(|own| own.info.confinement),
            limit_seconds: plan.spec().limits.seconds,
            limit_megabytes: plan.spec().limits.megabytes,
            format_version: FORMAT_VERSION,
            max_length: plan.max_length(trial.setting.class),
            labels_only_in_reference: row.unshared_labels.map(|counts| counts.only_in_reference),
            labels_only_in_model: row.unshared_labels.map(|counts| counts.only_in_model),
            entrant_version: plan.entrant_version(trial.setting.entrant),
            evidence_version: plan.evidence_version(trial.setting),
            run: has_costs(plan).then(|| RunRecord::new(plan, row)),
            metrics: further_metrics(plan, |metric| (row.value(metric), ends(metric))),
        }
    }
}

/// Means over the programs of one setting, with 95% intervals from `_low` to `_high`. That of
/// `perplexity_gap` is geometric.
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
    /// The further metrics of the measures, and the parts of a program's time. In CSV they are the last columns.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub metrics: BTreeMap<String, MetricRecord>,
}

impl SummaryRecord {
    pub fn all(summary: &Summary) -> impl Iterator<Item = Self> {
        summary
            .cells()
            .map(|(setting, measure, cell)| Self::new(summary.plan(), setting, measure, cell))
    }

    fn new(plan: &Plan, setting: Setting, measure: usize, cell: &Cell) -> Self {
        let [precision_low, precision_high] = cell.ends(&PRECISION);
        let [recall_low, recall_high] = cell.ends(&RECALL);
        let [f1_low, f1_high] = cell.ends(&F1);
        let [states_low, states_high] = cell.ends(&STATES);
        let (class, strategy, traces, miner, measure) = labels(plan, setting, measure);
        Self {
            runs: has_costs(plan).then(|| RunsRecord::new(&miner, &strategy, cell)),
            metrics: further_metrics(plan, |metric| (cell.mean(metric).value(), cell.ends(metric))),
            class,
            strategy,
            traces,
            miner,
            measure,
            scored: cell.scored,
            failed: cell.failed(),
            undefined_precision: cell.undefined_precision,
            estimated: cell.estimated,
            precision: cell.value(&PRECISION),
            precision_low,
            precision_high,
            recall: cell.value(&RECALL),
            recall_low,
            recall_high,
            f1: cell.value(&F1),
            f1_low,
            f1_high,
            states: cell.value(&STATES),
            states_low,
            states_high,
            reference_states: cell.value(&REFERENCE_STATES),
            cpu_seconds: cell.value(&CPU_SECONDS),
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
    (class, strategy, plan.traces_in(setting), miner, measure)
}

const RESULT_COLUMNS: &str = "class,program,strategy,traces,miner,measure,outcome,precision,recall,f1,\
    states,transitions,reference_states,cpu_seconds,memory_bytes,exact,precision_low,precision_high,\
    recall_low,recall_high,mined_traces,detail,trial,generator_version,scorer_version,\
    miner_version,confinement,limit_seconds,limit_megabytes,format_version,\
    max_length,labels_only_in_reference,labels_only_in_model,entrant_version,evidence_version";

const SUMMARY_COLUMNS: &str = "class,strategy,traces,miner,measure,scored,failed,undefined_precision,\
    estimated,precision,precision_low,precision_high,recall,recall_low,recall_high,f1,f1_low,f1_high,\
    states,states_low,states_high,reference_states,cpu_seconds,counted,format_version,\
    with_labels_only_in_reference,with_labels_only_in_model";

/// A piece of `results.csv`. The first piece has the header, even if it has no rows.
pub fn results_csv(plan: &Plan, rows: &[Row], is_first: bool) -> Vec<u8> {
    let header = if is_first { header(plan, RESULT_COLUMNS, RUN_COLUMNS) } else { String::new() };
    let flat = |row| {
        let mut record = ResultRecord::new(plan, row);
        record.class = as_text(&record.class);
        let run = record.run.take();
        let metrics = std::mem::take(&mut record.metrics);
        (record, run, metrics)
    };
    write_all(header, rows.iter().map(flat))
}

/// The whole of `summary.csv`.
pub fn summary_csv(summary: &Summary) -> Vec<u8> {
    let flat = |mut record: SummaryRecord| {
        record.class = as_text(&record.class);
        let runs = record.runs.take();
        let metrics = std::mem::take(&mut record.metrics);
        (record, runs, metrics)
    };
    let header = header(summary.plan(), SUMMARY_COLUMNS, RUNS_COLUMNS);
    write_all(header, SummaryRecord::all(summary).map(flat))
}

fn header(plan: &Plan, always: &str, of_costs: &str) -> String {
    let of_costs = if has_costs(plan) { of_costs } else { "" };
    let further = further_metrics(plan, |_| (None, [None; 2])).into_keys();
    let further = String::from_iter(further.map(|name| format!(",{name},{name}_low,{name}_high")));
    format!("{always}{of_costs}{further}\n")
}

/// Only `class` is free text. The others start with a checked name or with words of ours.
fn write_all<Always: Serialize, Costs: Serialize>(
    header: String,
    records: impl Iterator<Item = (Always, Option<Costs>, BTreeMap<String, MetricRecord>)>,
) -> Vec<u8> {
    const INFALLIBLE: &str = "flat records can be written to memory";
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(header.into_bytes());
    for (always, costs, metrics) in records {
        let metrics = Vec::from_iter(metrics.into_values());
        writer.serialize((always, costs.as_slice(), metrics)).expect(INFALLIBLE);
    }
    writer.into_inner().expect(INFALLIBLE)
}
