//! A miner or learner that is entered in a challenge runs in steps of instances.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use tokio::task::spawn_blocking;

use crate::base::budget::Cancellation;
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::challenge::{EntryStatus, Graded, Grader};
use crate::benchmark::experiment::{Backlog, Failure, Outcome};
use crate::server::jobs::job::{Context, Job, JobError, Ran, StepResult, require_runnable};
use crate::server::mutex::locked;
use crate::server::store::{self, Challenge, Submission};

/// The time that all of an entry's instances may take together.
const MAX_HOURS: u64 = 2;
/// A step ends after the instance in which this much time has passed.
const PATIENCE: Duration = Duration::from_secs(1);

pub(super) struct RunEntry {
    id: i64,
    grader: Grader,
    time_used: Mutex<Duration>,
}

impl Job for RunEntry {
    type Output = Vec<Graded>;

    async fn load(id: i64, context: &Context) -> Result<(Self, Backlog), JobError> {
        let Context { store, host, .. } = context;
        let submission: Submission = store.find(id).await?.ok_or(JobError::Unwanted)?;
        let entered = submission.entrant.ok_or(JobError::Unwanted)?;
        let challenge = store.find(submission.challenge).await?;
        let Challenge { rules, .. } = challenge.ok_or(JobError::Unwanted)?;
        let stored = store.graded_instances(id, &rules).await?;
        let scorer_version = rules.scorer_version()?;
        if stored.is_empty() {
            store.set_versions(id, &entered.clone().updated(), scorer_version).await?;
        } else if entered.is_outdated() || scorer_version != submission.scorer_version {
            let cause = format!(
                "it was begun with another version of its {} or {}; enter it again",
                rules.entrant_noun(),
                rules.scorer_noun()
            );
            return Err(Diagnostic::new(cause).into());
        }
        let load_programs = store.miner_loader(entered.own.as_slice(), host).await?;
        let programs = spawn_blocking(load_programs).await??;
        require_runnable(&programs)?;
        let miner = rules.choose_entrant(&programs, &entered.miner)?;
        let materials = store.materials(submission.challenge).await?;
        let done = stored.iter().map(|it| it.position as u64..it.position as u64 + 1).collect();
        let backlog = Backlog::of_units_but(rules.instances.len() as u64, done);
        let entry = Self {
            id,
            grader: Grader::new(&rules, &materials, miner, programs)?,
            time_used: Mutex::new(stored.iter().map(|instance| instance.time).sum()),
        };
        Ok((entry, backlog))
    }

    fn run(&self, positions: Range<u64>, cancellation: &Cancellation) -> StepResult<Vec<Graded>> {
        let started = Instant::now();
        let mut output = Vec::new();
        for position in positions.clone() {
            output.push(self.grade(position as usize, cancellation));
            if cancellation.is_cancelled() || started.elapsed() >= PATIENCE {
                break;
            }
        }
        Ok(Ran {
            end: positions.start + output.len() as u64,
            time: started.elapsed(),
            has_failures: output.iter().any(|graded| graded.entry.status != EntryStatus::Scored),
            output,
        })
    }

    async fn store(&self, output: &Vec<Graded>, context: &Context) -> store::Result<()> {
        context.store.add_instances(self.id, self.grader.rules(), output).await
    }
}

impl RunEntry {
    fn time_used(&self) -> MutexGuard<'_, Duration> {
        locked(&self.time_used)
    }

    fn grade(&self, position: usize, cancellation: &Cancellation) -> Graded {
        if *self.time_used() > Duration::from_hours(MAX_HOURS) {
            let noun = self.grader.rules().entrant_noun();
            let detail =
                format!("the earlier instances took all {MAX_HOURS} hours that a {noun} has");
            return self.grader.fail(position, Failure { outcome: Outcome::TimedOut, detail });
        }
        let graded = self.grader.grade(position, cancellation);
        *self.time_used() += graded.time;
        graded
    }
}
