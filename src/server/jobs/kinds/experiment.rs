//! An experiment runs in chunks of trials, on the server or on workers.

use std::ops::Range;
use std::sync::Arc;

use tokio::task::spawn_blocking;

use crate::base::budget::Cancellation;
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::experiment::{Backlog, Plan, Progress, run_chunk};
use crate::server::jobs::job::{Context, Job, JobError, Ran, StepResult, require_runnable};
use crate::server::remote::{Dispatcher, Parcel};
use crate::server::store::{self, Experiment};

pub(super) struct RunExperiment {
    id: i64,
    plan: Plan,
    /// The workers that run it, with the inputs that they fetch.
    remote: Option<(Arc<Dispatcher>, Arc<Parcel>)>,
}

impl Job for RunExperiment {
    type Output = Progress;

    async fn load(id: i64, context: &Context) -> Result<(Self, Backlog), JobError> {
        let experiment: Experiment = context.store.find(id).await?.ok_or(JobError::Unwanted)?;
        if let Some(cause) = experiment.why_outdated() {
            let message = format!("{cause}; their numbers must not be mixed, so run it again");
            return Err(Diagnostic::new(message).into());
        }
        let inputs = context.store.plan_inputs(&experiment).await?;
        let host = context.host.clone();
        let workers = context.workers.clone();
        let unpack = move || {
            let mut remote = None;
            if let Some(workers) = workers {
                let parcel = Parcel::pack(inputs.clone())
                    .map_err(|error| Diagnostic::new(error.to_string()))?;
                remote = Some((workers, Arc::new(parcel)));
            }
            let plan = inputs.into_plan(&host)?;
            require_runnable(plan.own_miners())?;
            Ok::<_, JobError>(Self { id, plan, remote })
        };
        let job = spawn_blocking(unpack).await??;
        let stored = context.store.stored_chunks(id).await?;
        let backlog = Backlog::new(&job.plan, stored);
        Ok((job, backlog))
    }

    fn run(&self, trials: Range<u64>, cancellation: &Cancellation) -> StepResult<Progress> {
        as_step(run_chunk(&self.plan, trials, cancellation))
    }

    async fn store(&self, progress: &Progress, context: &Context) -> store::Result<()> {
        let Progress { trials, rows, models, .. } = progress;
        context.store.write_chunk(self.id, trials.clone(), rows, models).await?;
        context.counts.trials.inc_by(trials.end - trials.start);
        context.counts.failed_rows.inc_by(failed_rows(progress));
        Ok(())
    }

    fn is_for_workers(&self) -> bool {
        self.remote.is_some()
    }

    async fn run_on_workers(
        &self,
        trials: Range<u64>,
        cancellation: &Cancellation,
    ) -> StepResult<Progress> {
        let (workers, parcel) = self.remote.as_ref().expect("it is for workers");
        as_step(workers.run(&self.plan, parcel, trials, cancellation).await)
    }
}

fn as_step(progress: Option<Progress>) -> StepResult<Progress> {
    let progress = progress.ok_or(JobError::Unwanted)?;
    Ok(Ran {
        end: progress.trials.end,
        time: progress.time,
        has_failures: failed_rows(&progress) > 0,
        output: progress,
    })
}

fn failed_rows(progress: &Progress) -> u64 {
    progress.rows.iter().filter(|row| row.result.is_err()).count() as u64
}
