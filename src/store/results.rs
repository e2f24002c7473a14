//! The rows of trials, written a chunk at a time.

use std::ops::Range;

use serde::Deserialize;
use sqlx::sqlite::SqliteRow;
use sqlx::{QueryBuilder, Row as _, Sqlite, SqliteConnection};

use super::{Result, Store, from_json, now, signed, to_json, variant};
use crate::experiment::{Failure, Outcome, Plan, Row, Setting};
use crate::scoring::Score;
use crate::stats::Interval;

/// Keeps a statement well under SQLite's limit on bound values.
const ROWS_PER_INSERT: usize = 100;

/// How the trials of one setting are listed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TrialOrder {
    /// Failures, wrongly learned models, and then by rising F1.
    #[default]
    Worst,
    Program,
}

impl Store {
    /// The stretches of trials whose results are stored.
    pub async fn stored_chunks(&self, id: i64) -> Result<Vec<Range<u64>>> {
        let query =
            sqlx::query_as("SELECT first_trial, end_trial FROM chunks WHERE experiment_id = $1");
        Ok(query
            .bind(id)
            .fetch_all(&self.readers)
            .await?
            .into_iter()
            .map(|(first, end)| first..end)
            .collect())
    }

    /// Stores the rows of some trials and counts them as progress, all or nothing. Trials that
    /// are stored already stay as they are, and an experiment that has ended takes no more.
    pub async fn write_chunk(&self, id: i64, trials: Range<u64>, rows: &[Row]) -> Result<()> {
        let mut transaction = self.begin().await?;
        let claim = sqlx::query(
            "INSERT INTO chunks (experiment_id, first_trial, end_trial)
             SELECT id, $2, $3 FROM experiments WHERE id = $1 AND status IN ('queued', 'running')
             ON CONFLICT DO NOTHING",
        );
        if claim
            .bind(id)
            .bind(signed(trials.start))
            .bind(signed(trials.end))
            .execute(&mut *transaction)
            .await?
            .rows_affected()
            == 0
        {
            return Ok(());
        }
        let known = sqlx::query_scalar(
            "SELECT trial FROM results WHERE experiment_id = $1 AND trial >= $2 AND trial < $3 ORDER BY trial",
        );
        let known: Vec<u64> = known
            .bind(id)
            .bind(signed(trials.start))
            .bind(signed(trials.end))
            .fetch_all(&mut *transaction)
            .await?;
        let new: Vec<&Row> =
            rows.iter().filter(|row| known.binary_search(&row.trial).is_err()).collect();
        for batch in new.chunks(ROWS_PER_INSERT) {
            insert(&mut transaction, id, batch).await?;
        }
        let by_trial = new.chunk_by(|a, b| a.trial == b.trial);
        let failed =
            by_trial.clone().filter(|rows| rows.iter().any(|row| row.result.is_err())).count();
        let completed = by_trial.count();
        sqlx::query(
            "UPDATE experiments SET completed = completed + $2, failed = failed + $3,
                 status = CASE WHEN completed + $2 = total THEN 'done' ELSE 'running' END,
                 finished_at = CASE WHEN completed + $2 = total THEN $4 END
             WHERE id = $1",
        )
        .bind(id)
        .bind(completed as i64)
        .bind(failed as i64)
        .bind(now())
        .execute(&mut *transaction)
        .await?;
        Ok(transaction.commit().await?)
    }

