//! Entries that the server has received and not yet stored.
//!
//! Scoring an upload takes a while, and longest when a whole class sends theirs at the last minute.
//! So an entry is in time if it arrived in time, and a competition waits for it before it closes.

use std::sync::{Arc, Mutex, MutexGuard, Weak};

use jiff::Timestamp;

use crate::server::mutex::locked;

/// A request with entries. It is awaited for as long as it is held.
#[derive(Debug)]
pub(super) struct Arrival {
    pub time: Timestamp,
    challenges: Vec<i64>,
}

#[derive(Default)]
pub(super) struct Arrivals(Mutex<Vec<Weak<Arrival>>>);

impl Arrivals {
    fn held(&self) -> MutexGuard<'_, Vec<Weak<Arrival>>> {
        let mut held = locked(&self.0);
        held.retain(|arrival| arrival.strong_count() > 0);
        held
    }

    pub fn note(&self, challenges: Vec<i64>) -> Arc<Arrival> {
        // The clock is read under the lock, so an arrival that a check missed is later than it.
        let mut held = self.held();
        let arrival = Arc::new(Arrival { time: Timestamp::now(), challenges });
        held.push(Arc::downgrade(&arrival));
        arrival
    }

    pub fn has_any_before(&self, deadline: Timestamp, challenge: i64) -> bool {
        let is_awaited =
            |it: Arc<Arrival>| it.time < deadline && it.challenges.contains(&challenge);
        self.held().iter().filter_map(Weak::upgrade).any(is_awaited)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_held_arrival_that_came_in_time_is_awaited() {
        let arrivals = Arrivals::default();
        let arrival = arrivals.note(vec![3, 4]);
        assert!(arrivals.has_any_before(Timestamp::MAX, 4));
        assert!(!arrivals.has_any_before(Timestamp::MAX, 5));
        assert!(!arrivals.has_any_before(arrival.time, 4));
        drop(arrival);
        assert!(!arrivals.has_any_before(Timestamp::MAX, 4));
    }
}
