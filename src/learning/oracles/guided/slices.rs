//! Random tests that are spread evenly over all that could be drawn.
//!
//! Think of all tests in a row, each as wide as its chance. The row is cut into as many slices as
//! there will be tests, and one is drawn from each. So any start of a test that is as wide as two
//! slices is certain to be run, where plain draws would miss it one time in seven.
//!
//! The draws are still independent, and their chances to fail average to that of a plain draw. By
//! the inequality of the means, they are no likelier to pass all together than plain draws are.
//! So what is claimed of plain draws holds for these too.

use crate::base::random::Stream;

/// Options with positive weights, kept as running totals.
pub(super) struct Odds(Vec<f64>);

impl Odds {
    pub fn new(weights: impl Iterator<Item = f64>) -> Self {
        let totals = weights.scan(0.0, |total, weight| {
            *total += weight;
            Some(*total)
        });
        Self(totals.collect())
    }

    pub fn total(&self) -> f64 {
        self.0[self.0.len() - 1]
    }
}

/// A part of the range from 0 to 1, within which the next choice must fall.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slice {
    start: f64,
    end: f64,
}

impl Slice {
    /// Draws an option. The part of it that the slice covers becomes the slice for the next choice.
    pub fn choose(&mut self, odds: &Odds, stream: &mut Stream) -> usize {
        let totals = &odds.0;
        let [start, end] = [self.start, self.end].map(|share| share * odds.total());
        let point = start + stream.unit() * (end - start);
        let chosen = totals.partition_point(|&total| total <= point).min(totals.len() - 1);
        let before = chosen.checked_sub(1).map_or(0.0, |previous| totals[previous]);
        let within = |place: f64| ((place - before) / (totals[chosen] - before)).clamp(0.0, 1.0);
        *self = Self { start: within(start), end: within(end) };
        chosen
    }
}

/// Equal slices, in an order that jumps about, so that the first few are spread evenly too.
pub(super) fn slices(count: usize, stream: &mut Stream) -> impl Iterator<Item = Slice> + use<> {
    let places = count.max(2).next_power_of_two();
    let unused_bits = usize::BITS - places.ilog2();
    let scramble = stream.below(places);
    let order = (0..places).map(move |turn| (turn.reverse_bits() >> unused_bits) ^ scramble);
    let share = move |index: usize| index as f64 / count as f64;
    order
        .filter(move |&index| index < count)
        .map(move |index| Slice { start: share(index), end: share(index + 1) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Seed;

    const FIRST: [f64; 3] = [1.0, 6.0, 3.0];
    const SECOND: [f64; 2] = [7.0, 3.0];

    /// How often each pair of choices is made, beside how often its chance says.
    fn pairs(count: usize, rounds: usize) -> Vec<(f64, f64)> {
        let odds = [Odds::new(FIRST.into_iter()), Odds::new(SECOND.into_iter())];
        let mut stream = Seed::new(count as u64).stream();
        let mut made = [0.0; 6];
        for _ in 0..rounds {
            for mut slice in slices(count, &mut stream) {
                let [first, second] = odds.each_ref().map(|odds| slice.choose(odds, &mut stream));
                made[2 * first + second] += 1.0;
            }
        }
        let draws = (count * rounds) as f64;
        let due = (0..6).map(|pair| draws * FIRST[pair / 2] * SECOND[pair % 2] / 100.0);
        made.into_iter().zip(due).collect()
    }

    #[test]
    fn one_round_makes_each_pair_of_choices_as_often_as_is_due_give_or_take_two() {
        for count in 1..200 {
            let pairs = pairs(count, 1);
            assert_eq!(pairs.iter().map(|(made, _)| made).sum::<f64>(), count as f64);
            assert!(pairs.iter().all(|(made, due)| (made - due).abs() < 2.0), "{pairs:?}");
        }
    }

    #[test]
    fn slices_that_cut_through_options_leave_their_chances_as_they_are() {
        for count in [1, 3, 7] {
            for (made, due) in pairs(count, 10_000) {
                assert!((made - due).abs() < 4.0 * due.sqrt(), "{count}: {made} for {due}");
            }
        }
    }
}
