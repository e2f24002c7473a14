//! Stopping work from another thread.
//!
//! One request may make many budgets, deep inside readers, miners and measures. So a cancellation
//! can cover a stretch of work on a thread, and then stops all that were made during it.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

type Flag = Arc<AtomicBool>;

thread_local! {
    /// The flag of the cancellation that covers this thread's work.
    static COVERING: RefCell<Option<Flag>> = const { RefCell::new(None) };
}

/// A flag that stops work on other threads. Clones share it.
#[derive(Clone, Debug)]
pub struct Cancellation {
    own: Flag,
    covering: Option<Flag>,
}

impl Default for Cancellation {
    fn default() -> Self {
        Self { own: Flag::default(), covering: COVERING.with_borrow(Clone::clone) }
    }
}

impl Cancellation {
    /// Stops all work whose budget has it, at that budget's next check.
    pub fn cancel(&self) {
        self.own.store(true, Ordering::Relaxed);
    }

    /// Whether this or a clone has been cancelled.
    pub fn is_cancelled(&self) -> bool {
        let is_set = |flag: &Flag| flag.load(Ordering::Relaxed);
        is_set(&self.own) || self.covering.as_ref().is_some_and(is_set)
    }

    /// One that no other covers. Work whose result is kept for later callers needs it.
    pub(crate) fn detached() -> Self {
        Self { own: Flag::default(), covering: None }
    }

    /// Does `work`, so that this cancels each budget and cancellation that it makes on this thread.
    pub(crate) fn cover<T>(&self, work: impl FnOnce() -> T) -> T {
        let _restored_after_a_panic_too = Earlier(COVERING.replace(Some(self.own.clone())));
        work()
    }
}

/// What covered the thread before, which it puts back when it is dropped.
struct Earlier(Option<Flag>);

impl Drop for Earlier {
    fn drop(&mut self) {
        COVERING.set(self.0.take());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_covers_what_is_made_during_the_work_and_nothing_else() {
        let request = Cancellation::default();
        let (inside, kept) = request.cover(|| {
            (Cancellation::default(), Cancellation::detached().cover(Cancellation::default))
        });
        let after = Cancellation::default();
        request.cancel();
        assert_eq!([inside, kept, after].map(|it| it.is_cancelled()), [true, false, false]);
    }

    #[test]
    fn cancelling_a_part_leaves_the_whole() {
        let request = Cancellation::default();
        request.cover(Cancellation::default).cancel();
        assert!(!request.is_cancelled());
    }
}
