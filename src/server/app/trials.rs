//! One trial in detail. Nothing here runs a user's program.

use super::{App, AppError, Lane, Result, Work};
use crate::benchmark::experiment::{
    Attempt, Examination, ModelSource, Plan, Rebuilt, Row, Supplied, Trial, rebuild,
};

/// A trial's stored rows and model, with what can be made again from its seed.
pub struct TrialDetail {
    pub plan: Plan,
    pub number: u64,
    pub trial: Trial,
    /// One for each measure.
    pub rows: Vec<Row>,
    /// The error says why the trial was not made again.
    pub rebuilt: std::result::Result<Rebuilt, String>,
    /// The kept model of a trial that was not made again.
    kept: Option<Attempt>,
}

/// Which parts of a trial are asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Everything,
    /// The system and the evidence, for which no entrant runs.
    Inputs,
    /// If the model was kept, nothing is made again.
    Model,
}

impl TrialDetail {
    /// A trial that shows only its stored rows. `cause` says why it was not made again.
    pub(super) fn stored(plan: Plan, rows: Vec<Row>, cause: String) -> Self {
        let number = rows[0].trial;
        let trial = plan.trial(number);
        Self { plan, number, trial, rows, rebuilt: Err(cause), kept: None }
    }

    /// The plan's systems must be loaded.
    pub(super) fn new(plan: Plan, rows: Vec<Row>, source: ModelSource, wanted: Wanted) -> Self {
        let setting = plan.trial(rows[0].trial).setting;
        let cause = match (&source, wanted) {
            (ModelSource::Kept(_), Wanted::Model) => {
                Some("only the model was asked for".to_owned())
            }
            (ModelSource::Lacking(cause), Wanted::Model) => Some(cause.clone()),
            _ => plan.why_inputs_are_outdated(setting),
        };
        let Some(cause) = cause else {
            let rebuilt = rebuild(&plan, &rows[0], source).map_err(|failure| failure.detail);
            return Self { rebuilt, ..Self::stored(plan, rows, String::new()) };
        };
        let kept = match source {
            ModelSource::Kept(attempt) => Some(*attempt),
            ModelSource::MadeAgain | ModelSource::Lacking(_) => None,
        };
        Self { kept, ..Self::stored(plan, rows, cause) }
    }

    /// The model that was scored. The error says why there is none.
    pub fn attempt(&self) -> std::result::Result<&Attempt, &str> {
        match &self.rebuilt {
            Ok(rebuilt) => rebuilt.attempt.as_ref().map_err(|failure| failure.detail.as_str()),
            Err(cause) => self.kept.as_ref().ok_or(cause),
        }
    }

    /// The error says why the model cannot be looked into.
    pub fn examination(&self) -> std::result::Result<&Examination, &str> {
        let rebuilt = self.rebuilt.as_ref().map_err(String::as_str)?;
        rebuilt.examination.as_ref().map_err(|failure| failure.detail.as_str())
    }
}

/// Loads the systems of a stored plan, but not its programs, so that none of those can run.
fn plan_with_systems(outline: &Plan, systems: &[(String, String)]) -> Result<Plan> {
    let systems = Supplied::all_from_json(systems.iter().map(|(name, json)| (name.as_str(), json)));
    let plan = systems.and_then(|systems| {
        let programs = outline.own_miners().to_vec();
        Plan::with_uploads(outline.spec().clone(), systems, programs, outline.uploads().to_vec())
    });
    let plan = plan.map_err(|error| AppError::Internal(error.to_string()))?;
    Ok(plan.with_versions(outline.versions()))
}

impl App {
    pub async fn trial(&self, id: i64, number: u64, wanted: Wanted) -> Result<TrialDetail> {
        let experiment = self.experiment(id).await?;
        let mut rows = self.store.rows(id, number, experiment.spec.measures.len()).await?;
        rows.retain(|row| row.trial == number);
        if rows.is_empty() {
            return Err(AppError::NotFound(format!(
                "experiment {id} has no result for trial {number}"
            )));
        }
        let rows = self.without_private_details(&experiment, rows).await?;
        let outline = experiment.plan()?;
        if let Some(cause) = self.privacy_of_trial(&experiment, &outline, number).await? {
            return Ok(TrialDetail::stored(outline, rows, cause));
        }
        let setting = outline.trial(number).setting;
        let obstacle = match wanted {
            Wanted::Inputs => Some("the model was not asked for".to_owned()),
            Wanted::Everything | Wanted::Model => {
                self.privacy_of_models(&experiment, &outline, setting).await?
            }
        };
        let turn = self.turn(Lane::Stored).await?;
        let kept = match obstacle {
            None => self.store.kept_model(Work::Experiments, id, number).await?,
            Some(_) => None,
        };
        let systems = self.store.systems_of(&experiment).await?;
        // A retry in between could pair these rows with another model.
        self.check_unchanged(&experiment).await?;
        turn.run(move || {
            let source = match obstacle {
                Some(cause) => ModelSource::Lacking(cause),
                None => ModelSource::of(&outline, &rows[0], kept),
            };
            let needs_systems = wanted != Wanted::Model || matches!(source, ModelSource::MadeAgain);
            let plan = if needs_systems { plan_with_systems(&outline, &systems)? } else { outline };
            Ok(TrialDetail::new(plan, rows, source, wanted))
        })
        .await?
    }
}
