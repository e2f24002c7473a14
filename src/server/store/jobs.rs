//! What the rows of every kind of job share: a status, progress, and a count of crashes.
//!
//! A kind's table has the columns `status`, `error`, `starts` and `furthest`, beside those of all
//! [`Work`]. A job that has ended stays as it is, whatever is written about it later.

use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::client_runs::end_client_run;
use super::sql::{Query, Record, sql};
use super::work::REMOVE_UNUSED_PACKAGES;
use super::{Result, Store, Work, now, time, variant};

/// The condition that a job has not ended.
pub(super) const IS_UNFINISHED: &str = "status IN ('queued', 'running')";

/// Declares the enum together with the list of its variants, so that the list cannot lack one.
macro_rules! job_kinds {
    ($($kind:ident,)+) => {
        /// A kind of work that runs in the background. Its name is also its place in addresses.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, ToSchema)]
        #[serde(rename_all = "lowercase")]
        pub enum JobKind {
            $($kind,)+
        }

        impl JobKind {
            pub const ALL: &[Self] = &[$(Self::$kind,)+];

            pub fn work(self) -> Work {
                match self {
                    $(Self::$kind => Work::$kind,)+
                }
            }
        }
    };
}

job_kinds! {
    Experiments,
    Submissions,
    Covers,
    Refactorings,
}

/// Where a kind's table has what the queue needs. Each field is an expression in SQL.
struct Columns {
    /// The user whose share of the threads the job takes.
    owner: &'static str,
    total: &'static str,
    completed: &'static str,
    attempt: &'static str,
}

impl Columns {
    /// The columns of a job that runs in one step.
    const ONE_STEP: Self = Self {
        owner: "owner_id",
        total: "1",
        completed: "CASE WHEN status = 'done' THEN 1 ELSE 0 END",
        attempt: "0",
    };

    /// A crash counts only if the job got no further than before.
    fn crashes(&self) -> String {
        format!("CASE WHEN {} > furthest THEN 0 ELSE starts END", self.completed)
    }
}

impl JobKind {
    /// `None` for work that does not run in the background.
    pub fn of(work: Work) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.work() == work)
    }

    /// What its progress is counted in, unless it runs in one step.
    pub fn unit(self) -> Option<&'static str> {
        match self {
            Self::Experiments => Some("trial"),
            Self::Submissions => Some("instance"),
            Self::Covers | Self::Refactorings => None,
        }
    }

    fn columns(self) -> Columns {
        match self {
            Self::Experiments => Columns {
                owner: "owner_id",
                total: "total",
                completed: "completed",
                attempt: "attempt",
            },
            Self::Submissions => Columns {
                owner: Work::Submissions.payer(),
                total: "(SELECT COUNT(*) FROM instances
                         WHERE instances.challenge_id = submissions.challenge_id)",
                completed: "completed",
                attempt: "0",
            },
            Self::Covers | Self::Refactorings => Columns::ONE_STEP,
        }
    }

    /// The assignments that a job's row gets, beside its status, when it fails or is cancelled.
    pub(super) fn on_ending(self) -> String {
        match self {
            Self::Experiments => format!(", finished_at = {}", now()),
            Self::Submissions => ", package = NULL".to_owned(),
            Self::Covers | Self::Refactorings => String::new(),
        }
    }

    /// The condition that a job waits for the queue's threads, or has them. A client's entry never does.
    fn is_in_the_queue(self) -> String {
        match self {
            Self::Submissions => format!("{IS_UNFINISHED} AND NOT is_client"),
            Self::Experiments | Self::Covers | Self::Refactorings => IS_UNFINISHED.to_owned(),
        }
    }

    /// Its rows as [`JobRow`] reads them, ready for a condition.
    fn select(self) -> Query {
        let columns = self.columns();
        let Columns { owner, total, completed, attempt } = columns;
        sql(format!(
            "SELECT id, status, is_public, created_at, {owner} AS job_owner,
                    CAST({total} AS BIGINT) AS job_total, CAST({completed} AS BIGINT) AS job_completed,
                    CAST({attempt} AS BIGINT) AS job_attempt, CAST({} AS BIGINT) AS crashes
             FROM {self} WHERE ",
            columns.crashes()
        ))
    }
}

/// It displays as the name of its table.
impl fmt::Display for JobKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.work().fmt(f)
    }
}

/// Where a job stands. An experiment is `done` even if some of its trials failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Queued,
    Running,
    Done,
    Failed,
    Cancelled,
}

