//! The limited places for connections, and which connection gives up its own to a new one.

use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::time::{Duration, Instant};

use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore};

use crate::server::mutex::locked;

/// A client that has been silent for less may well be in the middle of its request.
const SHORTEST_STALL: Duration = Duration::from_millis(250);
const BETWEEN_LOOKS: Duration = Duration::from_millis(10);

/// Who is waiting for whom on one connection.
pub(in crate::web) struct Activity {
    /// It is `None` while the client waits for the server.
    awaits_client_since: Mutex<Option<Instant>>,
    displaced: Notify,
}

impl Activity {
    fn since(&self) -> MutexGuard<'_, Option<Instant>> {
        locked(&self.awaits_client_since)
    }

    pub fn start_working(&self) {
        *self.since() = None;
    }

    /// From now on the client is to send more, or to take more.
    pub fn wait_for_client(&self) {
        *self.since() = Some(Instant::now());
    }
}

pub(super) struct Place {
    activity: Arc<Activity>,
    _permit: OwnedSemaphorePermit,
}

impl Place {
    pub fn activity(&self) -> &Arc<Activity> {
        &self.activity
    }

    /// Ends when a new connection needs this place.
    pub async fn lost(&self) {
        self.activity.displaced.notified().await;
    }
}

pub(super) struct Places {
    free: Arc<Semaphore>,
    taken: Mutex<Vec<Weak<Activity>>>,
}

impl Places {
    pub fn new(count: usize) -> Self {
        Self { free: Arc::new(Semaphore::new(count)), taken: Mutex::default() }
    }

    pub async fn take(&self) -> Place {
        let permit = loop {
            if self.free.available_permits() == 0 {
                self.displace_longest_stall();
            }
            let freed = tokio::time::timeout(BETWEEN_LOOKS, self.free.clone().acquire_owned());
            if let Ok(Ok(permit)) = freed.await {
                break permit;
            }
        };
        let activity = Arc::new(Activity {
            awaits_client_since: Mutex::new(Some(Instant::now())),
            displaced: Notify::new(),
        });
        let mut taken = self.taken();
        taken.retain(|activity| activity.strong_count() > 0);
        taken.push(Arc::downgrade(&activity));
        Place { activity, _permit: permit }
    }

    fn taken(&self) -> MutexGuard<'_, Vec<Weak<Activity>>> {
        locked(&self.taken)
    }

    fn displace_longest_stall(&self) {
        let mut taken = self.taken();
        let stall = |(index, activity): (usize, &Weak<Activity>)| {
            let since = (*activity.upgrade()?.since())?;
            (since.elapsed() >= SHORTEST_STALL).then_some((since, index))
        };
        let longest = taken.iter().enumerate().filter_map(stall).min();
        if let Some(activity) = longest.and_then(|(_, index)| taken.swap_remove(index).upgrade()) {
            activity.displaced.notify_one();
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn the_longest_stall_makes_room_and_a_connection_at_work_never_does() {
        let places = Places::new(3);
        let [working, stalled, later] =
            [places.take().await, places.take().await, places.take().await];
        working.activity().start_working();
        *stalled.activity().since() = Instant::now().checked_sub(9 * SHORTEST_STALL);
        *later.activity().since() = Instant::now().checked_sub(2 * SHORTEST_STALL);
        let lost = || [&working, &stalled, &later].map(|it| it.lost().now_or_never().is_some());
        for expected in [[false, true, false], [false, false, true], [false; 3]] {
            places.displace_longest_stall();
            assert_eq!(lost(), expected);
        }
    }
}
