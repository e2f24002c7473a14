//! The chances that counts give.

use super::counts::{Counts, LEAST_COUNT, Shape};
use super::lanes::{self, LANES, Lanes, Matrix};

/// No label has a smaller share of a prior's `floor`. That keeps products of chances far
/// above the denormal numbers.
const LEAST_SHARE: f32 = 1e-4;

/// How counts are changed before they become chances.
#[derive(Clone, Copy, Debug)]
pub(super) struct Prior {
    /// A count c becomes c²/(c + discount). That starves a transition which others can stand in
    /// for, and spares one that some trace needs.
    pub discount: f32,
    /// Each distribution gets so many further counts, from which a lost transition can grow again.
    pub floor: f32,
}

impl Prior {
    /// It does no more than to give every trace a chance.
    pub const SLIGHT: Self = Self { discount: 0.0, floor: 0.1 };

    fn discounted(self, count: f32) -> f32 {
        let count = lanes::greater(count, LEAST_COUNT);
        count * count / (count + self.discount)
    }
}

/// In each state, the model emits a label. Unless that is the end, it then moves to a state.
pub(super) struct Model {
    pub shape: Shape,
    /// It has one row.
    pub starts: Matrix,
    /// It has a row for each label.
    pub emissions: Matrix,
    /// The chances of the moves, with a row for each target in each block.
    pub arrivals: Matrix,
    /// The same chances, with a row for each source.
    pub departures: Matrix,
}

impl Model {
    /// Every trace has a chance in it, if the prior has a floor.
    pub fn estimate(counts: &Counts, prior: Prior) -> Self {
        let Counts { shape, mut starts, mut emissions, moves: mut arrivals } = counts.clone();
        let states = shape.states;
        // A floor that favoured common states would starve the rare ones.
        let state_floors = vec![prior.floor / states as f32; states];
        let label_counts = Vec::from_iter(emissions.rows().map(lanes::total));
        let events: f32 = label_counts.iter().sum();
        let label_floor = |count: &f32| prior.floor * (count / events + LEAST_SHARE);
        let label_floors = Vec::from_iter(label_counts.iter().map(label_floor));

        for (state, floor) in state_floors.iter().enumerate() {
            starts[(0, state)] = prior.discounted(starts[(0, state)]) + floor;
        }
        let sum = lanes::total(starts.row(0));
        lanes::scale(starts.row_mut(0), 1.0 / sum);
        normalise_columns(&mut emissions, 0, &label_floors, states, prior);
        let mut departures = Matrix::zeros(shape.blocks() * states, states);
        for first in shape.block_starts() {
            normalise_columns(&mut arrivals, first, &state_floors, states, prior);
            departures.transpose_block(&arrivals, first, states);
        }
        Self { shape, starts, emissions, arrivals, departures }
    }
}

/// Makes a distribution of each state's column, in as many rows from `first` as there are `floors`.
fn normalise_columns(
    table: &mut Matrix,
    first: usize,
    floors: &[f32],
    states: usize,
    prior: Prior,
) {
    let mut sums: Vec<Lanes> = vec![[0.0; LANES]; table.row(first).len()];
    for (row, floor) in (first..).zip(floors) {
        for count in table.row_mut(row).as_flattened_mut() {
            *count = prior.discounted(*count) + floor;
        }
        lanes::add(&mut sums, table.row(row));
    }
    let mut factors = sums;
    for (column, factor) in factors.as_flattened_mut().iter_mut().enumerate() {
        *factor = if column < states { 1.0 / *factor } else { 0.0 };
    }
    for row in first..first + floors.len() {
        lanes::multiply(table.row_mut(row), &factors);
    }
}
