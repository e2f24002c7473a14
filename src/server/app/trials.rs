//! One trial in detail.

use super::{App, AppError, Experiment, Result};
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::experiment::{
    Examination, Failure, Outcome, Plan, PlanInputs, Rebuilt, Row, Supplied, Trial, rebuild,
};
use crate::processes::external::{External, Host, MinerInfo};

/// A trial's stored rows, with what can be made again from its seed, or else the reason why not.
pub struct TrialDetail {
    pub experiment: Experiment,
    pub plan: Plan,
    pub number: u64,
    pub trial: Trial,
    /// One for each measure.
    pub rows: Vec<Row>,
    pub rebuilt: std::result::Result<Rebuilt, String>,
}

/// Which parts of a trial are asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Everything,
    /// The system and the evidence, for which no uploaded program needs to run.
    Inputs,
}

impl TrialDetail {
    fn new(
        experiment: Experiment,
        plan: Plan,
        rows: Vec<Row>,
        rebuilt: std::result::Result<Rebuilt, String>,
    ) -> Self {
        let number = rows[0].trial;
        Self { trial: plan.trial(number), experiment, plan, number, rows, rebuilt }
    }

    /// Makes the trial again. With an `obstacle`, its entrant's program is not in the plan.
    fn remade(
        experiment: Experiment,
        plan: Plan,
        rows: Vec<Row>,
        obstacle: Option<String>,
    ) -> Self {
        let class = plan.trial(rows[0].trial).setting.class;
        let mut rebuilt = match plan.why_outdated(class, experiment.versions) {
            None => rebuild(&plan, &rows[0]).map_err(|failure| failure.detail),
            Some(cause) => Err(cause),
        };
        if let (Ok(rebuilt), Some(detail)) = (&mut rebuilt, obstacle) {
            let failure = Failure { outcome: Outcome::NoInput, detail };
            rebuilt.attempt = Err(failure.clone());
            rebuilt.examination = Err(failure);
        }
        Self::new(experiment, plan, rows, rebuilt)
    }

    /// The error says why the model cannot be looked into.
    pub fn examination(&self) -> std::result::Result<&Examination, &str> {
        let rebuilt = self.rebuilt.as_ref().map_err(String::as_str)?;
        rebuilt.examination.as_ref().map_err(|failure| failure.detail.as_str())
    }
}

/// A plan in which no uploaded program can run but `program`.
fn plan_with(
    plan_inputs: PlanInputs,
    program: Option<&MinerInfo>,
    host: &Host,
) -> std::result::Result<Plan, Diagnostic> {
    let systems = plan_inputs.systems.iter().map(|(name, json)| (name.as_str(), json));
    let systems = Supplied::all_from_json(systems)?;
    let load = |(info, zip): (MinerInfo, _)| match program {
        Some(wanted) if wanted.written == info.written => host.load_zip(info, zip),
        _ => Ok(External::described(info)),
    };
    let miners = plan_inputs.miners.into_iter().map(load).collect::<std::result::Result<_, _>>()?;
    Plan::with_inputs(plan_inputs.spec, systems, miners)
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
            return Ok(TrialDetail::new(experiment, outline, rows, Err(cause)));
        }
        let own = outline.miner_info(outline.trial(number).setting.entrant).cloned();
        let obstacle = match &own {
            Some(own) => self.obstacle_to_running(&own.version, &experiment).await?,
            None => None,
        };
        let program = own.filter(|_| wanted == Wanted::Everything && obstacle.is_none());
        let plan_inputs = self.store.plan_inputs(&experiment).await?;
        let host = self.host.clone();
        self.compute_mining(program.is_some(), move || {
            let plan = plan_with(plan_inputs, program.as_ref(), &host)
                .map_err(|error| AppError::Internal(error.to_string()))?;
            Ok(TrialDetail::remade(experiment, plan, rows, obstacle))
        })
        .await?
    }
}
