//! The lists that a challenge's submissions stand in.

use super::jobs::IS_UNFINISHED;
use super::sql::{Record, sql};
use super::{Challenge, Ownership, Result, Scope, Store, Submission, Work, unreadable};

const IS_RANKED: &str = "(status = 'done' AND NOT is_repeat AND scorer_version = ?)";

/// As little of a submission with current scores as it takes to rank it.
#[derive(Clone, Debug)]
pub struct Contender {
    pub id: i64,
    /// Higher is better.
    pub merit: f64,
    pub is_baseline: bool,
    pub is_comparable: bool,
    /// It lacks the owner's name.
    pub ownership: Ownership,
    /// See [`Submission::competitor`].
    pub competitor: Option<String>,
    /// Among one competitor's entries, the one with the highest value here is the one that counts.
    pub chosen_at: i64,
}

impl Contender {
    fn read(row: &Record) -> Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            merit: row.get("merit")?,
            is_baseline: row.get("is_baseline")?,
            is_comparable: row.get("is_comparable")?,
            ownership: Ownership {
                owner_id: row.get("owner_id")?,
                published: row.get("is_public")?,
                ..Ownership::default()
            },
            competitor: row.get("competitor")?,
            chosen_at: row.get("chosen_at")?,
        })
    }
}

/// One of the lists beside a challenge's leaderboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Board {
    /// Every submission, newest first.
    All,
    /// Those without scores, and then repeats and those of another version of the measure.
    Unranked,
    /// Those that are queued or running, oldest first.
    Unfinished,
}

impl Store {
    /// Everyone's, best first. Among equals the earlier comes first.
    pub async fn contenders(&self, challenge: &Challenge) -> Result<Vec<Contender>> {
        let query = sql(format!(
            "SELECT id, merit, is_baseline, is_comparable, owner_id, is_public, competitor, chosen_at
             FROM submissions WHERE challenge_id = ? AND {IS_RANKED} ORDER BY merit DESC, id"
        ));
        let version = challenge.rules.ranked_version().map_err(unreadable)?;
        let rows = query.bind(challenge.id).bind(version).all(&self.readers).await?;
        rows.iter().map(Contender::read).collect()
    }

    /// The submissions with these ids that still exist, in any order. Ask for a thousand at most.
    pub async fn submissions(&self, ids: &[i64]) -> Result<Vec<Submission>> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let condition = format!("id IN ({})", vec!["?"; ids.len()].join(","));
        let query = Work::Submissions.select().push(&condition).prepared(false);
        self.list(ids.iter().fold(query, |query, &id| query.bind(id))).await
    }

    /// A part of one list, as `scope` may see it.
    pub async fn board(
        &self,
        challenge: &Challenge,
        board: Board,
        scope: Scope,
        skip: u64,
        limit: u32,
    ) -> Result<Vec<Submission>> {
        let all = Work::Submissions.visible(scope).push(" AND challenge_id = ?").bind(challenge.id);
        let query = match board {
            Board::All => all.push(" ORDER BY id DESC"),
            Board::Unranked => all
                .push(&format!(" AND NOT {IS_RANKED} ORDER BY status = 'done', id"))
                .bind(challenge.rules.ranked_version().map_err(unreadable)?),
            Board::Unfinished => all.push(&format!(" AND {IS_UNFINISHED} ORDER BY id")),
        };
        self.list(query.push(" LIMIT ? OFFSET ?").bind(limit).bind(skip)).await
    }
}
