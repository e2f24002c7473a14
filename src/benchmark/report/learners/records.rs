//! What the records of learners have beyond those of miners.

use serde::Serialize;
use utoipa::ToSchema;

use crate::base::stats::Interval;
use crate::benchmark::experiment::{
    LEARNING_RESETS, LEARNING_SYMBOLS, Plan, ROUNDS, Row, SYMBOLS, SYMBOLS_UNTIL_CORRECT,
    TESTING_RESETS, TESTING_SYMBOLS,
};
use crate::benchmark::report::Cell;

pub const RUN_COLUMNS: &str = ",learner,oracle,correct,rounds,learning_resets,learning_symbols,\
    testing_resets,testing_symbols,symbols_until_correct,progress,symbols,\
    oracle_version,oracle_cpu_seconds,oracle_memory_bytes,wrong_answers,repeated_symbols";

pub const RUNS_COLUMNS: &str = ",learner,oracle,runs,correct,share_correct,share_correct_low,\
    share_correct_high,rounds,learning_resets,learning_symbols,testing_resets,testing_symbols,\
    symbols,symbols_low,symbols_high,symbols_until_correct,symbols_until_correct_low,\
    symbols_until_correct_high";

/// One run of a learner. If it gave no model, it has only `learner` and the fields of its oracle.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct RunRecord {
    /// It is the same as `miner`.
    pub learner: String,
    /// It is the same as `strategy`.
    pub oracle: String,
    /// Whether the model equals the system.
    pub correct: Option<bool>,
    /// The number of hypotheses.
    pub rounds: Option<u64>,
    pub learning_resets: Option<u64>,
    pub learning_symbols: Option<u64>,
    pub testing_resets: Option<u64>,
    pub testing_symbols: Option<u64>,
    /// Learning and testing, up to the first hypothesis that equalled the system.
    pub symbols_until_correct: Option<u64>,
    /// `symbols:states` for up to 100 hypotheses, with spaces between.
    pub progress: Option<String>,
    /// What learning and testing spent together.
    pub symbols: Option<u64>,
    /// Such as `mine@3f2a9c01b7de`. A built-in oracle has neither this nor the next two.
    pub oracle_version: Option<String>,
    /// The time of the oracle's process. It is a part of `cpu_seconds` if the learner is built in.
    pub oracle_cpu_seconds: Option<f64>,
    /// The resident memory of that process.
    pub oracle_memory_bytes: Option<u64>,
    /// The answers that were outvoted. Only a noisy or a live system has this and the next.
    pub wrong_answers: Option<u64>,
    /// The part of `symbols` that went into asking again.
    pub repeated_symbols: Option<u64>,
}

impl RunRecord {
    pub(crate) fn new(plan: &Plan, row: &Row) -> Self {
        let (setting, run) = (plan.trial(row.trial).setting, row.learned.as_deref());
        Self {
            learner: plan.entrant_label(setting.entrant).to_owned(),
            oracle: plan.evidence_label(setting).to_owned(),
            correct: run.map(|run| run.correct),
            rounds: run.map(|run| run.rounds),
            learning_resets: run.map(|run| run.learning.resets),
            learning_symbols: run.map(|run| run.learning.symbols),
            testing_resets: run.map(|run| run.testing.resets),
            testing_symbols: run.map(|run| run.testing.symbols),
            symbols_until_correct: run.and_then(|run| run.symbols_until_correct),
            progress: run.map(|run| run.progress_text()),
            symbols: run.map(|run| run.total().symbols),
            oracle_version: plan.own_oracle(setting).map(|own| own.info.version.full_name()),
            oracle_cpu_seconds: row.oracle_cpu_seconds,
            oracle_memory_bytes: row.oracle_memory_bytes,
            wrong_answers: run.and_then(|run| run.wrong_answers),
            repeated_symbols: run.and_then(|run| run.repeated_symbols),
        }
    }
}

/// Means over the runs that ended in a model, right or wrong, with 95% intervals.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct RunsRecord {
    pub learner: String,
    pub oracle: String,
    /// Failed runs count too, unless `failures` is `omit`.
    pub runs: u64,
    pub correct: u64,
    /// The share of runs with a correct model. The next two fields give Wilson's interval for it.
    pub share_correct: Option<f64>,
    pub share_correct_low: Option<f64>,
    pub share_correct_high: Option<f64>,
    pub rounds: Option<f64>,
    pub learning_resets: Option<f64>,
    pub learning_symbols: Option<f64>,
    pub testing_resets: Option<f64>,
    pub testing_symbols: Option<f64>,
    /// What all runs spent on learning and testing, divided by the correct ones, and null if there
    /// is none. If `failures` is `omit`, it is the plain mean.
    pub symbols: Option<f64>,
    pub symbols_low: Option<f64>,
    pub symbols_high: Option<f64>,
    /// As `symbols`, up to the first correct hypothesis.
    pub symbols_until_correct: Option<f64>,
    pub symbols_until_correct_low: Option<f64>,
    pub symbols_until_correct_high: Option<f64>,
}

impl RunsRecord {
    pub(crate) fn new(learner: &str, oracle: &str, cell: &Cell) -> Self {
        let runs = &cell.runs;
        let [symbols_low, symbols_high] = cell.ends(&SYMBOLS);
        let [until_low, until_high] = cell.ends(&SYMBOLS_UNTIL_CORRECT);
        let finite = |metric| cell.value(metric).filter(|value| value.is_finite());
        let wilson = || Interval::wilson(runs.correct as usize, runs.counted as usize);
        let [share_correct_low, share_correct_high] =
            Interval::ends((runs.counted > 0).then(wilson));
        Self {
            learner: learner.to_owned(),
            oracle: oracle.to_owned(),
            runs: runs.counted,
            correct: runs.correct,
            share_correct: runs.share_correct(),
            share_correct_low,
            share_correct_high,
            rounds: cell.mean(&ROUNDS).value(),
            learning_resets: cell.mean(&LEARNING_RESETS).value(),
            learning_symbols: cell.mean(&LEARNING_SYMBOLS).value(),
            testing_resets: cell.mean(&TESTING_RESETS).value(),
            testing_symbols: cell.mean(&TESTING_SYMBOLS).value(),
            symbols: finite(&SYMBOLS),
            symbols_low,
            symbols_high,
            symbols_until_correct: finite(&SYMBOLS_UNTIL_CORRECT),
            symbols_until_correct_low: until_low,
            symbols_until_correct_high: until_high,
        }
    }
}
