//! A cover automaton of an Event-B machine is learned in one step.

use std::ops::Range;

use crate::base::archive::NamedFile;
use crate::base::budget::{Cancellation, MEGABYTE};
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::experiment::{Backlog, Limits};
use crate::formal::cover::{Request, Summary, Table, cover};
use crate::formal::eventb::{ModelError, Project};
use crate::models::formats::size_text;
use crate::server::jobs::job::{Context, Job, JobError, ONE_STEP_LIMITS, StepResult, in_one_step};
use crate::server::store::{self, CoverJob};

const MAX_RESULT_BYTES: usize = 32 * MEGABYTE;

pub(super) struct LearnCover {
    id: i64,
    project: NamedFile,
    request: Request,
    /// The table of the cover that it goes on from.
    earlier: Option<Table>,
}

pub(super) struct Learned {
    summary: Summary,
    /// The whole result.
    json: String,
}

impl Job for LearnCover {
    type Output = Learned;

    async fn load(id: i64, context: &Context) -> Result<(Self, Backlog), JobError> {
        let CoverJob { request, .. } = context.store.find(id).await?.ok_or(JobError::Unwanted)?;
        let (zip, earlier) = context.store.cover_inputs(id).await?.ok_or(JobError::Unwanted)?;
        let project = NamedFile::new("project.zip", zip);
        Ok((Self { id, project, request, earlier }, Backlog::of_units(1)))
    }

    fn run(&self, _: Range<u64>, cancellation: &Cancellation) -> StepResult<Learned> {
        in_one_step(cancellation, |budget| {
            let project = Project::read(std::slice::from_ref(&self.project))?;
            let result = cover(&project, &self.request, self.earlier.as_ref(), budget)
                .map_err(with_the_limits)?;
            let json = serde_json::to_string(&result)
                .map_err(|error| Diagnostic::new(error.to_string()))?;
            if json.len() > MAX_RESULT_BYTES {
                return Err(Diagnostic::new(format!(
                    "its suites take more than {}; lower the bound, or use `minerbench cover`",
                    size_text(MAX_RESULT_BYTES)
                )));
            }
            Ok(Learned { summary: result.summary, json })
        })
    }

    async fn store(&self, learned: &Learned, context: &Context) -> store::Result<()> {
        context.store.finish_cover(self.id, &learned.summary, &learned.json).await
    }
}

fn with_the_limits(error: ModelError) -> Diagnostic {
    let Limits { seconds, megabytes } = ONE_STEP_LIMITS;
    match error {
        ModelError::Refused(diagnostic) => diagnostic,
        stopped => Diagnostic::new(format!(
            "{stopped}. The server allows {seconds} CPU seconds and {megabytes} MB, and `minerbench cover` any amount"
        )),
    }
}
