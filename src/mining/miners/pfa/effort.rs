//! The count of the work done, which decides when the search ends.

use std::cell::Cell;

use crate::base::budget::{Budget, Exhausted};

/// The most steps that a search is allowed.
const MOST_STEPS: u64 = 15_000_000_000;
/// A search may go over each event of a small log some hundreds of times.
const STEPS_PER_EVENT: u64 = 100_000;
/// A tiny log needs few states, so its allowance is at most this many times its events squared.
const STEPS_PER_PAIR: u64 = 500;
/// The budget reads a clock every few thousand of its steps, and ours are shorter.
const STEPS_PER_BUDGET_STEP: usize = 16;

/// A step is about one operation on one array of lanes, and takes about a nanosecond. Deadlines
/// are counts of steps.
pub(super) struct Effort<'a> {
    budget: &'a Budget,
    /// The bytes that are held from start to end.
    held: usize,
    /// The last deadline.
    pub allowance: u64,
    spent: Cell<u64>,
}

impl<'a> Effort<'a> {
    pub fn new(budget: &'a Budget, held: usize, events: usize) -> Self {
        let events = events as u64;
        // More events can show more states, which makes each of them dearer.
        let per_event = (STEPS_PER_EVENT + events).min(STEPS_PER_PAIR * events);
        let allowance = events.saturating_mul(per_event).min(MOST_STEPS);
        Self { budget, held, allowance, spent: Cell::new(0) }
    }

    pub fn spend(&self, steps: usize) -> Result<(), Exhausted> {
        self.spent.set(self.spent.get() + steps as u64);
        self.budget.spend(steps.div_ceil(STEPS_PER_BUDGET_STEP))
    }

    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    /// The steps that are left before a deadline.
    pub fn left(&self, deadline: u64) -> u64 {
        deadline.saturating_sub(self.spent())
    }

    /// The deadline that allows this share of the steps that are left before another.
    pub fn share(&self, share: f64, deadline: u64) -> u64 {
        self.spent() + (share * self.left(deadline) as f64) as u64
    }

    /// Reports how many numbers the tables have that are about to be made.
    pub fn hold(&self, cells: usize) -> Result<(), Exhausted> {
        self.budget.hold(self.held + cells * size_of::<f32>())
    }
}
