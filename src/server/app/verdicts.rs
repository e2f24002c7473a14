//! What the tests between the rows of leaderboards found. Pages ask often, so the latest are kept.

use std::collections::{HashSet, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};

use crate::benchmark::challenge::Stage;
use crate::server::mutex::locked;

const KEPT_RESULTS: usize = 64;

/// What the tests between some submissions found.
#[derive(Debug, Default)]
pub(super) struct Verdicts {
    pub tested: HashSet<i64>,
    /// The first of each pair is significantly better than the second.
    pub wins: HashSet<[i64; 2]>,
}

impl Verdicts {
    pub fn has_tested(&self, id: i64) -> bool {
        self.tested.contains(&id)
    }

    pub fn is_better(&self, id: i64, rival: i64) -> bool {
        self.wins.contains(&[id, rival])
    }
}

/// The scores of a finished submission never change, so these settle the verdicts.
type Key = (Option<Stage>, Vec<i64>);

#[derive(Default)]
pub(super) struct KeptVerdicts {
    latest: Mutex<VecDeque<(Key, Arc<Verdicts>)>>,
    /// One leaderboard is tested at a time, so a class that waits for the same one tests it once.
    pub testing: Arc<tokio::sync::Mutex<()>>,
}

impl KeptVerdicts {
    fn latest(&self) -> MutexGuard<'_, VecDeque<(Key, Arc<Verdicts>)>> {
        locked(&self.latest)
    }

    pub fn find(&self, key: &Key) -> Option<Arc<Verdicts>> {
        self.latest().iter().find(|(known, _)| known == key).map(|(_, verdicts)| verdicts.clone())
    }

    pub fn keep(&self, key: Key, verdicts: Arc<Verdicts>) {
        let mut latest = self.latest();
        latest.push_front((key, verdicts));
        latest.truncate(KEPT_RESULTS);
    }
}
