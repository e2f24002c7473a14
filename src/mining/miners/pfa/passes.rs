//! The forward and backward passes, which give the chances of traces and the expected counts.
//!
//! Most states are unlikely at any place in a trace. Both passes therefore thin their states at
//! random, in a way that keeps the means, and work only on the rows of those that are left.

use super::batch::{Batch, END, Trace};
use super::counts::{Counts, Shape};
use super::effort::Effort;
use super::lanes::{self, LANES, Matrix, Term};
use super::model::Model;
use crate::base::budget::Exhausted;
use crate::base::random::Stream;

/// A set of states is the bits of a `u128`.
pub(super) const MAX_STATES: usize = u128::BITS as usize;

/// A forward pass that thins only below this share is as good as exact.
pub(super) const SLIGHT_THINNING: f32 = 1e-6;

/// The shares of one trace below which a state is thinned. The chance that no state is left is at
/// most e^(−1 / share).
#[derive(Clone, Copy, Debug)]
pub(super) struct Thinning {
    /// A state that is dropped here cannot be found again, so this one is the smaller.
    pub forward: f32,
    /// The backward pass samples among the paths that the forward pass has left.
    pub backward: f32,
}

/// A table of random draws, which is read at ever new places. Fresh draws would cost more than
/// thinning saves.
pub(super) struct Draws {
    table: Vec<f32>,
    place: usize,
}

impl Draws {
    const PLACES: usize = 1024;

    pub fn new(stream: &mut Stream) -> Self {
        // Even steps have the right mean, which a thousand independent draws would miss.
        let steps = (0..Self::PLACES).map(|step| (step as f32 + 0.5) / Self::PLACES as f32);
        let mut table = Vec::from_iter(steps);
        stream.shuffle(&mut table);
        table.extend_from_within(..MAX_STATES);
        Self { table, place: 0 }
    }

    fn next(&mut self) -> &[f32] {
        // This congruential generator visits every place.
        self.place = (self.place * 205 + 1) % Self::PLACES;
        &self.table[self.place..]
    }
}

/// The forward pass along one trace. A row belongs to a place in the trace.
pub(super) struct Forward<'a> {
    model: &'a Model,
    least: f32,
    /// The chance of each state, given the labels before the place.
    pub before: Matrix,
    /// The same given the label at the place too, after thinning.
    pub after: Matrix,
    /// The chance of the labels before each place, as a factor and a logarithm.
    prefixes: Vec<(f64, f64)>,
    terms: Vec<Term>,
}

impl<'a> Forward<'a> {
    pub fn new(model: &'a Model, longest: usize, least: f32) -> Self {
        let mut before = Matrix::zeros(longest + 1, model.shape.states);
        let after = before.clone();
        before.row_mut(0).copy_from_slice(model.starts.row(0));
        let prefixes = vec![(1.0, 0.0); longest + 1];
        Self { model, least, before, after, prefixes, terms: Vec::new() }
    }

    /// The logarithm of the chance of a trace that has `shared` labels in common with the last.
    pub fn run(
        &mut self,
        trace: Trace,
        shared: usize,
        draws: &mut Draws,
        effort: &Effort,
    ) -> Result<f64, Exhausted> {
        let shape = self.model.shape;
        for (place, &label) in trace.iter().enumerate().skip(shared) {
            let label = label as usize;
            let after = self.after.row_mut(place);
            let emissions = self.model.emissions.row(label);
            let chance = lanes::product_and_total(self.before.row(place), emissions, after);
            let kept = lanes::thin(after, 1.0 / chance, self.least, draws.next());
            if label != END {
                let first = shape.block_of(label);
                let shares = after.as_flattened();
                self.terms.clear();
                self.terms.extend(lanes::members(kept).map(|state| (first + state, shares[state])));
                self.model.departures.combine(&self.terms, self.before.row_mut(place + 1));
            }
            self.prefixes[place + 1] = extended(self.prefixes[place], chance);
            effort.spend(steps_at_place(shape, self.terms.len()))?;
        }
        let (factor, logarithm) = self.prefixes[trace.len()];
        Ok(logarithm + libm::log(factor))
    }
}

