//! Submissions to challenges. Their models are not kept.

use jiff::Timestamp;

use super::jobs::IS_UNFINISHED;
use super::sql::{Record, Transaction, sql};
use super::work::REMOVE_UNUSED_PACKAGES;
use super::work::accessors;
use super::{
    Ownership, Result, Scope, Status, Store, Stored, Work, from_json, now, time, to_json, variant,
};
use crate::benchmark::challenge::{Entrant, Entry, Grades, Rules, Standing};

#[derive(Clone, Debug)]
pub struct Submission {
    pub id: i64,
    pub challenge: i64,
    pub name: String,
    /// Whether it was made with the challenge.
    pub is_baseline: bool,
    /// The miner that the server runs for it, if its models were not uploaded.
    pub entrant: Option<Entrant>,
    pub status: Status,
    /// Instances.
    pub completed: u64,
    pub error: Option<String>,
    /// It means nothing unless the status is done.
    pub standing: Standing,
    pub scorer_version: u32,
    pub ownership: Ownership,
    pub created_at: Timestamp,
}

impl Stored for Submission {
    const WORK: Work = Work::Submissions;

    fn from_row(row: &Record) -> Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            challenge: row.get("challenge_id")?,
            name: row.get("name")?,
            is_baseline: row.get("is_baseline")?,
            entrant: from_json(row, "entrant")?,
            status: variant(row.get("status")?)?,
            completed: row.count("completed")?,
            error: row.get("error")?,
            standing: from_json(row, "standing")?,
            scorer_version: row.count("scorer_version")?,
            ownership: Ownership::from_row(row)?,
            created_at: time(row.get("created_at")?)?,
        })
    }

    accessors!(name);
}

#[derive(Clone, Copy)]
pub enum Submitted<'a> {
    Grades(&'a Grades),
    /// One that is still to be run.
    Miner(&'a Entrant, &'a Rules),
}

pub struct NewSubmission<'a> {
    pub challenge: i64,
    pub name: &'a str,
    pub content: Submitted<'a>,
    pub is_baseline: bool,
    pub owner: Option<i64>,
    pub published: bool,
}

impl Store {
    pub async fn add_submission(&self, submission: &NewSubmission<'_>) -> Result<i64> {
        let mut transaction = self.begin().await?;
        let id = insert_submission(&mut transaction, submission, None).await?;
        transaction.commit().await?;
        Ok(id)
    }

    /// Those that `scope` may see, best first. Among equals the earlier leads.
    pub async fn leaderboard(
        &self,
        challenge: i64,
        scope: Scope,
        skip: u64,
        limit: u32,
    ) -> Result<Vec<Submission>> {
        let query = Work::Submissions.visible(scope).push(
            " AND status = 'done' AND challenge_id = ? ORDER BY f1 DESC, id LIMIT ? OFFSET ?",
        );
        self.list(query.bind(challenge).bind(limit).bind(skip)).await
    }

    /// Those that `scope` may see and that have no scores, oldest first.
    pub async fn unscored_submissions(
        &self,
        challenge: i64,
        scope: Scope,
    ) -> Result<Vec<Submission>> {
        let query = Work::Submissions
            .visible(scope)
            .push(" AND status <> 'done' AND challenge_id = ? ORDER BY id LIMIT 100");
        self.list(query.bind(challenge)).await
    }

    /// Notes how many instances a miner has been run on.
    pub async fn note_entrant_progress(&self, id: i64, completed: usize) -> Result<()> {
        let update =
            sql(format!("UPDATE submissions SET completed = ? WHERE id = ? AND {IS_UNFINISHED}"));
        update.bind(completed).bind(id).run(&self.writer).await.map(drop)
    }

    /// Stores a miner's grades. A submission that has ended stays as it is.
    pub async fn finish_entrant(&self, id: i64, grades: &Grades) -> Result<()> {
        let mut transaction = self.begin().await?;
        set_grades(&mut transaction, id, grades).await?;
        sql(REMOVE_UNUSED_PACKAGES).run(&mut transaction).await?;
        transaction.commit().await
    }

    /// A submission's entries and ignored files.
    pub async fn submission_report(&self, id: i64) -> Result<(Vec<Entry>, Vec<String>)> {
        let query = sql("SELECT * FROM submission_reports WHERE submission_id = $1").bind(id);
        let Some(row) = query.optional(&self.readers).await? else {
            return Ok(Default::default());
        };
        Ok((from_json(&row, "entries")?, from_json(&row, "ignored_files")?))
    }
}

pub(super) async fn insert_submission(
    connection: &mut Transaction,
    new: &NewSubmission<'_>,
    batch: Option<i64>,
) -> Result<i64> {
    let (entrant, bytes) = match new.content {
        Submitted::Grades(_) => (None, 0),
        Submitted::Miner(entrant, rules) => (Some(entrant), rules.bytes_of_a_report()),
    };
    let id = sql(
        "INSERT INTO submissions (challenge_id, name, is_baseline, f1, standing, scorer_version, status,
                                  entrant, package, owner_id, is_public, bytes, created_at, batch_id)
         VALUES ($1, $2, $3, 0, $4, 0, 'queued', $5, $6, $7, $8, $9, $10, $11) RETURNING id",
    )
    .bind(new.challenge)
    .bind(new.name)
    .bind(new.is_baseline)
    .bind(to_json(&Standing::default())?)
    .bind(to_json(&entrant)?)
    .bind(entrant.and_then(|entrant| entrant.own.as_ref()).map(|own| &own.version.hash))
    .bind(new.owner)
    .bind(new.published)
    .bind(bytes)
    .bind(now())
    .bind(batch)
    .number(&mut *connection)
    .await?;
    if let Submitted::Grades(grades) = new.content {
        set_grades(connection, id, grades).await?;
    }
    Ok(id)
}

/// Does nothing if the submission is gone, or has been cancelled or has otherwise ended.
async fn set_grades(connection: &mut Transaction, id: i64, grades: &Grades) -> Result<()> {
    let changed =
        sql("UPDATE submissions SET status = 'done', package = NULL, f1 = $2, standing = $3,
                              scorer_version = $4, bytes = $5, completed = $6
         WHERE id = $1 AND status IN ('queued', 'running')")
        .bind(id)
        .bind(grades.standing.overall.f1)
        .bind(to_json(&grades.standing)?)
        .bind(grades.scorer_version)
        .bind(grades.bytes())
        .bind(grades.entries.len())
        .run(&mut *connection)
        .await?;
    if changed == 0 {
        return Ok(());
    }
    let report = sql("INSERT INTO submission_reports (submission_id, entries, ignored_files)
         SELECT id, $2, $3 FROM submissions WHERE id = $1");
    report
        .bind(id)
        .bind(to_json(&grades.entries)?)
        .bind(to_json(&grades.ignored_files)?)
        .run(connection)
        .await?;
    Ok(())
}