    /// Up to `limit` rows in order, from a trial on.
    pub async fn rows(&self, id: i64, first_trial: u64, limit: usize) -> Result<Vec<Row>> {
        let query = sqlx::query(
            "SELECT * FROM results WHERE experiment_id = $1 AND trial >= $2 ORDER BY trial, measure LIMIT $3",
        );
        let found = query
            .bind(id)
            .bind(signed(first_trial))
            .bind(limit as i64)
            .fetch_all(&self.readers)
            .await?;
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
        let query = sqlx::query(
            "SELECT * FROM results WHERE experiment_id = $1 AND trial % $2 = $3 AND measure = $4
             ORDER BY CASE WHEN $5 THEN COALESCE(correct, -1) END, CASE WHEN $5 THEN COALESCE(f1, -1) END, trial
             LIMIT $6 OFFSET $7",
        )
        .bind(id)
        .bind(plan.setting_count() as i64)
        .bind(plan.setting_number(setting) as i64)
        .bind(plan.measure_in(setting.class, measure) as i64)
        .bind(order == TrialOrder::Worst)
        .bind(signed(range.end - range.start))
        .bind(signed(range.start));
        query.fetch_all(&self.readers).await?.iter().map(from_row).collect()
    }
}

async fn insert(connection: &mut SqliteConnection, id: i64, rows: &[&Row]) -> Result<()> {
    let mut query = QueryBuilder::<Sqlite>::new(
        "INSERT INTO results (experiment_id, trial, measure, outcome, detail, precision, recall, f1,
             exact, precision_low, precision_high, recall_low, recall_high, states, transitions,
             reference_states, cpu_seconds, memory_bytes, correct, learned) ",
    );
    let learned = rows.iter().map(|row| row.learned.as_ref().map(to_json).transpose());
    let learned: Vec<Option<String>> = learned.collect::<Result<_>>()?;
    query.push_values(rows.iter().zip(learned), |mut values, (row, learned)| {
        let score = row.result.as_ref().ok();
        values
            .push_bind(id)
            .push_bind(signed(row.trial))
            .push_bind(row.measure as i64)
            .push_bind(row.outcome().to_string())
            .push_bind(row.result.as_ref().err().map(|failure| failure.detail.clone()))
            .push_bind(score.and_then(|score| score.precision))
            .push_bind(score.and_then(|score| score.recall))
            .push_bind(score.and_then(|score| score.f1))
            .push_bind(score.map(|score| score.exact));
        for interval in
            [score.and_then(|s| s.precision_interval), score.and_then(|s| s.recall_interval)]
        {
            values.push_bind(interval.map(|i| i.low)).push_bind(interval.map(|i| i.high));
        }
        values
            .push_bind(row.states.map(signed))
            .push_bind(row.transitions.map(signed))
            .push_bind(row.reference_states.map(signed))
            .push_bind(row.cpu_seconds)
            .push_bind(row.memory_bytes.map(signed))
            .push_bind(row.learned.as_ref().map(|learned| learned.correct))
            .push_bind(learned);
    });
    // The last batch of each chunk has a size of its own, which would only fill the statement cache.
    query.build().persistent(rows.len() == ROWS_PER_INSERT).execute(connection).await?;
    Ok(())
}

fn from_row(row: &SqliteRow) -> Result<Row> {
    let interval = |low: &str, high: &str| -> Result<Option<Interval>> {
        let ends = Option::zip(row.try_get(low)?, row.try_get(high)?);
        Ok(ends.map(|(low, high)| Interval { low, high }))
    };
    let result = match variant(row.try_get("outcome")?)? {
        Outcome::Scored => Ok(Score {
            precision: row.try_get("precision")?,
            recall: row.try_get("recall")?,
            f1: row.try_get("f1")?,
            exact: row.try_get("exact")?,
            precision_interval: interval("precision_low", "precision_high")?,
            recall_interval: interval("recall_low", "recall_high")?,
        }),
        outcome => Err(Failure { outcome, detail: row.try_get("detail")? }),
    };
    Ok(Row {
        trial: row.try_get("trial")?,
        measure: row.try_get::<u32, _>("measure")? as usize,
        result,
        states: row.try_get("states")?,
        transitions: row.try_get("transitions")?,
        reference_states: row.try_get("reference_states")?,
        cpu_seconds: row.try_get("cpu_seconds")?,
        memory_bytes: row.try_get("memory_bytes")?,
        learned: match row.try_get::<Option<&str>, _>("learned")? {
            Some(_) => from_json(row, "learned")?,
            None => None,
        },
    })
}
