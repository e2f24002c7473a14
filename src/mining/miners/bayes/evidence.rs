//! The terms of a prior's evidence, remembered so that the search seldom takes a logarithm.

use std::cell::Cell;

use super::model::Model;
use super::prior::Prior;
use super::tree::Tally;
use crate::base::stats::log_rising;

/// No table has more entries, so that all of them stay in the processor's cache.
const MAX_ENTRIES: usize = 1 << 15;

/// It is the golden section of that, so its multiples spread evenly.
const STRIDE: u64 = 20_251;

/// The latest values of a function, each in the place that its argument's hash names.
struct Memo(Vec<Cell<(u64, f64)>>);

impl Memo {
    fn new(entries: usize) -> Self {
        Self(vec![Cell::new((u64::MAX, 0.0)); entries.min(MAX_ENTRIES).next_power_of_two()])
    }

    #[inline]
    fn get(&self, key: u64, compute: impl FnOnce() -> f64) -> f64 {
        // Keys that differ only in their lower half stay neighbours.
        let hash = key.wrapping_add((key >> 32) * STRIDE);
        let entry = &self.0[hash as usize & (self.0.len() - 1)];
        if entry.get().0 != key {
            entry.set((key, compute()));
        }
        entry.get().1
    }
}

/// Every figure is a natural logarithm.
pub(super) struct Evidence {
    pub prior: Prior,
    supports: Memo,
    labels: Memo,
    stops: Memo,
    tickets: Memo,
    /// The effort on values that were not remembered.
    steps: Cell<usize>,
}

impl Evidence {
    /// `size` is about the number of different counts that will be asked for.
    pub fn new(prior: Prior, size: usize) -> Self {
        let [supports, labels, stops, tickets] =
            [8 * size, size, size, size.min(256)].map(Memo::new);
        Self { prior, supports, labels, stops, tickets, steps: Cell::new(0) }
    }

    /// The steps of effort since this was last asked.
    pub fn take_steps(&self) -> usize {
        self.steps.take()
    }

    pub fn bytes(&self) -> usize {
        let memos = [&self.supports, &self.labels, &self.stops, &self.tickets];
        memos.iter().map(|memo| size_of_val(&memo.0[..])).sum()
    }

    /// What a state gives by itself. Each of its labels adds [`Evidence::of_label`].
    #[inline]
    pub fn of_state(&self, tally: Tally) -> f64 {
        let ending = if tally.stops > 0 { 1 } else { 2 * u64::from(tally.rejects) };
        let key = (3 * u64::from(tally.labels) + ending) << 32 | u64::from(tally.visits);
        let stops = || log_rising(self.prior.stop_weight(), tally.stops);
        let support = || {
            self.steps.set(self.steps.get() + self.prior.steps_for_support());
            self.prior.log_support(tally)
        };
        self.supports.get(key, support) + self.stops.get(tally.stops.into(), stops)
    }

    #[inline]
    pub fn of_label(&self, count: u32) -> f64 {
        self.labels.get(count.into(), || log_rising(self.prior.label_weight, count))
    }

    /// The tickets of a target that so many transitions lead to already.
    #[inline]
    pub fn of_target(&self, entries: u32) -> f64 {
        self.tickets.get(entries.into(), || self.prior.log_tickets(entries))
    }

    /// The chance of the model and the positive traces together.
    pub fn of_model(&self, model: &Model) -> f64 {
        let states: f64 = model.states.iter().map(|&tally| self.of_state(tally)).sum();
        let edges: f64 = model.edges.iter().map(|edge| self.of_label(edge.count)).sum();
        states + edges + self.prior.log_targets(model)
    }
}
