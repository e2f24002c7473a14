//! Runs the covers and refactorings that are waiting, one of each kind at a time, in the server's own process.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Notify;
use tokio::task::spawn_blocking;

use super::{Jobs, RETRY_PAUSE, woken};
use crate::archive::NamedFile;
use crate::budget::{Budget, Cancellation, MEGABYTE};
use crate::cover::{Request, Summary, Table, cover};
use crate::eventb::{ModelError, Project};
use crate::experiment::Limits;
use crate::formats::size_text;
use crate::refactoring::check;
use crate::store::{self, CoverJob, Work};

const LIMITS: Limits = Limits { seconds: 120.0, megabytes: 1024 };
const MAX_RESULT_BYTES: usize = 32 * MEGABYTE;
/// One that was running at so many ends of the server may have been their cause.
const MAX_STARTS: u32 = 3;
const BETWEEN_LOOKS: Duration = Duration::from_millis(500);

/// The error is why the task has failed.
type Outcome<T> = Result<T, String>;

impl Jobs {
    pub(super) async fn run_tasks(self, work: Work, wake: Arc<Notify>) {
        loop {
            match self.run_next_task(work).await {
                Ok(true) => {}
                Ok(false) => woken(&wake).await,
                Err(error) => {
                    tracing::error!(%error, "cannot run a {}, and will try again", work.noun());
                    tokio::time::sleep(RETRY_PAUSE).await;
                }
            }
        }
    }

    /// Whether there was one.
    async fn run_next_task(&self, work: Work) -> store::Result<bool> {
        let Some((id, starts)) = self.store.begin_task(work).await? else { return Ok(false) };
        let outcome = match work {
            _ if starts >= MAX_STARTS => Err(format!(
                "it was begun {starts} times, and each time the server stopped or could not store it"
            )),
            Work::Covers => self.run_cover(id).await?,
            _ => self.run_refactoring(id).await?,
        };
        if let Err(cause) = outcome {
            self.store.fail_task(work, id, cause).await?;
        }
        Ok(true)
    }

    async fn run_cover(&self, id: i64) -> store::Result<Outcome<()>> {
        let found = self.store.find::<CoverJob>(id).await?.zip(self.store.cover_inputs(id).await?);
        let Some((job, (zip, earlier))) = found else { return Ok(Ok(())) };
        match self
            .until_deleted(Work::Covers, id, move |budget| {
                learn(zip, &job.request, earlier.as_ref(), budget)
            })
            .await
        {
            Ok((summary, json)) => self.store.finish_cover(id, &summary, json).await.map(Ok),
            Err(cause) => Ok(Err(cause)),
        }
    }

    async fn run_refactoring(&self, id: i64) -> store::Result<Outcome<()>> {
        let Some(request) = self.store.refactoring_request(id).await? else { return Ok(Ok(())) };
        match self
            .until_deleted(Work::Refactorings, id, move |budget| {
                check(&request, budget).map_err(|error| error.to_string())
            })
            .await
        {
            Ok(report) => self.store.finish_refactoring(id, &report).await.map(Ok),
            Err(cause) => Ok(Err(cause)),
        }
    }

    async fn until_deleted<T: Send + 'static>(
        &self,
        work: Work,
        id: i64,
        task: impl FnOnce(&Budget) -> Outcome<T> + Send + 'static,
    ) -> Outcome<T> {
        let cancellation = Cancellation::default();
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
