//! Which uploaded programs may run.
//!
//! Work keeps the files of its miners, but they run only for someone who is logged in, and who
//! could still choose that miner: it is their own or published, and neither deleted nor withdrawn.
//! A program that came in a bundle runs for that replay's owner.

use super::actor::scope_of;
use super::{App, AppError, Challenge, Experiment, Result, Submission};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::processes::external::Version;
use crate::server::store::{JobId, JobKind, Scope, Store};

/// Why a program may not run. It does not say which, since private work is like none at all.
pub(super) fn lost(version: &Version) -> String {
    format!("{} is private, withdrawn or deleted", quoted(&version.full_name()))
}

pub(super) fn cannot_repeat(version: &Version) -> AppError {
    AppError::Conflict(format!("{}; edit a copy instead", lost(version)))
}

pub(super) fn withdrawn(version: &Version) -> Diagnostic {
    let name = quoted(&version.full_name());
    Diagnostic::new(format!("an administrator has withdrawn {name}, so it does not run"))
}

async fn is_offered(store: &Store, version: &Version, scope: Scope) -> Result<bool> {
    let miners = store.miners_with_package(&version.hash, scope).await?;
    Ok(miners.iter().any(|miner| !miner.ownership.withdrawn))
}

async fn is_available(
    store: &Store,
    version: &Version,
    experiment: &Experiment,
    scope: Scope,
) -> Result<bool> {
    Ok(is_offered(store, version, scope).await?
        || (scope.owns(&experiment.ownership)
            && store.is_bundled(experiment.id, &version.hash).await?
            && !store.is_package_withdrawn(&version.hash).await?))
}

async fn first_lost<'a>(
    store: &Store,
    experiment: &'a Experiment,
    scope: Scope,
) -> Result<Option<&'a Version>> {
    for miner in &experiment.miners {
        if !is_available(store, &miner.version, experiment, scope).await? {
            return Ok(Some(&miner.version));
        }
    }
    Ok(None)
}

/// Work without an owner was made by the one user of a server without accounts.
async fn scope_of_owner(store: &Store, owner: Option<i64>) -> Result<Scope> {
    let user = store.users().await?.into_iter().find(|user| Some(user.id) == owner);
    Ok(user.as_ref().map_or(Scope { everyone: true, ..Scope::default() }, scope_of))
}

/// A baseline belongs to its challenge's owner.
async fn owner_of(store: &Store, submission: &Submission) -> Result<Option<i64>> {
    if !submission.is_baseline {
        return Ok(submission.ownership.owner_id);
    }
    let challenge = store.find::<Challenge>(submission.challenge).await?;
    Ok(challenge.and_then(|challenge| challenge.ownership.owner_id))
}

/// Ends the unfinished work whose owner may not run one of its programs any more. Gives those jobs.
pub(super) async fn end_work_of_lost_programs(store: &Store) -> Result<Vec<JobId>> {
    let mut ended = Vec::new();
    for experiment in store.unfinished_experiments_with_programs().await? {
        let scope = scope_of_owner(store, experiment.ownership.owner_id).await?;
        if let Some(version) = first_lost(store, &experiment, scope).await? {
            let job = JobId::new(JobKind::Experiments, experiment.id);
            store.fail_job(job, &lost(version)).await?;
            ended.push(job);
        }
    }
    for submission in store.unfinished_submissions_with_programs().await? {
        let Some(own) = submission.entrant.as_ref().and_then(|it| it.own.as_ref()) else {
            continue;
        };
        let scope = scope_of_owner(store, owner_of(store, &submission).await?).await?;
        if !is_offered(store, &own.version, scope).await? {
            let job = JobId::new(JobKind::Submissions, submission.id);
            store.cancel_job(job, Some(&lost(&own.version))).await?;
            ended.push(job);
        }
    }
    Ok(ended)
}

impl App {
    /// Whether the actor could choose this miner for new work.
    pub(super) async fn is_offered(&self, version: &Version) -> Result<bool> {
        is_offered(&self.store, version, self.actor.scope()).await
    }

    /// Whether the actor may have one of an experiment's programs.
    pub(super) async fn is_available(
        &self,
        version: &Version,
        experiment: &Experiment,
    ) -> Result<bool> {
        is_available(&self.store, version, experiment, self.actor.scope()).await
    }

    pub(super) async fn require_programs_of(&self, experiment: &Experiment) -> Result<()> {
        let version = first_lost(&self.store, experiment, self.actor.scope()).await?;
        version.map_or(Ok(()), |version| Err(cannot_repeat(version)))
    }

    /// Call it after a miner is taken away, and after work is queued: one may have been taken
    /// away while that was checked.
    pub(super) async fn stop_lost_programs(&self) -> Result<()> {
        for job in end_work_of_lost_programs(&self.store).await? {
            self.jobs.stop(job);
        }
        Ok(())
    }
}
