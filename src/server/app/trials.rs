//! One trial in detail.

use super::{App, AppError, Experiment, Result};
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::experiment::{
    Examination, Failure, Outcome, Plan, PlanInputs, Rebuilt, Rerun, Row, Supplied, Trial, examine,
    rebuild, rerun,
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
    outdated: Option<String>,
    make: impl FnOnce() -> std::result::Result<T, Failure>,
) -> std::result::Result<T, String> {
    match outdated {
        None => make().map_err(|failure| failure.detail),
        Some(cause) => Err(cause),
    }
}

/// Which parts of a trial are asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Everything,
    /// The system and the traces, for which no uploaded miner needs to run.
    Inputs,
}

impl Detail {
    /// The stored rows alone.
    fn withheld(experiment: Experiment, plan: Plan, rows: Vec<Row>, cause: String) -> Self {
        let number = rows[0].trial;
        let trial = plan.trial(number);
        if plan.has_learners() {
            let rerun = Err(cause);
            return Self::Learned(Box::new(RunDetail {
                experiment,
                plan,
                number,
                trial,
                rows,
                rerun,
            }));
        }
        let rebuilt = Err(cause.clone());
        let examination = Err(cause);
        Self::Mined(Box::new(TrialDetail {
            experiment,
            plan,
            number,
            trial,
            rows,
            rebuilt,
            examination,
        }))
    }

    /// Makes the trial again. With an `obstacle`, its miner's program is not in the plan.
    fn remade(
        experiment: Experiment,
        plan: Plan,
        rows: Vec<Row>,
        obstacle: Option<String>,
    ) -> Self {
        let number = rows[0].trial;
        let trial = plan.trial(number);
        let outdated = plan.why_outdated(trial.setting.class, experiment.versions);
        if plan.has_learners() {
            let rerun =
                obstacle.map_or_else(|| if_current(outdated, || rerun(&plan, &rows[0])), Err);
            return Self::Learned(Box::new(RunDetail {
                experiment,
                plan,
                number,
                trial,
                rows,
                rerun,
            }));
        }
        let mut rebuilt = if_current(outdated, || rebuild(&plan, &rows[0]));
        if let (Ok(rebuilt), Some(detail)) = (&mut rebuilt, obstacle) {
            rebuilt.model = Err(Failure { outcome: Outcome::NoInput, detail });
        }
        let examination = (rebuilt.as_ref().map_err(String::clone))
            .and_then(|rebuilt| examine(&plan, trial, rebuilt).map_err(|failure| failure.detail));
        Self::Mined(Box::new(TrialDetail {
            experiment,
            plan,
            number,
            trial,
            rows,
            rebuilt,
            examination,
        }))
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
    pub async fn trial(&self, id: i64, number: u64, wanted: Wanted) -> Result<Detail> {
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
            return Ok(Detail::withheld(experiment, outline, rows, cause));
        }
        let own = outline.miner_info(outline.trial(number).setting.miner).cloned();
        let obstacle = match &own {
            Some(own) => self.obstacle_to_running(&own.version, &experiment).await?,
            None => None,
        };
        // A learner's system is made again only with its run.
        let needs_run = wanted == Wanted::Everything || outline.has_learners();
        let program = own.filter(|_| needs_run && obstacle.is_none());
        let plan_inputs = self.store.plan_inputs(&experiment).await?;
        let host = self.host.clone();
        self.compute_mining(program.is_some(), move || {
            let plan = plan_with(plan_inputs, program.as_ref(), &host)
                .map_err(|error| AppError::Internal(error.to_string()))?;
            Ok(Detail::remade(experiment, plan, rows, obstacle))
        })
        .await?
    }
}
