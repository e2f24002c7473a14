//! A challenge's leaderboard: its rows, their places, and which leads are significant.

use std::collections::HashMap;
use std::fmt;

use serde::Serialize;
use utoipa::ToSchema;

use super::competitions::counting;
use super::leads::MAX_TESTED_ROWS;
use super::verdicts::Verdicts;
use super::{App, Challenge, Page, Result, Submission};
use crate::server::store::Contender;

/// Two models of one language may get scores that differ by so much, only through rounding.
const ROUNDING: f64 = 1e-11;
const ROWS_PER_QUERY: usize = 1000;

/// How a row of a leaderboard stands to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Lead {
    Significant,
    NotSignificant,
    Tie,
}

impl fmt::Display for Lead {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A row of a leaderboard.
pub struct Placed {
    pub submission: Submission,
    /// A competition's baselines have none, and nor has anyone while no score is shown.
    pub place: Option<usize>,
    /// It is `None` for the last row, and where there is no test.
    pub lead: Option<Lead>,
    /// The lower rows that it is significantly better than, among those that the actor sees.
    /// It is `None` if it was not tested.
    pub ahead_of: Option<Vec<i64>>,
    /// How many entries its entrant has made, in a competition.
    pub entries_made: Option<u32>,
}

pub struct Leaderboard {
    pub page: Page<Placed>,
    /// The rows of a competition that have a place, but that the actor may not see.
    pub private_rows: usize,
    /// Whether it has more than [`MAX_TESTED_ROWS`].
    pub has_untested_rows: bool,
}

fn is_tie(better: &Contender, worse: &Contender) -> bool {
    better.merit - worse.merit <= better.merit.abs() * ROUNDING
}

/// Equal scores share a place, and the next score has the place after all of them.
fn places<'a>(best_first: impl Iterator<Item = &'a Contender>) -> HashMap<i64, usize> {
    let mut places = HashMap::new();
    let mut above = None;
    for (count, row) in (1..).zip(best_first) {
        let shared = above.filter(|&(above, _)| is_tie(above, row)).map(|(_, place)| place);
        let place = shared.unwrap_or(count);
        places.insert(row.id, place);
        above = Some((row, place));
    }
    places
}

fn lead(row: &Contender, next: &Contender, verdicts: &Verdicts) -> Option<Lead> {
    if is_tie(row, next) {
        Some(Lead::Tie)
    } else if verdicts.is_better(row.id, next.id) {
        Some(Lead::Significant)
    } else {
        (verdicts.has_tested(row.id) && verdicts.has_tested(next.id))
            .then_some(Lead::NotSignificant)
    }
}

impl App {
    pub(super) fn sees(&self, challenge: &Challenge, contender: &Contender) -> bool {
        contender.ownership.published || self.scope_in(challenge).owns(&contender.ownership)
    }

    /// Narrows the contenders to the rows of the leaderboard. A competition ranks all entrants,
    /// whoever asks, so that a place means the same to everyone.
    pub(super) fn rows_among(
        &self,
        challenge: &Challenge,
        mut all: Vec<Contender>,
    ) -> Vec<Contender> {
        if challenge.rules.competition.is_some() {
            let counting = counting(&all);
            all.retain(|it| it.is_baseline || counting.contains(&it.id));
        } else {
            all.retain(|it| self.sees(challenge, it));
        }
        all
    }

    /// The rows that the actor may see, best first. The cursor is a count of those.
    pub async fn leaderboard(
        &self,
        challenge: &Challenge,
        cursor: u64,
        limit: u32,
    ) -> Result<Leaderboard> {
        self.offer_standard_baselines(challenge).await?;
        let rows = self.rows_among(challenge, self.store.contenders(challenge).await?);
        let has_scores = challenge.rules.shows_scores();
        let is_competition = challenge.rules.competition.is_some();
        let places = places(rows.iter().filter(|row| !(is_competition && row.is_baseline)));
        let top = &rows[..rows.len().min(MAX_TESTED_ROWS)];
        let comparable = top.iter().filter(|row| row.is_comparable).map(|row| row.id);
        let verdicts = self.verdicts(challenge, comparable.collect()).await?;
        let entries_made = self.store.entries_of_all(challenge.id).await?;

        let seen = Vec::from_iter((0..rows.len()).filter(|&at| self.sees(challenge, &rows[at])));
        let skipped = usize::try_from(cursor).unwrap_or(usize::MAX);
        let wanted = seen.iter().copied().skip(skipped).take((limit as usize).saturating_add(1));
        let Page { items: wanted, next } =
            Page::cut(wanted.collect(), limit, |_| cursor + u64::from(limit));
        let mut submissions = self.by_id(wanted.iter().map(|&at| rows[at].id).collect()).await?;
        let placed = |at: usize| {
            let row = &rows[at];
            let is_beaten = |lower: &&Contender| {
                verdicts.is_better(row.id, lower.id) && self.sees(challenge, lower)
            };
            let beaten = top.iter().skip(at + 1).filter(is_beaten).map(|lower| lower.id);
            let next = rows.get(at + 1).filter(|_| has_scores);
            Some(Placed {
                submission: submissions.remove(&row.id)?,
                place: places.get(&row.id).copied().filter(|_| has_scores),
                lead: next.and_then(|next| lead(row, next, &verdicts)),
                ahead_of: verdicts.has_tested(row.id).then(|| beaten.collect()),
                entries_made: row.competitor.as_ref().and_then(|it| entries_made.get(it).copied()),
            })
        };
        Ok(Leaderboard {
            page: Page { items: wanted.into_iter().filter_map(placed).collect(), next },
            private_rows: rows.len() - seen.len(),
            has_untested_rows: rows.len() > top.len(),
        })
    }

    async fn by_id(&self, ids: Vec<i64>) -> Result<HashMap<i64, Submission>> {
        let mut found = HashMap::new();
        for some in ids.chunks(ROWS_PER_QUERY) {
            found.extend(self.store.submissions(some).await?.into_iter().map(|it| (it.id, it)));
        }
        Ok(found)
    }
}
