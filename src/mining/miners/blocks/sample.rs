//! The runs of one block, and a quick guess at how long their description will be.

use super::bits::{ITEM, STEP, log2, times_log2};
use super::forest::Item;

/// Items, and how much they count.
pub(super) type Run<'a> = (&'a [Item], u32);

/// Distinct runs, in order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Sample<'a>(Vec<Run<'a>>);

impl<'a> FromIterator<Run<'a>> for Sample<'a> {
    fn from_iter<I: IntoIterator<Item = Run<'a>>>(runs: I) -> Self {
        let mut runs: Vec<_> = runs.into_iter().collect();
        runs.sort_unstable_by_key(|&(items, _)| items);
        runs.dedup_by(|next, kept| {
            let is_same = next.0 == kept.0;
            kept.1 += if is_same { next.1 } else { 0 };
            is_same
        });
        Self(runs)
    }
}

impl<'a> std::ops::Deref for Sample<'a> {
    type Target = [Run<'a>];

    fn deref(&self) -> &[Run<'a>] {
        &self.0
    }
}

impl<'a> Sample<'a> {
    /// The items that every run starts with, and those that every run ends with, as far as each
    /// comes only there and so can be in no loop.
    pub fn fixed_ends(&self) -> (&'a [Item], &'a [Item]) {
        let first = self[0].0;
        let shortest = self.iter().map(|(items, _)| items.len()).min().unwrap_or(0);
        let is_fixed = |place: &dyn Fn(&[Item]) -> usize| {
            let item = first[place(first)];
            self.iter().all(|(items, _)| items[place(items)] == item)
                && self
                    .iter()
                    .all(|(items, _)| items.iter().filter(|&&other| other == item).count() == 1)
        };
        let before = (0..shortest).take_while(|&at| is_fixed(&|_| at)).count();
        let after = (1..=shortest - before)
            .take_while(|&back| is_fixed(&|items| items.len() - back))
            .count();
        (&first[..before], &first[first.len() - after..])
    }

    pub fn weight(&self) -> u32 {
        self.iter().map(|&(_, weight)| weight).sum()
    }

    pub fn size(&self) -> usize {
        self.iter().map(|(items, _)| 1 + items.len()).sum()
    }
}

/// A sample whose items are numbered from 1. The number 0 is the start or the end of a run.
pub(super) struct Compact {
    pub runs: Vec<(Vec<u32>, u32)>,
    /// One more than the largest number.
    pub width: usize,
}

impl Compact {
    pub fn new(sample: &Sample) -> Self {
        let mut numbers = rustc_hash::FxHashMap::default();
        let mut number = |&item: &Item| {
            let fresh = numbers.len() as u32 + 1;
            *numbers.entry(item).or_insert(fresh)
        };
        let runs = sample
            .iter()
            .map(|&(items, weight)| (items.iter().map(&mut number).collect(), weight))
            .collect();
        Self { runs, width: numbers.len() + 1 }
    }
}

/// How often each item follows each other in some runs of a [`Compact`] sample.
pub(super) struct Chain {
    width: usize,
    counts: Vec<u32>,
    used: Vec<u32>,
    totals: Vec<u32>,
}

impl Chain {
    pub fn new(width: usize) -> Self {
        Self { width, counts: vec![0; width * width], used: Vec::new(), totals: vec![0; width] }
    }

    pub fn clear(&mut self) {
        self.used.drain(..).for_each(|cell| self.counts[cell as usize] = 0);
        self.totals.fill(0);
    }

    #[inline]
    pub fn add(&mut self, run: &[u32], weight: u32) {
        let mut from = 0;
        for &to in run {
            self.add_step(from, to, weight);
            from = to;
        }
        self.add_step(from, 0, weight);
    }

    #[inline]
    pub fn add_step(&mut self, from: u32, to: u32, weight: u32) {
        if weight == 0 {
            return;
        }
        let cell = from as usize * self.width + to as usize;
        if self.counts[cell] == 0 {
            self.used.push(cell as u32);
        }
        self.counts[cell] += weight;
        self.totals[from as usize] += weight;
    }

    #[inline]
    pub fn has(&self, from: u32, to: u32) -> bool {
        self.counts[from as usize * self.width + to as usize] > 0
    }

    /// How many runs it has counted.
    pub fn runs(&self) -> u32 {
        self.totals[0]
    }

    pub fn steps(&self) -> impl Iterator<Item = (u32, u32)> {
        self.used.iter().map(|&cell| (cell / self.width as u32, cell % self.width as u32))
    }

    /// What one more step would cost. One that was never seen is dear, but possible.
    #[inline]
    pub fn step_bits(&self, from: u32, to: u32) -> f64 {
        const UNSEEN: u32 = 16;
        let count = self.counts[from as usize * self.width + to as usize];
        log2(
            UNSEEN.saturating_mul(self.totals[from as usize]).saturating_add(8 * self.width as u32),
        ) - log2(UNSEEN.saturating_mul(count).saturating_add(1))
    }

    /// The length of a description of the runs by these counts, the counts included.
    pub fn bits(&self) -> f64 {
        let rows = self.totals.iter().filter(|&&total| total > 0);
        let by_row: f64 = rows.map(|&total| times_log2(total) + ITEM - STEP).sum();
        by_row
            + self
                .used
                .iter()
                .map(|&cell| STEP - times_log2(self.counts[cell as usize]))
                .sum::<f64>()
    }
}
