//! A value as a chart shows it.

use crate::base::stats::{Interval, Mean};
use crate::benchmark::report::Cell;
use crate::mining::scoring::Metric;

#[derive(Clone, Copy, Debug)]
pub(super) struct Estimate {
    /// It may be infinite, and then has no interval.
    pub value: f64,
    pub interval: Option<Interval>,
}

impl Estimate {
    pub fn exact(value: f64) -> Self {
        Self { value, interval: None }
    }

    /// A mean whose interval is cut to the metric's range.
    pub fn within(metric: &Metric, mean: Mean) -> Option<Self> {
        Some(Self { value: mean.value()?, interval: mean.interval().map(|it| metric.clamp(it)) })
    }

    pub fn of_cell(cell: &Cell, metric: &Metric) -> Option<Self> {
        Some(Self { value: cell.value(metric)?, interval: cell.interval(metric) })
    }

    /// A cost that is too often wrong must not look cheap, and so stands at infinity.
    pub fn unless(self, is_unreliable: bool) -> Self {
        if is_unreliable { Self::exact(f64::INFINITY) } else { self }
    }

    /// The ends of its interval. Without one, both are its value.
    pub fn ends(self) -> [f64; 2] {
        self.interval.map_or([self.value; 2], |interval| [interval.low, interval.high])
    }
}
