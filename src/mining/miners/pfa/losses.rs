//! Estimates what the traces lose when two states are merged.
//!
//! It goes place by place: how much less likely is the trace if the two
//! states are one at this place alone? That is nothing if they have the same future, and also if
//! they have the same past.

use super::batch::{Batch, END};
use super::counts::Form;
use super::effort::Effort;
use super::lanes::{self, LANES, Lanes, Matrix, Term, greater, rough_log};
use super::model::Model;
use super::passes::{Draws, Forward, steps_at_place};
use crate::base::budget::Exhausted;

/// A pair is passed over at a place where both states have less weight than this.
const LEAST_WEIGHT: f32 = 0.01;
/// The share below which the forward pass thins a state.
const LEAST_SHARE: f32 = 1e-4;
/// The backward pass drops a state from which the rest of the trace is so much less likely than
/// from the mean state.
const LEAST_REST: f32 = 1e-3;
/// No place counts as if a merge made its trace less likely than this.
const LEAST_RATIO: f32 = 1e-4;
/// It stands in for a chance or a count of 0 in a divisor.
const TINY: f32 = 1e-20;
/// The losses of one state at one place cost as much as so many rows of a pass.
const ROWS_PER_STATE: usize = 8;

/// For each two states, how much the logarithm of the batch's chance falls if they are merged.
pub(super) fn losses(
    model: &Model,
    visits: &[f32],
    batch: &Batch,
    draws: &mut Draws,
    effort: &Effort,
) -> Result<Matrix, Exhausted> {
    let states = model.shape.states;
    // Each row has the share of its state in the visits of each pair that it is in.
    let mut shares = Matrix::zeros(states, states);
    for (own, other) in pairs(states).flat_map(|(a, b)| [(a, b), (b, a)]) {
        shares[(own, other)] = (visits[own] + TINY) / (visits[own] + visits[other] + 2.0 * TINY);
    }
    let mut losses = Matrix::zeros(states, states);
    let mut forward = Forward::new(model, batch.longest, LEAST_SHARE);
    let mut backward = Backward::new(model);
    let mut copies = vec![0.0; model.shape.width()];
    for variant in &batch.variants {
        forward.run(variant.trace, variant.shared, draws, effort)?;
        for (place, &label) in variant.trace.iter().enumerate().rev() {
            let here = backward.step(label as usize, forward.before.row(place));
            // A pair of two states that matter is met from both sides.
            for (state, copies) in copies.iter_mut().enumerate() {
                *copies = variant.copies * if here.matters(state) { 0.5 } else { 1.0 };
            }
            let mut rows = 0;
            for state in (0..states).filter(|&state| here.matters(state)) {
                let shares = shares.row(state).as_flattened();
                here.add_losses(state, shares, &copies, losses.row_mut(state).as_flattened_mut());
                rows += ROWS_PER_STATE;
            }
            effort.spend(2 * steps_at_place(model.shape, (rows + backward.terms.len()) / 2))?;
        }
    }
    for (a, b) in pairs(states) {
        losses[(a, b)] += losses[(b, a)];
        losses[(b, a)] = losses[(a, b)];
    }
    Ok(losses)
}

/// A backward pass that also follows the states in which the trace is unlikely to be.
struct Backward<'a> {
    model: &'a Model,
    /// See [`Place::rest`].
    rest: Vec<Lanes>,
    /// See [`Place::onward`].
    onward: Vec<Lanes>,
    scratch: Vec<Lanes>,
    terms: Vec<Term>,
}

impl<'a> Backward<'a> {
    fn new(model: &'a Model) -> Self {
        let row = vec![[0.0; LANES]; model.shape.width() / LANES];
        Self { model, rest: row.clone(), onward: row.clone(), scratch: row, terms: Vec::new() }
    }

    /// Goes back over one label, at a place where the forward pass has found `before`.
    fn step<'b>(&'b mut self, label: usize, before: &'b [Lanes]) -> Place<'b> {
        let shape = self.model.shape;
        self.terms.clear();
        if label == END {
            self.onward.fill([1.0; LANES]);
        } else {
            let rows = (shape.block_of(label)..).zip(self.rest.as_flattened().iter().copied());
            self.terms.extend(rows.filter(|&(_, rest)| rest > LEAST_REST));
            self.model.arrivals.combine(&self.terms, &mut self.onward);
        }
        let emissions = self.model.emissions.row(label);
        self.rest.copy_from_slice(&self.onward);
        lanes::multiply(&mut self.rest, emissions);
        let mean = lanes::product_and_total(before, &self.rest, &mut self.scratch);
        let factor = 1.0 / greater(mean, TINY);
        lanes::scale(&mut self.rest, factor);
        lanes::scale(&mut self.onward, if shape.form == Form::Tied { factor } else { 0.0 });
        Place {
            before: before.as_flattened(),
            rest: self.rest.as_flattened(),
            emissions: emissions.as_flattened(),
            onward: self.onward.as_flattened(),
        }
    }
}

/// What the two passes know of each state at one place of a trace.
struct Place<'a> {
    /// Its chance, given the labels before the place.
    before: &'a [f32],
    /// The chance of the rest of the trace from it, as a multiple of the mean of that chance.
    rest: &'a [f32],
    /// Its chance of the label at the place.
    emissions: &'a [f32],
    /// In the tied form, `rest` without the factor `emissions`. In the free form it is 0.
    onward: &'a [f32],
}

impl Place<'_> {
    fn matters(&self, state: usize) -> bool {
        self.before[state] * (1.0 + self.rest[state]) > LEAST_WEIGHT
    }

    /// Adds the loss of merging `state` with each other one, in which it would have these `shares`.
    #[inline(never)]
    fn add_losses(&self, state: usize, shares: &[f32], copies: &[f32], losses: &mut [f32]) {
        // Slices of one length let the compiler drop the checks of bounds, and so vectorise.
        let width = losses.len();
        let rows = [self.before, self.rest, self.emissions, self.onward, shares, copies];
        let [before, rest, emissions, onward, shares, copies] = rows.map(|row| &row[..width]);
        let [own_before, own_rest, own_emission, own_onward] =
            [before, rest, emissions, onward].map(|row| row[state]);
        for other in 0..width {
            let (own_share, other_share) = (shares[other], 1.0 - shares[other]);
            let gained = own_share * before[other] - other_share * own_before;
            // In the tied form, a merge also loses what the label says about the next state.
            let link = (own_emission - emissions[other]) * (own_onward - onward[other]);
            let unlinked = (own_before + before[other]) * own_share * other_share * link;
            let ratio = 1.0 + gained * (own_rest - rest[other]) - unlinked;
            losses[other] -= copies[other] * rough_log(greater(ratio, LEAST_RATIO));
        }
    }
}

/// Each two states, once.
pub(super) fn pairs(states: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..states).flat_map(|a| (0..a).map(move |b| (a, b)))
}
