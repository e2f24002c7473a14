//! Cover automata of users' Event-B machines, and their test suites.

use std::time::{Duration, Instant};

use super::access::not_found;
use super::systems::WHILE_WAITING;
use super::{App, AppError, CoverJob, Item, Lane, Page, Result, Status, Work};
use crate::base::archive::{NamedFile, pack};
use crate::base::budget::Budget;
use crate::base::diagnostic::Diagnostic;
use crate::formal::cover::{
    self, Cover, DEFAULT_REFUSAL, Request, Suite, SuiteReport, replay_live, replay_on_machine,
};
use crate::formal::eventb::{ModelError, Project};
use crate::server::store::NewCover;

const LIVE_TIME: Duration = Duration::from_secs(120);

impl From<ModelError> for AppError {
    fn from(error: ModelError) -> Self {
        match error {
            ModelError::Refused(diagnostic) => diagnostic.into(),
            stopped => {
                Diagnostic::new(format!("{stopped}; the command line has no such limit")).into()
            }
        }
    }
}

impl App {
    pub async fn read_project(&self, files: Vec<NamedFile>) -> Result<Project> {
        self.writer()?;
        Ok(self
            .compute(move || Project::read(&files))
            .await?
            .map_err(|error| error.in_field("files"))?)
    }

    /// Queues it. What can be seen to be wrong without running the machine is refused at once.
    pub async fn start_cover(
        &self,
        project: Project,
        mut request: Request,
        from: Option<&CoverJob>,
    ) -> Result<CoverJob> {
        let owner = self.paced_writer(&self.limits.new_work)?;
        let earlier = match from {
            Some(job) => Some((job.id, self.cover_result(job).await?.table)),
            None => None,
        };
        let prepare = move || {
            let name = project.choose(request.machine.as_deref(), None)?;
            request.machine = Some(name.clone());
            request.check_with(&project, earlier.as_ref().map(|(_, table)| table))?;
            let zip = pack(project.files())
                .map_err(|error| Diagnostic::new(format!("the files cannot be kept: {error}")))?;
            Ok::<_, AppError>(NewCover {
                name,
                request,
                machines: project.machines(),
                project: zip,
                earlier,
                owner,
            })
        };
        let new = self.compute(prepare).await??;
        let room = self.reserve(new.project.len() as u64).await?;
        let id = self.store.add_cover(&new).await?;
        drop(room);
        self.jobs.wake();
        self.cover(id).await
    }

    pub async fn cover(&self, id: i64) -> Result<CoverJob> {
        self.visible(id).await
    }

    pub async fn covers(&self, cursor: Option<u64>, limit: u32) -> Result<Page<CoverJob>> {
        self.listed(cursor, limit).await
    }

    /// The zip of its project.
    pub async fn cover_files(&self, job: &CoverJob) -> Result<Vec<NamedFile>> {
        self.require_sources(job).await?;
        let (zip, _) = self
            .store
            .cover_inputs(job.id)
            .await?
            .ok_or_else(|| not_found(Work::Covers, job.id))?;
        Ok(vec![NamedFile::new("project.zip", zip)])
    }

    pub async fn cover_result(&self, job: &CoverJob) -> Result<Cover> {
        if job.status != Status::Done {
            return Err(AppError::Conflict(format!(
                "cover {} has no result; it is {}",
                job.id, job.status
            )));
        }
        let json = self
            .store
            .cover_result(job.id)
            .await?
            .ok_or_else(|| not_found(Work::Covers, job.id))?;
        self.compute_in(Lane::Pages, move || serde_json::from_str(&json))
            .await?
            .map_err(|error| AppError::Internal(error.to_string()))
    }

    /// `system` is a machine of its project, or `live:` and a name. Empty, it is its own machine.
    pub async fn test_suite(
        &self,
        job: &CoverJob,
        suite: Suite,
        system: &str,
    ) -> Result<SuiteReport> {
        self.writer()?;
        let tests = suite.tests.len();
        let system = if system.is_empty() { suite.machine.clone() } else { system.to_owned() };
        let Some(name) = system.strip_prefix("live:") else {
            let project = self.read_project(self.cover_files(job).await?).await?;
            let work = move || {
                let budget = WHILE_WAITING.start();
                let failures = replay_on_machine(&suite, &project, Some(&system), &budget)?;
                Ok(SuiteReport { system, tests, failures, warnings: Vec::new() })
            };
            return self.compute_in(Lane::Files, work).await?;
        };
        let lease = self.lease(name).map_err(|error| match error {
            AppError::NotFound(cause) => Diagnostic::new(cause).in_field("system").into(),
            other => other,
        })?;
        let work = move || {
            let live = lease.connect(Instant::now() + LIVE_TIME)?;
            let warnings = Vec::from_iter(suite.caution_for(&live));
            let failures = replay_live(&suite, live, DEFAULT_REFUSAL, &WHILE_WAITING.start())
                .map_err(|error| Diagnostic::new(error.to_string()))?;
            Ok(SuiteReport { system, tests, failures, warnings })
        };
        Ok(self
            .compute_in(Lane::Programs, work)
            .await?
            .map_err(|error: Diagnostic| error.in_field("system"))?)
    }

    /// Puts the automaton of the machine's feasible sequences into the library, for experiments.
    pub async fn add_machine_to_library(&self, job: &CoverJob) -> Result<Item> {
        let project = self.read_project(self.cover_files(job).await?).await?;
        let mut request = job.request.clone();
        request.bound = job.summary.as_ref().map_or(request.bound, |summary| summary.bound);
        let unfold = move |budget: &Budget| Ok(cover::system(&project, &request, budget)?);
        let item = self.add_system(&job.name, "Event-B", unfold).await?;
        self.note_made_from(&item, job).await?;
        Ok(item)
    }
}
