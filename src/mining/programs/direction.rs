//! The vectors of the `state-vector` policy.
//!
//! Admission spends most of its time here. Four coordinates are worked on at once, and still in
//! one fixed order, so the results are the same on every machine.

use rand::Rng;
use wide::{f32x4, i32x4};

use crate::base::random::Stream;

/// A vector of unit length in 20 dimensions.
#[derive(Clone, Copy, Default)]
pub(super) struct Direction([f32x4; 5]);

impl Direction {
    /// Before it is scaled, each coordinate is uniform in (-1, 1) in 65,536 steps, and never zero.
    #[inline(always)]
    pub fn random(stream: &mut Stream) -> Self {
        let mut vector = Self::default();
        for four in &mut vector.0 {
            let bits = stream.next_u64();
            let step = |number: u32| i32::from((bits >> (16 * number)) as i16);
            let steps = i32x4::from_array([step(0), step(1), step(2), step(3)]);
            *four = (f32x4::from_i32x4(steps) + 0.5) * (1.0 / 32768.0);
        }
        vector.normalised()
    }

    /// The direction of the sum of the two.
    #[inline(always)]
    pub fn turned_towards(mut self, other: &Self) -> Self {
        for group in 0..self.0.len() {
            self.0[group] += other.0[group];
        }
        self.normalised()
    }

    /// Their dot product.
    #[inline(always)]
    pub fn cosine(&self, other: &Self) -> f32 {
        let mut sums = f32x4::ZERO;
        for group in 0..self.0.len() {
            sums += self.0[group] * other.0[group];
        }
        let sums = sums.to_array();
        (sums[0] + sums[2]) + (sums[1] + sums[3])
    }

    #[inline(always)]
    fn normalised(mut self) -> Self {
        let scale = 1.0 / self.cosine(&self).sqrt().max(f32::MIN_POSITIVE);
        for four in &mut self.0 {
            *four *= f32x4::splat(scale);
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::base::random::Seed;

    #[test]
    fn a_random_direction_is_that_of_twenty_plain_draws() {
        let mut stream = Seed::new(1).stream();
        let mut plain = stream.clone();
        for _ in 0..100 {
            let mut steps = [0i16; 20];
            plain.fill(&mut steps);
            let wanted = steps.map(|step| f64::from(step) + 0.5);
            let length = wanted.iter().map(|it| it * it).sum::<f64>().sqrt();
            let found = Direction::random(&mut stream).0.map(f32x4::to_array);
            for (found, wanted) in found.as_flattened().iter().zip(wanted) {
                assert!((f64::from(*found) - wanted / length).abs() < 1e-6);
            }
        }
    }
}
