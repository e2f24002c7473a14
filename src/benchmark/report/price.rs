//! What a correct model costs, given that some runs end in a wrong one or in none.
//!
//! A run that gives up early spends little. So all runs are paid for, and only the correct ones
//! count as results: the price is what all spent, divided by the number that were correct.

use super::aggregator::{Failures, coarsened_cost};
use super::figures::percentage;
use crate::base::stats::Interval;
use crate::benchmark::experiment::Plan;
use crate::mining::scoring::{Metric, MetricUnit};

/// An entrant must be correct in this share of its runs for its cost to count, unless the user
/// gives another. Nobody can tell which runs were wrong, so a low price does not make up for them.
pub const USUAL_MIN_CORRECT: f64 = 0.95;

/// Whether a metric is a cost that ranks, and so is judged together with correctness.
pub(crate) fn is_priced(plan: &Plan, metric: &Metric) -> bool {
    metric.unit == MetricUnit::Cost && metric.ranks() && plan.cost_metrics().contains(&metric)
}

/// What a reader must know of a price once some run was not correct.
pub(crate) fn price_rule(failures: Failures) -> &'static str {
    match failures {
        Failures::Zero => "A cost is what all runs spent, divided by the number of correct ones.",
        Failures::Omit => {
            "A cost is the mean of what runs spent, whether or not they were correct."
        }
    }
}

/// For a table whose cells have both.
pub(crate) const KEY_TO_SHARES: &str =
    "The share of correct runs stands before it, unless that is 100%.";

/// For a chart that has no room for shares of correct runs.
pub(crate) fn key_to_infinity(min_correct: f64) -> String {
    format!("It stands at ∞ if under {} of its runs were correct.", percentage(&Some(min_correct)))
}

/// Some runs of one entrant, gathered one at a time.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Price {
    pub runs: u64,
    pub correct: u64,
    /// The runs whose cost is known. Each of the others is charged their mean.
    measured: u64,
    sum: f64,
    sum_of_correct: f64,
    sum_of_squares: f64,
}

impl Price {
    pub fn add(&mut self, spent: Option<f64>, is_correct: bool) {
        self.runs += 1;
        self.correct += u64::from(is_correct);
        if let Some(spent) = spent {
            self.measured += 1;
            self.sum += spent;
            self.sum_of_correct += if is_correct { spent } else { 0.0 };
            self.sum_of_squares += spent * spent;
        }
    }

    pub fn total(parts: &[Self]) -> Self {
        let join = |all: Self, part: &Self| Self {
            runs: all.runs + part.runs,
            correct: all.correct + part.correct,
            measured: all.measured + part.measured,
            sum: all.sum + part.sum,
            sum_of_correct: all.sum_of_correct + part.sum_of_correct,
            sum_of_squares: all.sum_of_squares + part.sum_of_squares,
        };
        parts.iter().fold(Self::default(), join)
    }

    /// The same runs, as if each had spent their mean to three digits.
    pub fn coarsened(self) -> Self {
        let mean = if self.measured == 0 { 0.0 } else { coarsened_cost(self.mean_spent()) };
        let sum = mean * self.measured as f64;
        Self { sum, sum_of_correct: mean * self.correct as f64, sum_of_squares: mean * sum, ..self }
    }

    /// The share of correct runs. It needs a run.
    pub fn share(&self) -> f64 {
        self.correct as f64 / self.runs as f64
    }

    fn mean_spent(&self) -> f64 {
        self.sum / self.measured as f64
    }

    /// It is infinite if no run was correct. When failures are omitted, it is the mean of what
    /// runs spent, whatever came of them.
    pub fn value(&self, failures: Failures) -> f64 {
        match failures {
            _ if self.measured == 0 => f64::INFINITY,
            Failures::Omit => self.mean_spent(),
            Failures::Zero if self.correct == 0 => f64::INFINITY,
            Failures::Zero => self.mean_spent() / self.share(),
        }
    }

    /// The delta method's interval for a ratio of two means. If all runs are correct, it is
    /// Student's interval of their mean.
    pub fn interval(&self, failures: Failures) -> Option<Interval> {
        let price = Some(self.value(failures)).filter(|price| price.is_finite())?;
        let (count, share, residuals) = match failures {
            Failures::Omit => (self.measured, 1.0, self.sum_of_squares - price * self.sum),
            Failures::Zero => {
                let unmeasured = (self.runs - self.measured) as f64 * self.mean_spent().powi(2);
                let of_correct = price * (price * self.correct as f64 - 2.0 * self.sum_of_correct);
                (self.runs, self.share(), self.sum_of_squares + unmeasured + of_correct)
            }
        };
        let variance = residuals.max(0.0) / (count as f64 - 1.0);
        let error = (variance / count as f64).sqrt() / share;
        Some(Interval::student(price, error, count)?.within(0.0, f64::INFINITY))
    }

    /// How far one of its runs pulls the logarithm of the price. The mean over all runs is 0, and
    /// their spread gives the interval of a ratio of two prices.
    pub fn pull_of(&self, run: &Self, failures: Failures) -> f64 {
        let by_spending = if run.measured > 0 { run.sum / self.mean_spent() } else { 1.0 };
        match failures {
            Failures::Omit => by_spending - 1.0,
            Failures::Zero => by_spending - run.share() / self.share(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Seed;
    use crate::base::stats::Mean;

    fn price(runs: &[(Option<f64>, bool)]) -> Price {
        let mut price = Price::default();
        runs.iter().for_each(|&(spent, is_correct)| price.add(spent, is_correct));
        price
    }

    #[test]
    fn wrong_and_failed_runs_are_paid_for_and_give_nothing() {
        let right = (Some(300.0), true);
        let mixed = price(&[right, right, (Some(30.0), false), (None, false)]);
        assert_eq!((mixed.value(Failures::Zero), mixed.value(Failures::Omit)), (420.0, 210.0));
        let never = price(&[(Some(30.0), false); 3]);
        assert_eq!(never.value(Failures::Zero), f64::INFINITY);
        assert_eq!(never.interval(Failures::Zero), None);
    }

    #[test]
    fn with_correct_runs_alone_the_interval_is_students() {
        let spent = [120.0, 90.0, 150.0, 101.0];
        let expected = Mean::from_iter(spent).interval().unwrap();
        for failures in [Failures::Zero, Failures::Omit] {
            let found = price(&spent.map(|it| (Some(it), true))).interval(failures).unwrap();
            assert!((found.low - expected.low).abs() + (found.high - expected.high).abs() < 1e-9);
        }
    }

    #[test]
    fn the_interval_holds_the_true_price_about_as_often_as_it_says() {
        // Four runs in five are correct and spend 1,000 on average, and the others spend 100.
        let truth = (0.8 * 1000.0 + 0.2 * 100.0) / 0.8;
        let mut stream = Seed::new(1).stream();
        let mut run = || match stream.below(5) {
            0 => (Some(100.0), false),
            _ => (Some(800.0 + stream.below(401) as f64), true),
        };
        let holds = |_: &u32| {
            let runs = Vec::from_iter((0..50).map(|_| run()));
            let Interval { low, high } = price(&runs).interval(Failures::Zero).unwrap();
            (low..high).contains(&truth)
        };
        let held = (0..500).filter(holds).count();
        assert!((460..=490).contains(&held), "{held}");
    }
}
