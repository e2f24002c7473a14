//! Limits on time and memory, and cancellation.
//!
//! Limits are cooperative: an algorithm reports its work and the size of its tables. That lets
//! many trials share one process, and makes "out of memory" the same verdict on every run.

use std::cell::Cell;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

pub use super::cancellation::Cancellation;
use super::diagnostic::grouped;

/// Bytes in the unit that memory limits are given in.
pub const MEGABYTE: usize = 1 << 20;

/// Reading a clock costs more than a step of most algorithms, so it is read this rarely.
const STEPS_BETWEEN_CHECKS: usize = 8192;

/// Why an algorithm stopped early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Exhausted {
    /// Its CPU time ran out.
    #[error("the time limit was reached")]
    Time,
    /// Its tables grew past the limit.
    #[error("the memory limit was reached")]
    Memory,
    /// An automaton grew past this number of states.
    #[error("the automaton grew past {0} states")]
    States(usize),
    /// It was asked for traces of more than this many labels.
    #[error("traces may have at most {0} labels")]
    Length(usize),
    /// No length bound was given, and the one that overlooks nothing is too large.
    #[error(
        "some behaviour shows only on traces of {needed} labels, and at most {limit} can count"
    )]
    Reach {
        /// The bound that it would take.
        needed: usize,
        /// The largest bound that there may be.
        limit: usize,
    },
    /// A learner's queries and tests took more than this many symbols.
    #[error("it spent more than its budget of {} symbols", grouped(*.0))]
    Symbols(u64),
    /// Its [`Cancellation`] was set.
    #[error("the work was cancelled")]
    Cancelled,
}

/// What some processes used: their times together, and the most memory that one of them had.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Usage {
    pub cpu_time: Duration,
    pub peak_memory: usize,
}

fn add_process(total: &Cell<Option<Usage>>, cpu_time: Duration, peak_memory: usize) {
    let earlier = total.get().unwrap_or_default();
    total.set(Some(Usage {
        cpu_time: earlier.cpu_time + cpu_time,
        peak_memory: earlier.peak_memory.max(peak_memory),
    }));
}

/// What one piece of work on one thread may use. Its clock starts when it is made.
#[derive(Debug)]
pub struct Budget {
    time: Duration,
    memory: usize,
    cancellation: Cancellation,
    wall_start: Instant,
    cpu_start: ThreadTime,
    steps: Cell<usize>,
    /// The number of steps at which the clock is next read.
    next_check: Cell<usize>,
    peak_memory: Cell<usize>,
    /// The processes that did a part of the work.
    assistants: Cell<Option<Usage>>,
    /// The processes that worked in its place.
    stand_ins: Cell<Option<Usage>>,
    /// The part of their time that they took to start, if that was measured.
    startup_time: Cell<Option<Duration>>,
}

impl Budget {
    /// A budget of CPU time and bytes. CPU time, unlike wall time, does not run out sooner on a
    /// busy machine.
    pub fn new(time: Duration, memory: usize) -> Self {
        Self {
            time,
            memory,
            cancellation: Cancellation::default(),
            wall_start: Instant::now(),
            cpu_start: ThreadTime::now(),
            steps: Cell::new(0),
            next_check: Cell::new(STEPS_BETWEEN_CHECKS),
            peak_memory: Cell::new(0),
            assistants: Cell::new(None),
            stand_ins: Cell::new(None),
            startup_time: Cell::new(None),
        }
    }

    /// One that never runs out.
    pub fn unlimited() -> Self {
        Self { cancellation: Cancellation::detached(), ..Self::new(Duration::MAX, usize::MAX) }
    }

    /// Lets another thread stop the work.
    #[must_use]
    pub fn cancelled_by(mut self, cancellation: &Cancellation) -> Self {
        self.cancellation = cancellation.clone();
        self
    }

    /// Reports some elementary steps of work.
    #[inline]
    pub fn spend(&self, steps: usize) -> Result<(), Exhausted> {
        self.steps.set(self.steps().saturating_add(steps));
        if self.steps() < self.next_check.get() { Ok(()) } else { self.check() }
    }

    /// All the steps that were reported. Unlike time, they are the same on every machine.
    #[inline]
    pub(crate) fn steps(&self) -> usize {
        self.steps.get()
    }

    /// Looks at the clock and the cancellation flag now.
    pub(crate) fn check(&self) -> Result<(), Exhausted> {
        // Once it has run out, every report fails, so that a caller who asks twice gets one answer.
        self.next_check.set(0);
        if self.cancellation.is_cancelled() {
            return Err(Exhausted::Cancelled);
        }
        // The wall clock is cheaper to read, and is never behind one thread's CPU clock.
        if self.wall_start.elapsed() > self.time && self.cpu_start.elapsed() > self.time {
            return Err(Exhausted::Time);
        }
        self.next_check.set(self.steps().saturating_add(STEPS_BETWEEN_CHECKS));
        Ok(())
    }

