//! Where requests do their heavy work, away from the threads that answer them.
//!
//! Each kind of work has a lane of its own, so a quick page never waits behind a heavy request.
//! A lane runs a few at once, lets some more wait, and turns the rest away.

use std::any::Any;
use std::collections::HashMap;
use std::num::NonZero;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{AppError, Result};
use crate::base::budget::Cancellation;
use crate::server::mutex::locked;
use crate::server::store::Item;

/// A request that has waited so long for its turn is told to come back.
pub const LONGEST_WAIT: Duration = Duration::from_secs(60);
const QUICK_AT_ONCE: usize = 4;
const QUICK_WAITING: usize = 256;
const HEAVY_WAITING: usize = 64;
/// A library item with more events or transitions than this counts as large.
const LARGE_ITEM: u64 = 500_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    Explorer,
    /// Tables and charts of results that have been summed up, and other work of a moment.
    Pages,
    Passwords,
    /// The moves of learners that run elsewhere.
    Clients,
    /// Work on one thing that the server holds, such as a trial, a library item or a spec.
    Stored,
    /// Reading, mining and scoring files that a user sent, and making challenges.
    Files,
    /// Work that waits for a user's program or a live system, which may hang.
    Programs,
    /// Work on all rows of an experiment, such as a comparison or a bundle.
    Gathering,
}

impl Lane {
    const ALL: [Self; 8] = [
        Self::Explorer,
        Self::Pages,
        Self::Passwords,
        Self::Clients,
        Self::Stored,
        Self::Files,
        Self::Programs,
        Self::Gathering,
    ];

    pub fn of_mining(runs_program: bool) -> Self {
        if runs_program { Self::Programs } else { Self::Files }
    }

    /// A large item takes as long as an upload, and must not hold up trials and new experiments.
    pub fn of_item(item: &Item) -> Self {
        let size = ["events", "transitions"].map(|name| item.inspection[name].as_u64());
        if size.into_iter().flatten().sum::<u64>() > LARGE_ITEM {
            Self::Files
        } else {
            Self::Stored
        }
    }

    fn queue(self, heavy_at_once: usize) -> Queue {
        match self {
            Self::Explorer | Self::Pages | Self::Clients => {
                Queue::new(QUICK_AT_ONCE, QUICK_WAITING)
            }
            // Hashing takes much memory, on purpose.
            Self::Passwords => Queue::new(2, QUICK_WAITING),
            Self::Stored | Self::Files | Self::Programs | Self::Gathering => {
                Queue::new(heavy_at_once, HEAVY_WAITING)
            }
        }
    }
}

pub(super) struct Lanes([Queue; Lane::ALL.len()]);

impl Lanes {
    pub fn new(heavy_at_once: NonZero<usize>) -> Self {
        Self(Lane::ALL.map(|lane| lane.queue(heavy_at_once.get())))
    }

    pub async fn turn(&self, lane: Lane, user: Option<i64>) -> Result<Turn> {
        self.0[lane as usize].turn(user).await
    }

    /// Fails if a turn would be refused at once.
    pub fn require_room(&self, lane: Lane, user: Option<i64>) -> Result<()> {
        let queue = &self.0[lane as usize];
        user.map(|user| queue.share_of(user).join()).transpose()?;
        queue.of_all.join().map(drop)
    }
}

/// So many at once, and so many more that wait.
struct Capacity {
    running: Arc<Semaphore>,
    present: Arc<Semaphore>,
}

impl Capacity {
    fn new(at_once: usize, waiting: usize) -> Self {
        Self {
            running: Arc::new(Semaphore::new(at_once)),
            present: Arc::new(Semaphore::new(at_once + waiting)),
        }
    }

    fn join(&self) -> Result<OwnedSemaphorePermit> {
        self.present.clone().try_acquire_owned().map_err(|_| AppError::Busy)
    }

    async fn start(&self) -> Result<OwnedSemaphorePermit> {
        self.running.clone().acquire_owned().await.map_err(|_| AppError::Busy)
    }
}

struct Queue {
    at_once: usize,
    waiting: usize,
    of_all: Capacity,
    /// A user's requests first wait for each other, so that others get in between them.
    of_users: Mutex<HashMap<i64, Weak<Capacity>>>,
}

impl Queue {
    fn new(at_once: usize, waiting: usize) -> Self {
        let of_all = Capacity::new(at_once, waiting);
        Self { at_once, waiting, of_all, of_users: Mutex::default() }
    }

