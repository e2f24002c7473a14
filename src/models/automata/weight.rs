//! Non-negative numbers with the precision of `f64` and a far wider range.
//!
//! 2,000 labels make 10^330 words of length 100, which overflows `f64`. One scale for each
//! length would not do: a branch with a single word would vanish beside such a one.

use std::iter::Sum;
use std::ops::{Add, AddAssign};

/// 2^256. Scaling by a power of two loses nothing.
const STEP: f64 = f64::from_bits((1023 + 256) << 52);

/// A number of words, or a probability: `mantissa * STEP^scale`.
/// The mantissa is in `[1, STEP)` unless the number is zero, so the derived order is numeric.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Weight {
    scale: i32,
    mantissa: f64,
}

impl Weight {
    pub const ZERO: Self = Self { scale: i32::MIN / 2, mantissa: 0.0 };
    pub const ONE: Self = Self { scale: 0, mantissa: 1.0 };

    /// `count` is zero, or at least one. `None` if it has overflowed.
    #[inline]
    pub fn of_count(count: f64) -> Option<Self> {
        let mut weight = if count == 0.0 { Self::ZERO } else { Self { scale: 0, mantissa: count } };
        while count.is_finite() && weight.mantissa >= STEP {
            weight = Self::carried(weight.mantissa, weight.scale);
        }
        count.is_finite().then_some(weight)
    }

    #[inline]
    pub fn is_zero(self) -> bool {
        self.mantissa == 0.0
    }

    /// The product with a factor, which is zero or between 2^-256 and 2^256.
    #[inline]
    #[must_use]
    pub fn times(self, factor: f64) -> Self {
        let mantissa = self.mantissa * factor;
        if mantissa == 0.0 {
            Self::ZERO
        } else if mantissa < 1.0 {
            Self::carried(mantissa * STEP, self.scale - 1)
        } else {
            Self::carried(mantissa, self.scale)
        }
    }

    /// The product with a chance, however small that is.
    #[inline]
    #[must_use]
    pub fn times_chance(mut self, mut chance: f64) -> Self {
        while chance > 0.0 && chance < 1.0 / STEP {
            self = self.times(1.0 / STEP);
            chance *= STEP;
        }
        self.times(chance)
    }

    /// Its logarithm to base 2, which is minus infinity for zero.
    pub fn log2(self) -> f64 {
        // The exponent is taken out first, so that a number near 1 keeps its precision.
        let (fraction, exponent) = libm::frexp(self.mantissa);
        libm::log2(fraction) + (256.0 * f64::from(self.scale) + f64::from(exponent))
    }

    /// `self / whole`, unless `whole` is zero.
    #[inline]
    pub fn share_of(self, whole: Self) -> Option<f64> {
        if whole.is_zero() {
            return None;
        }
        let mut share = self.mantissa / whole.mantissa;
        // Six steps pass the whole range of `f64`.
        let steps = (self.scale - whole.scale).clamp(-6, 6);
        for _ in 0..steps.abs() {
            share *= if steps < 0 { 1.0 / STEP } else { STEP };
        }
        Some(share)
    }

    #[must_use]
    pub fn min(self, other: Self) -> Self {
        if other < self { other } else { self }
    }

    #[inline]
    fn carried(mantissa: f64, scale: i32) -> Self {
        if mantissa < STEP {
            return Self { scale, mantissa };
        }
        Self { scale: scale + 1, mantissa: mantissa / STEP }
    }
}

impl Add for Weight {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        let (large, small) = if self.scale >= other.scale { (self, other) } else { (other, self) };
        match large.scale - small.scale {
            0 => Self::carried(large.mantissa + small.mantissa, large.scale),
            1 => Self::carried(large.mantissa + small.mantissa / STEP, large.scale),
            _ => large,
        }
    }
}

impl AddAssign for Weight {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for Weight {
    #[inline]
    fn sum<I: Iterator<Item = Self>>(weights: I) -> Self {
        weights.reduce(Add::add).unwrap_or(Self::ZERO)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn power(base: f64, exponent: usize) -> Weight {
        (0..exponent).fold(Weight::ONE, |weight, _| weight.times(base))
    }

    #[test]
    fn shares_are_right_far_outside_the_range_of_f64() {
        for exponent in 0..3000 {
            let (huge, tiny) = (power(2.0, exponent), power(0.5, exponent));
            assert_eq!(huge.share_of(huge + power(2.0, exponent + 1) + huge), Some(0.25));
            assert_eq!(tiny.share_of(tiny.times(3.0) + tiny), Some(0.25));
            assert!(Weight::ZERO < tiny && tiny <= huge && huge < huge + huge);
        }
    }

    #[test]
    fn a_plain_count_is_the_same_number() {
        assert!(
            (0..640).all(
                |n| Weight::of_count((0..n).fold(1.0, |it, _| it * 3.0)) == Some(power(3.0, n))
            )
        );
        assert_eq!([0.0, f64::INFINITY].map(Weight::of_count), [Some(Weight::ZERO), None]);
    }

    #[test]
    fn zero_is_neutral_and_has_no_shares() {
        assert_eq!(Weight::ZERO + power(0.5, 2000), power(0.5, 2000));
        assert_eq!(Weight::ZERO.share_of(power(0.5, 2000)), Some(0.0));
        assert_eq!(Weight::ONE.share_of(Weight::ZERO + Weight::ZERO), None);
    }
}
