//! Starting, listing, ending and repeating experiments.

use std::time::Duration;

use super::programs::cannot_repeat;
use super::{App, AppError, Experiment, JobKind, Page, Result, Work};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::benchmark::experiment::{Plan, PlanInputs, Spec, Supplied, Upload};
use crate::processes::external::{External, MinerInfo};
use crate::server::store::{JobId, NewExperiment, NewReplay};

/// What a row of results counts as against a quota.
const BYTES_PER_ROW: u64 = 100;
/// A learner's row holds its progress too.
const BYTES_PER_RUN: u64 = 1500;
/// A row of an uploaded program may hold the end of its log too.
const BYTES_PER_LOG: u64 = 1000;

/// An experiment that is ready to be queued.
pub(super) struct Checked {
    pub plan: Plan,
    /// The JSON of each of its systems, and then of each upload.
    pub contents: Vec<String>,
    /// What else it keeps, such as its miners' files.
    pub other_bytes: u64,
    /// The experiment from whose traces its uploaded models were mined.
    pub made_for: Option<i64>,
}

impl Checked {
    /// What the results of one trial count as against a quota, on average.
    fn bytes_per_trial(&self) -> f64 {
        let plan = &self.plan;
        let settings = plan.setting_count();
        let has_program = |&number: &usize| plan.programs_in(plan.setting(number)).next().is_some();
        let share_with_logs = (0..settings).filter(has_program).count() as f64 / settings as f64;
        let row = if plan.cost_metrics().is_empty() { BYTES_PER_ROW } else { BYTES_PER_RUN };
        plan.measures().len() as f64 * (row as f64 + share_with_logs * BYTES_PER_LOG as f64)
    }

    fn bytes_of(&self, trials: u64) -> u64 {
        (trials as f64 * self.bytes_per_trial()).round() as u64
    }

