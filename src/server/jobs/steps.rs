//! The life of one step: begun, run and stored.
//!
//! - What a step gives after it was cancelled is never stored.
//! - Once the server is stopping, no failure is stored. A service manager stops the miners'
//!   processes too, which is no fault of theirs.
//! - A full disk or a database that is away only delays a step. It neither fails nor runs again.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::BoxFuture;
use tokio::sync::Mutex;
use tokio::task::spawn_blocking;

use super::job::{Context, Job, JobError, StepResult};
use super::turns::Stored;
use crate::base::budget::Cancellation;
use crate::server::store::{self, JobId};

pub(super) const RETRY_PAUSE: Duration = Duration::from_secs(2);

/// What became of a step.
pub(super) enum Ending {
    Stored(Stored),
    /// It was cancelled, or the server is stopping. Its units remain to be run.
    Interrupted,
    /// The job has failed, or the store says that it has ended or is gone.
    JobOver,
}

/// A loaded job of any kind.
pub(super) trait AnyJob: Send + Sync {
    fn id(&self) -> JobId;

    fn is_for_workers(&self) -> bool;

    fn step(
        self: Arc<Self>,
        units: Range<u64>,
        cancellation: Cancellation,
        context: Arc<Context>,
    ) -> BoxFuture<'static, Ending>;

    /// Tells the store that the server has cleanly stopped to work on it.
    fn requeue<'a>(&'a self, context: &'a Context) -> BoxFuture<'a, store::Result<()>>;
}

pub(super) struct Loaded<J> {
    id: JobId,
    job: J,
    /// Whether the store has counted its start. It is locked while the store is told.
    has_begun: Mutex<bool>,
}

impl<J: Job> AnyJob for Loaded<J> {
    fn id(&self) -> JobId {
        self.id
    }

    fn is_for_workers(&self) -> bool {
        self.job.is_for_workers()
    }

    fn step(
        self: Arc<Self>,
        units: Range<u64>,
        cancellation: Cancellation,
        context: Arc<Context>,
    ) -> BoxFuture<'static, Ending> {
        Box::pin(async move {
            let step = Step { job: self.id, cancellation: &cancellation, context: &context };
            match self.run_and_store(units, &step).await {
                Ok(ending) => ending,
                Err(error) => step.end_job(&error).await,
            }
        })
    }

    fn requeue<'a>(&'a self, context: &'a Context) -> BoxFuture<'a, store::Result<()>> {
        Box::pin(async move {
            let mut has_begun = self.has_begun.lock().await;
            if *has_begun {
                context.store.requeue_job(self.id).await?;
                *has_begun = false;
            }
            Ok(())
        })
    }
}

impl<J: Job> Loaded<J> {
    pub fn new(id: JobId, job: J) -> Self {
        Self { id, job, has_begun: Mutex::new(false) }
    }

    async fn run_and_store(
        self: &Arc<Self>,
        units: Range<u64>,
        step: &Step<'_>,
    ) -> Result<Ending, JobError> {
        let Context { counts, .. } = step.context;
        self.begin(step).await?;
        let ran = self.run(units, step.cancellation).await?;
        if ran.has_failures && step.context.is_stopping() {
            return Ok(Ending::Interrupted);
        }
        let started = Instant::now();
        step.patiently(|| self.job.store(&ran.output, step.context)).await?;
        counts.chunks.inc();
        counts.running_seconds.inc_by(ran.time.as_secs_f64());
        counts.storing_seconds.inc_by(started.elapsed().as_secs_f64());
        Ok(Ending::Stored(Stored { end: ran.end, time: ran.time }))
    }

    /// The start is stored before the job runs, so that it is counted if the job kills the server.
    async fn begin(&self, step: &Step<'_>) -> Result<(), JobError> {
        let mut has_begun = self.has_begun.lock().await;
        if !*has_begun {
            *has_begun = step.patiently(|| step.context.store.begin_job(self.id)).await?;
        }
        if *has_begun { Ok(()) } else { Err(JobError::Unwanted) }
    }

    async fn run(
        self: &Arc<Self>,
        units: Range<u64>,
        cancellation: &Cancellation,
    ) -> StepResult<J::Output> {
        if self.job.is_for_workers() {
            return self.job.run_on_workers(units, cancellation).await;
        }
        let loaded = self.clone();
        let cancellation = cancellation.clone();
        spawn_blocking(move || loaded.job.run(units, &cancellation)).await?
    }
}

struct Step<'a> {
    job: JobId,
    cancellation: &'a Cancellation,
    context: &'a Context,
}

impl Step<'_> {
    /// Repeats a write until the store takes it. A cancelled step writes nothing.
    async fn patiently<T, F>(&self, write: impl Fn() -> F) -> Result<T, JobError>
    where
        F: Future<Output = store::Result<T>>,
    {
        while !self.cancellation.is_cancelled() {
            let error = match write().await.map_err(JobError::from) {
                Err(JobError::Store(error)) => error,
                answer => return answer,
            };
            self.context.counts.store_errors.inc();
            tracing::error!(job = %self.job, %error, "cannot store results, and will try again");
            tokio::time::sleep(RETRY_PAUSE).await;
        }
        Err(JobError::Unwanted)
    }

    async fn end_job(&self, error: &JobError) -> Ending {
        if self.cancellation.is_cancelled() || self.context.is_stopping() {
            return Ending::Interrupted;
        }
        if !matches!(error, JobError::Unwanted) {
            _ = self.patiently(|| self.context.fail(self.job, error)).await;
        }
        Ending::JobOver
    }
}
