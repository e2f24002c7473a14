//! Experiments and submissions that were sent together.

use jiff::Timestamp;

use super::experiments::insert_experiment;
use super::jobs::IS_UNFINISHED;
use super::sql::{Record, sql};
use super::submissions::insert_submission;
use super::terms::require_in_time;
use super::work::remove_unused_files;
use super::{
    Experiment, JobKind, NewExperiment, NewSubmission, Ownership, Result, Scope, Store, Submission,
    Work, now, time,
};

/// Its members are in the order of the request, without those that were deleted.
#[derive(Clone, Debug)]
pub struct Batch {
    pub id: i64,
    pub digest: String,
    pub ownership: Ownership,
    pub created_at: Timestamp,
    pub experiments: Vec<Experiment>,
    pub submissions: Vec<Submission>,
}

/// A batch in a list.
#[derive(Clone, Debug)]
pub struct BatchOutline {
    pub id: i64,
    pub created_at: Timestamp,
    pub members: u64,
    pub active: u64,
}

pub struct NewBatch<'a> {
    pub idempotency_key: Option<&'a str>,
    pub digest: &'a str,
    pub owner: Option<i64>,
    pub experiments: Vec<NewExperiment<'a>>,
    pub submissions: Vec<NewSubmission<'a>>,
}

const WITH_KEY: &str = "SELECT id FROM batches WHERE idempotency_key = $1";

impl Store {
    pub async fn batch_with_key(&self, key: Option<&str>) -> Result<Option<i64>> {
        sql(WITH_KEY).bind(key).value(&self.readers).await
    }

    /// Queues all of it or none. Gives its id, or that of the batch that has its key already.
    pub async fn create_batch(&self, new: &NewBatch<'_>) -> Result<i64> {
        let mut transaction = self.begin().await?;
        if let Some(id) = sql(WITH_KEY).bind(new.idempotency_key).value(&mut transaction).await? {
            return Ok(id);
        }
        let insert = sql(
            "INSERT INTO batches (idempotency_key, digest, owner_id, created_at) VALUES (?, ?, ?, ?) RETURNING id",
        );
        let insert = insert.bind(new.idempotency_key).bind(new.digest).bind(new.owner).bind(now());
        let id = insert.number(&mut transaction).await?;
        for experiment in &new.experiments {
            insert_experiment(&mut transaction, experiment, Some(id)).await?;
        }
        for submission in &new.submissions {
            insert_submission(&mut transaction, submission, Some(id)).await?;
        }
        transaction.commit().await.map(|()| id)
    }

    pub async fn batch(&self, id: i64) -> Result<Option<Batch>> {
        let query = sql("SELECT * FROM batches WHERE id = $1").bind(id);
        let Some(row) = query.optional(&self.readers).await? else { return Ok(None) };
        let members = |work: Work| work.select().push("batch_id = ? ORDER BY id").bind(id);
        Ok(Some(Batch {
            id,
            digest: row.get("digest")?,
            ownership: Ownership { owner_id: row.get("owner_id")?, ..Ownership::default() },
            created_at: time(row.get("created_at")?)?,
            experiments: self.list(members(Work::Experiments)).await?,
            submissions: self.list(members(Work::Submissions)).await?,
        }))
    }

    /// The newest that `scope` owns, among those whose ids are below `before`.
    pub async fn batches(
        &self,
        scope: Scope,
        before: i64,
        limit: u32,
    ) -> Result<Vec<BatchOutline>> {
        let count = |condition: &str| {
            let of = |work: Work| {
                format!("(SELECT COUNT(*) FROM {work} WHERE batch_id = batches.id AND {condition})")
            };
            format!("{} + {}", of(Work::Experiments), of(Work::Submissions))
        };
        let query = sql(format!(
            "SELECT id, created_at, {} AS members, {} AS active FROM batches
             WHERE (? OR owner_id = ? OR (owner_id IS NULL AND ?)) AND id < ? ORDER BY id DESC LIMIT ?",
            count("TRUE"),
            count(IS_UNFINISHED),
        ));
        let query = query.bind(scope.everyone).bind(scope.user).bind(scope.ownerless);
        let outline = |row: &Record| {
            Ok(BatchOutline {
                id: row.get("id")?,
                created_at: time(row.get("created_at")?)?,
                members: row.count("members")?,
                active: row.count("active")?,
            })
        };
        query.bind(before).bind(limit).all(&self.readers).await?.iter().map(outline).collect()
    }

    /// Members that have ended stay as they are.
    pub async fn cancel_batch(&self, id: i64) -> Result<()> {
        let mut transaction = self.begin().await?;
        for kind in [JobKind::Experiments, JobKind::Submissions] {
            let update = sql(format!(
                "UPDATE {kind} SET status = 'cancelled'{} WHERE batch_id = ? AND {IS_UNFINISHED}",
                kind.on_ending()
            ));
            update.bind(id).prepared(false).run(&mut transaction).await?;
        }
        transaction.commit().await
    }

    /// Deletes a batch together with its members.
    pub async fn delete_batch(&self, id: i64) -> Result<()> {
        let mut transaction = self.begin().await?;
        require_in_time(&mut transaction, "batch_id", id).await?;
        sql("DELETE FROM batches WHERE id = $1").bind(id).run(&mut transaction).await?;
        remove_unused_files(&mut transaction).await?;
        transaction.commit().await
    }
}