    pub fn to_new(&self, owner: Option<i64>) -> NewExperiment<'_> {
        let Self { plan, contents, other_bytes, made_for } = self;
        let bytes = self.bytes_of(plan.trial_count())
            + other_bytes
            + contents.iter().map(|json| json.len() as u64).sum::<u64>();
        NewExperiment {
            plan,
            contents,
            made_for: *made_for,
            owner,
            bytes,
            idempotency_key: None,
            replay: None,
        }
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
        let spec = self.with_problems_named(spec)?;
        match self.with_key(idempotency_key, owner, &spec).await {
            Ok(Some(earlier)) => Ok(earlier),
            // A stored spec has the ranges of its classes written out, so only the plan's can tell.
            Ok(None) | Err(AppError::Invalid(_)) => {
                self.queue(&self.runnable_plan(spec).await?, owner, idempotency_key, None).await
            }
            Err(other) => Err(other),
        }
    }

    async fn with_key(
        &self,
        key: Option<&str>,
        owner: Option<i64>,
        spec: &Spec,
    ) -> Result<Option<Experiment>> {
        match self.store.experiment_with_key(own_key(key, owner).as_deref()).await? {
            Some(id) => self.with_spec(id, spec).await.map(Some),
            None => Ok(None),
        }
    }

    /// The experiment that a key led to, unless the key was used for something else.
    async fn with_spec(&self, id: i64, spec: &Spec) -> Result<Experiment> {
        let experiment = self.experiment(id).await?;
        if experiment.spec != spec.clone().filled_in(experiment.systems.iter()) {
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
    ) -> Result<Experiment> {
        let spec = checked.plan.spec();
        let key = own_key(idempotency_key, owner);
        if let Some(earlier) = self.with_key(idempotency_key, owner, spec).await? {
            return Ok(earlier);
        }
        let mut new =
            NewExperiment { idempotency_key: key.as_deref(), replay, ..checked.to_new(owner) };
        new.bytes -= checked.bytes_of(replay.map_or(0, NewReplay::skipped_trials));
        let _room = self.reserve(new.bytes).await?;
        let id = self.store.create_experiment(&new).await?;
        self.stop_lost_programs().await?;
        self.jobs.wake();
        self.with_spec(id, spec).await
    }

    pub async fn experiment(&self, id: i64) -> Result<Experiment> {
        self.visible(id).await
    }

    pub async fn experiments(&self, cursor: Option<u64>, limit: u32) -> Result<Page<Experiment>> {
        self.listed(cursor, limit).await
    }

    pub fn time_left(&self, experiment: &Experiment) -> Option<Duration> {
        let job = JobId::new(JobKind::Experiments, experiment.id);
        let trials_left = experiment.total - experiment.completed;
        self.jobs.time_for(job, trials_left).filter(|_| experiment.status.is_active())
    }

    /// As [`App::cancel_job`], and gives the experiment.
    pub async fn cancel(&self, id: i64) -> Result<Experiment> {
        self.cancel_job(Work::Experiments, id).await?;
        self.experiment(id).await
    }

    /// An administrator may withdraw another's results, but not alter them.
    async fn own_experiment(&self, id: i64) -> Result<Experiment> {
        self.writer()?;
        let experiment = self.experiment(id).await?;
        match self.actor.owns(&experiment.ownership) {
            true => Ok(experiment),
            false => {
                Err(AppError::Forbidden("only its owner can change this experiment".to_owned()))
            }
        }
    }

    /// Runs an ended experiment's failed and missing trials, and keeps its other results.
    pub async fn retry(&self, id: i64) -> Result<Experiment> {
        let experiment = self.own_experiment(id).await?;
        if let Some(cause) = experiment.why_outdated() {
            let cause =
                format!("experiment {id} is of another version: {cause}; run it again whole");
            return Err(AppError::Conflict(cause));
        }
        if experiment.completed - experiment.failed < experiment.total {
            self.require_programs_of(&experiment).await?;
        }
        self.store.retry(id).await?;
        self.stop_lost_programs().await?;
        self.jobs.wake();
        self.experiment(id).await
    }

    /// An experiment that the actor may make another from.
    pub(super) async fn experiment_to_copy(&self, id: i64) -> Result<Experiment> {
        let experiment = self.experiment(id).await?;
        // The copy could be published in its place.
        if experiment.ownership.withdrawn {
            let cause = format!("an administrator has withdrawn experiment {id}");
            return Err(AppError::Forbidden(cause));
        }
        Ok(experiment)
    }

    /// Queues a new experiment of the actor's own, with the same spec, systems and miners' versions.
    pub async fn run_again(&self, id: i64, idempotency_key: Option<&str>) -> Result<Experiment> {
        let owner = self.paced_writer(&self.limits.new_work)?;
        let experiment = self.experiment_to_copy(id).await?;
        for system in &experiment.systems {
            if !self.may_see_system(system, &experiment).await? {
                let name = quoted(&system.name);
                let cause = format!("{name} is private or deleted; edit a copy instead");
                return Err(AppError::Conflict(cause));
            }
        }
        let PlanInputs { spec, systems, miners, uploads } =
            self.store.plan_inputs(&experiment).await?;
        let (mut described, mut other_bytes) = (Vec::new(), 0);
        for (MinerInfo { written, version, .. }, zip) in miners {
            if !self.is_offered(&version).await? {
                return Err(cannot_repeat(&version));
            }
            let confinement = self.confinement_for(&written, &version, "miners".to_owned()).await?;
            described.push(External::described(MinerInfo { written, version, confinement }));
            other_bytes += zip.len() as u64;
        }
        let check = move || {
            let loaded =
                Supplied::all_from_json(systems.iter().map(|(name, json)| (&**name, json)))?;
            let sets = uploads.iter().map(|(info, _)| Upload::described(info.clone())).collect();
            let mut contents = Vec::from_iter(systems.into_iter().map(|(_, json)| json));
            contents.extend(uploads.into_iter().map(|(_, json)| json));
            Ok::<_, Diagnostic>(Checked {
                plan: Plan::with_uploads(spec, loaded, described, sets)?,
                contents,
                other_bytes,
                made_for: experiment.made_for,
            })
        };
        let key = idempotency_key.map(|key| format!("{key}\nagain {id}"));
        self.queue(&self.compute(check).await??, owner, key.as_deref(), None).await
    }

    /// Checks a spec as far as can be done at once, without loading its systems.
    pub async fn outline(&self, spec: Spec) -> Result<Plan> {
        let spec = self.with_problems_named(spec)?;
        let systems = self.infos_of(&spec).await?.into_iter().map(Supplied::described).collect();
        let miners = self.miners_of(&spec).await?.described();
        Ok(Plan::with_own_miners(spec, systems, miners)?)
    }
}
