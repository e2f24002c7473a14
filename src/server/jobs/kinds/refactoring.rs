//! A refactoring of a Z specification is checked in one step.

use std::ops::Range;

use crate::base::budget::Cancellation;
use crate::benchmark::experiment::Backlog;
use crate::formal::refactoring::{Report, Request, check};
use crate::server::jobs::job::{Context, Job, JobError, StepResult, in_one_step};
use crate::server::store;

pub(super) struct CheckRefactoring {
    id: i64,
    request: Request,
}

impl Job for CheckRefactoring {
    type Output = Report;

    async fn load(id: i64, context: &Context) -> Result<(Self, Backlog), JobError> {
        let request = context.store.refactoring_request(id).await?.ok_or(JobError::Unwanted)?;
        Ok((Self { id, request }, Backlog::of_units(1)))
    }

    fn run(&self, _: Range<u64>, cancellation: &Cancellation) -> StepResult<Report> {
        in_one_step(cancellation, |budget| check(&self.request, budget))
    }

    async fn store(&self, report: &Report, context: &Context) -> store::Result<()> {
        context.store.finish_refactoring(self.id, report).await
    }
}
