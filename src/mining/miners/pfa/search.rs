//! Lets three kinds of model compete on held-out traces.
//!
//! Two grow from a Markov chain by splitting states, one in each [`Form`]. The third has a fixed
//! number of states and starts at random. It wins where the source has so many faint differences
//! that no single split pays.

use super::batch::{Batch, Trace};
use super::counts::{Counts, Form, Shape};
use super::effort::Effort;
use super::lanes::LANES;
use super::passes::MAX_STATES;
use super::refit::refit;
use super::rounds::{Candidate, GROWTH, Rounds, Size, Stage};
use super::sample::Sample;
use super::training::Trainer;
use crate::base::budget::Exhausted;
use crate::base::random::{Seed, Stream};

/// One trace in so many is held out.
const HELD_OUT_PARTS: usize = 10;
/// A larger part, one in so many, is held out while that gives fewer than `FEW_HELD_OUT` traces.
const HELD_OUT_PARTS_OF_FEW: usize = 5;
const FEW_HELD_OUT: usize = 200;

/// The states of the candidate of fixed size.
const FIXED_STATES: usize = 48;
/// States are limited so that no table has more numbers than this, if that can be done.
const MOST_CELLS: usize = 3_000_000;

/// The share of the allowance for the competition. The rest is kept for the refit.
const SHARE_OF_STAGES: f64 = 0.75;
/// A candidate is dropped if it is so many nats a trace behind after the first stage. The margin
/// shrinks from stage to stage, as the noise of the batches does.
const FIRST_MARGIN: f64 = 0.01;
/// The margin over all held-out traces is wider by so many nats.
const LEAST_MARGIN: f64 = 2.0;

/// The counts of the best model that is found. There must be a trace.
pub(super) fn best_counts(
    sample: &Sample,
    most_states: usize,
    seed: Seed,
    effort: &Effort,
) -> Result<Counts, Exhausted> {
    let mut stream = seed.stream();
    let traces = sample.drawn(&mut stream);
    let (held_out, training) = hold_out(&traces);
    let stages = Stage::all(training);
    let all = Batch::new(&traces);
    let room = Room { labels: sample.labels(), longest: all.longest, most_states };
    let candidates = room.candidates(&stages, &mut stream, effort)?;
    let trainer = Trainer::new(effort, stream);
    let mut rounds = Rounds { trainer, held_out: Batch::new(held_out) };
    let winner = compete(candidates, &stages, &mut rounds)?;
    refit(winner, &all, &mut rounds.trainer)
}

/// The held-out traces and the training traces. Too few to part serve as both.
fn hold_out<'a>(traces: &'a [Trace<'a>]) -> (&'a [Trace<'a>], &'a [Trace<'a>]) {
    let few = (traces.len() / HELD_OUT_PARTS_OF_FEW).min(FEW_HELD_OUT);
    match few.max(traces.len() / HELD_OUT_PARTS) {
        0 => (traces, traces),
        count => traces.split_at(count),
    }
}

/// What limits the size of a model.
struct Room {
    labels: usize,
    /// The length of the longest trace.
    longest: usize,
    most_states: usize,
}

impl Room {
    /// The largest shape that has up to so many states, and whose tables are not too large.
    fn shape(&self, form: Form, states: usize) -> Shape {
        let shape = |states| Shape { states, labels: self.labels, form };
        let fits = |shape: &Shape| {
            shape.cells() <= MOST_CELLS
                && (self.longest * shape.width() <= MOST_CELLS || shape.states <= LANES)
        };
        (2..=states).rev().map(shape).find(fits).unwrap_or(shape(1))
    }

    fn candidates(
        &self,
        stages: &[Stage],
        stream: &mut Stream,
        effort: &Effort,
    ) -> Result<Vec<Candidate>, Exhausted> {
        effort.hold(3 * self.shape(Form::Free, MAX_STATES.min(self.labels)).cells())?;
        let training = &stages[stages.len() - 1].judges[0];
        let candidate = |counts, size| Candidate { counts, size, score: f64::NEG_INFINITY };
        let mut candidates = Vec::from([Form::Tied, Form::Free].map(|form| {
            let split = self.shape(form, MAX_STATES.min(2 * self.most_states)).states;
            // A quarter of the room is left for the next split.
            let kept = self.most_states.min(split - split / 4);
            let chain = Counts::of_chain(self.shape(form, kept.min(self.labels)), training);
            candidate(chain, Size::Free { split, kept })
        }));
        // A log that is too small for several stages cannot show faint differences.
        if stages.len() > 1 {
            let shape = self.shape(Form::Free, FIXED_STATES.min(self.most_states));
            candidates.push(candidate(Counts::random(shape, stream), Size::Fixed));
        }
        Ok(candidates)
    }
}

fn compete(
    mut candidates: Vec<Candidate>,
    stages: &[Stage],
    rounds: &mut Rounds,
) -> Result<Candidate, Exhausted> {
    let effort = rounds.trainer.effort;
    let end = effort.share(SHARE_OF_STAGES, effort.allowance);
    let mut margin = FIRST_MARGIN * rounds.held_out.traces as f64;
    for (number, stage) in stages.iter().enumerate() {
        let is_last = number + 1 == stages.len();
        // The refit trains on all traces too, so that stage is only entered to split states.
        if is_last
            && number > 0
            && effort.left(end) < rounds.cost_of_full_round(&candidates[0].counts, &stages[0])?
        {
            break;
        }
        let end_of_stage = if is_last { end } else { effort.share(0.5, end) };
        for (waiting, candidate) in (1..=candidates.len()).rev().zip(&mut candidates) {
            let deadline = effort.share(1.0 / waiting as f64, end_of_stage);
            rounds.improve(candidate, stage, deadline)?;
        }
        candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
        let best = candidates[0].score;
        let grown = candidates.iter().find(|candidate| candidate.size != Size::Fixed);
        let best_grown = grown.map_or(best, |candidate| candidate.score);
        // The candidate of fixed size learns fastest at first. So it does not catch up once it is
        // behind, and its lead says little about the others.
        candidates.retain(|candidate| match candidate.size {
            Size::Fixed => candidate.score >= best,
            Size::Free { .. } => candidate.score >= best_grown - margin - LEAST_MARGIN,
        });
        margin /= GROWTH as f64;
    }
    Ok(candidates.swap_remove(0))
}
