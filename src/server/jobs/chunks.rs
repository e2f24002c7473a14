//! The life of one chunk: chosen, run and stored.

use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use tokio::task::{JoinError, spawn_blocking};

use super::{Executor, Job, Jobs, RETRY_PAUSE, Work};
use crate::benchmark::experiment::{CHUNK_TIME, Progress, run_chunk};
use crate::server::store;

impl Jobs {
    pub(super) fn next_chunk(&self) -> Option<impl Future<Output = ()> + use<>> {
        let mut running = self.running();
        let waiting = running.values_mut().filter(|job| !job.backlog.is_empty());
        let job = waiting.min_by_key(|job| job.time_used + CHUNK_TIME * job.chunks_out)?;
        let chunk = job.backlog.take()?;
        job.chunks_out += 1;
        Some(self.clone().run_and_store(job.work.clone(), chunk))
    }

    /// Unless it has been stopped. `change` is told how many jobs its owner has.
    fn update(&self, work: &Arc<Work>, change: impl FnOnce(&mut Job, u32)) {
        let mut running = self.running();
        let siblings = running
            .values()
            .filter(|job| job.work.experiment.owner == work.experiment.owner)
            .count();
        if let Some(job) =
            running.get_mut(&work.experiment.id).filter(|job| Arc::ptr_eq(&job.work, work))
        {
            change(job, siblings as u32);
        }
    }

    async fn run(
        &self,
        work: &Arc<Work>,
        chunk: Range<u64>,
    ) -> Result<Option<Progress>, JoinError> {
        if let (Executor::Workers(dispatcher), Some(parcel)) = (&self.executor, &work.parcel) {
            return Ok(dispatcher.run(&work.plan, parcel, chunk, &work.cancellation).await);
        }
        let work = work.clone();
        spawn_blocking(move || run_chunk(&work.plan, chunk, &work.cancellation)).await
    }

    /// A full disk or a database that is away only delays it.
    async fn run_and_store(self, work: Arc<Work>, chunk: Range<u64>) {
        let (id, computed) = (work.experiment.id, self.run(&work, chunk.clone()).await);
        if let Ok(Some(progress)) = &computed {
            self.update(&work, |job, siblings| {
                job.backlog.settle(chunk.clone(), progress.trials.end, progress.time);
                // Someone with many experiments gets no more of the threads than someone with one.
                job.time_used += progress.time * siblings;
                job.trials_since_start += progress.trials.end - progress.trials.start;
            });
        }
        while !work.cancellation.is_cancelled() {
            let stored = match &computed {
                // A service manager stops the miners' processes too, which is no failure of theirs.
                Ok(Some(progress)) if self.is_stopping() && has_failures(progress) => break,
                Ok(Some(progress)) => self.store_chunk(id, progress).await,
                Err(error) if error.is_panic() => {
                    self.fail(
                        id,
                        &format!("a fault in minerbench stopped trials {chunk:?}: {error}"),
                    )
                    .await
                }
                // Cancelled, or the server is shutting down.
                Ok(None) | Err(_) => break,
            };
            let Err(error) = stored else { break };
            self.counts.store_errors.inc();
            tracing::error!(experiment = id, %error, "cannot store results, and will try again");
            tokio::time::sleep(RETRY_PAUSE).await;
        }
        self.update(&work, |job, _| {
            job.chunks_out -= 1;
            if job.chunks_out == 0 && job.backlog.is_empty() && !self.is_stopping() {
                tracing::info!(
                    experiment = id,
                    trials = job.trials_since_start,
                    seconds = job.started.elapsed().as_secs_f64(),
                    "an experiment is done"
                );
                self.wake();
            }
        });
    }

    async fn store_chunk(
        &self,
        id: i64,
        Progress { trials, rows, time }: &Progress,
    ) -> store::Result<()> {
        let (start, counts) = (Instant::now(), &self.counts);
        self.store.write_chunk(id, trials.clone(), rows).await?;
        counts.chunks.inc();
        counts.trials.inc_by(trials.end - trials.start);
        counts.failed_rows.inc_by(rows.iter().filter(|row| row.result.is_err()).count() as u64);
        counts.running_seconds.inc_by(time.as_secs_f64());
        counts.storing_seconds.inc_by(start.elapsed().as_secs_f64());
        Ok(())
    }
}

fn has_failures(progress: &Progress) -> bool {
    progress.rows.iter().any(|row| row.result.is_err())
}
