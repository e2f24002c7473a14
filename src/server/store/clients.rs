//! The entries of clients, and where each stands.

use super::client_runs::{add_move, begin_run, end_client_run};
use super::exposures::expose;
use super::grades::add_progress;
use super::sql::sql;
use super::submissions::insert_submission;
use super::terms::require_in_time;
use super::{NewSubmission, Result, Store, from_json, now, to_json};
use crate::benchmark::challenge::client::{ClientState, Move};
use crate::benchmark::challenge::{Graded, Material, Rules};

/// A client's entry as its latest request left it.
#[derive(Clone, Debug)]
pub struct StoredClient {
    pub state: ClientState,
    /// The hash of that request.
    pub digest: String,
    /// What the moves of the run that it is in take to store.
    pub run_bytes: u64,
}

/// What a request changes.
pub enum Change {
    /// The run goes on after this move.
    Move(Move),
    /// The run has ended. Unless it was the last, the client meets this material next.
    Run(Box<Graded>, Option<Material>),
}

impl Store {
    /// `first` is what the client meets at the first instance.
    pub async fn add_client(
        &self,
        new: &NewSubmission<'_>,
        state: &ClientState,
        first: &Material,
    ) -> Result<i64> {
        let mut transaction = self.begin().await?;
        let id = insert_submission(&mut transaction, new, None).await?;
        begin_run(&mut transaction, id, first).await?;
        let insert =
            sql("INSERT INTO clients (submission_id, turn, digest, state, run_bytes, seen_at)
             VALUES ($1, 0, '', $2, 0, $3)");
        insert.bind(id).bind(to_json(state)?).bind(now()).run(&mut transaction).await?;
        transaction.commit().await.map(|()| id)
    }

    /// Gives `None` if the submission is no client's.
    pub async fn client(&self, id: i64) -> Result<Option<StoredClient>> {
        let query = sql("SELECT * FROM clients WHERE submission_id = $1").bind(id);
        let Some(row) = query.optional(&self.readers).await? else { return Ok(None) };
        Ok(Some(StoredClient {
            state: from_json(&row, "state")?,
            digest: row.get("digest")?,
            run_bytes: row.count("run_bytes")?,
        }))
    }

    /// The material and the moves of the run that a client is in, unless its entry has ended.
    pub async fn client_run(&self, id: i64) -> Result<Option<(Material, Vec<Move>)>> {
        let query = sql("SELECT machine FROM client_runs WHERE submission_id = $1").bind(id);
        let Some(machine) = query.value::<String>(&self.readers).await? else { return Ok(None) };
        let query = sql("SELECT content FROM client_moves WHERE submission_id = $1 ORDER BY turn");
        let rows = query.bind(id).all(&self.readers).await?;
        let moves = rows.iter().map(|row| from_json(row, "content")).collect::<Result<_>>()?;
        Ok(Some((Material { traces: "".into(), reference: Some(machine.into()) }, moves)))
    }

    /// Stores the request that led to `state`, all or nothing. It says `false` if the entry has
    /// ended meanwhile, or has had that turn.
    pub async fn advance_client(
        &self,
        id: i64,
        rules: &Rules,
        digest: &str,
        state: &ClientState,
        change: &Change,
    ) -> Result<bool> {
        let turn = state.turn - 1;
        let mut transaction = self.begin().await?;
        if rules.competition.is_some() {
            require_in_time(&mut transaction, "id", id).await?;
        }
        let update =
            sql("UPDATE clients SET turn = turn + 1, digest = $3, state = $4, seen_at = $5
             WHERE submission_id = $1 AND turn = $2
               AND EXISTS (SELECT 1 FROM submissions WHERE id = $1 AND status = 'running')");
        let update = update.bind(id).bind(turn).bind(digest).bind(to_json(state)?).bind(now());
        if update.run(&mut transaction).await? == 0 {
            return Ok(false);
        }
        if turn == 0 && rules.exposes_machines() {
            expose(&mut transaction, id).await?;
        }
        match change {
            Change::Move(played) => add_move(&mut transaction, id, turn, played).await?,
            Change::Run(run, next) => {
                add_progress(&mut transaction, id, rules, std::slice::from_ref(&**run)).await?;
                end_client_run(&mut transaction, id).await?;
                if let Some(material) = next {
                    begin_run(&mut transaction, id, material).await?;
                }
            }
        }
        transaction.commit().await.map(|()| true)
    }

    pub async fn unfinished_clients_of(&self, user: i64) -> Result<u64> {
        let count = sql(
            "SELECT COUNT(*) FROM submissions WHERE owner_id = $1 AND is_client AND status = 'running'",
        );
        Ok(count.bind(user).number(&self.readers).await?.unsigned_abs())
    }

    /// The unfinished entries whose clients have been silent for so many seconds.
    pub async fn silent_clients(&self, seconds: i64) -> Result<Vec<i64>> {
        let query = sql("SELECT submission_id FROM clients JOIN client_runs USING (submission_id)
             WHERE seen_at < $1");
        query.bind(now() - seconds).all(&self.readers).await?.iter().map(|it| it.get(0)).collect()
    }
}
