//! The paired tests between the rows of a leaderboard.

use std::sync::Arc;

use tokio::task::spawn_blocking;

use super::verdicts::Verdicts;
use super::{App, Challenge, Result};
use crate::benchmark::challenge::Excerpt;
use crate::benchmark::report::comparison::{MAX_MINERS, Origin, Pool};

/// Only so many rows are tested, from the top.
pub const MAX_TESTED_ROWS: usize = MAX_MINERS;

impl App {
    /// Tests every pair of these finished submissions, of which there are [`MAX_TESTED_ROWS`] at most.
    pub(super) async fn verdicts(
        &self,
        challenge: &Challenge,
        mut ids: Vec<i64>,
    ) -> Result<Arc<Verdicts>> {
        let rules = &challenge.rules;
        if ids.len() < 2 || rules.is_too_small_to_compare() {
            return Ok(Arc::default());
        }
        ids.sort_unstable();
        let key = (rules.shown_stage(), ids.clone());
        if let Some(verdicts) = self.verdicts.find(&key) {
            return Ok(verdicts);
        }
        let turn = self.verdicts.testing.clone().lock_owned().await;
        if let Some(verdicts) = self.verdicts.find(&key) {
            return Ok(verdicts);
        }
        let Some(excerpt) = rules.compared() else { return Ok(Arc::default()) };
        let mut origins = Vec::new();
        for &id in &ids {
            let plan = excerpt.rules.plan_of_results(&id.to_string(), id)?;
            origins.push(Origin { name: id.to_string(), plan, address: None });
        }
        let mut pool = Pool::of_leaderboard(origins)?;
        self.add_results(&mut pool, challenge, &excerpt, &ids).await?;
        let kept = self.verdicts.clone();
        // It has a thread of its own, since a leaderboard must not wait behind heavy requests.
        let test = move || {
            let verdicts = Arc::new(match pool.significant_wins()? {
                None => Verdicts::default(),
                Some(wins) => Verdicts {
                    wins: wins.into_iter().map(|pair| pair.map(|at| ids[at])).collect(),
                    tested: ids.into_iter().collect(),
                },
            });
            kept.keep(key, verdicts.clone());
            drop(turn);
            Ok(verdicts)
        };
        spawn_blocking(test).await?
    }

    /// Gives a pool, which has a plan for each of `ids`, their results on the excerpt's instances.
    pub(super) async fn add_results(
        &self,
        pool: &mut Pool,
        challenge: &Challenge,
        excerpt: &Excerpt,
        ids: &[i64],
    ) -> Result<()> {
        for (place, &id) in ids.iter().enumerate() {
            let all = self.store.graded_instances(id, &challenge.rules).await?;
            for instance in excerpt.pick(&all) {
                pool.add(place, &instance.row);
            }
        }
        Ok(())
    }
}
