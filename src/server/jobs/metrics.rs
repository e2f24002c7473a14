//! What the scheduler counts, for Prometheus.

use std::sync::atomic::AtomicU64;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::registry::Registry;

/// Clones share the counts.
#[derive(Clone, Debug, Default)]
pub struct Counts {
    pub(super) chunks: Counter,
    pub(super) trials: Counter,
    pub(super) failed_rows: Counter,
    pub(super) running_seconds: Counter<f64, AtomicU64>,
    pub(super) storing_seconds: Counter<f64, AtomicU64>,
    pub(super) store_errors: Counter,
}

impl Counts {
    pub fn register(self, registry: &mut Registry) {
        registry.register("chunks", "Steps of jobs stored", self.chunks);
        registry.register("trials", "Trials stored", self.trials);
        registry.register("failed_rows", "Rows stored that have no score", self.failed_rows);
        registry.register("running_seconds", "Time that stored chunks ran", self.running_seconds);
        registry.register(
            "storing_seconds",
            "Time spent storing chunks, with the wait for a turn",
            self.storing_seconds,
        );
        registry.register("store_errors", "Writes of a chunk that failed", self.store_errors);
    }
}
