//! Improves the counts of one model, by expectation and maximisation.

use super::batch::Batch;
use super::counts::Counts;
use super::effort::Effort;
use super::losses::losses;
use super::merging::{self, Merge, Price};
use super::model::{Model, Prior};
use super::passes::{self, Draws, Thinning};
use crate::base::budget::Exhausted;
use crate::base::random::Stream;

/// The share of the counts that one of several batches gets.
const STEP_SIZE: f32 = 0.9;
/// With this momentum, an update on all traces goes about ten times as far.
const MOMENTUM: f32 = 0.9;
/// Training has converged when so many updates in a row give about the same chance.
const SETTLED_UPDATES: usize = 5;
/// Chances are about the same if they differ by fewer nats.
const SETTLED_NATS: f64 = 0.3;
/// What an update costs however small its tables are.
const STEPS_PER_UPDATE: usize = 1000;
/// An update goes over its tables several times.
const STEPS_PER_CELL: usize = 3;
/// The most tables of a model's size that exist at once, among them those of its rivals.
const TABLES: usize = 10;

/// How carefully a model is trained.
#[derive(Clone, Copy, Debug)]
pub(super) struct Care {
    pub prior: Prior,
    pub thinning: Thinning,
    pub price: Price,
}

impl Care {
    /// While states are sought, transitions must be free to appear, and states that show any
    /// promise are kept.
    pub const ROUGH: Self = Self {
        prior: Prior { discount: 0.0, floor: 0.5 },
        thinning: Thinning { forward: 1e-3, backward: 0.03 },
        price: Price { of_state: 2.0, of_parameter: 0.5 },
    };

    /// At the end, what is left of the error comes from parameters that only fit noise. Each of
    /// those gains half a nat on average.
    pub const FINE: Self = Self {
        prior: Prior { discount: 1.5, floor: 0.1 },
        thinning: Thinning { forward: 1e-4, backward: 0.005 },
        price: Price { of_state: 5.0, of_parameter: 1.5 },
    };
}

pub(super) struct Trainer<'a> {
    pub effort: &'a Effort<'a>,
    pub stream: Stream,
    draws: Draws,
    /// The number of batches that it has taken.
    turn: usize,
}

impl<'a> Trainer<'a> {
    pub fn new(effort: &'a Effort<'a>, mut stream: Stream) -> Self {
        Self { effort, draws: Draws::new(&mut stream), stream, turn: 0 }
    }

    pub fn next_of<'b>(&mut self, batches: &'b [Batch]) -> &'b Batch<'b> {
        self.turn += 1;
        &batches[self.turn % batches.len()]
    }

    /// The model for a pass over the batch.
    fn model(&self, counts: &Counts, prior: Prior, batch: &Batch) -> Result<Model, Exhausted> {
        let shape = counts.shape;
        let along = passes::cells_along(shape, batch);
        self.effort.hold(TABLES * shape.cells() + along)?;
        self.effort.spend(STEPS_PER_UPDATE + STEPS_PER_CELL * (shape.cells() + along))?;
        Ok(Model::estimate(counts, prior))
    }

    fn expect(
        &mut self,
        counts: &Counts,
        batch: &Batch,
        care: Care,
    ) -> Result<(Counts, f64), Exhausted> {
        let model = self.model(counts, care.prior, batch)?;
        passes::expected_counts(&model, batch, care.thinning, &mut self.draws, self.effort)
    }

    /// Makes `bold` updates and then `settling` ones, each on the next batch. The latter are ever
    /// smaller, which averages out the noise of the batches.
    pub fn train(
        &mut self,
        counts: &mut Counts,
        batches: &[Batch],
        bold: usize,
        settling: usize,
    ) -> Result<(), Exhausted> {
        if let [all] = batches {
            // With momentum and without noise, fewer updates do as much.
            return self.converge(
                counts,
                all,
                (bold + settling) / 2,
                self.effort.allowance,
                Care::ROUGH,
            );
        }
        let settling = (0..settling).map(|update| 2.0 / (update + 4) as f32);
        for share in std::iter::repeat_n(STEP_SIZE, bold).chain(settling) {
            let batch = self.next_of(batches);
            let (news, _) = self.expect(counts, batch, Care::ROUGH)?;
            counts.blend(&news, share);
            if self.effort.left(self.effort.allowance) == 0 {
                break;
            }
        }
        Ok(())
    }

    /// Makes up to so many updates on one batch, with Nesterov's momentum. It makes one even if the
    /// deadline has passed.
    pub fn converge(
        &mut self,
        counts: &mut Counts,
        batch: &Batch,
        updates: usize,
        deadline: u64,
        care: Care,
    ) -> Result<(), Exhausted> {
        counts.rescale(batch.traces as f32);
        let mut ahead = counts.clone();
        let mut history = Vec::new();
        for update in 0..updates {
            let (news, log_chance) = self.expect(&ahead, batch, care)?;
            ahead.clone_from(&news);
            ahead.extrapolate(counts, MOMENTUM.min(update as f32 / (update + 2) as f32));
            *counts = news;
            history.push(log_chance);
            let is_close = |earlier: &f64| (earlier - log_chance).abs() < SETTLED_NATS;
            let recent = history.last_chunk::<SETTLED_UPDATES>();
            if recent.is_some_and(|it| it.iter().all(is_close)) || self.effort.left(deadline) == 0 {
                break;
            }
        }
        Ok(())
    }

    /// Every merge, in the order of what it would lose on the batch.
    pub fn merges(
        &mut self,
        counts: &Counts,
        batch: &Batch,
        price: Price,
    ) -> Result<Vec<Merge>, Exhausted> {
        let model = self.model(counts, Prior::SLIGHT, batch)?;
        let losses = losses(&model, &counts.visits(), batch, &mut self.draws, self.effort)?;
        Ok(merging::ranked(counts, &losses, price))
    }

    /// The logarithm of the batch's chance.
    pub fn score(&mut self, counts: &Counts, batch: &Batch) -> Result<f64, Exhausted> {
        let model = self.model(counts, Prior::SLIGHT, batch)?;
        passes::log_chance(&model, batch, &mut self.draws, self.effort)
    }
}
