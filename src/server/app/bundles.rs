//! Packing an experiment into a bundle, and running a bundle again.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::access::not_found;
use super::experiments::Checked;
use super::programs::withdrawn;
use super::{App, AppError, Experiment, Lane, Result, Work};
use crate::base::archive::NamedFile;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::benchmark::bundle::{Bundle, BundledModels, Inputs, Replay, Verdict};
use crate::benchmark::experiment::{Plan, Row, Supplied, content_hash};
use crate::benchmark::report::results_csv;
use crate::benchmark::suite::SuiteProblem;
use crate::processes::external::{External, MinerInfo, Version};
use crate::server::store::NewReplay;

/// How far an experiment is with checking a bundle.
pub enum Replaying {
    No,
    Running,
    Ended(Verdict),
}

fn in_bundle(error: Diagnostic) -> Diagnostic {
    Diagnostic::new(error.to_string()).in_field("files")
}

impl App {
    /// The results so far, with those inputs that the actor may see.
    pub async fn bundle(&self, experiment: &Experiment) -> Result<Vec<u8>> {
        let turn = self.turn(Lane::Gathering).await?;
        let plan = experiment.plan()?;
        let mut inputs = Inputs::default();
        for system in &experiment.systems {
            inputs.systems.push(if self.may_see_system(system, experiment).await? {
                self.store.content(&system.hash).await?
            } else {
                None
            });
        }
        for MinerInfo { version, .. } in &experiment.miners {
            // Without accounts, all that the server holds is its one user's.
            let may_see =
                self.actor.scope().everyone || self.is_available(version, experiment).await?;
            inputs.miners.push(if may_see {
                Some(self.store.package(&version.hash).await?)
            } else {
                None
            });
        }
        // Models show the labels of their systems.
        let shows_uploads = inputs.systems.iter().all(Option::is_some);
        for upload in &experiment.uploads {
            inputs.uploads.push(match shows_uploads {
                true => Some(self.store.input(&upload.hash).await?),
                false => None,
            });
        }
        let mut results = Vec::new();
        let mut end = 0;
        let add = |rows: Vec<Row>| {
            end = rows.last().map_or(end, |row| row.trial + 1);
            results.extend(results_csv(&plan, &rows, results.is_empty()));
            inputs
                .check_room(results.len() as u64)
                .map_err(|error| AppError::Conflict(error.message))
        };
        self.read_all(experiment, add).await?;
        if results.is_empty() {
            return Err(AppError::Conflict("there are no results to bundle yet".to_owned()));
        }
        let room = inputs.room_beside(results.len() as u64);
        inputs.models = self.models_to_bundle(experiment, &plan, end, room).await?;
        self.check_unchanged(experiment).await?;
        Ok(turn.run(move || Bundle::pack(&plan, inputs, results)).await??)
    }

    /// The kept models of the trials before `end` that the actor may see, as far as they fit.
    async fn models_to_bundle(
        &self,
        experiment: &Experiment,
        plan: &Plan,
        end: u64,
        room: u64,
    ) -> Result<BundledModels> {
        let mut models = BundledModels::default();
        let mut shown = HashMap::new();
        let mut next = 0;
        while next < end && !models.is_cut_short {
            let some = self.store.kept_models(Work::Experiments, experiment.id, next).await?;
            next = some.last().map_or(end, |model| model.trial + 1);
            for model in some.into_iter().filter(|model| model.trial < end) {
                let setting = plan.trial(model.trial).setting;
                let number = plan.setting_number(setting);
                if let Entry::Vacant(entry) = shown.entry(number) {
                    let of_system = self.privacy_of_trial(experiment, plan, model.trial).await?;
                    let of_programs = self.privacy_of_models(experiment, plan, setting).await?;
                    entry.insert(of_system.or(of_programs).is_none());
                }
                if shown[&number] {
                    models.add(model, room);
                }
            }
        }
        Ok(models)
    }

    /// An uploaded miner with these files that the actor may run, as it is stored.
    async fn offered_version(&self, wanted: &Version) -> Result<Option<Version>> {
        let mut named = self.store.miners_named(&wanted.manifest.name, self.actor.scope()).await?;
        named.retain(|miner| !miner.ownership.withdrawn);
        Ok(named.into_iter().map(|miner| miner.version).find(|version| version.hash == wanted.hash))
    }

