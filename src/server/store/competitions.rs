//! The deadline, the limit and the end of a competition.
//!
//! Each is checked in the transaction that it guards. There is one writer at a time, so requests
//! that come together cannot pass a limit, and nothing changes once the final scores are shown.

use std::collections::HashMap;

use jiff::Timestamp;

use super::client_runs::end_client_run;
use super::jobs::IS_UNFINISHED;
use super::sql::{Query, Record, sql};
use super::terms::{amend, competition_of, entries_made, require_in_time};
use super::{Result, Store};
use crate::benchmark::challenge::{Barred, Phase};

/// Its entries that the server is still to run. A client's can get no further after the deadline.
fn awaited_entries(challenge: i64) -> Query {
    let condition = format!("challenge_id = ? AND {IS_UNFINISHED} AND NOT is_client");
    sql(format!("SELECT 1 FROM submissions WHERE {condition} LIMIT 1")).bind(challenge)
}

impl Store {
    pub async fn entries_made(&self, challenge: i64, competitor: &str) -> Result<u32> {
        entries_made(challenge, competitor, (&self.readers).into()).await
    }

    /// How many entries each competitor has made, deleted ones included.
    pub async fn entries_of_all(&self, challenge: i64) -> Result<HashMap<String, u32>> {
        let query = sql("SELECT * FROM competitors WHERE challenge_id = $1").bind(challenge);
        let read = |row: &Record| Ok((row.get("competitor")?, row.count("entries")?));
        query.all(&self.readers).await?.iter().map(read).collect()
    }

    /// Makes an entry the latest of its competitor's.
    pub async fn choose_entry(&self, id: i64) -> Result<()> {
        let mut transaction = self.begin().await?;
        require_in_time(&mut transaction, "id", id).await?;
        let update = sql("UPDATE submissions SET chosen_at = (
                 SELECT MAX(other.chosen_at) + 1 FROM submissions AS other
                 WHERE other.challenge_id = submissions.challenge_id
                   AND other.competitor = submissions.competitor)
             WHERE id = $1 AND competitor IS NOT NULL");
        update.bind(id).run(&mut transaction).await?;
        transaction.commit().await
    }

    pub async fn change_competition(
        &self,
        id: i64,
        deadline: Timestamp,
        entries: u32,
    ) -> Result<()> {
        let mut transaction = self.begin().await?;
        let Some(mut competition) = competition_of(&mut transaction, id).await? else {
            return Ok(());
        };
        if competition.phase == Phase::Closed {
            return Err(Barred::Closed.into());
        }
        competition.deadline = deadline;
        competition.entries = entries;
        amend(&mut transaction, id, competition).await?;
        transaction.commit().await
    }

    /// Shows the final scores, if the deadline has passed and every entry has ended. Were they
    /// shown sooner, an entrant could end a running entry once an earlier one had done well.
    pub async fn close_competition(&self, id: i64) -> Result<()> {
        // Pages ask again and again while entries run, and need not wait for the writer.
        if awaited_entries(id).optional(&self.readers).await?.is_some() {
            return Ok(());
        }
        let mut transaction = self.begin().await?;
        let competition = competition_of(&mut transaction, id).await?;
        let Some(mut competition) = competition.filter(|it| it.phase == Phase::Closing) else {
            return Ok(());
        };
        if awaited_entries(id).optional(&mut transaction).await?.is_some() {
            return Ok(());
        }
        let cancel = sql(format!(
            "UPDATE submissions SET status = 'cancelled', error = ?
             WHERE challenge_id = ? AND {IS_UNFINISHED} RETURNING id"
        ));
        let cause = "its client had not finished by the deadline";
        for client in cancel.bind(cause).bind(id).all(&mut transaction).await? {
            end_client_run(&mut transaction, client.get(0)?).await?;
        }
        let unseal = sql("UPDATE submissions
             SET practice_standing = standing, standing = sealed_standing, merit = sealed_merit
             WHERE challenge_id = $1 AND status = 'done'");
        unseal.bind(id).run(&mut transaction).await?;
        // A later release may have another version of the measure, and must not empty the ranking.
        let newest = sql("SELECT MAX(scorer_version) FROM submissions
             WHERE challenge_id = $1 AND status = 'done'");
        let newest = newest.bind(id).optional(&mut transaction).await?;
        competition.scorer_version = newest.map_or(Ok(None), |row| row.optional_count(0))?;
        competition.phase = Phase::Closed;
        amend(&mut transaction, id, competition).await?;
        transaction.commit().await
    }
}
