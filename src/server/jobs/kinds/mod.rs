//! The kinds of job. Each is one file that implements [`Job`].

mod cover;
mod entry;
mod experiment;
mod refactoring;

use std::sync::Arc;

use super::job::{Context, Job, JobError};
use super::steps::{AnyJob, Loaded};
use crate::benchmark::experiment::Backlog;
use crate::server::store::{JobId, JobKind};

type LoadResult = Result<(Arc<dyn AnyJob>, Backlog), JobError>;

pub(super) async fn load(job: JobId, context: &Context) -> LoadResult {
    match job.kind {
        JobKind::Experiments => load_as::<experiment::RunExperiment>(job, context).await,
        JobKind::Submissions => load_as::<entry::RunEntry>(job, context).await,
        JobKind::Covers => load_as::<cover::LearnCover>(job, context).await,
        JobKind::Refactorings => load_as::<refactoring::CheckRefactoring>(job, context).await,
    }
}

async fn load_as<J: Job>(id: JobId, context: &Context) -> LoadResult {
    let (job, backlog) = J::load(id.id, context).await?;
    Ok((Arc::new(Loaded::new(id, job)), backlog))
}
