//! Starting, listing and ending experiments.

use std::time::Duration;

use super::{App, AppError, Experiment, Page, Result, Status, Work};
use crate::diagnostic::Diagnostic;
use crate::experiment::{Plan, Spec, Supplied, Versions};
use crate::store::{NewExperiment, NewReplay};

/// What a row of results counts as against a quota.
const BYTES_PER_ROW: u64 = 100;
/// A learner's row holds its progress too.
const BYTES_PER_RUN: u64 = 1500;
/// A row of an uploaded miner may hold the end of its log too.
const BYTES_PER_LOG: u64 = 1000;

/// An experiment that is ready to be queued.
pub(super) struct Checked {
    pub plan: Plan,
    /// The JSON of each of its systems.
    pub contents: Vec<String>,
    /// What else it keeps, such as its miners' files.
    pub other_bytes: u64,
}

impl Checked {
    pub fn to_new(&self, owner: Option<i64>) -> NewExperiment<'_> {
        let Self { plan, contents, other_bytes } = self;
        let rows = plan.trial_count() * plan.measures().len() as u64;
        let miners = plan.miner_count();
        let own = (0..miners).filter(|&miner| plan.miner_info(miner).is_some()).count();
        let bytes = rows * if plan.has_learners() { BYTES_PER_RUN } else { BYTES_PER_ROW }
            + rows / miners as u64 * own as u64 * BYTES_PER_LOG
            + other_bytes
            + contents.iter().map(|json| json.len() as u64).sum::<u64>();
        NewExperiment { plan, contents, owner, bytes, idempotency_key: None, replay: None }
    }
}

/// Each user has idempotency keys of their own.
pub(super) fn own_key(key: Option<&str>, owner: Option<i64>) -> Option<String> {
    key.map(|key| owner.map_or_else(|| key.to_owned(), |user| format!("\n{user}\n{key}")))
}

impl App {
    /// Checks a spec and queues it. Sent again with the same key, it is not queued again.
    pub async fn submit(&self, spec: Spec, idempotency_key: Option<&str>) -> Result<Experiment> {
        let owner = self.paced_writer(&self.limits.new_work)?;
        let key = own_key(idempotency_key, owner);
        let id = match self.store.experiment_with_key(key.as_deref()).await? {
            Some(id) => id,
            None => {
                self.queue(&self.runnable_plan(spec.clone()).await?, owner, key.as_deref(), None)
                    .await?
            }
        };
        let experiment = self.experiment(id).await?;
        if experiment.spec != spec {
            let message = format!("it was used for experiment {id}, which has another spec");
            return Err(Diagnostic::new(message).in_field("Idempotency-Key").into());
        }
        Ok(experiment)
    }

    pub(super) async fn queue(
        &self,
        checked: &Checked,
        owner: Option<i64>,
        idempotency_key: Option<&str>,
        replay: Option<&NewReplay>,
    ) -> Result<i64> {
        let new = NewExperiment { idempotency_key, replay, ..checked.to_new(owner) };
        let _room = self.reserve(new.bytes).await?;
        let id = self.store.create_experiment(&new).await?;
        self.jobs.wake();
        Ok(id)
    }

    pub async fn experiment(&self, id: i64) -> Result<Experiment> {
        self.visible(id).await
    }

    pub async fn experiments(&self, cursor: Option<u64>, limit: u32) -> Result<Page<Experiment>> {
        self.listed(cursor, limit).await
    }

    pub fn time_left(&self, experiment: &Experiment) -> Option<Duration> {
        self.jobs.time_left(experiment)
    }

    /// Stops an experiment and keeps its results so far. One that has ended stays as it is.
    pub async fn cancel(&self, id: i64) -> Result<Experiment> {
        self.changeable(Work::Experiments, id).await?;
        self.store.set_status(id, Status::Cancelled, None).await?;
        self.jobs.stop(id);
        self.experiment(id).await
    }

    /// Runs an ended experiment's failed and missing trials, and keeps its other results.
    pub async fn retry(&self, id: i64) -> Result<Experiment> {
        self.changeable(Work::Experiments, id).await?;
        if self.experiment(id).await?.versions != Versions::CURRENT {
            let cause = format!(
                "experiment {id} is of another version of the generator or scorer; run it again whole"
            );
            return Err(AppError::Conflict(cause));
        }
        self.store.retry(id).await?;
        self.jobs.wake();
        self.experiment(id).await
    }

    /// Queues a new experiment of the actor's own, with the same spec.
    pub async fn run_again(&self, id: i64) -> Result<Experiment> {
        self.submit(self.experiment(id).await?.spec, None).await
    }

    /// Checks a spec as far as can be done at once, without loading its systems.
    pub async fn outline(&self, spec: Spec) -> Result<Plan> {
        let items = self.items_of(&spec).await?;
        let systems = items.iter().map(|item| Supplied::described(item.info())).collect();
        let miners = self.miners_of(&spec).await?.described();
        Ok(Plan::with_own(spec, systems, miners)?)
    }
}
