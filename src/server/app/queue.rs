//! The jobs in the queue, as the actor may see them, and cancelling them.

use serde::Serialize;
use utoipa::ToSchema;

use super::access::not_found;
use super::{App, AppError, JobKind, Ownership, Result, Status, Work};
use crate::server::remote::WorkerState;
use crate::server::store::{JobId, JobRow};

const MAX_JOBS_LISTED: usize = 100;

/// The work that remains, and what runs it.
#[derive(Debug, Serialize, ToSchema)]
pub struct Queue {
    /// Your own unfinished jobs and then the published ones, each with the running first. There are 100 at most.
    pub jobs: Vec<JobState>,
    /// Whether there are more of those than are listed.
    pub has_more_jobs: bool,
    /// The experiments of all users that are queued or running.
    pub experiments: usize,
    /// Trials that the queued and running experiments have yet to run.
    pub trials_left: u64,
    /// The steps that are handed out and not yet stored: to workers, or else to the server's threads.
    pub chunks_out: usize,
    /// How many steps may be handed out, beside one for the spare thread.
    pub window: usize,
    /// Null if trials run in the server's own process.
    pub broker_connected: Option<bool>,
    pub workers: Vec<WorkerState>,
}

/// A piece of work that runs in the background. Its address is `/{kind}/{id}`.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Job)]
pub struct JobState {
    pub kind: JobKind,
    pub id: i64,
    pub name: String,
    #[serde(flatten)]
    pub ownership: Ownership,
    pub status: Status,
    pub completed: u64,
    /// The trials of an experiment, or the instances of a submission. It is 1 for other kinds.
    pub total: u64,
    /// Whether it is yours and has not ended.
    pub may_cancel: bool,
}

impl App {
    /// It names machines, so it is not for visitors.
    pub async fn queue_state(&self) -> Result<Queue> {
        self.writer()?;
        let mut unfinished = self.store.unfinished_jobs().await?;
        let mut queue = self.queue_totals(&unfinished);
        unfinished.retain(|row| row.is_published || self.owns_job(row));
        unfinished.sort_by_key(|row| (!self.owns_job(row), row.status != Status::Running));
        for row in &unfinished {
            let job = match self.job_state(row).await {
                Err(AppError::NotFound(_)) => continue,
                job => job?,
            };
            if queue.jobs.len() == MAX_JOBS_LISTED {
                queue.has_more_jobs = true;
                break;
            }
            queue.jobs.push(job);
        }
        Ok(queue)
    }

    /// The queue without its list of jobs, and so without any name.
    pub(super) fn queue_totals(&self, unfinished: &[JobRow]) -> Queue {
        let experiments = unfinished.iter().filter(|row| row.job.kind == JobKind::Experiments);
        let workers = self.jobs.workers();
        Queue {
            jobs: Vec::new(),
            has_more_jobs: false,
            experiments: experiments.clone().count(),
            trials_left: experiments.map(|row| row.total - row.completed).sum(),
            chunks_out: self.jobs.chunks_out(),
            window: workers.map_or(self.jobs.threads(), |workers| workers.window()),
            broker_connected: workers.map(|workers| workers.is_connected()),
            workers: workers.map(|workers| workers.workers()).unwrap_or_default(),
        }
    }

    /// Stops a job and keeps it, an experiment with its results so far. One that has ended stays as
    /// it is. An administrator may withdraw another's work, but not alter it. A competition's owner
    /// may cancel any entry, and after the deadline nobody else may.
    pub async fn cancel_job(&self, work: Work, id: i64) -> Result<JobState> {
        self.writer()?;
        self.visible_work(work, id).await?;
        let kind = JobKind::of(work).ok_or_else(|| {
            AppError::NotFound(format!("a {} does not run, so it cannot be cancelled", work.noun()))
        })?;
        let job = JobId::new(kind, id);
        let is_own = self.owns_job(&self.job_row(job).await?);
        let entry = match work {
            Work::Submissions => Some(self.submission(id).await?),
            _ => None,
        };
        let is_host = entry.as_ref().is_some_and(|(_, challenge)| self.hosts(challenge));
        if !is_own && !is_host {
            let cause = format!("only its owner can change this {}", work.noun());
            return Err(AppError::Forbidden(cause));
        }
        if !is_own {
            self.store.cancel_job(job, Some("the competition's owner cancelled it")).await?;
        } else if let Some((submission, _)) = entry.filter(|_| !is_host) {
            self.require_before_deadline(&submission).await?;
        }
        self.stop(job).await?;
        self.job_state(&self.job_row(job).await?).await
    }

    pub(super) async fn stop(&self, job: JobId) -> Result<()> {
        self.store.cancel_job(job, None).await?;
        self.jobs.stop(job);
        Ok(())
    }

    async fn job_row(&self, job: JobId) -> Result<JobRow> {
        self.store.job(job).await?.ok_or_else(|| not_found(job.kind.work(), job.id))
    }

    fn owns_job(&self, row: &JobRow) -> bool {
        self.actor.owns(&Ownership { owner_id: row.owner, ..Ownership::default() })
    }

    /// It is found only if the actor may see the work's own page.
    async fn job_state(&self, row: &JobRow) -> Result<JobState> {
        let JobRow { job: JobId { kind, id }, status, completed, total, .. } = *row;
        let (name, ownership) = self.visible_work(kind.work(), id).await?;
        let may_cancel = status.is_active() && self.owns_job(row);
        Ok(JobState { kind, id, name, ownership, status, completed, total, may_cancel })
    }
}
