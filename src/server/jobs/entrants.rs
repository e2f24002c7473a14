//! Runs the miners that are entered in challenges, one at a time. After a restart, the one that
//! was running starts again.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use tokio::task::spawn_blocking;

use super::{CancelOnDrop, Jobs, RETRY_PAUSE, patiently, woken};
use crate::benchmark::challenge::{Entrant, Grades, run_on_all};
use crate::processes::external::External;
use crate::server::store::{self, Challenge, StoreError, Submission};

const BETWEEN_NOTES: Duration = Duration::from_millis(500);

impl Jobs {
    pub(super) async fn run_entrants(self) {
        // A stop may kill the miner too, so nothing that ends after it is stored.
        while let Some(ran) = self.unless_stopped(self.run_next_entrant()).await {
            match ran {
                Ok(true) => {}
                Ok(false) => woken(&self.wake_entrants).await,
                Err(error) => {
                    tracing::error!(
                        "cannot run a challenge's entrant, and will try again: {error}"
                    );
                    tokio::time::sleep(RETRY_PAUSE).await;
                }
            }
        }
    }

    /// Whether there was one.
    async fn run_next_entrant(&self) -> store::Result<bool> {
        let Some(submission @ Submission { entrant: Some(entrant), .. }) =
            &self.store.next_entrant().await?
        else {
            return Ok(false);
        };
        let outcome = match self.grades_of(submission, entrant.clone()).await {
            Err(StoreError::Unreadable(cause)) => Err(cause),
            outcome => outcome?,
        };
        let stored = patiently(|| self.store.finish_entrant(submission.id, &outcome)).await;
        stored.map(|()| true).map_err(StoreError::Unreadable)
    }

    async fn grades_of(
        &self,
        submission: &Submission,
        entrant: Entrant,
    ) -> store::Result<Result<Grades, String>> {
        let Some(challenge) = self.store.find::<Challenge>(submission.challenge).await? else {
            return Ok(Err("its challenge is gone".to_owned()));
        };
        let materials = self.store.materials(challenge.id).await?;
        let load = self.store.miner_loader(entrant.own.as_slice(), &self.host).await?;
        let CancelOnDrop(cancellation) = &CancelOnDrop::default();
        let completed = Arc::new(AtomicU64::new(0));
        let mut work = spawn_blocking({
            let (cancellation, completed) = (cancellation.clone(), completed.clone());
            move || {
                let own = load().map_err(|error| error.to_string())?;
                own.iter().find_map(External::obstacle).map_or(Ok(()), Err)?;
                External::choose_among(&own, &entrant.miner)
                    .and_then(|miner| {
                        run_on_all(
                            &challenge.rules,
                            &materials,
                            &*miner.value,
                            &cancellation,
                            &completed,
                        )
                    })
                    .map_err(|error| error.to_string())
            }
        });
        loop {
            let is_there = self
                .store
                .note_entrant_progress(submission.id, completed.load(Ordering::Relaxed))
                .await;
            if matches!(is_there, Ok(false)) {
                cancellation.cancel();
            }
            if let Ok(ended) = tokio::time::timeout(BETWEEN_NOTES, &mut work).await {
                return Ok(ended.unwrap_or_else(|fault| {
                    Err(format!("a fault in minerbench stopped it: {fault}"))
                }));
            }
        }
    }
}
