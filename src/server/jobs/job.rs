//! What a kind of job has to do. The queue does all the rest.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use tokio::task::JoinError;

use super::Counts;
use crate::base::budget::{Budget, Cancellation};
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::experiment::{Backlog, Limits};
use crate::processes::external::{External, Host};
use crate::server::remote::Dispatcher;
use crate::server::store::{self, JobId, Store, StoreError};

/// A job with its inputs in memory. Several of its steps may run at once, and end in any order.
pub(super) trait Job: Sized + Send + Sync + 'static {
    /// What a step gives.
    type Output: Send + Sync + 'static;

    /// Reads the job's inputs, and gives it with the units that remain. The queue cuts those into
    /// steps. Heavy work belongs in `spawn_blocking`.
    fn load(
        id: i64,
        context: &Context,
    ) -> impl Future<Output = Result<(Self, Backlog), JobError>> + Send;

    /// Runs the first of `units`, and as many more as fit in about a second. It may block its
    /// thread, but must return soon after it is cancelled. What it gives then is thrown away.
    fn run(&self, units: Range<u64>, cancellation: &Cancellation) -> StepResult<Self::Output>;

    /// Stores a step with the progress that it makes, and marks the job as done after its last.
    /// It may be called again for the same units, and must leave a job that has ended as it is.
    fn store(
        &self,
        output: &Self::Output,
        context: &Context,
    ) -> impl Future<Output = store::Result<()>> + Send;

    /// Whether [`Job::run_on_workers`] takes the place of [`Job::run`].
    fn is_for_workers(&self) -> bool {
        false
    }

    fn run_on_workers(
        &self,
        _units: Range<u64>,
        _cancellation: &Cancellation,
    ) -> impl Future<Output = StepResult<Self::Output>> + Send {
        async { unreachable!("only a job that is for workers is given to them") }
    }
}

/// What jobs are loaded from and stored in.
pub(super) struct Context {
    pub store: Store,
    pub host: Arc<Host>,
    pub workers: Option<Arc<Dispatcher>>,
    pub counts: Counts,
    /// It is set when the server begins to stop.
    pub stopping: AtomicBool,
}

impl Context {
    pub fn is_stopping(&self) -> bool {
        self.stopping.load(Ordering::Relaxed)
    }

    pub async fn fail(&self, job: JobId, error: &JobError) -> store::Result<()> {
        tracing::warn!(%job, %error, "a job has failed");
        self.store.fail_job(job, &error.to_string()).await
    }
}

/// A step that has run.
pub(super) struct Ran<T> {
    pub output: T,
    /// One past the last unit that was run.
    pub end: u64,
    /// How long it held its thread.
    pub time: Duration,
    /// Whether the output records a failure, which a stop of the server might have caused.
    pub has_failures: bool,
}

pub(super) type StepResult<T> = Result<Ran<T>, JobError>;

/// Why a job does not go on. All but the first two fail it, with their message as the cause.
#[derive(Debug, thiserror::Error)]
pub(super) enum JobError {
    #[error("it was cancelled or deleted")]
    Unwanted,
    /// It may pass, so the job only waits.
    #[error(transparent)]
    Store(StoreError),
    #[error("{0}")]
    Unreadable(String),
    /// The job's inputs are at fault, or it has passed a limit.
    #[error(transparent)]
    Refused(#[from] Diagnostic),
    #[error("the server crashed or was killed {0} times while it ran")]
    Crashes(u32),
    #[error("a fault in minerbench stopped it: {0}")]
    Panicked(#[from] JoinError),
}

impl From<StoreError> for JobError {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Unreadable(cause) => Self::Unreadable(cause),
            passing => Self::Store(passing),
        }
    }
}

/// Fails if one of the programs cannot run on this server.
pub(super) fn require_runnable(programs: &[External]) -> Result<(), JobError> {
    match programs.iter().find_map(External::obstacle) {
        Some(obstacle) => Err(Diagnostic::new(obstacle).into()),
        None => Ok(()),
    }
}

/// What a job that runs in one step may use.
pub(super) const ONE_STEP_LIMITS: Limits = Limits { seconds: 120.0, megabytes: 1024 };

/// Runs the whole of a job that has one unit.
pub(super) fn in_one_step<T>(
    cancellation: &Cancellation,
    work: impl FnOnce(&Budget) -> Result<T, Diagnostic>,
) -> StepResult<T> {
    let started = Instant::now();
    let output = work(&ONE_STEP_LIMITS.start().cancelled_by(cancellation))?;
    Ok(Ran { output, end: 1, time: started.elapsed(), has_failures: false })
}
