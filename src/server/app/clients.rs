//! Entering a challenge as a client, who may do so, and ending the entries that are abandoned.

use std::sync::Arc;
use std::time::Duration;

use super::client_runs::ClientRuns;
use super::secrets::random_bytes;
use super::{App, AppError, Challenge, JobKind, Lane, Result, Status, Submission};
use crate::base::random::Seed;
use crate::benchmark::challenge::Material;
use crate::benchmark::challenge::client::{ClientState, OpenInstance};
use crate::benchmark::experiment::check_name;
use crate::server::store::{JobId, NewSubmission, Store, StoredClient};

/// So many unfinished entries may a user have. Each holds a run in memory.
const MAX_UNFINISHED: u64 = 4;
/// An entry is cancelled after so many days without a request.
const DAYS_OF_SILENCE: i64 = 7;
const BETWEEN_SWEEPS: Duration = Duration::from_mins(5);

/// A client's entry, with where it stands.
pub struct ClientEntry {
    pub submission: Submission,
    pub state: ClientState,
}

impl App {
    /// Begins an entry whose learner runs elsewhere.
    pub async fn enter_client(&self, id: i64, name: &str, published: bool) -> Result<ClientEntry> {
        let arrival = self.arrivals.note(vec![id]);
        let owner = self.writer()?;
        let challenge = self.challenge_for_clients(id).await?;
        check_name(name)?;
        self.require_admission(&challenge, name, &arrival).await?;
        let (instance, material) = self.open_instance(&challenge, 0).await?;
        self.pace_submissions(1)?;
        let state = ClientState { instance: Some(instance), ..ClientState::default() };
        let room = self.reserve(challenge.rules.bytes_of_a_report()).await?;
        if let Some(user) = owner
            && self.store.unfinished_clients_of(user).await? >= MAX_UNFINISHED
        {
            return Err(AppError::Conflict(format!(
                "you have {MAX_UNFINISHED} unfinished entries of clients; finish or cancel one"
            )));
        }
        // Drawing a machine takes a while, and the challenge may have gone meanwhile.
        self.challenge(id).await?;
        let new = NewSubmission::client(id, &challenge.rules, name, owner, published, arrival.time);
        let submission = self.store.add_client(&new, &state, &material).await?;
        drop(room);
        Ok(ClientEntry { submission: self.visible(submission).await?, state })
    }

    /// Whoever queries a machine learns it, so a client needs what a download of it would.
    pub async fn challenge_for_clients(&self, id: i64) -> Result<Challenge> {
        let challenge = self.challenge(id).await?;
        self.require_suites_of(&challenge).await?;
        let cause = if !challenge.rules.for_learners()?.clients {
            "this challenge takes no clients; upload your learner, and let the server run it"
        } else if !challenge.rules.hidden && !self.shows_references(&challenge).await? {
            "a client would learn library items that are not published; upload your learner instead"
        } else {
            return Ok(challenge);
        };
        Err(AppError::Forbidden(cause.to_owned()))
    }

    /// What a client is told of an instance, and what it meets there.
    pub(super) async fn open_instance(
        &self,
        challenge: &Challenge,
        position: usize,
    ) -> Result<(OpenInstance, Material)> {
        let frozen = self.store.material(challenge.id, position).await?;
        let secret = Seed::from_bytes(random_bytes()?);
        let rules = challenge.rules.clone();
        let open = move || {
            let material = rules.material_for_client(position, frozen, secret)?;
            Ok((OpenInstance::new(&rules, position, &material)?, material))
        };
        self.compute_in(Lane::Clients, open).await?
    }

    /// The answer to the latest request of one of the actor's entries.
    pub async fn client_entry(&self, id: i64) -> Result<ClientEntry> {
        let (submission, stored) = self.own_client(id).await?;
        Ok(ClientEntry { submission, state: stored.state })
    }

    /// Fails unless it is the actor's own entry of a client, and is under way or done.
    pub(super) async fn own_client(&self, id: i64) -> Result<(Submission, StoredClient)> {
        let (submission, _) = self.submission(id).await?;
        self.writer()?;
        if !self.actor.owns(&submission.ownership) {
            return Err(AppError::Forbidden("only its owner can be its client".to_owned()));
        }
        let no_client = || AppError::Conflict(format!("submission {id} is no entry of a client"));
        let stored = self.store.client(id).await?.ok_or_else(no_client)?;
        if matches!(submission.status, Status::Cancelled | Status::Failed) {
            let cause = submission.error.as_deref().unwrap_or("it was cancelled");
            return Err(AppError::Conflict(format!("submission {id} has ended: {cause}")));
        }
        Ok((submission, stored))
    }
}

/// Frees what silent clients hold, in memory and in the store, for as long as the server runs.
pub(super) async fn keep_sweeping(store: Store, runs: Arc<ClientRuns>) {
    loop {
        runs.trim();
        if let Err(error) = cancel_abandoned(&store).await {
            tracing::warn!(%error, "cannot cancel the abandoned entries of clients");
        }
        tokio::time::sleep(BETWEEN_SWEEPS).await;
    }
}

async fn cancel_abandoned(store: &Store) -> Result<()> {
    let cause = format!("its client sent nothing for {DAYS_OF_SILENCE} days");
    for id in store.silent_clients(DAYS_OF_SILENCE * 24 * 60 * 60).await? {
        store.cancel_job(JobId::new(JobKind::Submissions, id), Some(&cause)).await?;
    }
    Ok(())
}
