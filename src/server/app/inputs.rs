//! What published work shows of its inputs.
//!
//! Others see an input only once it is published itself. Until then they get the numbers, but
//! nothing that is made from it: traces, models, wrong traces, or what a failing miner printed.

use super::programs::lost;
use super::suite_systems::marked_suite;
use super::{App, AppError, Challenge, Experiment, Report, Result, Work};
use crate::base::diagnostic::quoted;
use crate::benchmark::challenge::EntryStatus;
use crate::benchmark::experiment::{Plan, Row, Setting, Subject, SystemInfo};
use crate::server::store::Stored;

const WITHHELD_DETAIL: &str = "the details are private, since an input is";

/// The user's system that a trial is about, unless it is about a generated one.
fn system_of(plan: &Plan, trial: u64) -> Option<&SystemInfo> {
    match &plan.classes()[plan.trial(trial).setting.class].value {
        Subject::Supplied(supplied) => Some(&supplied.info),
        Subject::Class(_) | Subject::Machines(_) | Subject::Frozen(_) => None,
    }
}

impl App {
    pub(super) async fn may_see_system(
        &self,
        system: &SystemInfo,
        experiment: &Experiment,
    ) -> Result<bool> {
        Ok(self.actor.owns(&experiment.ownership)
            || self.store.shows_content(&system.hash, self.actor.scope()).await?
            || self.is_visible_table(system, experiment).await?
            || self.is_visible_problem(system, experiment).await?)
    }

    /// Why the actor gets only the numbers of a trial, if that is so.
    pub(super) async fn privacy_of_trial(
        &self,
        experiment: &Experiment,
        plan: &Plan,
        trial: u64,
    ) -> Result<Option<String>> {
        let Some(system) = system_of(plan, trial) else { return Ok(None) };
        let cause =
            format!("{} is private, and so are its traces and models", quoted(&system.name));
        Ok((!self.may_see_system(system, experiment).await?).then_some(cause))
    }

    /// Why the actor may not have a setting's models, if that is so. Uploaded models are no input
    /// but the experiment's results, so they are published with it.
    pub(super) async fn privacy_of_models(
        &self,
        experiment: &Experiment,
        plan: &Plan,
        setting: Setting,
    ) -> Result<Option<String>> {
        if self.actor.owns(&experiment.ownership) {
            return Ok(None);
        }
        for program in plan.programs_in(setting) {
            let version = &program.info.version;
            if !self.is_offered(version).await? {
                return Ok(Some(format!("{}, and so are its models", lost(version))));
            }
        }
        Ok(None)
    }

    /// The words of a failure may quote the traces, or a program's code. Every row that is read
    /// for an actor passes through here.
    pub(super) async fn without_private_details(
        &self,
        experiment: &Experiment,
        mut rows: Vec<Row>,
    ) -> Result<Vec<Row>> {
        if self.actor.owns(&experiment.ownership) || rows.iter().all(|row| row.result.is_ok()) {
            return Ok(rows);
        }
        let mut private_hashes = Vec::new();
        for system in &experiment.systems {
            if !self.may_see_system(system, experiment).await? {
                private_hashes.push(&system.hash);
            }
        }
        for miner in &experiment.miners {
            if !self.is_offered(&miner.version).await? {
                private_hashes.push(&miner.version.hash);
            }
        }
        let plan = experiment.plan()?;
        for row in &mut rows {
            let Err(failure) = &mut row.result else { continue };
            let system = system_of(&plan, row.trial).map(|system| &system.hash);
            let programs = plan.programs_in(plan.trial(row.trial).setting);
            let mut inputs = system.into_iter().chain(programs.map(|it| &it.info.version.hash));
            if inputs.any(|hash| private_hashes.contains(&hash)) {
                WITHHELD_DETAIL.clone_into(&mut failure.detail);
            }
        }
        Ok(rows)
    }

    /// An open challenge gives others its references only while the library publishes each one
    /// that is a user's automaton or data set, and only if they may see each suite that it uses.
    pub async fn shows_references(&self, challenge: &Challenge) -> Result<bool> {
        if challenge.rules.hidden || self.actor.owns(&challenge.ownership) {
            return Ok(!challenge.rules.hidden);
        }
        for language in self.store.languages(Work::Challenges, challenge.id).await? {
            let items = self.items_showing(&language).await?;
            let is_published = items.iter().any(|item| item.ownership.published);
            if !marked_suite(&language).map_or(is_published, |suite| self.may_see_suite(suite)) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) async fn without_private_parts(&self, mut report: Report) -> Result<Report> {
        let Report { submission, challenge, entries, .. } = &mut report;
        if !self.shows_references(challenge).await? {
            for entry in entries.iter_mut() {
                entry.wrongly_accepted = None;
                entry.wrongly_rejected = None;
                // Those of a hidden challenge are only about the traces.
                if !challenge.rules.hidden {
                    entry.label_notes.clear();
                }
            }
        }
        let ownership =
            if submission.is_baseline { &challenge.ownership } else { &submission.ownership };
        if let Some(own) = submission.entrant.as_ref().and_then(|entrant| entrant.own.as_ref())
            && !self.actor.owns(ownership)
            && !self.is_offered(&own.version).await?
        {
            for entry in entries.iter_mut().filter(|entry| entry.status == EntryStatus::Failed) {
                entry.notes = vec![WITHHELD_DETAIL.to_owned()];
            }
        }
        Ok(report)
    }

    /// Whether the actor may have the project of a cover, or the documents of a refactoring.
    pub async fn shows_sources<T: Stored>(&self, job: &T) -> Result<bool> {
        Ok(self.actor.owns(job.ownership())
            || self.store.has_published_sources(T::WORK, job.id()).await?)
    }

    pub(super) async fn require_sources<T: Stored>(&self, job: &T) -> Result<()> {
        if self.shows_sources(job).await? {
            return Ok(());
        }
        Err(AppError::Forbidden(format!(
            "the result of {} {} is published, but the files that it was made from are private",
            T::WORK.noun(),
            job.id()
        )))
    }
}
