//! Splits states in two.

use super::counts::{Counts, Shape};
use super::lanes::Matrix;
use crate::base::random::Stream;

/// The two halves share each count of what enters them very unevenly. If the future of a state
/// depends on where it was entered from, the next pass then makes their futures differ.
const SPREAD_OF_ENTRIES: f32 = 0.9;
/// They share each count of what leaves them more evenly.
const SPREAD_OF_EXITS: f32 = 0.5;

/// Splits up to `room` states, which are drawn with a preference for those that are often visited.
pub(super) fn split(counts: &Counts, room: usize, stream: &mut Stream) -> Counts {
    let old = counts.shape;
    let keys = Vec::from_iter(counts.visits().iter().map(|&it| f64::from(it) * stream.unit()));
    let mut chosen = Vec::from_iter(0..old.states);
    chosen.sort_by(|&a, &b| keys[b].total_cmp(&keys[a]));
    chosen.truncate(room);

    let shape = Shape { states: old.states + chosen.len(), ..old };
    let mut larger = counts.renumbered(&Vec::from_iter(0..old.states), shape.states);
    let mut share = |table: &mut Matrix, from, to, spread: f32| {
        if table[from] > 0.0 {
            table[to] = table[from] * (0.5 + spread * (stream.unit() as f32 - 0.5));
            table[from] -= table[to];
        }
    };
    for (twin, &state) in (old.states..).zip(&chosen) {
        share(&mut larger.starts, (0, state), (0, twin), SPREAD_OF_ENTRIES);
        for label in 0..shape.labels {
            share(&mut larger.emissions, (label, state), (label, twin), SPREAD_OF_EXITS);
        }
        for first in shape.block_starts() {
            for target in first..first + twin {
                share(&mut larger.moves, (target, state), (target, twin), SPREAD_OF_EXITS);
            }
            for source in 0..=twin {
                let (from, to) = ((first + state, source), (first + twin, source));
                share(&mut larger.moves, from, to, SPREAD_OF_ENTRIES);
            }
        }
    }
    larger
}