    /// Queues a bundle's experiment. An input that it lacks must be one that the actor can see here.
    pub async fn replay(
        &self,
        files: &[NamedFile],
        may_run_programs: bool,
        idempotency_key: Option<&str>,
    ) -> Result<Experiment> {
        let owner = self.paced_writer(&self.limits.new_work)?;
        let [file] = files else {
            return Err(in_bundle(Diagnostic::new("choose one bundle")).into());
        };
        let zip = file.bytes.clone();
        let file = file.clone();
        let unpack = move || {
            let bundle = Bundle::read(&file)?;
            let mut packages = Vec::new();
            // Zipped one at a time, since each may unpack to the limit.
            for miner in 0..bundle.plan.own_miners().len() {
                let zipped = bundle
                    .package(miner)?
                    .map(|package| package.to_zip().map(|zip| (package.version, zip)));
                packages
                    .push(zipped.transpose().map_err(|error| Diagnostic::new(error.to_string()))?);
            }
            let uploads = bundle.uploads()?;
            let gaps = bundle.gaps();
            Ok((bundle.plan, bundle.inputs, uploads, packages, gaps))
        };
        let (outline, inputs, uploads, packages, gaps) =
            self.compute_in(Lane::Files, unpack).await?.map_err(in_bundle)?;
        let mut replay = NewReplay { bundle: zip, packages: Vec::new(), gaps };
        let mut contents = Vec::new();
        let named = outline.systems().zip(&outline.spec().systems);
        for ((info, entry), json) in named.zip(inputs.systems) {
            let json = match (json, SuiteProblem::named(entry)) {
                (None, _) if self.store.shows_content(&info.hash, self.actor.scope()).await? => {
                    self.store.content(&info.hash).await?
                }
                (None, Some(problem)) => {
                    let json = self.json_of_problem(problem).await?;
                    Some(json).filter(|json| content_hash(json) == info.hash)
                }
                (json, _) => json,
            };
            contents.push(json.ok_or_else(|| lacking(&info.name, "add it to the library"))?);
        }
        let mut miners = Vec::new();
        let mut bytes = replay.bundle.len() as u64;
        for (External { info, .. }, package) in outline.own_miners().iter().zip(packages) {
            let name = info.version.full_name();
            let version = match package {
                Some(_) if !may_run_programs => {
                    let message =
                        format!("the bundle holds the program {}; allow it to run", quoted(&name));
                    return Err(Diagnostic::new(message).in_field("run_programs").into());
                }
                Some((version, zip)) => {
                    if self.store.is_package_withdrawn(&version.hash).await?
                        && !self.is_offered(&version).await?
                    {
                        return Err(in_bundle(withdrawn(&version)).into());
                    }
                    bytes += zip.len() as u64;
                    replay.packages.push((version.hash.clone(), zip));
                    version
                }
                None => (self.offered_version(&info.version).await?)
                    .ok_or_else(|| lacking(&name, "upload it"))?,
            };
            let confinement =
                self.confinement_for(&info.written, &version, "files".to_owned()).await?;
            miners.push(External::described(MinerInfo {
                written: info.written.clone(),
                version,
                confinement,
            }));
        }
        let check = move || {
            let names = outline.systems().map(|info| info.name.as_str());
            let systems = Supplied::all_from_json(names.zip(&contents))?;
            let plan = Plan::with_uploads(outline.spec().clone(), systems, miners, uploads)?;
            contents.extend(inputs.uploads.into_iter().flatten());
            Ok(Checked { plan, contents, other_bytes: bytes, made_for: None })
        };
        let checked = self.compute(check).await?.map_err(in_bundle)?;
        // Bundles with one spec may hold other numbers, and each needs its own verdict.
        let key =
            idempotency_key.map(|key| format!("{key}\nreplay {}", content_hash(&replay.bundle)));
        self.queue(&checked, owner, key.as_deref(), Some(&replay)).await
    }

    /// As [`App::replaying`], but `None` if the verdict has yet to be worked out.
    pub async fn known_replaying(&self, experiment: &Experiment) -> Result<Option<Replaying>> {
        Ok(match self.store.verdict(experiment.id).await? {
            None => Some(Replaying::No),
            Some(Some(verdict)) => Some(Replaying::Ended(verdict)),
            Some(None) => experiment.status.is_active().then_some(Replaying::Running),
        })
    }

    pub async fn replaying(&self, experiment: &Experiment) -> Result<Replaying> {
        if let Some(known) = self.known_replaying(experiment).await? {
            return Ok(known);
        }
        let id = experiment.id;
        let _turn = self.turn(Lane::Gathering).await?;
        let zip = self
            .store
            .replayed_bundle(id)
            .await?
            .ok_or_else(|| not_found(Work::Experiments, id))?;
        let bundle = self.compute(|| Bundle::read(&NamedFile::new("the bundle", zip))).await??;
        let mut replay = Replay::new(bundle);
        let add = |rows: Vec<_>| {
            rows.iter().for_each(|row| replay.add(row));
            Ok(())
        };
        self.read_all(experiment, add).await?;
        let verdict = replay.finish();
        self.store.set_verdict(id, experiment.attempt, &verdict).await?;
        Ok(Replaying::Ended(verdict))
    }
}

fn lacking(name: &str, remedy: &str) -> Diagnostic {
    let name = quoted(name);
    in_bundle(Diagnostic::new(format!(
        "the bundle was packed without {name}; get it from its owner, and {remedy} first"
    )))
}