    fn share_of(&self, user: i64) -> Arc<Capacity> {
        let mut of_users = locked(&self.of_users);
        of_users.retain(|_, share| share.strong_count() > 0);
        of_users.get(&user).and_then(Weak::upgrade).unwrap_or_else(|| {
            let share = Arc::new(Capacity::new(self.at_once, self.waiting / 2));
            of_users.insert(user, Arc::downgrade(&share));
            share
        })
    }

    async fn turn(&self, user: Option<i64>) -> Result<Turn> {
        let share = user.map(|user| self.share_of(user));
        let capacities = Vec::from_iter(share.as_deref().into_iter().chain([&self.of_all]));
        let mut permits = capacities.iter().map(|it| it.join()).collect::<Result<Vec<_>>>()?;
        let deadline = tokio::time::Instant::now() + LONGEST_WAIT;
        for capacity in capacities {
            let permit = tokio::time::timeout_at(deadline, capacity.start()).await;
            permits.push(permit.map_err(|_| AppError::Busy)??);
        }
        Ok(Turn { _permits: permits.into(), _share: share })
    }
}

/// A place among those that run in a lane, until it and its clones are dropped.
#[derive(Clone)]
pub struct Turn {
    _permits: Arc<[OwnedSemaphorePermit]>,
    _share: Option<Arc<Capacity>>,
}

type AnyResult = Box<dyn Any + Send>;

impl Turn {
    /// The work is cancelled if this future is dropped, as it is when the client hangs up.
    pub async fn run<T: Send + 'static>(
        self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let result = self.run_boxed(Box::new(move || Box::new(work()))).await?;
        Ok(*result.downcast().expect("it is what `work` returned"))
    }

    /// It is not generic, so that a task's machinery is compiled once, and not for each request.
    async fn run_boxed(self, work: Box<dyn FnOnce() -> AnyResult + Send>) -> Result<AnyResult> {
        let wait = CancelOnDrop(Cancellation::detached());
        let cancellation = wait.0.clone();
        let running = tokio::task::spawn_blocking(move || {
            let result = cancellation.cover(work);
            // Cancelled work keeps its turn until it has stopped, and so freed its memory.
            drop(self);
            result
        });
        let result = running.await?;
        wait.disarm();
        Ok(result)
    }
}

struct CancelOnDrop(Cancellation);

impl CancelOnDrop {
    /// What the work has returned may hold a budget, which must stay usable.
    fn disarm(mut self) {
        self.0 = Cancellation::detached();
    }
}

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

#[cfg(test)]
mod tests {
    use std::pin::pin;

    use futures_util::FutureExt;

    use super::*;
    use crate::base::budget::Budget;

    #[test]
    fn lanes_are_listed_in_their_order() {
        assert!(Lane::ALL.iter().enumerate().all(|(place, &lane)| lane as usize == place));
    }

    #[tokio::test]
    async fn a_full_queue_turns_away_until_a_waiting_request_leaves() {
        let queue = Queue::new(1, 1);
        let _running = queue.turn(None).await.unwrap();
        let mut waiting = Box::pin(queue.turn(None));
        assert!(waiting.as_mut().now_or_never().is_none());
        assert!(matches!(queue.turn(None).await, Err(AppError::Busy)));
        drop(waiting);
        assert!(queue.turn(None).now_or_never().is_none(), "it waits again");
    }

    #[tokio::test]
    async fn one_user_neither_fills_the_queue_nor_keeps_another_waiting() {
        let queue = Queue::new(1, 4);
        let running = queue.turn(Some(1)).await.unwrap();
        let mut own = [Box::pin(queue.turn(Some(1))), Box::pin(queue.turn(Some(1)))];
        assert!(own.iter_mut().all(|turn| turn.now_or_never().is_none()));
        assert!(matches!(queue.turn(Some(1)).await, Err(AppError::Busy)));
        let mut other = pin!(queue.turn(Some(2)));
        assert!(other.as_mut().now_or_never().is_none());
        drop(running);
        assert!(own.iter_mut().all(|turn| turn.now_or_never().is_none()));
        assert!(other.now_or_never().unwrap().is_ok());
    }

    #[tokio::test]
    async fn endless_work_stops_and_frees_its_turn_once_no_one_waits_for_it() {
        let queue = Queue::new(1, 1);
        let endless = || {
            let budget = Budget::new(Duration::MAX, 0);
            while budget.spend(1).is_ok() {}
        };
        assert!(queue.turn(None).await.unwrap().run(endless).now_or_never().is_none());
        assert_eq!(queue.turn(None).await.unwrap().run(|| 7).await.unwrap(), 7);
    }
}