impl Status {
    pub fn is_active(self) -> bool {
        matches!(self, Self::Queued | Self::Running)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JobId {
    pub kind: JobKind,
    /// Its id among the work of its kind.
    pub id: i64,
}

impl JobId {
    pub fn new(kind: JobKind, id: i64) -> Self {
        Self { kind, id }
    }
}

impl fmt::Display for JobId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind.work().noun(), self.id)
    }
}

/// What the queue needs to know of a job.
#[derive(Clone, Copy, Debug)]
pub struct JobRow {
    pub job: JobId,
    /// It rises whenever the job is queued again after its end.
    pub attempt: u32,
    /// The user whose share of the threads it takes. A baseline takes that of its challenge's owner.
    pub owner: Option<i64>,
    pub is_published: bool,
    pub status: Status,
    /// Its size, in its kind's [unit](JobKind::unit).
    pub total: u64,
    pub completed: u64,
    /// How often in a row a server died while the job ran and got no further.
    pub crashes: u32,
    pub created_at: Timestamp,
}

impl JobRow {
    fn read(kind: JobKind, row: &Record) -> Result<Self> {
        Ok(Self {
            job: JobId::new(kind, row.get("id")?),
            attempt: row.count("job_attempt")?,
            owner: row.get("job_owner")?,
            is_published: row.get("is_public")?,
            status: variant(row.get("status")?)?,
            total: row.count("job_total")?,
            completed: row.count("job_completed")?,
            crashes: row.count("crashes")?,
            created_at: time(row.get("created_at")?)?,
        })
    }
}

impl Store {
    pub async fn job(&self, JobId { kind, id }: JobId) -> Result<Option<JobRow>> {
        let row = kind.select().push("id = ?").bind(id).optional(&self.readers).await?;
        row.map(|row| JobRow::read(kind, &row)).transpose()
    }

    /// The queued and running jobs of all kinds, oldest first.
    pub async fn unfinished_jobs(&self) -> Result<Vec<JobRow>> {
        let mut jobs = Vec::new();
        for &kind in JobKind::ALL {
            let query = kind.select().push(&kind.is_in_the_queue()).push(" ORDER BY id");
            for row in query.all(&self.readers).await? {
                jobs.push(JobRow::read(kind, &row)?);
            }
        }
        jobs.sort_by_key(|job| job.created_at);
        Ok(jobs)
    }

    /// Marks a job as running, and says whether it is still unfinished. The start counts as a
    /// crash until the job gets further, or [`Store::requeue_job`] takes it back.
    pub async fn begin_job(&self, JobId { kind, id }: JobId) -> Result<bool> {
        let columns = kind.columns();
        let completed = columns.completed;
        let update = sql(format!(
            "UPDATE {kind} SET status = 'running', starts = {} + 1,
                 furthest = CASE WHEN {completed} > furthest THEN {completed} ELSE furthest END
             WHERE id = ? AND {IS_UNFINISHED}",
            columns.crashes()
        ));
        Ok(update.bind(id).run(&self.writer).await? > 0)
    }

    /// Takes back the start of a job that the server has cleanly stopped to work on.
    pub async fn requeue_job(&self, JobId { kind, id }: JobId) -> Result<()> {
        let update = sql(format!(
            "UPDATE {kind} SET status = 'queued', starts = starts - 1
             WHERE id = ? AND status = 'running' AND starts > 0"
        ));
        update.bind(id).run(&self.writer).await.map(drop)
    }

    pub async fn fail_job(&self, job: JobId, cause: &str) -> Result<()> {
        self.end_job(job, Status::Failed, Some(cause)).await
    }

    /// It has a cause if its owner did not ask for it.
    pub async fn cancel_job(&self, job: JobId, cause: Option<&str>) -> Result<()> {
        self.end_job(job, Status::Cancelled, cause).await
    }

    async fn end_job(&self, job: JobId, status: Status, cause: Option<&str>) -> Result<()> {
        let mut transaction = self.begin().await?;
        let update = sql(format!(
            "UPDATE {} SET status = ?, error = ?{} WHERE id = ? AND {IS_UNFINISHED}",
            job.kind,
            job.kind.on_ending()
        ));
        let update = update.bind(status.to_string()).bind(cause).bind(job.id);
        update.prepared(false).run(&mut transaction).await?;
        if job.kind == JobKind::Submissions {
            end_client_run(&mut transaction, job.id).await?;
        }
        sql(REMOVE_UNUSED_PACKAGES).run(&mut transaction).await?;
        transaction.commit().await
    }
}
