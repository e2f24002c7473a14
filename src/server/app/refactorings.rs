//! Checks of users' Z refactorings.

use super::access::not_found;
use super::{App, AppError, Item, Page, Refactoring, Result, Work};
use crate::base::budget::Budget;
use crate::formal::refactoring::{Request, system, to_alloy, validate};

impl App {
    /// Queues it. A document that cannot be read is refused at once.
    pub async fn start_refactoring(&self, request: Request) -> Result<Refactoring> {
        let owner = self.paced_writer(&self.limits.new_work)?;
        let (name, request) =
            self.compute(move || validate(&request).map(|name| (name, request))).await??;
        let sources = [&request.before, &request.after].into_iter().chain(&request.retrieve);
        let bytes = sources.map(|source| source.text.len() as u64).sum();
        let room = self.reserve(bytes).await?;
        let id = self
            .store
            .add_refactoring(&String::from_iter(name.chars().take(150)), &request, owner)
            .await?;
        drop(room);
        self.jobs.wake();
        self.refactoring(id).await
    }

    pub async fn refactoring(&self, id: i64) -> Result<Refactoring> {
        self.visible(id).await
    }

    pub async fn refactorings(&self, cursor: Option<u64>, limit: u32) -> Result<Page<Refactoring>> {
        self.listed(cursor, limit).await
    }

    pub async fn refactoring_request(&self, job: &Refactoring) -> Result<Request> {
        self.require_sources(job).await?;
        self.store
            .refactoring_request(job.id)
            .await?
            .ok_or_else(|| not_found(Work::Refactorings, job.id))
    }

    pub async fn alloy_model(&self, job: &Refactoring) -> Result<String> {
        let unfinished = || {
            AppError::Conflict(format!(
                "refactoring {} has no result; it is {}",
                job.id, job.status
            ))
        };
        let report = job.report.clone().ok_or_else(unfinished)?;
        let request = self.refactoring_request(job).await?;
        Ok(self.compute(move || to_alloy(&request, &report)).await??)
    }

    /// Puts the automaton of the specification before the refactoring into the library, for experiments.
    pub async fn add_specification_to_library(&self, job: &Refactoring) -> Result<Item> {
        let request = self.refactoring_request(job).await?;
        let unfold = move |budget: &Budget| Ok(system(&request.before, &request.options, budget)?);
        let item = self.add_system(&job.name, "Z", unfold).await?;
        self.note_made_from(&item, job).await?;
        Ok(item)
    }
}
