//! Answering one request of a client.
//!
//! A request carries its turn, and is answered only once it is stored. So a client never knows more
//! than it has paid for, and a request that is sent again gets its first answer.

use super::client_runs::HeldRun;
use super::clients::ClientEntry;
use super::{App, AppError, Challenge, JobKind, Lane, Result, Submission};
use crate::base::budget::MEGABYTE;
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::challenge::client::{
    ClientRun, ClientState, Move, OpenInstance, Played, Request,
};
use crate::benchmark::experiment::{Outcome, content_hash};
use crate::models::formats::size_text;
use crate::server::store::{Change, JobId, StoredClient};

/// The limit on the stored requests of one run. The budget does not bound those that are free.
const MAX_RUN_BYTES: usize = 128 * MEGABYTE;

impl App {
    /// Makes a client's request of this turn, unless it has been made.
    pub async fn play(&self, id: i64, turn: u64, request: Request) -> Result<ClientEntry> {
        self.own_client(id).await?;
        // In a task of its own it is finished and stored, even if the client hangs up.
        let app = self.clone();
        let answer = async move {
            let mut place = app.client_runs.take_turn(id).await;
            let result = app.play_in_turn(id, turn, request, &mut place).await;
            drop(place);
            app.client_runs.trim();
            result
        };
        tokio::spawn(answer).await?
    }

    async fn play_in_turn(
        &self,
        id: i64,
        turn: u64,
        request: Request,
        place: &mut Option<HeldRun>,
    ) -> Result<ClientEntry> {
        let (submission, stored) = self.own_client(id).await?;
        let json = serde_json::to_vec(&request).map_err(|it| AppError::Internal(it.to_string()))?;
        let digest = content_hash(&json);
        if stored.state.turn.checked_sub(1) == Some(turn) && stored.digest == digest {
            return Ok(ClientEntry { submission, state: stored.state });
        }
        let instance = stored.instance_in(turn)?.clone();
        self.require_before_deadline(&submission).await?;
        let challenge = self.challenge_for_clients(submission.challenge).await?;
        self.require_same_oracle(&submission, &challenge).await?;
        // Giving up frees space, so a full quota must not prevent it.
        if !matches!(request, Request::GiveUp) {
            drop(self.reserve(json.len() as u64).await?);
        }
        let inputs = instance.inputs.clone();
        let (next, warnings) =
            self.compute_in(Lane::Clients, move || Move::read(request, &inputs)).await??;

        // Whatever fails from here on, a run that is ahead of the store must not be kept.
        let (run, played) = self.make_move(id, &challenge, &stored, place.take(), &next).await?;
        let (mut state, change) = match played {
            Ok(Played::Reply(reply)) => {
                (ClientState::after_reply(turn, instance, reply), Change::Move(next))
            }
            Ok(Played::Ended(graded)) => {
                let position = graded.position + 1;
                let mut following = None;
                if position < challenge.rules.instances.len() {
                    following = Some(self.open_instance(&challenge, position).await?);
                }
                let (instance, material) = following.unzip();
                (ClientState::after_run(turn, &graded, instance), Change::Run(graded, material))
            }
            Err(refusal) => {
                *place = Some(HeldRun::new(run, instance.symbols));
                return Err(refusal.into());
            }
        };
        state.warnings = warnings;
        if !self.store.advance_client(id, &challenge.rules, &digest, &state, &change).await? {
            return Err(has_ended(id));
        }
        if let (Change::Move(_), Some(instance)) = (&change, &state.instance) {
            *place = Some(HeldRun::new(run, instance.symbols));
        }
        Ok(ClientEntry { submission: self.visible(id).await?, state })
    }

    /// Plays on the run that is held, or else on one that is restored from the stored moves.
    async fn make_move(
        &self,
        id: i64,
        challenge: &Challenge,
        stored: &StoredClient,
        held: Option<HeldRun>,
        next: &Move,
    ) -> Result<(ClientRun, std::result::Result<Played, Diagnostic>)> {
        let position = stored.instance_in(stored.state.turn)?.position;
        let (mut run, earlier) = match held {
            Some(held) => (held.run, Vec::new()),
            None => {
                let found = self.store.client_run(id).await?;
                let (material, moves) = found.ok_or_else(|| has_ended(id))?;
                (ClientRun::start(&challenge.rules, position, &material)?, moves)
            }
        };
        let is_too_long = stored.run_bytes > MAX_RUN_BYTES as u64;
        let next = next.clone();
        let work = move || {
            let cause = || format!("its requests took more than {}", size_text(MAX_RUN_BYTES));
            let played = match is_too_long {
                true => Ok(run.fail(Outcome::OutOfMemory, cause())),
                false => run.play_after(earlier, next),
            };
            (run, played)
        };
        self.compute_in(Lane::Clients, work).await
    }

    /// Another version would give other counterexamples to the stored hypotheses.
    async fn require_same_oracle(&self, entry: &Submission, challenge: &Challenge) -> Result<()> {
        if challenge.rules.scorer_version()? == entry.scorer_version {
            return Ok(());
        }
        let cause = "it was begun with another version of the oracle; enter it again";
        self.store.fail_job(JobId::new(JobKind::Submissions, entry.id), cause).await?;
        Err(AppError::Conflict(cause.to_owned()))
    }
}

impl StoredClient {
    /// The instance that a request of this turn is about.
    fn instance_in(&self, turn: u64) -> Result<&OpenInstance> {
        let expected = self.state.turn;
        match &self.state.instance {
            None => Err(AppError::Conflict("all instances of this entry have ended".to_owned())),
            Some(instance) if turn == expected => Ok(instance),
            Some(_) => Err(AppError::Conflict(format!(
                "it is turn {expected}, not {turn}; only the latest request can be sent again"
            ))),
        }
    }
}

fn has_ended(id: i64) -> AppError {
    AppError::Conflict(format!("submission {id} was cancelled or deleted meanwhile"))
}
