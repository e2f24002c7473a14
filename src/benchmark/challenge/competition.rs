//! The terms of a competition: a challenge with a deadline, and a limit on entries.

use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::base::diagnostic::{Diagnostic, grouped, quoted};

pub const USUAL_ENTRIES: u32 = 10;
const MAX_ENTRIES: u32 = 1000;

/// What makes a new challenge a competition.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CompetitionSpec {
    /// It has an offset from UTC, as in `2031-03-01T18:00:00+01:00`.
    #[schema(format = DateTime)]
    pub deadline: String,
    /// How many entries each entrant may make.
    #[schema(minimum = 1, maximum = 1000, default = 10)]
    pub entries: Option<u32>,
    /// Whether entrants may let the server run a built-in miner or learner.
    #[schema(default = true)]
    pub built_in: Option<bool>,
    /// The final instances for each generated class, strategy and number of traces. Without it,
    /// there are as many as the spec's `programs`, which are for practice.
    #[schema(minimum = 1)]
    pub final_programs: Option<u32>,
}

/// What the owner may change until a competition is closed.
#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CompetitionChange {
    /// A time with an offset from UTC, or `now`.
    pub deadline: Option<String>,
    #[schema(minimum = 1, maximum = 1000)]
    pub entries: Option<u32>,
}

/// What an instance of a competition is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    /// Its scores make the leaderboard until the competition is closed.
    Practice,
    /// Its scores are unseen until then, and make the final ranking.
    Final,
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// How far a competition has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = CompetitionPhase)]
pub enum Phase {
    Open,
    /// The deadline has passed, and entries that came in time are still being scored.
    Closing,
    /// The final scores are shown. It stays so for good.
    Closed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Competition {
    #[serde(with = "as_text")]
    #[schema(value_type = String, format = DateTime)]
    pub deadline: Timestamp,
    /// How many entries each entrant may make. Deleted, cancelled and failed ones count too.
    pub entries: u32,
    /// Whether entrants may let the server run a built-in miner or learner.
    pub built_in: bool,
    pub phase: Phase,
    /// Once it is closed, it ranks the scores of this version of its measure or oracle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scorer_version: Option<u32>,
}

/// Why a competition does not allow something.
#[derive(Debug, thiserror::Error)]
pub enum Barred {
    #[error(
        "the deadline passed on {}, so entries can no longer be made, changed or deleted",
        .0.strftime("%-d %b %Y at %H:%M:%S UTC")
    )]
    Late(Timestamp),
    #[error(
        "no entries are left: the limit is {} for each entrant, and deleted ones count too",
        grouped(*.0)
    )]
    NoEntriesLeft(u32),
    #[error(
        "your client has queried this competition's machines, so only a built-in learner of yours \
         could still count; no entry was used up"
    )]
    Exposed,
    #[error("the final scores have been shown, so the competition can no longer be changed")]
    Closed,
}

impl Competition {
    pub(super) fn new(spec: &CompetitionSpec, now: Timestamp) -> Result<Self, Diagnostic> {
        Ok(Self {
            deadline: future_time(&spec.deadline, now)
                .map_err(|error| error.in_field("competition.deadline"))?,
            entries: limit_on_entries(spec.entries.unwrap_or(USUAL_ENTRIES))
                .map_err(|error| error.in_field("competition.entries"))?,
            built_in: spec.built_in.unwrap_or(true),
            phase: Phase::Open,
            scorer_version: None,
        })
    }

    /// Brings its phase up to date. The clock alone never closes it, and never opens it again.
    pub fn advance_to(&mut self, now: Timestamp) {
        if self.phase != Phase::Closed {
            self.phase = if now < self.deadline { Phase::Open } else { Phase::Closing };
        }
    }

    /// Fails unless a request that came at `received` may make or change an entry.
    pub fn require_in_time(&self, received: Timestamp) -> Result<(), Barred> {
        let is_in_time = self.phase != Phase::Closed && received < self.deadline;
        is_in_time.then_some(()).ok_or(Barred::Late(self.deadline))
    }

    /// Fails unless an entrant who has `made` so many entries may make one more.
    pub fn admit(&self, received: Timestamp, made: u32) -> Result<(), Barred> {
        self.require_in_time(received)?;
        (made < self.entries).then_some(()).ok_or(Barred::NoEntriesLeft(self.entries))
    }

    /// The deadline and the limit that a change asks for.
    pub fn terms_after(
        &self,
        change: &CompetitionChange,
        now: Timestamp,
    ) -> Result<(Timestamp, u32), Diagnostic> {
        let deadline = match change.deadline.as_deref() {
            None => self.deadline,
            Some("now") => self.deadline.min(now),
            Some(text) => future_time(text, now).map_err(|error| error.in_field("deadline"))?,
        };
        let entries = change.entries.map_or(Ok(self.entries), limit_on_entries);
        Ok((deadline, entries.map_err(|error| error.in_field("entries"))?))
    }
}

fn future_time(text: &str, now: Timestamp) -> Result<Timestamp, Diagnostic> {
    let time: Timestamp = text.trim().parse().map_err(|_| {
        Diagnostic::new(format!(
            "must be a date and time with its offset from UTC, such as \
             2031-03-01T18:00:00+01:00, not {}",
            quoted(text)
        ))
    })?;
    if time <= now {
        let [time, now] = [time, now].map(|it| it.strftime("%-d %b %Y, %H:%M UTC"));
        return Err(Diagnostic::new(format!(
            "must be in the future; it is {time}, and now is {now}"
        )));
    }
    Ok(time)
}

fn limit_on_entries(entries: u32) -> Result<u32, Diagnostic> {
    let refusal = || Diagnostic::new(format!("must be from 1 to {}", grouped(MAX_ENTRIES)));
    (1..=MAX_ENTRIES).contains(&entries).then_some(entries).ok_or_else(refusal)
}

mod as_text {
    use jiff::Timestamp;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(time: &Timestamp, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(time)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Timestamp, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}
