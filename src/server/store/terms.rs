//! The terms of a competition, as a transaction reads and enforces them.

use jiff::Timestamp;

use super::sql::{Place, Record, Transaction, sql};
use super::{Result, from_json, to_json};
use crate::benchmark::challenge::{Competition, Rules};

/// The rules in a challenge's row, with the phase that its competition has now.
pub(super) fn rules_in(row: &Record) -> Result<Rules> {
    let mut rules: Rules = from_json(row, "rules")?;
    if let Some(competition) = &mut rules.competition {
        competition.advance_to(Timestamp::now());
    }
    Ok(rules)
}

async fn rules_of(transaction: &mut Transaction, challenge: i64) -> Result<Option<Rules>> {
    let query = sql("SELECT rules FROM challenges WHERE id = $1").bind(challenge);
    query.optional(transaction).await?.as_ref().map(rules_in).transpose()
}

pub(super) async fn competition_of(
    transaction: &mut Transaction,
    challenge: i64,
) -> Result<Option<Competition>> {
    Ok(rules_of(transaction, challenge).await?.and_then(|rules| rules.competition))
}

pub(super) async fn amend(
    transaction: &mut Transaction,
    challenge: i64,
    competition: Competition,
) -> Result<()> {
    let Some(mut rules) = rules_of(transaction, challenge).await? else { return Ok(()) };
    rules.competition = Some(competition);
    let update = sql("UPDATE challenges SET rules = $2 WHERE id = $1");
    update.bind(challenge).bind(to_json(&rules)?).run(transaction).await.map(drop)
}

pub(super) async fn entries_made(
    challenge: i64,
    competitor: &str,
    place: Place<'_>,
) -> Result<u32> {
    let query = sql("SELECT entries FROM competitors WHERE challenge_id = $1 AND competitor = $2");
    let row = query.bind(challenge).bind(competitor).optional(place).await?;
    row.map_or(Ok(0), |row| row.count(0))
}

/// Uses up one of a competitor's entries, or fails.
pub(super) async fn admit(
    transaction: &mut Transaction,
    challenge: i64,
    competitor: &str,
    received: Timestamp,
) -> Result<()> {
    let Some(competition) = competition_of(transaction, challenge).await? else { return Ok(()) };
    let made = entries_made(challenge, competitor, (&mut *transaction).into()).await?;
    competition.admit(received, made)?;
    let upsert =
        sql("INSERT INTO competitors (challenge_id, competitor, entries) VALUES ($1, $2, $3)
         ON CONFLICT (challenge_id, competitor) DO UPDATE SET entries = $3");
    upsert.bind(challenge).bind(competitor).bind(made + 1).run(transaction).await.map(drop)
}

/// Fails if a submission that has `id` in this column is past the deadline of a competition.
pub(super) async fn require_in_time(
    transaction: &mut Transaction,
    column: &'static str,
    id: i64,
) -> Result<()> {
    let query = sql(format!(
        "SELECT DISTINCT challenge_id FROM submissions WHERE {column} = ? AND competitor IS NOT NULL"
    ));
    for row in query.bind(id).all(&mut *transaction).await? {
        if let Some(competition) = competition_of(transaction, row.get(0)?).await? {
            competition.require_in_time(Timestamp::now())?;
        }
    }
    Ok(())
}
