//! Running a competition: who may enter it, which entries count, and when it closes.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use jiff::Timestamp;

use super::access::not_found;
use super::arrivals::Arrival;
use super::lanes::Turn;
use super::{App, AppError, Challenge, Lane, Result, Status, Submission, Work};
use crate::benchmark::challenge::{CompetitionChange, Phase};
use crate::server::store::{Contender, Scope, competitor};

const BETWEEN_ATTEMPTS: Duration = Duration::from_secs(1);

/// The ids of the entries that count: each competitor's newest, unless they chose another since.
/// It takes no notice of any score.
pub(super) fn counting(contenders: &[Contender]) -> HashSet<i64> {
    let mut latest = HashMap::new();
    for contender in contenders {
        let Some(competitor) = &contender.competitor else { continue };
        let key = (contender.chosen_at, contender.id);
        latest.entry(competitor).and_modify(|known| *known = key.max(*known)).or_insert(key);
    }
    latest.into_values().map(|(_, id)| id).collect()
}

impl Submission {
    /// Whether it is among [`App::counting_entries`], if it is an entry of a competition.
    pub fn counts_among(&self, counting: Option<&HashSet<i64>>) -> Option<bool> {
        counting.filter(|_| !self.is_baseline).map(|ids| ids.contains(&self.id))
    }
}

fn no_competition(id: i64) -> AppError {
    AppError::Conflict(format!("challenge {id} is no competition"))
}

impl App {
    /// Closes a competition if that is due. Whatever shows a challenge gets it through here.
    pub(super) async fn settled(&self, challenge: Challenge) -> Result<Challenge> {
        let id = challenge.id;
        let is_due = challenge.rules.competition.as_ref().is_some_and(|competition| {
            competition.phase == Phase::Closing
                && !self.arrivals.has_any_before(competition.deadline, id)
        });
        if !is_due {
            return Ok(challenge);
        }
        // The practice scores can be read meanwhile, also on a full disk.
        if let Err(error) = self.store.close_competition(id).await {
            tracing::warn!(%error, "cannot close competition {id}");
        }
        self.store.find(id).await?.ok_or_else(|| not_found(Work::Challenges, id))
    }

    /// Whether it is a competition of the actor's, who then sees every entry.
    pub fn hosts(&self, challenge: &Challenge) -> bool {
        challenge.rules.competition.is_some() && self.actor.owns(&challenge.ownership)
    }

    /// Whose submissions to a challenge the actor sees, beside the published ones.
    pub(super) fn scope_in(&self, challenge: &Challenge) -> Scope {
        let scope = self.actor.scope();
        Scope { everyone: scope.everyone || self.hosts(challenge), ..scope }
    }

    /// Refuses an entry before any work goes into it. The store checks again when it takes it.
    pub(super) async fn require_admission(
        &self,
        challenge: &Challenge,
        name: &str,
        arrival: &Arrival,
    ) -> Result<()> {
        let Some(competition) = &challenge.rules.competition else { return Ok(()) };
        let made = self.store.entries_made(challenge.id, &competitor(self.writer()?, name)).await?;
        Ok(competition.admit(arrival.time, made)?)
    }

    /// An upload that has counted against the hourly limit waits for as long as it takes, so that
    /// limit bounds how many can wait. In a competition, one that had to come back might be late.
    pub(super) async fn turn_to_score(&self) -> Result<Turn> {
        loop {
            match self.turn(Lane::Files).await {
                Err(AppError::Busy) => {
                    tokio::time::sleep(BETWEEN_ATTEMPTS).await;
                }
                turn => return turn,
            }
        }
    }

    /// How many more entries the actor may make, if they are a user and it is a competition.
    pub async fn entries_left(&self, challenge: &Challenge) -> Result<Option<u32>> {
        let (Some(competition), Some(user)) = (&challenge.rules.competition, self.actor.user())
        else {
            return Ok(None);
        };
        let made = self.store.entries_made(challenge.id, &competitor(Some(user.id), "")).await?;
        Ok(Some(competition.entries.saturating_sub(made)))
    }

    /// The ids of the entries that count, if it is a competition. Some may be private.
    pub async fn counting_entries(&self, challenge: &Challenge) -> Result<Option<HashSet<i64>>> {
        if challenge.rules.competition.is_none() {
            return Ok(None);
        }
        Ok(Some(counting(&self.store.contenders(challenge).await?)))
    }

    /// Fails if a submission is an entry of a competition whose deadline has passed.
    pub(super) async fn require_before_deadline(&self, submission: &Submission) -> Result<()> {
        if submission.competitor.is_some() {
            let challenge = self.store.find::<Challenge>(submission.challenge).await?;
            if let Some(competition) = challenge.and_then(|it| it.rules.competition) {
                competition.require_in_time(Timestamp::now())?;
            }
        }
        Ok(())
    }

    /// Makes one of the actor's finished entries the one that counts, until they make another.
    pub async fn choose_entry(&self, id: i64) -> Result<()> {
        self.writer()?;
        let (submission, challenge) = self.submission(id).await?;
        if submission.is_baseline || !self.actor.owns(&submission.ownership) {
            return Err(AppError::Forbidden("only its entrant can choose an entry".to_owned()));
        }
        if challenge.rules.competition.is_none() {
            return Err(no_competition(challenge.id));
        }
        self.require_before_deadline(&submission).await?;
        let unfinished = (submission.status != Status::Done).then(|| "it has no scores".to_owned());
        if let Some(cause) = unfinished.or_else(|| submission.why_unranked(&challenge.rules)) {
            return Err(AppError::Conflict(format!("submission {id} cannot count: {cause}")));
        }
        Ok(self.store.choose_entry(id).await?)
    }

    /// Moves the deadline, or changes the limit on entries.
    pub async fn change_competition(
        &self,
        id: i64,
        change: &CompetitionChange,
    ) -> Result<Challenge> {
        self.writer()?;
        let challenge = self.challenge(id).await?;
        if !self.actor.owns(&challenge.ownership) {
            return Err(AppError::Forbidden("only its owner can change this challenge".to_owned()));
        }
        let competition = challenge.rules.competition.ok_or_else(|| no_competition(id))?;
        let (deadline, entries) = competition.terms_after(change, Timestamp::now())?;
        self.store.change_competition(id, deadline, entries).await?;
        self.challenge(id).await
    }
}
