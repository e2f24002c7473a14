//! Handing out an experiment's traces, and taking back the models that were mined from them.
//!
//! An upload becomes an experiment of its own on the same instances, whose one entrant it is.

use super::experiments::Checked;
use super::{App, AppError, Experiment, Lane, Result};
use crate::base::archive::NamedFile;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::benchmark::experiment::{Plan, Supplied, Upload};
use crate::models::formats::ReadOptions;

pub const UPLOADS_LISTED: u32 = 100;
/// The rest of an experiment's name is for the name of the upload.
const NAME_KEPT: usize = 130;

/// A plan that can make an experiment's instances, from the JSON of its systems.
fn plan_of_instances(outline: &Plan, contents: &[String]) -> std::result::Result<Plan, Diagnostic> {
    let names = outline.systems().map(|info| info.name.as_str());
    let systems = Supplied::all_from_json(names.zip(contents))?;
    Plan::with_systems(outline.spec().clone().with_placeholder_miner(), systems)
}

impl App {
    /// Why the actor can have neither the traces of an experiment nor models scored on it.
    pub async fn obstacle_to_uploads(&self, experiment: &Experiment) -> Result<Option<String>> {
        let plan = experiment.plan()?;
        if let Err(error) = plan.check_handout() {
            return Ok(Some(error.message));
        }
        for system in &experiment.systems {
            if !self.may_see_system(system, experiment).await? {
                return Ok(Some(format!(
                    "{} is private, and so are its traces",
                    quoted(&system.name)
                )));
            }
        }
        let mut settings = (0..plan.setting_count()).map(|number| plan.setting(number));
        Ok(settings.find_map(|setting| plan.why_inputs_are_outdated(setting)))
    }

    /// The JSON of each system, if the actor may have the traces.
    async fn systems_to_hand_out(&self, experiment: &Experiment) -> Result<Vec<String>> {
        if let Some(cause) = self.obstacle_to_uploads(experiment).await? {
            return Err(AppError::Conflict(cause));
        }
        let systems = self.store.systems_of(experiment).await?;
        Ok(systems.into_iter().map(|(_, json)| json).collect())
    }

    /// `address` is the experiment's URL in the API.
    pub async fn experiment_traces(&self, id: i64, address: String) -> Result<Vec<u8>> {
        let experiment = self.experiment(id).await?;
        let contents = self.systems_to_hand_out(&experiment).await?;
        let outline = experiment.plan()?;
        let pack = move || plan_of_instances(&outline, &contents)?.traces_zip(&address);
        let zip = self.compute_in(Lane::Gathering, pack).await?;
        zip.map_err(|error| AppError::Conflict(error.message))
    }

    /// Queues an experiment of the actor's own, which scores the models on the instances of `id`.
    pub async fn upload_models(
        &self,
        id: i64,
        name: &str,
        files: Vec<NamedFile>,
        options: ReadOptions,
        idempotency_key: Option<&str>,
    ) -> Result<Experiment> {
        let owner = self.paced_writer(&self.limits.new_work)?;
        let experiment = self.experiment_to_copy(id).await?;
        let mut contents = self.systems_to_hand_out(&experiment).await?;
        let outline = experiment.plan()?;
        let name = name.to_owned();
        let check = move || {
            let instances = plan_of_instances(&outline, &contents)?;
            let upload = Upload::read(&name, &instances, &files, &options)?;
            contents.push(upload.models.to_json());
            let mut spec = instances.spec().clone();
            spec.name =
                format!("{name} on {}", String::from_iter(spec.name.chars().take(NAME_KEPT)));
            spec.miners = vec![name];
            let systems = instances.supplied().cloned().collect();
            let plan = Plan::with_uploads(spec, systems, Vec::new(), vec![upload])?;
            Ok::<_, Diagnostic>(Checked { plan, contents, other_bytes: 0, made_for: Some(id) })
        };
        let checked = self.compute_in(Lane::Files, check).await??;
        // Other models under the same name are another request.
        let hash = &checked.plan.uploads()[0].info.hash;
        let key = idempotency_key.map(|key| format!("{key}\nupload {id} {hash}"));
        self.queue(&checked, owner, key.as_deref(), None).await
    }

    /// The newest uploads for an experiment that the actor may see.
    pub async fn uploads_for(&self, experiment: &Experiment) -> Result<Vec<Experiment>> {
        Ok(self.store.uploads_for(experiment.id, self.actor.scope(), UPLOADS_LISTED).await?)
    }

    /// The experiment that an upload was made for, if the actor may see that.
    pub async fn origin_of(&self, upload: &Experiment) -> Result<Option<Experiment>> {
        let Some(id) = upload.made_for else { return Ok(None) };
        match self.experiment(id).await {
            Err(AppError::NotFound(_)) => Ok(None),
            found => found.map(Some),
        }
    }
}
