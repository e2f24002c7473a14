//! Bundles that are run again, and their verdicts.

use std::ops::Range;

use super::miners::keep_package;
use super::results::mark_as_done;
use super::sql::{Transaction, sql};
use super::{Result, Store, from_json, to_json};
use crate::benchmark::bundle::Verdict;

pub struct NewReplay {
    pub bundle: Vec<u8>,
    /// The hash and zip of each miner that came in it.
    pub packages: Vec<(String, Vec<u8>)>,
    /// The trials that the bundle has no row of. They are marked as done from the start.
    pub gaps: Vec<Range<u64>>,
}

impl NewReplay {
    pub fn skipped_trials(&self) -> u64 {
        self.gaps.iter().map(|gap| gap.end - gap.start).sum()
    }

    pub(super) async fn insert(&self, connection: &mut Transaction, id: i64) -> Result<()> {
        for (hash, zip) in &self.packages {
            keep_package(connection, hash, zip).await?;
            let link = sql("INSERT INTO experiment_packages (experiment_id, hash, is_bundled)
                 VALUES ($1, $2, TRUE) ON CONFLICT DO NOTHING");
            link.bind(id).bind(hash).run(&mut *connection).await?;
        }
        mark_as_done(connection, id, &self.gaps).await?;
        let insert = sql("INSERT INTO replays (experiment_id, bundle) VALUES ($1, $2)");
        insert.bind(id).bind(&self.bundle[..]).run(connection).await?;
        Ok(())
    }
}

impl Store {
    /// `None` if the experiment is no replay, and `Some(None)` until it has a verdict.
    pub async fn verdict(&self, id: i64) -> Result<Option<Option<Verdict>>> {
        let query = sql("SELECT verdict FROM replays WHERE experiment_id = $1").bind(id);
        query.optional(&self.readers).await?.map(|row| from_json(&row, "verdict")).transpose()
    }

    /// The verdict on a cancelled attempt is dropped if the replay has been resumed since.
    pub async fn set_verdict(&self, id: i64, attempt: u32, verdict: &Verdict) -> Result<()> {
        let update = sql("UPDATE replays SET verdict = $3
             WHERE experiment_id IN (SELECT id FROM experiments WHERE id = $1 AND attempt = $2)");
        update.bind(id).bind(attempt).bind(to_json(verdict)?).run(&self.writer).await?;
        Ok(())
    }

    pub async fn replayed_bundle(&self, id: i64) -> Result<Option<Vec<u8>>> {
        let query = sql("SELECT bundle FROM replays WHERE experiment_id = $1");
        query.bind(id).value(&self.readers).await
    }
}
