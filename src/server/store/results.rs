//! The rows of trials, written a chunk at a time.

use std::ops::Range;

use serde::Deserialize;

use super::models::keep_models;
use super::sql::{Place, Query, Record, Transaction, Value, sql};
use super::{Result, Store, Work, from_json, now, to_json, variant};
use crate::base::stats::Interval;
use crate::benchmark::experiment::{Failure, KeptModel, Outcome, Plan, Row, Setting};
use crate::mining::scoring::{Figure, LabelCounts, Score, Scores, USUAL_METRICS};

/// Keeps a statement well under SQLite's limit on bound values.
const ROWS_PER_INSERT: usize = 100;
const CHUNKS_PER_INSERT: usize = 1000;
const COLUMNS: [&str; 27] = [
    "trial",
    "measure",
    "outcome",
    "detail",
    "precision",
    "recall",
    "f1",
    "exact",
    "precision_low",
    "precision_high",
    "recall_low",
    "recall_high",
    "states",
    "transitions",
    "reference_states",
    "cpu_seconds",
    "startup_seconds",
    "memory_bytes",
    "oracle_cpu_seconds",
    "oracle_memory_bytes",
    "labels_only_in_reference",
    "labels_only_in_model",
    "learned",
    "correct",
    "further_metrics",
    "merit",
    "experiment_id",
];

/// How the trials of one setting are listed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TrialOrder {
    /// Failures, wrongly learned models, and then from the worst score to the best.
    #[default]
    Worst,
    Program,
}

/// The scheduler runs no trial of these stretches. They do not count as progress.
pub(super) async fn mark_as_done(
    transaction: &mut Transaction,
    id: i64,
    stretches: &[Range<u64>],
) -> Result<()> {
    for chunks in stretches.chunks(CHUNKS_PER_INSERT) {
        let values = chunks.iter().flat_map(|it| [id.into(), it.start.into(), it.end.into()]);
        let values: Vec<Value> = values.collect();
        let insert =
            Query::insert("chunks", &["experiment_id", "first_trial", "end_trial"], values);
        insert.prepared(false).run(&mut *transaction).await?;
    }
    Ok(())
}

impl Store {
    /// The stretches of trials whose results are stored.
    pub async fn stored_chunks(&self, id: i64) -> Result<Vec<Range<u64>>> {
        chunks_of(id, (&self.readers).into()).await
    }

