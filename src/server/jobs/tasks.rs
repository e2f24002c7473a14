//! Runs the covers and refactorings that are waiting, one of each kind at a time, in the server's own process.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Notify;
use tokio::task::spawn_blocking;

use super::{CancelOnDrop, Jobs, RETRY_PAUSE, patiently, woken};
use crate::base::archive::NamedFile;
use crate::base::budget::{Budget, MEGABYTE};
use crate::benchmark::experiment::Limits;
use crate::formal::cover::{Request, Summary, Table, cover};
use crate::formal::eventb::{ModelError, Project};
use crate::formal::refactoring::check;
use crate::models::formats::size_text;
use crate::server::store::{self, CoverJob, Work};

const LIMITS: Limits = Limits { seconds: 120.0, megabytes: 1024 };
const MAX_RESULT_BYTES: usize = 32 * MEGABYTE;
/// One that was running at so many crashes of the server may have been their cause.
const MAX_CRASHES: u32 = 3;
const BETWEEN_LOOKS: Duration = Duration::from_millis(500);

/// The error is why the task has failed.
type Outcome<T> = Result<T, String>;

impl Jobs {
    pub(super) async fn run_tasks(self, work: Work, wake: Arc<Notify>) {
        while !self.is_stopping() {
            match self.run_next_task(work).await {
                Ok(true) => {}
                Ok(false) => _ = self.unless_stopped(woken(&wake)).await,
                Err(error) => {
                    tracing::error!(%error, "cannot run a {}, and will try again", work.noun());
                    self.unless_stopped(tokio::time::sleep(RETRY_PAUSE)).await;
                }
            }
        }
    }

    /// Whether there was one.
    async fn run_next_task(&self, work: Work) -> store::Result<bool> {
        let Some((id, crashes)) = self.store.begin_task(work).await? else { return Ok(false) };
        if self.unless_stopped(self.run_task(work, id, crashes)).await.is_none() {
            self.store.requeue_task(work, id).await?;
        }
        Ok(true)
    }

    async fn run_task(&self, work: Work, id: i64, crashes: u32) {
        let outcome = match work {
            _ if crashes >= MAX_CRASHES => {
                Err(format!("the server crashed or was killed {crashes} times while it ran"))
            }
            Work::Covers => self.run_cover(id).await,
            _ => self.run_refactoring(id).await,
        };
        if let Err(cause) = outcome {
            _ = patiently(|| self.store.fail_task(work, id, cause.clone())).await;
        }
    }

    async fn run_cover(&self, id: i64) -> Outcome<()> {
        let job = patiently(|| self.store.find::<CoverJob>(id)).await?;
        let inputs = patiently(|| self.store.cover_inputs(id)).await?;
        let Some((job, (zip, earlier))) = job.zip(inputs) else { return Ok(()) };
        let task = move |budget: &Budget| learn(zip, &job.request, earlier.as_ref(), budget);
        let (summary, json) = self.until_deleted(Work::Covers, id, task).await?;
        patiently(|| self.store.finish_cover(id, &summary, json.clone())).await
    }

    async fn run_refactoring(&self, id: i64) -> Outcome<()> {
        let request = patiently(|| self.store.refactoring_request(id)).await?;
        let Some(request) = request else { return Ok(()) };
        let task =
            move |budget: &Budget| check(&request, budget).map_err(|error| error.to_string());
        let report = self.until_deleted(Work::Refactorings, id, task).await?;
        patiently(|| self.store.finish_refactoring(id, &report)).await
    }

    async fn until_deleted<T: Send + 'static>(
        &self,
        work: Work,
        id: i64,
        task: impl FnOnce(&Budget) -> Outcome<T> + Send + 'static,
    ) -> Outcome<T> {
        let CancelOnDrop(cancellation) = &CancelOnDrop::default();
        let mut running = spawn_blocking({
            let cancellation = cancellation.clone();
            move || task(&LIMITS.start().cancelled_by(&cancellation))
        });
        loop {
            if let Ok(ended) = tokio::time::timeout(BETWEEN_LOOKS, &mut running).await {
                return ended.unwrap_or_else(|fault| {
                    Err(format!("a fault in minerbench stopped it: {fault}"))
                });
            } else if let Ok(false) = self.store.has_task(work, id).await {
                cancellation.cancel();
            }
        }
    }
}

fn learn(
    zip: Vec<u8>,
    request: &Request,
    earlier: Option<&Table>,
    budget: &Budget,
) -> Outcome<(Summary, String)> {
    let project =
        Project::read(&[NamedFile::new("project.zip", zip)]).map_err(|error| error.to_string())?;
    let result = cover(&project, request, earlier, budget).map_err(|error| match error {
        ModelError::Refused(diagnostic) => diagnostic.to_string(),
        stopped => {
            let Limits { seconds, megabytes } = LIMITS;
            format!("{stopped}. The server allows {seconds} CPU seconds and {megabytes} MB, and `minerbench cover` any amount")
        }
    })?;
    match serde_json::to_string(&result).map_err(|error| error.to_string())? {
        json if json.len() <= MAX_RESULT_BYTES => Ok((result.summary, json)),
        _ => Err(format!(
            "its suites take more than {}; lower the bound, or use `minerbench cover`",
            size_text(MAX_RESULT_BYTES)
        )),
    }
}
