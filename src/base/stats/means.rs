//! Means, proportions, their 95% intervals, and quantiles.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, StudentsT};
use utoipa::ToSchema;

use super::Averaging;

/// The 97.5th percentile of the standard normal distribution.
const Z_95: f64 = 1.959_963_984_540_054;

/// A 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Interval {
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Interval {
    /// Wilson's score interval for a proportion, which stays honest near 0 and 1.
    pub(crate) fn wilson(successes: usize, draws: usize) -> Self {
        let (hits, n) = (successes as f64, draws as f64);
        let square = Z_95 * Z_95;
        let centre = (hits + square / 2.0) / (n + square);
        let radius = Z_95 * (hits * (n - hits) / n + square / 4.0).sqrt() / (n + square);
        Self {
            low: if successes == 0 { 0.0 } else { centre - radius },
            high: if successes == draws { 1.0 } else { centre + radius },
        }
    }

    /// Student's interval of an estimate from so many values. It needs two.
    pub(crate) fn student(estimate: f64, standard_error: f64, count: u64) -> Option<Self> {
        let radius = t_quantile(count.checked_sub(1)?)? * standard_error;
        Some(Self { low: estimate - radius, high: estimate + radius })
    }

    /// Its two ends, as the columns of a table have them.
    pub(crate) fn ends(interval: Option<Self>) -> [Option<f64>; 2] {
        [interval.map(|interval| interval.low), interval.map(|interval| interval.high)]
    }

    /// From two columns, which are empty where there is no interval.
    pub(crate) fn from_ends(low: Option<f64>, high: Option<f64>) -> Option<Self> {
        Some(Self { low: low?, high: high? })
    }

    /// The part of the interval that the measured quantity can reach.
    #[must_use]
    pub(crate) fn within(self, least: f64, most: f64) -> Self {
        Self { low: self.low.clamp(least, most), high: self.high.clamp(least, most) }
    }
}

/// A running mean and variance, by Welford's method.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mean {
    count: u64,
    averaging: Averaging,
    /// It and `squares` are on the scale of the averaging.
    mean: f64,
    squares: f64,
    /// The mean of one value is exactly that value.
    latest: f64,
    is_dependent: bool,
}

impl Mean {
    /// For values that are not independent of each other. Their mean gets no interval.
    pub fn of_dependent_values() -> Self {
        Self { is_dependent: true, ..Self::default() }
    }

    /// For a mean that has no values yet.
    #[must_use]
    pub fn by(self, averaging: Averaging) -> Self {
        Self { averaging, ..self }
    }

    pub fn add(&mut self, value: f64) {
        self.count += 1;
        self.latest = value;
        let value = self.averaging.scaled(value);
        let step = value - self.mean;
        self.mean += step / self.count as f64;
        self.squares += step * (value - self.mean);
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn value(&self) -> Option<f64> {
        match self.count {
            0 => None,
            1 => Some(self.latest),
            _ => Some(self.averaging.unscaled(self.mean)),
        }
    }

    /// Student's t interval for the mean. It needs two values.
    pub fn interval(&self) -> Option<Interval> {
        let n = self.count as f64;
        let quantile = t_quantile(self.count.checked_sub(1).filter(|_| !self.is_dependent)?)?;
        let radius = quantile * (self.squares / (n - 1.0) / n).sqrt();
        let [low, high] = [-radius, radius].map(|step| self.averaging.unscaled(self.mean + step));
        Some(Interval { low, high })
    }

    /// Half the interval, for tables. Of two values it is many times their range, and says nothing.
    /// A geometric mean has none, since it does not lie in the middle of its interval.
    pub fn margin(&self) -> Option<f64> {
        let has_margin = self.count > 2 && !self.averaging.is_geometric();
        self.interval().filter(|_| has_margin).map(|it| (it.high - it.low) / 2.0)
    }
}

impl Extend<f64> for Mean {
    fn extend<Values: IntoIterator<Item = f64>>(&mut self, values: Values) {
        values.into_iter().for_each(|value| self.add(value));
    }
}

impl FromIterator<f64> for Mean {
    fn from_iter<Values: IntoIterator<Item = f64>>(values: Values) -> Self {
        let mut mean = Self::default();
        mean.extend(values);
        mean
    }
}

/// Interpolates between neighbours, as NumPy does by default. It sorts `values`.
///
/// # Panics
/// If there are none.
pub fn quantiles<const N: usize>(values: &mut [f64], shares: [f64; N]) -> [f64; N] {
    values.sort_unstable_by(f64::total_cmp);
    shares.map(|share| {
        let place = share * (values.len() - 1) as f64;
        let (below, above) = (values[place.floor() as usize], values[place.ceil() as usize]);
        below + (above - below) * place.fract()
    })
}

fn t_quantile(degrees_of_freedom: u64) -> Option<f64> {
    let freedom = degrees_of_freedom as f64;
    // From here Fisher's expansion is good to nine digits, and far cheaper than inverting.
    if freedom >= 2000.0 {
        let square = Z_95 * Z_95;
        let first = Z_95 * (square + 1.0) / 4.0;
        let second = Z_95 * ((5.0 * square + 16.0) * square + 3.0) / 96.0;
        return Some(Z_95 + (first + second / freedom) / freedom);
    }
    Some(StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(0.975))
}

#[cfg(test)]
mod tests {
    use super::*;

    // The expected values are SciPy's: `t.ppf`, `t.interval` and `binomtest().proportion_ci`.

    fn assert_close(actual: f64, expected: f64) {
        assert!((actual - expected).abs() < 1e-7, "{actual} is not {expected}");
    }

    #[test]
    fn t_quantiles_match_scipy() {
        for (freedom, expected) in [
            (1, 12.706204736),
            (9, 2.262157163),
            (999, 1.962341461),
            (1999, 1.961151420),
            (2000, 1.961150826),
            (999999, 1.959966357),
        ] {
            assert_close(t_quantile(freedom).unwrap(), expected);
        }
    }

    #[test]
    fn the_interval_of_a_mean_matches_scipy() {
        let mut mean = Mean::default();
        assert_eq!((mean.value(), mean.interval()), (None, None));
        mean.add(0.2);
        assert_eq!((mean.value(), mean.interval()), (Some(0.2), None));
        [0.9, 0.4, 1.0, 0.7].into_iter().for_each(|x| mean.add(x));
        let interval = mean.interval().unwrap();
        assert_close(interval.low, 0.222608779);
        assert_close(interval.high, 1.057391221);
    }

    #[test]
    fn wilson_intervals_match_scipy() {
        for (hits, low, high) in [
            (0, 0.000000000, 0.003826758),
            (317, 0.288907490, 0.346493104),
            (1000, 0.996173242, 1.000000000),
        ] {
            let interval = Interval::wilson(hits, 1000);
            assert_close(interval.low, low);
            assert_close(interval.high, high);
        }
    }
}
