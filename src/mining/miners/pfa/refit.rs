//! Fits the winner to all traces, and rids it of the states and transitions that only fit noise.

use super::batch::Batch;
use super::counts::Counts;
use super::merging::merged;
use super::rounds::{Candidate, Size};
use super::training::{Care, Trainer};
use crate::base::budget::Exhausted;

/// The most updates at the start, and after each merge.
const UPDATES: usize = 25;
/// The candidate of fixed size has more parameters than the traces can fix, so it would overfit
/// if it were trained for long.
const UPDATES_AT_FIXED_SIZE: usize = 8;
/// No more merges are tried after so many have failed in a row.
const MOST_FAILURES: usize = 4;

pub(super) fn refit(
    winner: Candidate,
    all: &Batch,
    trainer: &mut Trainer,
) -> Result<Counts, Exhausted> {
    let effort = trainer.effort;
    let mut counts = winner.counts;
    if winner.size == Size::Fixed {
        let care = Care { prior: Care::ROUGH.prior, ..Care::FINE };
        trainer.converge(&mut counts, all, UPDATES_AT_FIXED_SIZE, effort.allowance, care)?;
        return Ok(counts);
    }
    settle(&mut counts, all, trainer)?;
    while let Some(smaller) = shrunk(&counts, all, trainer)? {
        counts = smaller;
        if effort.left(effort.allowance) == 0 {
            return Ok(counts);
        }
    }
    settle(&mut counts, all, trainer)?;
    Ok(counts)
}

/// Trains with up to half of the effort that is left.
fn settle(counts: &mut Counts, all: &Batch, trainer: &mut Trainer) -> Result<(), Exhausted> {
    let deadline = trainer.effort.share(0.5, trainer.effort.allowance);
    trainer.converge(counts, all, UPDATES, deadline, Care::FINE)
}

/// A model with fewer states that is worth more, if one is found.
fn shrunk(
    counts: &Counts,
    all: &Batch,
    trainer: &mut Trainer,
) -> Result<Option<Counts>, Exhausted> {
    let states = counts.shape.states;
    let merges = trainer.merges(counts, all, Care::FINE.price)?;
    let mut smaller = merged(counts, &merges, states);
    if smaller.shape.states < states {
        settle(&mut smaller, all, trainer)?;
        return Ok(Some(smaller));
    }
    // An estimate is too high where other states can take over, as when a state is a blend of two
    // others. Only training shows that.
    let worth_before = worth(counts, all, trainer)?;
    for &merge in merges.iter().take(MOST_FAILURES) {
        if trainer.effort.left(trainer.effort.allowance) == 0 {
            break;
        }
        let mut smaller = merged(counts, &[merge], states - 1);
        settle(&mut smaller, all, trainer)?;
        if worth(&smaller, all, trainer)? > worth_before {
            return Ok(Some(smaller));
        }
    }
    Ok(None)
}

/// The logarithm of the chance of all traces, less the price of the model.
fn worth(counts: &Counts, all: &Batch, trainer: &mut Trainer) -> Result<f64, Exhausted> {
    Ok(trainer.score(counts, all)? - Care::FINE.price.of_model(counts))
}
