//! One entrant's means, as a leaderboard gives them.

use super::{Conditions, Pool, Sample, Scope};
use crate::base::diagnostic::Diagnostic;
use crate::base::stats::Interval;
use crate::benchmark::report::aggregator::running_mean;
use crate::mining::scoring::Metric;

/// Some of a challenge's instances.
#[derive(Clone, Copy, Debug)]
pub enum Part {
    All,
    Class(usize),
    Strategy(usize),
}

impl Pool {
    /// The mean of its first entrant, which may be infinite, with Student's interval. Unlike a
    /// bootstrap, that interval needs no seed, so it is the same on every server. A mean cost is
    /// over the subjects on which it found the right model, so it says nothing without `correct`.
    pub fn mean(
        &self,
        metric: &'static Metric,
        part: Part,
    ) -> Result<(f64, Option<Interval>), Diagnostic> {
        let all = Scope { metric, ..Scope::new(self, &Conditions::default())? };
        let scope = match part {
            Part::All => all,
            Part::Class(class) => all.of_class(class),
            Part::Strategy(strategy) => Scope { strategy: Some(strategy), ..all },
        };
        let mut sample = Sample::new(self, scope);
        if let Some(costs) = sample.costs().filter(|_| !sample.blocks.is_empty()) {
            return Ok(costs.mean(0));
        }
        let values = sample.scores.swap_remove(0);
        if let Some(&infinite) = values.iter().find(|value| value.is_infinite()) {
            return Ok((infinite, None));
        }
        let mut mean = running_mean(metric, true);
        mean.extend(values);
        let value = mean.value().ok_or_else(|| Diagnostic::new("no instance has a result"))?;
        Ok((value, mean.interval().map(|interval| metric.clamp(interval))))
    }
}
