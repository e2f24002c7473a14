//! The challenge that every server offers, and its baselines.

use super::{App, Challenge, Lane, Result};
use crate::benchmark::challenge::{ChallengeSpec, EnteredMiner};
use crate::mining::miners;
use crate::server::store::{NewSubmission, Origin, Submission};

/// These baselines would keep the first visitor waiting, so they are run in the queue.
const SLOW_BASELINES: [&str; 2] = ["blocks", "auto"];

impl App {
    /// Makes the standard challenge when challenges are first used, so that starting stays quick.
    pub(super) async fn offer_standard_challenge(&self) -> Result<()> {
        let make = || async {
            if !self.store.has_made_standard_challenge().await? {
                let mut standard = ChallengeSpec::standard()?;
                standard.spec.miners.retain(|miner| !SLOW_BASELINES.contains(&miner.as_str()));
                let frozen = self.frozen(standard, Lane::Stored).await?;
                self.store.add_challenge(&frozen, &[], Origin::Standard, 0).await?;
            }
            Ok(())
        };
        self.standard_challenge.get_or_try_init(make).await.copied()
    }

    /// If this is the standard challenge, it gets the baselines that it lacks. So one that an
    /// earlier release made has the same as a new one.
    pub(super) async fn offer_standard_baselines(&self, challenge: &Challenge) -> Result<()> {
        if self.standard_baselines.initialized()
            || !self.store.is_standard_challenge(challenge.id).await?
        {
            return Ok(());
        }
        let queue = || self.queue_lacking_baselines(challenge);
        // The leaderboard can be read without them, also on a full disk.
        if let Err(error) = self.standard_baselines.get_or_try_init(queue).await {
            tracing::warn!(%error, "cannot add a baseline to the standard challenge");
        }
        Ok(())
    }

    async fn queue_lacking_baselines(&self, challenge: &Challenge) -> Result<()> {
        let stored = self.store.baselines(challenge.id).await?;
        let current = stored.iter().filter_map(Submission::miner).filter(|it| !it.is_outdated());
        let current = Vec::from_iter(current.map(|entered| entered.miner));
        for text in ChallengeSpec::standard()?.spec.miners {
            let miner = EnteredMiner::new(&miners::choose(&text)?, None);
            if current.contains(&miner.miner) {
                continue;
            }
            let baseline = NewSubmission::baseline(challenge.id, &challenge.rules, &miner, None);
            self.store.add_submission(&baseline).await?;
            self.jobs.wake();
        }
        Ok(())
    }
}
