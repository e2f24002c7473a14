//! A server's metrics, and stopping it.

use std::time::Duration;

use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::registry::Registry;

use super::{App, AppError, JobKind, Result};
use crate::server::store::JobRow;

impl App {
    /// The metrics are in Prometheus's text format. They are totals, and name nothing.
    pub async fn metrics(&self) -> Result<String> {
        // A scraper gives up long before the database's pool does.
        let answer = tokio::time::timeout(Duration::from_secs(2), self.store.unfinished_jobs());
        let unfinished = answer.await.ok().and_then(|answer| answer.ok());
        let mut registry = Registry::with_prefix("minerbench");
        self.jobs.counts().register(&mut registry);
        let mut gauges =
            vec![("store_up", "Whether the database answers", i64::from(unfinished.is_some()))];
        if let Some(unfinished) = unfinished {
            let help = "Jobs that are queued or running";
            registry.register("jobs_waiting", help, count_by_kind(&unfinished));
            let queue = self.queue_totals(&unfinished);
            let able = queue.workers.iter().filter(|worker| worker.trouble.is_none());
            gauges.extend([
                (
                    "experiments_waiting",
                    "Experiments that are queued or running",
                    queue.experiments as i64,
                ),
                ("trials_left", "Their trials that remain", queue.trials_left as i64),
                (
                    "chunks_out",
                    "Chunks that are handed out and not yet stored",
                    queue.chunks_out as i64,
                ),
                (
                    "window",
                    "The chunks that may be out, beside one on the spare thread",
                    queue.window as i64,
                ),
                ("workers", "Remote workers that can take work", able.count() as i64),
            ]);
            gauges.extend(
                queue
                    .broker_connected
                    .map(|is_up| ("broker_up", "Whether NATS is connected", is_up.into())),
            );
        }
        for (name, help, value) in gauges {
            registry.register(name, help, ConstGauge::new(value));
        }
        let mut text = String::new();
        encode(&mut text, &registry).map_err(|error| AppError::Internal(error.to_string()))?;
        Ok(text)
    }

    /// Begins no more background work. Requests are still answered.
    pub fn begin_stopping(&self) {
        self.jobs.begin_stopping();
    }

    /// Stores the steps that end within `patience`. The others are run at the next start.
    pub async fn shut_down(&self, patience: Duration) {
        self.jobs.drain(patience).await;
        _ = tokio::time::timeout(Duration::from_secs(1), self.store.close()).await;
    }
}

fn count_by_kind(jobs: &[JobRow]) -> Family<[(&'static str, String); 1], Gauge> {
    let counts = Family::<_, Gauge>::default();
    for &kind in JobKind::ALL {
        let count = jobs.iter().filter(|row| row.job.kind == kind).count();
        counts.get_or_create(&[("kind", kind.to_string())]).set(count as i64);
    }
    counts
}
