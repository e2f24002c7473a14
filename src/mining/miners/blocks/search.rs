//! The search for the shape that describes a sample in the fewest bits.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::bits::choice_bits;
use super::sample::{Compact, Sample};
use super::shape::{ShapeId, Shapes};
use super::splits::{FEW_PIVOTS, MAX_PIVOTS, Split, bytes_to_propose, propose};
use crate::base::budget::{Budget, Exhausted};

/// Splits inside each other, since the search recurses.
const MAX_DEPTH: usize = 60;
/// Different items in a sample, since guesses take a table of all pairs.
const MAX_WIDTH: usize = 1000;
const BASE_ALLOWANCE: usize = 1_500_000;
const ALLOWANCE_PER_ITEM: usize = 100;
/// Large samples are mostly flat logs without block structure, where more work gains little.
const MAX_ALLOWANCE: usize = 4_000_000;
/// How many allowances a body may use up before its remaining runs are just listed.
const PATIENCE: usize = 20;

/// A shape, with the bits that it needs to tell the runs of a sample.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fit {
    pub shape: ShapeId,
    pub run_bits: f64,
    /// Those of the shape as well.
    pub bits: f64,
}

impl Fit {
    pub fn or_better(self, other: Self) -> Self {
        if other.bits < self.bits { other } else { self }
    }
}

struct Known {
    splits: Rc<[Split]>,
    /// With the most careful search that it has had.
    best: (Fit, Care),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Care {
    /// Follows the best guess at each split.
    Quick,
    /// Tries several splits quickly, and goes on from the best.
    Thorough,
}

pub(super) struct Search<'a> {
    pub shapes: Shapes,
    pub budget: &'a Budget,
    known: FxHashMap<Sample<'a>, Known>,
    /// Counted in steps and not in time, so that the result is the same on every machine.
    work: usize,
    allowance: usize,
    depth: usize,
    bytes: usize,
}

impl<'a> Search<'a> {
    /// `bytes` are those that the caller holds.
    pub fn new(bytes: usize, budget: &'a Budget) -> Self {
        Self {
            shapes: Shapes::new(),
            budget,
            known: FxHashMap::default(),
            work: 0,
            allowance: 0,
            depth: 0,
            bytes,
        }
    }

    /// Starts on a new body. Past its allowance the search gets quick, at twice that it mends no
    /// more and tries few splits, and far past it, it gives up on finding structure.
    pub fn allow_for(&mut self, sample: &Sample) {
        self.work = 0;
        self.allowance = MAX_ALLOWANCE.min(BASE_ALLOWANCE + ALLOWANCE_PER_ITEM * sample.size());
    }

    pub fn is_worn_out(&self) -> bool {
        self.work > 2 * self.allowance
    }

    pub fn fit(&self, shape: ShapeId, run_bits: f64) -> Fit {
        Fit { shape, run_bits, bits: run_bits + self.shapes.bits(shape) }
    }

    /// The sample must not be empty.
    pub fn best(&mut self, sample: &Sample<'a>, care: Care) -> Result<Fit, Exhausted> {
        self.budget.spend(sample.size())?;
        if sample.len() == 1 || self.depth == MAX_DEPTH {
            return Ok(self.listing(sample));
        }
        let (before, after) = sample.fixed_ends();
        if before.len() + after.len() > 0 {
            let between = sample
                .iter()
                .map(|&(items, weight)| (&items[before.len()..items.len() - after.len()], weight));
            let between = self.best(&between.collect(), care)?;
            let parts = [self.shapes.literal(before), between.shape, self.shapes.literal(after)];
            let shape = self.shapes.list(&parts);
            return Ok(self.fit(shape, between.run_bits));
        }
        let care = if self.work < self.allowance { care } else { Care::Quick };
        let (splits, mut best) = match self.known.get(sample) {
            Some(Known { best: (fit, had), .. }) if *had >= care => return Ok(*fit),
            Some(known) => (known.splits.clone(), Some(known.best.0)),
            None => (self.shortlist(sample)?, None),
        };
        let mut chosen = splits.first().map(|split| (f64::INFINITY, split));
        for split in splits.iter().filter(|_| care == Care::Thorough) {
            let fit = self.joined(sample, split, Care::Quick)?;
            chosen = chosen.filter(|&(bits, _)| bits <= fit.bits).or(Some((fit.bits, split)));
            best = Some(best.unwrap_or(fit).or_better(fit));
        }
        let fit = match chosen {
            Some((_, split)) => self.joined(sample, split, care)?,
            None => self.listing(sample),
        };
        let best = best.unwrap_or(fit).or_better(fit);
        self.known.insert(sample.clone(), Known { splits, best: (best, care) });
        Ok(best)
    }

    /// The shape that has just these runs, as the branches of one choice.
    fn listing(&mut self, sample: &Sample) -> Fit {
        let branches: Vec<_> = sample.iter().map(|(items, _)| self.shapes.literal(items)).collect();
        let mut run_bits = 0.0;
        let mut before = sample[0].1;
        for &(_, weight) in &sample[1..] {
            run_bits += choice_bits(before, weight);
            before += weight;
        }
        let shape = self.shapes.alt(&branches);
        self.fit(shape, run_bits)
    }

    fn joined(&mut self, sample: &Sample<'a>, split: &Split, care: Care) -> Result<Fit, Exhausted> {
        let (parts, mut run_bits) = split.apply(sample);
        let mut shapes = Vec::new();
        self.depth += 1;
        for part in &parts {
            let fit = self.best(part, care)?;
            run_bits += fit.run_bits;
            shapes.push(fit.shape);
        }
        self.depth -= 1;
        let shape = match split {
            Split::List(_) => self.shapes.list(&shapes),
            Split::Alt(_) => self.shapes.alt(&shapes),
            Split::Loop(_) => self.shapes.looped(shapes[0]),
        };
        Ok(self.fit(shape, run_bits))
    }

    /// The best few splits of each kind.
    fn shortlist(&mut self, sample: &Sample) -> Result<Rc<[Split]>, Exhausted> {
        let compact = Compact::new(sample);
        if compact.width > MAX_WIDTH || self.work > PATIENCE * self.allowance {
            return Ok(Rc::new([]));
        }
        let pivots = if self.is_worn_out() { FEW_PIVOTS } else { MAX_PIVOTS };
        let work = sample.size() * compact.width.min(pivots);
        self.work += work;
        self.bytes += 200 + 50 * sample.len() + 2 * sample.size();
        self.budget.spend(work)?;
        self.budget.hold(self.bytes + self.shapes.bytes() + bytes_to_propose(&compact, pivots))?;
        let mut kept = propose(&compact, pivots);
        // Guesses undervalue taking off a few items that every run has, which is often right.
        for split in Split::common_ends(sample) {
            kept.extend((!kept.contains(&split)).then_some(split));
        }
        Ok(kept.into())
    }
}
