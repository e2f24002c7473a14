//! The runs of clients that are held in memory between requests.
//!
//! The store has the moves of each run, so one that is let go here is only slower to answer next.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use tokio::sync::OwnedMutexGuard;

use crate::benchmark::challenge::client::ClientRun;
use crate::server::mutex::locked;

/// Each has a thread, which sleeps between requests.
const MAX_RUNS: usize = 64;
/// The answers to so many symbols take up to a gigabyte.
const MAX_SYMBOLS: u64 = 50_000_000;
const LONGEST_IDLE: Duration = Duration::from_mins(10);

pub(super) struct HeldRun {
    pub run: ClientRun,
    /// What it has spent, which stands for its size.
    symbols: u64,
    since: Instant,
}

impl HeldRun {
    pub fn new(run: ClientRun, symbols: u64) -> Self {
        Self { run, symbols, since: Instant::now() }
    }
}

type Place = Arc<tokio::sync::Mutex<Option<HeldRun>>>;

/// They are known by the ids of their submissions.
#[derive(Default)]
pub(super) struct ClientRuns(Mutex<HashMap<i64, Place>>);

impl ClientRuns {
    fn places(&self) -> MutexGuard<'_, HashMap<i64, Place>> {
        locked(&self.0)
    }

    /// Waits until no other request of this entry is being answered.
    pub async fn take_turn(&self, id: i64) -> OwnedMutexGuard<Option<HeldRun>> {
        let place = self.places().entry(id).or_default().clone();
        place.lock_owned().await
    }

    /// Lets go of the runs that have been idle for long, or for which newer ones leave no room.
    pub fn trim(&self) {
        let mut places = self.places();
        let mut idle = Vec::new();
        // A request that has a clone of a place may be about to lock it.
        for (&id, place) in places.iter().filter(|(_, place)| Arc::strong_count(place) == 1) {
            let Ok(held) = place.try_lock() else { continue };
            idle.push((held.as_ref().map(|held| (held.since, held.symbols)), id));
        }
        idle.sort_unstable();
        let mut total = 0;
        for (rank, (held, id)) in idle.into_iter().rev().enumerate() {
            total += held.map_or(0, |(_, symbols)| symbols);
            let is_recent = held.is_some_and(|(since, _)| since.elapsed() < LONGEST_IDLE);
            if !is_recent || rank >= MAX_RUNS || total > MAX_SYMBOLS {
                places.remove(&id);
            }
        }
    }
}