    /// Stores the rows and models of some trials and counts them as progress, all or nothing.
    /// Trials that are stored already stay as they are, and an experiment that has ended takes no more.
    pub async fn write_chunk(
        &self,
        id: i64,
        trials: Range<u64>,
        rows: &[Row],
        models: &[KeptModel],
    ) -> Result<()> {
        let mut transaction = self.begin().await?;
        let claim = sql("INSERT INTO chunks (experiment_id, first_trial, end_trial)
             SELECT id, $2, $3 FROM experiments WHERE id = $1 AND status IN ('queued', 'running')
             ON CONFLICT DO NOTHING");
        if claim.bind(id).bind(trials.start).bind(trials.end).run(&mut transaction).await? == 0 {
            return Ok(());
        }
        let known = sql(
            "SELECT trial FROM results WHERE experiment_id = $1 AND trial >= $2 AND trial < $3 ORDER BY trial",
        );
        let known =
            known.bind(id).bind(trials.start).bind(trials.end).all(&mut transaction).await?;
        let known: Vec<u64> = known.iter().map(|row| row.count(0)).collect::<Result<_>>()?;
        let new: Vec<&Row> =
            rows.iter().filter(|row| known.binary_search(&row.trial).is_err()).collect();
        for rows in new.chunks(ROWS_PER_INSERT) {
            let values = rows.iter().map(|row| values(id, row)).collect::<Result<Vec<_>>>()?;
            let insert = Query::insert("results", &COLUMNS, values.into_iter().flatten());
            insert.prepared(rows.len() == ROWS_PER_INSERT).run(&mut transaction).await?;
        }
        let new_models = models.iter().filter(|model| known.binary_search(&model.trial).is_err());
        keep_models(&mut transaction, Work::Experiments, id, &Vec::from_iter(new_models)).await?;
        let by_trial = new.chunk_by(|a, b| a.trial == b.trial);
        let failed =
            by_trial.clone().filter(|rows| rows.iter().any(|row| row.result.is_err())).count();
        let completed = by_trial.count();
        sql("UPDATE experiments SET completed = completed + $2, failed = failed + $3,
                 status = CASE WHEN completed + $2 = total THEN 'done' ELSE 'running' END,
                 finished_at = CASE WHEN completed + $2 = total THEN $4 END
             WHERE id = $1")
        .bind(id)
        .bind(completed)
        .bind(failed)
        .bind(now())
        .run(&mut transaction)
        .await?;
        transaction.commit().await
    }

    /// Up to `limit` rows in order, from a trial on.
    pub async fn rows(&self, id: i64, first_trial: u64, limit: usize) -> Result<Vec<Row>> {
        let query = sql(
            "SELECT * FROM results WHERE experiment_id = $1 AND trial >= $2 ORDER BY trial, measure LIMIT $3",
        );
        let found = query.bind(id).bind(first_trial).bind(limit).all(&self.readers).await?;
        found.iter().map(from_row).collect()
    }

    /// Some of the rows of one setting and measure.
    pub async fn rows_of_cell(
        &self,
        id: i64,
        plan: &Plan,
        (setting, measure): (Setting, usize),
        order: TrialOrder,
        range: Range<u64>,
    ) -> Result<Vec<Row>> {
        let query = sql(
            "SELECT * FROM results WHERE experiment_id = $1 AND trial % $2 = $3 AND measure = $4
             ORDER BY CASE WHEN $5 THEN COALESCE(CAST(correct AS INTEGER), -1) END,
                      CASE WHEN $5 THEN COALESCE(merit, f1, results.precision, recall, -1e308) END,
                      trial
             LIMIT $6 OFFSET $7",
        )
        .bind(id)
        .bind(plan.setting_count())
        .bind(plan.setting_number(setting))
        .bind(plan.measure_in(setting.class, measure))
        .bind(order == TrialOrder::Worst)
        .bind(range.end - range.start)
        .bind(range.start);
        query.all(&self.readers).await?.iter().map(from_row).collect()
    }
}

/// The ranges of an experiment's trials that are stored, in order.
pub(super) async fn chunks_of(id: i64, place: Place<'_>) -> Result<Vec<Range<u64>>> {
    let query = sql(
        "SELECT first_trial, end_trial FROM chunks WHERE experiment_id = $1 ORDER BY first_trial",
    );
    query.bind(id).all(place).await?.iter().map(|row| Ok(row.count(0)?..row.count(1)?)).collect()
}

fn values(id: i64, row: &Row) -> Result<[Value; COLUMNS.len()]> {
    let score = row.result.as_ref().ok().map(Scores::usual);
    let figures = row.result.iter().flat_map(|scores| &scores.figures);
    let further = Vec::from_iter(figures.filter(|it| !USUAL_METRICS.contains(&it.metric)));
    let learned = row.learned.as_ref();
    let precision = score.and_then(|score| score.precision_interval);
    let recall = score.and_then(|score| score.recall_interval);
    Ok([
        row.trial.into(),
        row.measure.into(),
        row.outcome().to_string().into(),
        row.result.as_ref().err().map(|failure| &failure.detail).into(),
        score.and_then(|score| score.precision).into(),
        score.and_then(|score| score.recall).into(),
        score.and_then(|score| score.f1).into(),
        score.map(|score| score.exact).into(),
        precision.map(|interval| interval.low).into(),
        precision.map(|interval| interval.high).into(),
        recall.map(|interval| interval.low).into(),
        recall.map(|interval| interval.high).into(),
        row.states.into(),
        row.transitions.into(),
        row.reference_states.into(),
        row.cpu_seconds.into(),
        row.startup_seconds.into(),
        row.memory_bytes.into(),
        row.oracle_cpu_seconds.into(),
        row.oracle_memory_bytes.into(),
        row.unshared_labels.map(|counts| counts.only_in_reference).into(),
        row.unshared_labels.map(|counts| counts.only_in_model).into(),
        learned.map(to_json).transpose()?.into(),
        learned.map(|learned| learned.correct).into(),
        (!further.is_empty()).then(|| to_json(&further)).transpose()?.into(),
        further.last().map(|figure| figure.metric.merit(figure.value)).into(),
        id.into(),
    ])
}

fn scores(row: &Record) -> Result<Scores> {
    let mut scores = Scores::from(Score {
        precision: row.get("precision")?,
        recall: row.get("recall")?,
        f1: row.get("f1")?,
        exact: row.get("exact")?,
        precision_interval: Interval::from_ends(
            row.get("precision_low")?,
            row.get("precision_high")?,
        ),
        recall_interval: Interval::from_ends(row.get("recall_low")?, row.get("recall_high")?),
    });
    if row.get::<Option<String>>("further_metrics")?.is_some() {
        scores.figures.extend(from_json::<Vec<Figure>>(row, "further_metrics")?);
    }
    Ok(scores)
}

fn from_row(row: &Record) -> Result<Row> {
    let result = match variant(row.get("outcome")?)? {
        Outcome::Scored => Ok(scores(row)?),
        outcome => Err(Failure { outcome, detail: row.get("detail")? }),
    };
    Ok(Row {
        trial: row.count("trial")?,
        measure: row.count("measure")?,
        result,
        states: row.optional_count("states")?,
        transitions: row.optional_count("transitions")?,
        reference_states: row.optional_count("reference_states")?,
        cpu_seconds: row.get("cpu_seconds")?,
        startup_seconds: row.get("startup_seconds")?,
        memory_bytes: row.optional_count("memory_bytes")?,
        oracle_cpu_seconds: row.get("oracle_cpu_seconds")?,
        oracle_memory_bytes: row.optional_count("oracle_memory_bytes")?,
        unshared_labels: LabelCounts::from_columns(
            row.optional_count("labels_only_in_reference")?,
            row.optional_count("labels_only_in_model")?,
        ),
        learned: match row.get::<Option<String>>("learned")? {
            Some(_) => from_json(row, "learned")?,
            None => None,
        },
    })
}
