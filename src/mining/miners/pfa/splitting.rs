//! Splits states in two.

use super::counts::{Counts, Shape};
use super::lanes::Matrix;
use crate::base::random::Stream;

/// The two halves share each count of what enters them very unevenly. If the future of a state
/// depends on where it was entered from, the next pass then makes their futures differ.
const SPREAD_OF_ENTRIES: f32 = 0.9;
/// They share each count of what leaves them more evenly.
const SPREAD_OF_EXITS: f32 = 0.5;
/// In a split into layers, this is the mean share of a count that changes layer.
const CROSSING: f32 = 0.1;

/// How the halves of different states are joined.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Wiring {
    /// Each half has a liking of its own for each other half, so it remembers the last step or two.
    Random,
    /// Old halves lead mostly to old ones, and new to new. The layer can then remember something
    /// from long ago, such as the turn of a loop.
    Layers,
}

/// Splits up to `room` states, which are drawn with a preference for those that are often visited.
pub(super) fn split(counts: &Counts, room: usize, wiring: Wiring, stream: &mut Stream) -> Counts {
    let old = counts.shape;
    let keys = Vec::from_iter(counts.visits().iter().map(|&it| f64::from(it) * stream.unit()));
    let mut chosen = Vec::from_iter(0..old.states);
    chosen.sort_by(|&a, &b| keys[b].total_cmp(&keys[a]));
    chosen.truncate(room);

    let shape = Shape { states: old.states + chosen.len(), ..old };
    let mut larger = counts.renumbered(&Vec::from_iter(0..old.states), shape.states);
    let mut share = |table: &mut Matrix, from, to, (mean, spread): (f32, f32)| {
        if table[from] > 0.0 {
            table[to] = table[from] * (mean + spread * (stream.unit() as f32 - 0.5));
            table[from] -= table[to];
        }
    };
    let twins = || chosen.iter().copied().zip(old.states..);
    let exit = (0.5, SPREAD_OF_EXITS);
    for (state, twin) in twins() {
        for label in 0..shape.labels {
            share(&mut larger.emissions, (label, state), (label, twin), exit);
        }
        for target in shape.block_starts().flat_map(|first| first..first + old.states) {
            share(&mut larger.moves, (target, state), (target, twin), exit);
        }
    }
    let entry = (0.5, SPREAD_OF_ENTRIES);
    let mut entries = vec![entry; shape.states];
    if wiring == Wiring::Layers {
        for (state, twin) in twins() {
            entries[state] = (CROSSING, 2.0 * CROSSING);
            entries[twin] = (1.0 - CROSSING, 2.0 * CROSSING);
        }
    }
    for (state, twin) in twins() {
        share(&mut larger.starts, (0, state), (0, twin), entry);
        for first in shape.block_starts() {
            for (source, &entry) in entries.iter().enumerate() {
                share(&mut larger.moves, (first + state, source), (first + twin, source), entry);
            }
        }
    }
    larger
}