/// A logarithm is slow, so one is taken only when the product is about to underflow.
fn extended((factor, logarithm): (f64, f64), chance: f32) -> (f64, f64) {
    let factor = factor * f64::from(chance);
    if factor > 1e-200 { (factor, logarithm) } else { (1.0, logarithm + libm::log(factor)) }
}

/// What a pass costs at one place, where it works on so many rows. The numbers fit measured times.
pub(super) fn steps_at_place(shape: Shape, rows: usize) -> usize {
    40 + (8 + rows) * (1 + shape.width() / LANES)
}

/// The numbers that the passes keep along the longest trace of a batch.
pub(super) fn cells_along(shape: Shape, batch: &Batch) -> usize {
    (batch.longest + 1) * (3 * shape.width() + 4)
}

/// The logarithm of the batch's chance.
pub(super) fn log_chance(
    model: &Model,
    batch: &Batch,
    draws: &mut Draws,
    effort: &Effort,
) -> Result<f64, Exhausted> {
    let mut forward = Forward::new(model, batch.longest, SLIGHT_THINNING);
    let mut sum = 0.0;
    for variant in &batch.variants {
        sum += f64::from(variant.copies)
            * forward.run(variant.trace, variant.shared, draws, effort)?;
    }
    Ok(sum)
}

/// The counts that the model expects of the batch, and the logarithm of the batch's chance.
pub(super) fn expected_counts(
    model: &Model,
    batch: &Batch,
    thinning: Thinning,
    draws: &mut Draws,
    effort: &Effort,
) -> Result<(Counts, f64), Exhausted> {
    let shape = model.shape;
    let mut counts = Counts::zeros(shape);
    let mut forward = Forward::new(model, batch.longest, thinning.forward);
    // For each place of the current trace, this has the visits of the traces that are done with it.
    let mut visits = Matrix::zeros(batch.longest + 1, shape.states);
    let mut emitting = vec![[0.0; LANES]; shape.width() / LANES];
    let mut terms = Vec::new();
    let mut log_chance = 0.0;
    for (number, variant) in batch.variants.iter().enumerate() {
        let trace = variant.trace;
        log_chance +=
            f64::from(variant.copies) * forward.run(trace, variant.shared, draws, effort)?;
        // The prefix that the next variant shares is left until all its traces have come back.
        let shared = batch.variants.get(number + 1).map_or(0, |next| next.shared);
        for place in (shared..trace.len()).rev() {
            let label = trace[place] as usize;
            let after = forward.after.row(place);
            if label == END {
                emitting.copy_from_slice(after);
                lanes::scale(&mut emitting, variant.copies / lanes::total(after));
            } else {
                let first = shape.block_of(label);
                let arrived = visits.row_mut(place + 1);
                let traces = lanes::total(arrived);
                let kept = lanes::thin(arrived, 1.0, thinning.backward, draws.next());
                let correction = traces / lanes::total(arrived);
                let shares = arrived.as_flattened();
                let before = forward.before.row(place + 1).as_flattened();
                let term =
                    |state: usize| (first + state, correction * shares[state] / before[state]);
                terms.clear();
                terms.extend(lanes::members(kept).map(term));
                arrived.fill([0.0; LANES]);
                counts.moves.add_outer_product(&terms, after);
                model.arrivals.combine(&terms, &mut emitting);
                lanes::multiply(&mut emitting, after);
            }
            lanes::add(counts.emissions.row_mut(label), &emitting);
            lanes::add(visits.row_mut(place), &emitting);
            effort.spend(steps_at_place(shape, 3 * terms.len()))?;
        }
    }
    counts.starts.row_mut(0).copy_from_slice(visits.row(0));
    // The chance of a move is a factor of all its terms, so it was left out of them.
    for (counts, chances) in counts.moves.rows_mut().zip(model.arrivals.rows()) {
        lanes::multiply(counts, chances);
    }
    Ok((counts, log_chance))
}
