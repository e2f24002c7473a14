//! Experiments and their progress.

use jiff::Timestamp;

use super::library::keep_content;
use super::sql::{Record, Transaction, sql};
use super::work::accessors;
use super::{
    NewReplay, Ownership, Result, Scope, Status, Store, Stored, Work, from_json, now, time,
    to_json, unreadable, variant,
};
use crate::benchmark::experiment::{
    Plan, PlanInputs, Spec, Supplied, SystemInfo, Upload, UploadInfo, Versions,
};
use crate::processes::external::{External, MinerInfo};

#[derive(Clone, Debug)]
pub struct Experiment {
    pub id: i64,
    pub spec: Spec,
    pub systems: Vec<SystemInfo>,
    /// The uploaded ones.
    pub miners: Vec<MinerInfo>,
    /// The sets of uploaded models among its entrants.
    pub uploads: Vec<UploadInfo>,
    /// The experiment from whose traces those were mined.
    pub made_for: Option<i64>,
    pub status: Status,
    /// Why the experiment as a whole failed.
    pub error: Option<String>,
    /// The trials that it runs. A replay runs only those of its plan that its bundle has.
    pub total: u64,
    pub completed: u64,
    /// Completed trials that lack a score.
    pub failed: u64,
    /// How often its failed trials have been taken back.
    pub attempt: u32,
    pub versions: Versions,
    pub ownership: Ownership,
    pub created_at: Timestamp,
    pub finished_at: Option<Timestamp>,
}

impl Stored for Experiment {
    const WORK: Work = Work::Experiments;

    fn from_row(row: &Record) -> Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            spec: from_json(row, "spec")?,
            systems: from_json(row, "systems")?,
            miners: from_json(row, "miners")?,
            uploads: from_json(row, "uploads")?,
            made_for: row.get("made_for")?,
            status: variant(row.get("status")?)?,
            error: row.get("error")?,
            total: row.count("total")?,
            completed: row.count("completed")?,
            failed: row.count("failed")?,
            attempt: row.count("attempt")?,
            versions: from_json(row, "versions")?,
            ownership: Ownership::from_row(row)?,
            created_at: time(row.get("created_at")?)?,
            finished_at: row.get::<Option<i64>>("finished_at")?.map(time).transpose()?,
        })
    }

    accessors!(spec.name);
}

impl Experiment {
    /// Why this build would give other numbers, which must not be mixed with the stored ones.
    pub fn why_outdated(&self) -> Option<String> {
        self.plan().ok()?.why_outdated()
    }

    /// Enough to report on it, but not to run it.
    pub fn plan(&self) -> Result<Plan> {
        let systems = self.systems.iter().cloned().map(Supplied::described).collect();
        let miners = self.miners.iter().cloned().map(External::described).collect();
        let uploads = self.uploads.iter().cloned().map(Upload::described).collect();
        let plan = Plan::with_uploads(self.spec.clone(), systems, miners, uploads);
        Ok(plan.map_err(unreadable)?.with_versions(&self.versions))
    }
}

pub struct NewExperiment<'a> {
    pub plan: &'a Plan,
    /// The JSON of each of the plan's systems and uploads.
    pub contents: &'a [String],
    pub made_for: Option<i64>,
    pub owner: Option<i64>,
    pub bytes: u64,
    pub idempotency_key: Option<&'a str>,
    pub replay: Option<&'a NewReplay>,
}

const WITH_KEY: &str = "SELECT id FROM experiments WHERE idempotency_key = $1";

impl Store {
    pub async fn experiment_with_key(&self, key: Option<&str>) -> Result<Option<i64>> {
        sql(WITH_KEY).bind(key).value(&self.readers).await
    }

    /// Queues an experiment and gives its id, or that of the one that has its key already.
    pub async fn create_experiment(&self, new: &NewExperiment<'_>) -> Result<i64> {
        let mut transaction = self.begin().await?;
        if let Some(id) = sql(WITH_KEY).bind(new.idempotency_key).value(&mut transaction).await? {
            return Ok(id);
        }
        let id = insert_experiment(&mut transaction, new, None).await?;
        transaction.commit().await.map(|()| id)
    }

    /// The newest that `scope` may see, among those whose models were made for an experiment.
    pub async fn uploads_for(&self, id: i64, scope: Scope, limit: u32) -> Result<Vec<Experiment>> {
        let query =
            Work::Experiments.visible(scope).push(" AND made_for = ? ORDER BY id DESC LIMIT ?");
        self.list(query.bind(id).bind(limit)).await
    }

    /// The name and JSON of each of an experiment's systems.
    pub async fn systems_of(&self, experiment: &Experiment) -> Result<Vec<(String, String)>> {
        let mut systems = Vec::new();
        for SystemInfo { name, hash, .. } in &experiment.systems {
            systems.push((name.clone(), self.input(hash).await?));
        }
        Ok(systems)
    }

    /// The JSON of a system or an upload that an experiment has.
    pub async fn input(&self, hash: &str) -> Result<String> {
        self.content(hash).await?.ok_or_else(|| unreadable("an input is missing"))
    }

    /// All that it takes to run an experiment.
    pub async fn plan_inputs(&self, experiment: &Experiment) -> Result<PlanInputs> {
        let systems = self.systems_of(experiment).await?;
        let miners = self.packed(&experiment.miners).await?;
        let mut uploads = Vec::new();
        for info in &experiment.uploads {
            uploads.push((info.clone(), self.input(&info.hash).await?));
        }
        Ok(PlanInputs { spec: experiment.spec.clone(), systems, miners, uploads })
    }
}

pub(super) async fn insert_experiment(
    transaction: &mut Transaction,
    new: &NewExperiment<'_>,
    batch: Option<i64>,
) -> Result<i64> {
    let miners: Vec<_> = new.plan.own_miners().iter().map(|miner| &miner.info).collect();
    let uploads: Vec<_> = new.plan.uploads().iter().map(|upload| &upload.info).collect();
    let id = sql("INSERT INTO experiments (spec, systems, miners, status, total, versions,
                      idempotency_key, owner_id, bytes, created_at, batch_id,
                      uploads, made_for)
                  VALUES (?, ?, ?, 'queued', ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id")
    .bind(to_json(new.plan.spec())?)
    .bind(to_json(&new.plan.systems().collect::<Vec<_>>())?)
    .bind(to_json(&miners)?)
    .bind(new.plan.trial_count() - new.replay.map_or(0, NewReplay::skipped_trials))
    .bind(to_json(new.plan.versions())?)
    .bind(new.idempotency_key)
    .bind(new.owner)
    .bind(new.bytes)
    .bind(now())
    .bind(batch)
    .bind(to_json(&uploads)?)
    .bind(new.made_for)
    .number(&mut *transaction)
    .await?;
    if let Some(replay) = new.replay {
        replay.insert(transaction, id).await?;
    }
    let link = |table| {
        sql(format!(
            "INSERT INTO {table} (experiment_id, hash) VALUES ($1, $2) ON CONFLICT DO NOTHING"
        ))
        .bind(id)
    };
    for miner in miners {
        link("experiment_packages").bind(&miner.version.hash).run(&mut *transaction).await?;
    }
    for json in new.contents {
        let hash = keep_content(transaction, json).await?;
        link("experiment_contents").bind(hash).run(&mut *transaction).await?;
    }
    Ok(id)
}
