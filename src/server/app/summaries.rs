//! The summaries of experiments that the server keeps in memory.

use std::collections::VecDeque;
use std::sync::Arc;

use tokio::sync::Mutex;

use super::{Experiment, Result};
use crate::benchmark::report::{Failures, Summary};

const CACHED_SUMMARIES: usize = 16;

/// The summaries that were asked for last. A page that polls then reads only the new rows.
#[derive(Default)]
pub(super) struct SummaryCache(Mutex<VecDeque<(Key, Arc<Mutex<Gathered>>)>>);

/// An experiment's id and attempt, since a retry changes rows that have been read, and the rule.
type Key = (i64, u32, Failures);

pub(super) struct Gathered {
    /// Requests share it, and it is copied only when rows are added meanwhile.
    pub summary: Arc<Summary>,
    pub next_trial: u64,
}

impl SummaryCache {
    pub async fn entry(
        &self,
        experiment: &Experiment,
        failures: Failures,
    ) -> Result<Arc<Mutex<Gathered>>> {
        let mut entries = self.0.lock().await;
        let key = (experiment.id, experiment.attempt, failures);
        let place = entries.iter().position(|(other, _)| *other == key);
        let entry = match place.and_then(|place| entries.remove(place)) {
            Some((_, entry)) => entry,
            None => Arc::new(Mutex::new(Gathered {
                summary: Arc::new(Summary::with_failures(Arc::new(experiment.plan()?), failures)),
                next_trial: 0,
            })),
        };
        entries.push_front((key, entry.clone()));
        entries.truncate(CACHED_SUMMARIES);
        Ok(entry)
    }
}
