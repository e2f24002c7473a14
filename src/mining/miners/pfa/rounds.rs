//! Improves one candidate round by round, for as long as the held-out traces bear it out.

use super::batch::{Batch, Trace};
use super::counts::Counts;
use super::merging::merged;
use super::splitting::{Wiring, split};
use super::training::{Care, Trainer};
use crate::base::budget::Exhausted;

/// The events in a batch of the first stage. Smaller batches are so noisy that states die.
const FIRST_BATCH_EVENTS: usize = 5000;
/// A stage's batches are so many times as large as those of the stage before.
pub(super) const GROWTH: usize = 4;
/// With fewer batches, one batch and momentum are as fast, and have no noise.
const LEAST_BATCHES: usize = 6;

/// The bold and the settling updates on entering a stage.
const UPDATES_ON_ENTRY: (usize, usize) = (0, 12);
/// Those after a split, in which the halves have to find their difference.
const UPDATES_AFTER_SPLIT: (usize, usize) = (60, 8);
/// Those after a merge.
const UPDATES_AFTER_MERGE: (usize, usize) = (0, 5);
/// Those of a round that neither splits nor merges.
const UPDATES_AT_FIXED_SIZE: (usize, usize) = (100, 20);
/// A round costs about so many times the updates on entry.
const ROUND_PER_ENTRY: u64 = 8;
/// A round on all training traces costs about so many exact forward passes over them.
const ROUND_PER_PASS: u64 = 40;
/// A state is mostly merged with one other at a time, so it takes two times to join three or four.
const MERGES_PER_ROUND: usize = 2;

/// A round fails unless it gains so many nats on the held-out traces.
const LEAST_GAIN: f64 = 2.0;
/// However cheap they are, no more rounds may fail in a row.
const MOST_FAILURES: usize = 8;
/// Failed rounds are cheap while they have cost less than one part in so many of the allowance.
const CHEAP_PARTS: u64 = 100;
/// Each state takes so many nats off a score, so that the smaller of two equal models wins.
const HANDICAP_OF_STATE: f64 = 0.1;
/// A candidate of fixed size loses so many more. The others have yet to gain by their refit, and
/// end with far fewer transitions.
const HANDICAP_OF_FIXED_SIZE: f64 = 5.0;

/// The training traces in batches of one size. Small batches find the rough structure at little
/// cost, and large ones find rare states and fine differences.
pub(super) struct Stage<'a> {
    batches: Vec<Batch<'a>>,
    /// Merges are judged on these larger batches, and the counts stand for one of them.
    pub judges: Vec<Batch<'a>>,
    /// So many rounds may fail in a row, unless they are cheap.
    patience: usize,
    /// Whether the noise of its batches can hide the gain of new states.
    is_rough: bool,
}

impl<'a> Stage<'a> {
    /// The last stage has one batch of all the traces.
    pub fn all(traces: &[Trace<'a>]) -> Vec<Self> {
        let events: usize = traces.iter().map(|trace| trace.len()).sum();
        let first = (FIRST_BATCH_EVENTS * traces.len()).div_ceil(events);
        let sizes = std::iter::successors(Some(first), |size| Some(size * GROWTH));
        let sizes = sizes.take_while(|size| size * LEAST_BATCHES <= traces.len());
        let stage = |(number, size)| Self {
            batches: Batch::several(traces, size),
            judges: Batch::several(traces, size * GROWTH),
            patience: match number {
                0 => 3,
                _ if size < traces.len() => 2,
                _ => 1,
            },
            is_rough: number == 0 && size < traces.len(),
        };
        sizes.chain([traces.len()]).enumerate().map(stage).collect()
    }
}

/// How the number of a candidate's states may change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Size {
    Fixed,
    /// A split may give up to `split` states, of which up to `kept` are left after merging.
    Free {
        split: usize,
        kept: usize,
    },
}

/// The best model of one kind so far.
pub(super) struct Candidate {
    pub counts: Counts,
    pub size: Size,
    /// The logarithm of the chance of the held-out traces, less a handicap.
    pub score: f64,
}

