//! The share of random traces that pass a test, and how sure it is.

use crate::base::stats::Interval;

/// How a trace was drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Draw {
    /// It had exactly the chance that the measure gives it.
    Fair,
    /// It is a guess that stands in for a fair draw, which would have cost too much.
    Doubtful,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    draws: usize,
    passes: usize,
    fair_passes: usize,
    fair_failures: usize,
}

impl Tally {
    pub fn add(&mut self, draw: Draw, passes: bool) {
        self.draws += 1;
        self.passes += usize::from(passes);
        self.fair_passes += usize::from(draw == Draw::Fair && passes);
        self.fair_failures += usize::from(draw == Draw::Fair && !passes);
    }

    pub fn draws(self) -> usize {
        self.draws
    }

    /// It is undefined without a draw.
    pub fn share(self) -> Option<f64> {
        (self.draws > 0).then(|| self.passes as f64 / self.draws as f64)
    }

    /// Wilson's interval, widened to hold however the doubtful draws would have come out if fair.
    pub fn interval(self) -> Option<Interval> {
        let most_passes = self.draws - self.fair_failures;
        (self.draws > 0).then(|| Interval {
            low: Interval::wilson(self.fair_passes, self.draws).low,
            high: Interval::wilson(most_passes, self.draws).high,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_doubtful_draw_counts_for_the_share_but_for_neither_end() {
        let mut tally = Tally::default();
        (0..60).for_each(|_| tally.add(Draw::Fair, true));
        (0..10).for_each(|_| tally.add(Draw::Fair, false));
        assert_eq!(tally.interval(), Some(Interval::wilson(60, 70)));
        (0..30).for_each(|number| tally.add(Draw::Doubtful, number < 5));
        let (low, high) = (Interval::wilson(60, 100).low, Interval::wilson(90, 100).high);
        assert_eq!((tally.share(), tally.interval()), (Some(0.65), Some(Interval { low, high })));
    }
}
