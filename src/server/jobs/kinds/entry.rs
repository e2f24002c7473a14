//! A miner that is entered in a challenge runs in steps of instances.
//!
//! The reports on its instances are stored together after the last. Until then they are in memory,
//! so an entry that is loaded again begins again.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tokio::task::spawn_blocking;

use crate::base::budget::Cancellation;
use crate::benchmark::challenge::{Entry, EntryStatus, Grades, Material, Rules, run_on_instance};
use crate::benchmark::experiment::Backlog;
use crate::mining::miners::Miner;
use crate::processes::external::External;
use crate::server::jobs::job::{Context, Job, JobError, Ran, StepResult, require_runnable};
use crate::server::store::{self, Challenge, Submission};

/// The time that all of an entry's instances may take together.
const MAX_HOURS: u64 = 2;
/// A step ends after the instance in which this much time has passed.
const PATIENCE: Duration = Duration::from_secs(1);

pub(super) struct RunEntry {
    id: i64,
    rules: Rules,
    materials: Vec<Material>,
    miner: Arc<dyn Miner>,
    /// By the instance's position.
    mined: Mutex<BTreeMap<usize, Mined>>,
}

#[derive(Clone)]
pub(super) struct Mined {
    position: usize,
    entry: Entry,
    time: Duration,
}

impl Job for RunEntry {
    type Output = Vec<Mined>;

    async fn load(id: i64, context: &Context) -> Result<(Self, Backlog), JobError> {
        let Context { store, host, .. } = context;
        let submission: Submission = store.find(id).await?.ok_or(JobError::Unwanted)?;
        let entrant = submission.entrant.ok_or(JobError::Unwanted)?;
        let challenge = store.find(submission.challenge).await?;
        let Challenge { rules, .. } = challenge.ok_or(JobError::Unwanted)?;
        let materials = store.materials(submission.challenge).await?;
        let load_programs = store.miner_loader(entrant.own.as_slice(), host).await?;
        let programs = spawn_blocking(load_programs).await??;
        require_runnable(&programs)?;
        let miner = External::choose_among(&programs, &entrant.miner)?.value;
        let backlog = Backlog::of_units(rules.instances.len() as u64);
        Ok((Self { id, rules, materials, miner, mined: Mutex::default() }, backlog))
    }

    fn run(&self, positions: Range<u64>, cancellation: &Cancellation) -> StepResult<Vec<Mined>> {
        let started = Instant::now();
        let mut output = Vec::new();
        for position in positions.clone() {
            output.push(self.mine(position as usize, cancellation)?);
            if cancellation.is_cancelled() || started.elapsed() >= PATIENCE {
                break;
            }
        }
        Ok(Ran {
            end: positions.start + output.len() as u64,
            time: started.elapsed(),
            has_failures: output.iter().any(|mined| mined.entry.status == EntryStatus::Failed),
            output,
        })
    }

    async fn store(&self, output: &Vec<Mined>, context: &Context) -> store::Result<()> {
        let completed = self.keep(output);
        if completed < self.rules.instances.len() {
            return context.store.note_entrant_progress(self.id, completed).await;
        }
        let entries = self.mined().values().map(|mined| mined.entry.clone()).collect();
        let grades = Grades::new(&self.rules, entries, Vec::new());
        context.store.finish_entrant(self.id, &grades).await
    }
}

impl RunEntry {
    fn mined(&self) -> MutexGuard<'_, BTreeMap<usize, Mined>> {
        self.mined.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn mine(&self, position: usize, cancellation: &Cancellation) -> Result<Mined, JobError> {
        let started = Instant::now();
        let instance = &self.rules.instances[position];
        let time_used: Duration = self.mined().values().map(|mined| mined.time).sum();
        let entry = if time_used > Duration::from_hours(MAX_HOURS) {
            let cause =
                format!("the earlier instances took all {MAX_HOURS} hours that a miner has");
            Entry::failed(instance, EntryStatus::Failed, cause)
        } else {
            let material = &self.materials[position];
            run_on_instance(&self.rules, instance, material, &*self.miner, cancellation)?
        };
        Ok(Mined { position, entry, time: started.elapsed() })
    }

    /// Gives how many instances have been mined.
    fn keep(&self, output: &[Mined]) -> usize {
        let mut all = self.mined();
        all.extend(output.iter().map(|mined| (mined.position, mined.clone())));
        all.len()
    }
}