pub(super) struct Rounds<'a> {
    pub trainer: Trainer<'a>,
    pub held_out: Batch<'a>,
}

impl Rounds<'_> {
    /// Makes rounds until too many fail, or the next would end well after the deadline.
    pub fn improve(
        &mut self,
        best: &mut Candidate,
        stage: &Stage,
        deadline: u64,
    ) -> Result<(), Exhausted> {
        let effort = self.trainer.effort;
        let before = effort.spent();
        best.counts.rescale(stage.judges[0].traces as f32);
        self.train(&mut best.counts, stage, UPDATES_ON_ENTRY)?;
        let mut cost = ROUND_PER_ENTRY * (effort.spent() - before);
        best.score = self.score(&best.counts, best.size)?;

        // A round goes on from the last one even if that failed, which gets it past some dead ends.
        let mut counts = best.counts.clone();
        let mut most_states = counts.shape.states;
        let (mut failures, mut wasted) = (0, 0);
        while cost / 2 < effort.left(deadline) {
            let before = effort.spent();
            self.round(&mut counts, best.size, stage, failures)?;
            let score = self.score(&counts, best.size)?;
            cost = effort.spent() - before;
            let has_grown = stage.is_rough && counts.shape.states > most_states;
            most_states = most_states.max(counts.shape.states);
            if has_grown || score > best.score + LEAST_GAIN {
                (failures, wasted) = (0, 0);
            } else {
                failures += 1;
                wasted += cost;
            }
            if score > best.score {
                best.counts.clone_from(&counts);
                best.score = score;
            }
            let is_cheap = wasted < effort.allowance / CHEAP_PARTS;
            if failures >= if is_cheap { MOST_FAILURES } else { stage.patience } {
                break;
            }
        }
        Ok(())
    }

    /// About what a round on all training traces would cost.
    pub fn cost_of_full_round(&mut self, counts: &Counts, first: &Stage) -> Result<u64, Exhausted> {
        let before = self.trainer.effort.spent();
        self.trainer.score(counts, &first.batches[0])?;
        let pass = (self.trainer.effort.spent() - before) * first.batches.len() as u64;
        Ok(ROUND_PER_PASS * pass)
    }

    fn round(
        &mut self,
        counts: &mut Counts,
        size: Size,
        stage: &Stage,
        failures: usize,
    ) -> Result<(), Exhausted> {
        let Size::Free { split: most, kept } = size else {
            return self.train(counts, stage, UPDATES_AT_FIXED_SIZE);
        };
        let wiring = if failures % 2 == 1 { Wiring::Layers } else { Wiring::Random };
        *counts = split(counts, most - counts.shape.states, wiring, &mut self.trainer.stream);
        // After a failure the halves get up to twice as long, since a faint difference grows slowly.
        let (bold, settling) = UPDATES_AFTER_SPLIT;
        self.train(counts, stage, (bold + bold * failures.min(2) / 2, settling))?;
        for merges in 1.. {
            let judge = self.trainer.next_of(&stage.judges);
            let ranked = self.trainer.merges(counts, judge, Care::ROUGH.price)?;
            let states = counts.shape.states;
            *counts = merged(counts, &ranked, kept);
            let has_merged = counts.shape.states < states;
            self.train(counts, stage, UPDATES_AFTER_MERGE)?;
            if !has_merged || (merges >= MERGES_PER_ROUND && counts.shape.states <= kept) {
                break;
            }
        }
        Ok(())
    }

    fn train(
        &mut self,
        counts: &mut Counts,
        stage: &Stage,
        (bold, settling): (usize, usize),
    ) -> Result<(), Exhausted> {
        self.trainer.train(counts, &stage.batches, bold, settling)
    }

    fn score(&mut self, counts: &Counts, size: Size) -> Result<f64, Exhausted> {
        let mut handicap = HANDICAP_OF_STATE * counts.shape.states as f64;
        if size == Size::Fixed {
            handicap += HANDICAP_OF_FIXED_SIZE;
        }
        Ok(self.trainer.score(counts, &self.held_out)? - handicap)
    }
}
