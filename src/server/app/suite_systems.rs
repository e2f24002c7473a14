//! The problems of suites as systems on a server, and who may see them.
//!
//! Everyone may see the bundled suite. A public suite's terms do not let a server hand it to the
//! world, so its content is for those who may start experiments, and visitors get only numbers.

use super::{App, AppError, Challenge, Experiment, Result, Work};
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::experiment::{Spec, SystemInfo};
use crate::benchmark::suite::{self, PREFIX, SUITES, Suite, SuiteProblem};

/// What a challenge stores beside the languages of its references, for each suite that it uses.
pub(super) fn suite_marks(spec: &Spec) -> Vec<String> {
    let problems = spec.systems.iter().filter_map(SuiteProblem::named);
    let mut marks = Vec::from_iter(problems.map(|it| format!("{PREFIX}{}", it.suite.name)));
    marks.sort();
    marks.dedup();
    marks
}

/// The suite that one of a challenge's stored languages marks, if it is such a mark.
pub(super) fn marked_suite(language: &str) -> Option<&'static Suite> {
    suite::find(language.strip_prefix(PREFIX)?).ok()
}

/// Anyone can get a suite, so a challenge cannot promise that nobody has its references.
pub(super) fn require_no_suite(spec: &Spec) -> Result<()> {
    let Some(problem) = spec.systems.iter().find_map(SuiteProblem::named) else { return Ok(()) };
    let message = format!(
        "anyone can get the suite `{}`, so its problems cannot be hidden; give entrants the \
         references with `\"hidden\": false`",
        problem.suite.name
    );
    Err(Diagnostic::new(message).in_field("systems").into())
}

impl App {
    /// The spec with each whole suite replaced by those of its problems that this server has.
    pub(super) fn with_problems_named(&self, spec: Spec) -> Result<Spec> {
        Ok(suite::expand(spec, &self.fetches.folder)?)
    }

    /// For each suite that has any, the problems that learners or else miners can use here.
    pub fn usable_problems(&self, learners: bool) -> Vec<Vec<SuiteProblem>> {
        let usable = |suite| suite::usable_problems(suite, learners, &self.fetches.folder);
        SUITES.iter().map(usable).filter(|problems| !problems.is_empty()).collect()
    }

    pub(super) async fn json_of_problem(&self, problem: SuiteProblem) -> Result<String> {
        let folder = self.fetches.folder.clone();
        let json = self.compute(move || problem.json(&folder)).await?;
        Ok(json.map_err(in_systems)?)
    }

    /// It is worked out once, since a problem's hashes fix its content.
    pub(super) async fn info_of_problem(&self, problem: SuiteProblem) -> Result<SystemInfo> {
        let entry = problem.to_string();
        if let Some(info) = self.problem_infos.lock().await.get(&entry) {
            return Ok(info.clone());
        }
        let folder = self.fetches.folder.clone();
        let (system, _) = self.compute(move || problem.load(&folder)).await?.map_err(in_systems)?;
        self.problem_infos.lock().await.insert(entry, system.info.clone());
        Ok(system.info)
    }

    pub(super) fn may_see_suite(&self, suite: &Suite) -> bool {
        suite.is_bundled() || self.actor.may_write()
    }

    /// Whether an experiment's system is a suite's problem that the actor may see. A replayed
    /// bundle may call anything by a problem's name, so the content must agree too.
    pub(super) async fn is_visible_problem(
        &self,
        system: &SystemInfo,
        experiment: &Experiment,
    ) -> Result<bool> {
        let mut entries = experiment.systems.iter().zip(&experiment.spec.systems);
        let entry = entries.find(|(info, _)| info.hash == system.hash);
        let problem = entry.and_then(|(_, entry)| SuiteProblem::named(entry));
        let Some(problem) = problem.filter(|it| self.may_see_suite(it.suite)) else {
            return Ok(false);
        };
        match self.info_of_problem(problem).await {
            Err(AppError::Invalid(_)) => Ok(false),
            info => Ok(info?.hash == system.hash),
        }
    }

    /// Fails if a challenge's traces are those of a suite that the actor may not see.
    pub(super) async fn require_suites_of(&self, challenge: &Challenge) -> Result<()> {
        let languages = self.store.languages(Work::Challenges, challenge.id).await?;
        let mut suites = languages.iter().filter_map(|language| marked_suite(language));
        suites.all(|suite| self.may_see_suite(suite)).then_some(()).ok_or(AppError::LoginNeeded)
    }
}

fn in_systems(error: Diagnostic) -> Diagnostic {
    Diagnostic::new(error.to_string()).in_field("systems")
}
