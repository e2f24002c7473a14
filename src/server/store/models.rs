//! The models that are kept with trials. Each is stored once, however many trials gave it.

use super::sql::{Record, Transaction, sql};
use super::work::{REMOVE_UNUSED_MODELS, bytes_used};
use super::{Result, Store, Work, from_json, to_json, variant};
use crate::base::budget::MEGABYTE;
use crate::benchmark::experiment::{KeptModel, MAX_KEPT_BYTES, NotKept, content_hash};

/// A model may be large, so few are in memory at once.
const MODELS_PER_READ: usize = 10;

impl Work {
    /// Whether it has trials, and so a table `models_of_…` and a column `model_bytes`.
    pub(super) fn keeps_models(self) -> bool {
        matches!(self, Self::Experiments | Self::Submissions)
    }
}

impl Store {
    /// Gives `None` if the trial had no model to keep.
    pub async fn kept_model(&self, work: Work, id: i64, trial: u64) -> Result<Option<KeptModel>> {
        let query = sql(format!("{} AND trial = $2", select(work))).bind(id).bind(trial);
        query.optional(&self.readers).await?.as_ref().map(from_row).transpose()
    }

    /// A few of the models that were not dropped, in order from a trial on.
    pub async fn kept_models(&self, work: Work, id: i64, first: u64) -> Result<Vec<KeptModel>> {
        let query = sql(format!(
            "{} AND trial >= $2 AND cause IS NULL ORDER BY trial LIMIT {MODELS_PER_READ}",
            select(work)
        ));
        query.bind(id).bind(first).all(&self.readers).await?.iter().map(from_row).collect()
    }
}

fn select(work: Work) -> String {
    format!(
        "SELECT trial, cause, details, json FROM models_of_{work} LEFT JOIN models USING (hash)
         WHERE work_id = $1"
    )
}

fn from_row(row: &Record) -> Result<KeptModel> {
    let json = match row.get("cause")? {
        Some(cause) => Err(variant(cause)?),
        None => Ok(row.get("json")?),
    };
    Ok(KeptModel { trial: row.count("trial")?, json, details: from_json(row, "details")? })
}

/// Stores the models of some trials. If there is no room for one, it stores why instead, so that
/// no result is ever lost to a quota. A trial that has a model already stays as it is.
pub(super) async fn keep_models(
    transaction: &mut Transaction,
    work: Work,
    id: i64,
    models: &[&KeptModel],
) -> Result<()> {
    if models.is_empty() {
        return Ok(());
    }
    let room = Room::of(transaction, work, id).await?;
    let mut added = 0;
    for &model in models {
        let dropped = room.lack(added + model.bytes() as u64);
        let dropped = dropped.filter(|_| model.json.is_ok());
        added += match dropped {
            Some(cause) => {
                insert(transaction, work, id, &KeptModel::dropped(model.trial, cause)).await?
            }
            None => insert(transaction, work, id, model).await?,
        };
    }
    let update = sql(format!("UPDATE {work} SET model_bytes = model_bytes + $2 WHERE id = $1"));
    update.bind(id).bind(added).run(transaction).await.map(drop)
}

/// Gives the bytes that it counts as. A model that others have too counts in full, so that
/// nobody's quota tells of them or depends on them.
async fn insert(
    transaction: &mut Transaction,
    work: Work,
    id: i64,
    model: &KeptModel,
) -> Result<u64> {
    let hash = model.json.as_ref().ok().map(content_hash);
    let bytes = if hash.is_some() { model.bytes() as u64 } else { 0 };
    if let Ok(json) = &model.json {
        let insert = sql("INSERT INTO models (hash, json) VALUES ($1, $2) ON CONFLICT DO NOTHING");
        insert.bind(hash.as_ref()).bind(json).run(&mut *transaction).await?;
    }
    let cause = model.json.as_ref().err().map(|cause| cause.name());
    let link = sql(format!(
        "INSERT INTO models_of_{work} (work_id, trial, hash, cause, details, bytes)
         VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING"
    ));
    let link = link.bind(id).bind(model.trial).bind(hash).bind(cause);
    let inserted = link.bind(to_json(&model.details)?).bind(bytes).run(transaction).await?;
    Ok(inserted * bytes)
}

/// The bytes that are left for the models of a piece of work.
struct Room {
    in_work: u64,
    /// Work without an owner has no quota.
    in_quota: Option<u64>,
}

impl Room {
    async fn of(transaction: &mut Transaction, work: Work, id: i64) -> Result<Self> {
        let query = sql(format!(
            "SELECT model_bytes, users.id AS owner_id, quota_megabytes
             FROM {work} LEFT JOIN users ON users.id = {} WHERE {work}.id = $1",
            work.payer()
        ));
        let row = query.bind(id).optional(&mut *transaction).await?;
        let row = row.ok_or(sqlx::Error::RowNotFound)?;
        let in_work = (MAX_KEPT_BYTES as u64).saturating_sub(row.count("model_bytes")?);
        let Some(owner) = row.get::<Option<i64>>("owner_id")? else {
            return Ok(Self { in_work, in_quota: None });
        };
        let quota = row.count::<u64>("quota_megabytes")? * MEGABYTE as u64;
        let used = bytes_used(owner, transaction.into()).await?;
        Ok(Self { in_work, in_quota: Some(quota.saturating_sub(used)) })
    }

    fn lack(&self, bytes: u64) -> Option<NotKept> {
        if bytes > self.in_work {
            Some(NotKept::TooMany)
        } else {
            self.in_quota.is_some_and(|left| bytes > left).then_some(NotKept::OverQuota)
        }
    }
}

/// Forgets the models of an experiment's trials, which the query `trials` selects by `$1`.
pub(super) async fn forget_models(
    transaction: &mut Transaction,
    id: i64,
    trials: &str,
) -> Result<()> {
    for statement in [
        &format!("DELETE FROM models_of_experiments WHERE work_id = $1 AND trial IN ({trials})"),
        "UPDATE experiments SET model_bytes =
             (SELECT COALESCE(SUM(bytes), 0) FROM models_of_experiments WHERE work_id = $1)
         WHERE id = $1",
    ] {
        sql(statement).bind(id).run(&mut *transaction).await?;
    }
    sql(REMOVE_UNUSED_MODELS).run(transaction).await.map(drop)
}
