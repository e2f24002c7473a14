//! One trial in detail.

use super::{App, AppError, Experiment, Result};
use crate::experiment::{
    Examination, Failure, Plan, Rebuilt, Rerun, Row, Trial, Versions, examine, rebuild, rerun,
};

/// A trial's stored rows, with what can be made again from its seed, or else the reason why not.
pub struct TrialDetail {
    pub experiment: Experiment,
    pub plan: Plan,
    pub number: u64,
    pub trial: Trial,
    /// One for each measure.
    pub rows: Vec<Row>,
    pub rebuilt: std::result::Result<Rebuilt, String>,
    /// `None` for a log, which has no reference.
    pub examination: std::result::Result<Option<Examination>, String>,
}

/// As [`TrialDetail`], for a learner.
pub struct RunDetail {
    pub experiment: Experiment,
    pub plan: Plan,
    pub number: u64,
    pub trial: Trial,
    pub rows: Vec<Row>,
    pub rerun: std::result::Result<Rerun, String>,
}

pub enum Detail {
    Mined(Box<TrialDetail>),
    Learned(Box<RunDetail>),
}

fn if_current<T>(
    experiment: &Experiment,
    make: impl FnOnce() -> std::result::Result<T, Failure>,
) -> std::result::Result<T, String> {
    match experiment.versions == Versions::CURRENT {
        true => make().map_err(|failure| failure.detail),
        false => Err("another version of the generator or scorer made this trial".to_owned()),
    }
}

impl App {
    pub async fn trial(&self, id: i64, number: u64) -> Result<Detail> {
        let experiment = self.experiment(id).await?;
        let mut rows = self.store.rows(id, number, experiment.spec.measures.len()).await?;
        rows.retain(|row| row.trial == number);
        if rows.is_empty() {
            return Err(AppError::NotFound(format!(
                "experiment {id} has no result for trial {number}"
            )));
        }
        let (makings, host) = (self.store.makings(&experiment).await?, self.host.clone());
        self.compute_mining(!experiment.miners.is_empty(), move || {
            let plan =
                makings.into_plan(&host).map_err(|error| AppError::Internal(error.to_string()))?;
            let trial = plan.trial(number);
            if plan.has_learners() {
                let rerun = if_current(&experiment, || rerun(&plan, &rows[0]));
                let detail = RunDetail { experiment, plan, number, trial, rows, rerun };
                return Ok(Detail::Learned(Box::new(detail)));
            }
            let rebuilt = if_current(&experiment, || rebuild(&plan, &rows[0]));
            let examination = (rebuilt.as_ref().map_err(String::clone)).and_then(|rebuilt| {
                examine(&plan, trial, rebuilt).map_err(|failure| failure.detail)
            });
            let detail =
                TrialDetail { experiment, plan, number, trial, rows, rebuilt, examination };
            Ok(Detail::Mined(Box::new(detail)))
        })
        .await?
    }
}