    /// Reports the total size of the tables that the running algorithm holds.
    #[inline]
    pub fn hold(&self, bytes: usize) -> Result<(), Exhausted> {
        if bytes > self.memory {
            return Err(Exhausted::Memory);
        }
        self.peak_memory.set(self.peak_memory.get().max(bytes));
        Ok(())
    }

    /// Records what another process used, which did the work in this thread's place. The times of
    /// several add up. The thread's own work stays limited, but is no longer reported.
    pub(crate) fn stand_for_process(&self, cpu_time: Duration, peak_memory: usize) {
        add_process(&self.stand_ins, cpu_time, peak_memory);
    }

    pub(crate) fn stand_ins(&self) -> Option<Usage> {
        self.stand_ins.get()
    }

    /// Records what another process used, which did a part of this thread's work. Its time is
    /// reported with the thread's, and so not with that of a process in the thread's place.
    pub(crate) fn add_assistant(&self, cpu_time: Duration, peak_memory: usize) {
        add_process(&self.assistants, cpu_time, peak_memory);
    }

    pub(crate) fn assistants(&self) -> Option<Usage> {
        self.assistants.get()
    }

    /// Records how much of its time a process in its place took to start.
    pub(crate) fn note_startup(&self, time: Option<Duration>) {
        self.startup_time.set(time);
    }

    pub(crate) fn startup_time(&self) -> Option<Duration> {
        self.startup_time.get()
    }

    /// What has been used so far.
    pub fn cpu_time(&self) -> Duration {
        match self.stand_ins() {
            Some(usage) => usage.cpu_time,
            None => self.cpu_start.elapsed() + self.assistants().unwrap_or_default().cpu_time,
        }
    }

    pub(crate) fn time_limit(&self) -> Duration {
        self.time
    }

    pub(crate) fn memory_limit(&self) -> usize {
        self.memory
    }

    pub(crate) fn cancellation(&self) -> &Cancellation {
        &self.cancellation
    }

    /// The largest size that [`Budget::hold`] has allowed, or that a process in its place had.
    pub fn peak_memory(&self) -> usize {
        self.stand_ins().map_or(self.peak_memory.get(), |usage| usage.peak_memory)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spin(budget: &Budget) -> Exhausted {
        loop {
            if let Err(reason) = budget.spend(1) {
                return reason;
            }
        }
    }

    #[test]
    fn endless_work_runs_out_of_time() {
        let budget = Budget::new(Duration::from_millis(1), 0);
        assert_eq!(spin(&budget), Exhausted::Time);
        assert_eq!(budget.spend(0), Err(Exhausted::Time), "it stays so");
    }

    #[test]
    fn processes_add_up_and_leave_the_thread_limited() {
        let budget = Budget::new(Duration::from_millis(1), 100);
        budget.stand_for_process(Duration::from_micros(1), 7);
        budget.stand_for_process(Duration::from_micros(2), 5);
        assert_eq!((budget.hold(50), spin(&budget)), (Ok(()), Exhausted::Time));
        assert_eq!((budget.cpu_time(), budget.peak_memory()), (Duration::from_micros(3), 7));
    }

    #[test]
    fn an_assistant_counts_with_the_thread_but_not_with_a_process_in_its_place() {
        let (budget, hour) = (Budget::unlimited(), Duration::from_secs(3600));
        budget.add_assistant(hour, 9);
        assert!(budget.cpu_time() >= hour && budget.peak_memory() == 0);
        budget.stand_for_process(Duration::from_micros(2), 5);
        assert_eq!((budget.cpu_time(), budget.peak_memory()), (Duration::from_micros(2), 5));
        assert_eq!(budget.assistants(), Some(Usage { cpu_time: hour, peak_memory: 9 }));
    }

    #[test]
    fn cancellation_stops_endless_work() {
        let cancellation = Cancellation::default();
        let budget = Budget::unlimited().cancelled_by(&cancellation);
        cancellation.cancel();
        assert_eq!(spin(&budget), Exhausted::Cancelled);
    }

    #[test]
    fn memory_is_refused_past_the_limit_and_its_peak_is_kept() {
        let budget = Budget::new(Duration::MAX, 100);
        assert_eq!(budget.hold(100).and(budget.hold(10)), Ok(()));
        assert_eq!(budget.hold(101), Err(Exhausted::Memory));
        assert_eq!(budget.peak_memory(), 100);
    }
}
