//! Dashed lines that stay straight.
//!
//! Plotters starts each dash where the last was rounded to, which bends a slanting line. A point
//! could then seem to lie on the wrong side of a diagonal.

use super::canvas::Pixel;

/// The pixels of a dash, and of the gap after it.
const DASH: usize = 5;
const GAP: usize = 4;

/// The ends of each dash of a straight line.
pub(super) fn dashes(from: Pixel, to: Pixel) -> impl Iterator<Item = [Pixel; 2]> {
    let across = f64::from(to.0 - from.0);
    let down = f64::from(to.1 - from.1);
    let length = across.hypot(down);
    let pixel_at = move |distance: usize| {
        let share = (distance as f64 / length).min(1.0);
        (from.0 + (across * share).round() as i32, from.1 + (down * share).round() as i32)
    };
    let starts = (0..length.ceil() as usize).step_by(DASH + GAP);
    starts.map(move |start| [pixel_at(start), pixel_at(start + DASH)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slanting_line_does_not_drift() {
        let ends = Vec::from_iter(dashes((0, 0), (400, 130)).flatten());
        assert_eq!((ends[0], ends.len()), ((0, 0), 2 * 47));
        assert!(ends.iter().all(|&(x, y)| (f64::from(y) - 0.325 * f64::from(x)).abs() < 1.0));
        assert_eq!(dashes((3, 3), (3, 3)).count(), 0);
    }
}
