//! The kinds of mean.

/// How values are averaged. Each kind is an arithmetic mean on a scale of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Averaging {
    /// The sum over the count.
    #[default]
    Arithmetic,
    /// For values that span orders of magnitude, of which the largest would decide a sum.
    Geometric {
        /// Less counts as this much, since a single 0 would make the mean 0 whatever the other
        /// values are. If no value is above it, the mean is 0.
        floor: f64,
    },
}

impl Averaging {
    /// Such as `geometric mean`.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Arithmetic => "mean",
            Self::Geometric { .. } => "geometric mean",
        }
    }

    /// Whether it is the geometric mean.
    pub fn is_geometric(self) -> bool {
        matches!(self, Self::Geometric { .. })
    }

    /// A value on the scale where it is averaged and tested. An infinite one stays so.
    pub fn scaled(self, value: f64) -> f64 {
        match self {
            Self::Arithmetic => value,
            Self::Geometric { floor } => libm::log(value.max(floor) / floor),
        }
    }

    /// The value that a point on that scale stands for.
    pub fn unscaled(self, point: f64) -> f64 {
        match self {
            Self::Arithmetic => point,
            Self::Geometric { .. } if point <= 0.0 => 0.0,
            Self::Geometric { floor } => floor * libm::exp(point),
        }
    }

    /// It is infinite if a value is, and `None` if there is no value.
    pub fn mean(self, values: &[f64]) -> Option<f64> {
        match values {
            [] => None,
            // The way to the scale and back would change its last digits.
            [only] => Some(*only),
            _ => {
                let sum: f64 = values.iter().map(|&value| self.scaled(value)).sum();
                Some(self.unscaled(sum / values.len() as f64))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Seed;
    use crate::base::stats::{Mean, PairedIntervals};

    const GEOMETRIC: Averaging = Averaging::Geometric { floor: 1e-6 };

    fn assert_close(actual: f64, expected: f64) {
        assert!((actual / expected - 1.0).abs() < 1e-7, "{actual} is not {expected}");
    }

    #[test]
    fn a_geometric_mean_is_the_root_of_the_product_whatever_is_zero_or_infinite() {
        let mean = |values: &[f64]| GEOMETRIC.mean(values).unwrap();
        assert_close(mean(&[0.001, 0.2, 40.0]), 0.2);
        for nothing in [0.0, -1e-13, 1e-9] {
            assert_close(mean(&[nothing, 4.0]), 0.002);
            assert_eq!(mean(&[nothing, 0.0]), 0.0);
            assert_eq!(mean(&[nothing, f64::INFINITY]), f64::INFINITY);
        }
        assert_eq!((mean(&[0.3]), GEOMETRIC.mean(&[])), (0.3, None));
    }

    #[test]
    fn the_interval_of_a_geometric_mean_is_that_of_the_logarithms() {
        let mut mean = Mean::default().by(GEOMETRIC);
        mean.extend([0.1, 1.0, 10.0]);
        // The decimal logarithms have the mean 0 and the deviation 1, and t is 4.30265273.
        let factor = 10f64.powf(4.302_652_73 / 3f64.sqrt());
        let interval = mean.interval().unwrap();
        assert_close(mean.value().unwrap(), 1.0);
        assert_close(interval.low, 1.0 / factor);
        assert_close(interval.high, factor);
        assert_eq!(mean.margin(), None);
    }

    #[test]
    fn a_bootstrap_resamples_geometric_means() {
        let gaps = [0.01, 100.0].repeat(100);
        let doubled = gaps.iter().map(|gap| 2.0 * gap).collect();
        let mut stream = Seed::new(1).stream();
        let draw = |bound| stream.below(bound);
        let intervals =
            PairedIntervals::of(&[doubled, gaps], [0.0, f64::INFINITY], GEOMETRIC, draw).unwrap();
        // Their geometric mean is 1, where the arithmetic one is 50.
        let of_gaps = intervals.mean(1).unwrap();
        assert!((0.3..1.0).contains(&of_gaps.low) && (1.0..3.0).contains(&of_gaps.high));
        let difference = intervals.difference(0, 1).unwrap();
        assert_close(difference.low, of_gaps.low);
        assert_close(difference.high, of_gaps.high);
    }
}
