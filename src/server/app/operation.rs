//! How busy a server is, and stopping it.

use std::time::Duration;

use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::registry::Registry;
use serde::Serialize;
use utoipa::ToSchema;

use super::{App, AppError, Result};
use crate::server::jobs::Executor;
use crate::server::remote::WorkerState;

/// The work that remains, of all users together, and what runs it.
#[derive(Debug, Serialize, ToSchema)]
pub struct Queue {
    /// Queued or running.
    pub experiments: usize,
    /// Of those.
    pub trials_left: u64,
    /// Handed out, and not yet stored.
    pub chunks_out: u32,
    /// The most that may be.
    pub window: usize,
    /// Null if trials run in the server's own process.
    pub broker_connected: Option<bool>,
    pub workers: Vec<WorkerState>,
}

impl App {
    /// It names machines, so it is not for visitors.
    pub async fn queue_state(&self) -> Result<Queue> {
        self.writer()?;
        self.whole_queue().await
    }

    async fn whole_queue(&self) -> Result<Queue> {
        let (waiting, executor) = (self.store.waiting_experiments().await?, self.jobs.executor());
        let dispatcher =
            if let Executor::Workers(dispatcher) = executor { Some(dispatcher) } else { None };
        Ok(Queue {
            experiments: waiting.len(),
            trials_left: waiting.iter().map(|it| it.total - it.completed).sum(),
            chunks_out: self.jobs.chunks_out(),
            window: executor.window(),
            broker_connected: dispatcher.map(|it| it.is_connected()),
            workers: dispatcher.map(|it| it.workers()).unwrap_or_default(),
        })
    }

    /// In Prometheus's text format. They are totals, and name nothing.
    pub async fn metrics(&self) -> Result<String> {
        // A scraper gives up long before the database's pool does.
        let queue = tokio::time::timeout(Duration::from_secs(2), self.whole_queue()).await;
        let (mut registry, queue) =
            (Registry::with_prefix("minerbench"), queue.ok().and_then(Result::ok));
        self.jobs.counts().register(&mut registry);
        let mut gauges =
            vec![("store_up", "Whether the database answers", i64::from(queue.is_some()))];
        if let Some(queue) = queue {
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
                    queue.chunks_out.into(),
                ),
                ("window", "The most chunks that may be out", queue.window as i64),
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

    /// Stores the chunks that end within `patience`. The others are run at the next start.
    pub async fn shut_down(&self, patience: Duration) {
        self.jobs.drain(patience).await;
        _ = tokio::time::timeout(Duration::from_secs(1), self.store.close()).await;
    }
}
