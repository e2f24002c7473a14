//! Metrics: the named numbers that say how well a trial went.

use serde::{Serialize, Serializer};

use crate::base::stats::{Averaging, Interval};
use crate::base::wording::capitalised;

/// A named number. Tables, tests and leaderboards know of a metric only what is here.
#[derive(Debug)]
pub struct Metric {
    /// Its column in CSV, and what a user asks for it by.
    pub name: &'static str,
    /// What a sentence calls it, such as `precision`.
    pub title: &'static str,
    /// Its heading where a column is narrow, such as `P`.
    pub abbreviation: &'static str,
    /// What its values are.
    pub unit: MetricUnit,
    /// The least and the greatest value that it can have.
    pub range: [f64; 2],
    /// Which way is better.
    pub better: Better,
    /// What a failed trial counts as. That may be infinite. A metric without it only describes
    /// trials, and nothing is ranked by it.
    pub failure: Option<f64>,
    /// Which mean of its values is taken.
    pub averaging: Averaging,
}

/// What the values of a metric are, and so how they are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MetricUnit {
    /// A score from 0 to 1.
    Score,
    /// A share of trials, which is shown as a percentage.
    Share,
    /// A small number of things, such as states. A mean is shown with one decimal.
    Count,
    /// A large number of things, such as input symbols. A mean is shown as a whole number.
    Cost,
    /// A time in seconds.
    Seconds,
    /// Any other real number.
    Number,
}

/// Which way a metric is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Better {
    /// As for precision.
    Higher,
    /// As for a cost.
    Lower,
}

/// The share of the reference's traces that the model accepts.
pub static RECALL: Metric = Metric::score("recall", "recall", "R");
/// The share of the model's traces that the reference accepts.
pub static PRECISION: Metric = Metric::score("precision", "precision", "P");
/// The harmonic mean of precision and recall.
pub static F1: Metric = Metric::score("f1", "F1", "F1");

/// What most measures give. Files and the database have columns for these in every experiment.
pub static USUAL_METRICS: [&Metric; 3] = [&RECALL, &PRECISION, &F1];

impl Metric {
    /// A score from 0 to 1, where higher is better and a failure counts as 0.
    pub const fn score(
        name: &'static str,
        title: &'static str,
        abbreviation: &'static str,
    ) -> Self {
        Self {
            name,
            title,
            abbreviation,
            unit: MetricUnit::Score,
            range: [0.0, 1.0],
            better: Better::Higher,
            failure: Some(0.0),
            averaging: Averaging::Arithmetic,
        }
    }

    /// Its title, to start a heading or a sentence.
    pub fn heading(&self) -> String {
        capitalised(self.title)
    }

    /// What a sentence calls its mean, such as `mean F1`.
    pub fn mean_title(&self) -> String {
        format!("{} {}", self.averaging.noun(), self.title)
    }

    /// Whether entrants can be ranked by it.
    pub fn ranks(&self) -> bool {
        self.failure.is_some()
    }

    /// Turns a value so that higher is better.
    pub fn merit(&self, value: f64) -> f64 {
        match self.better {
            Better::Higher => value,
            Better::Lower => -value,
        }
    }

    /// Where a value lies between the worst, 0, and the best, 1. It needs a finite range.
    pub fn quality(&self, value: f64) -> Option<f64> {
        let [least, most] = self.range;
        let share =
            Some((value - least) / (most - least)).filter(|_| (most - least).is_finite())?;
        Some(if self.better == Better::Higher { share } else { 1.0 - share })
    }

    /// The word for its best value: `highest` or `lowest`.
    pub fn best(&self) -> &'static str {
        match self.better {
            Better::Higher => "highest",
            Better::Lower => "lowest",
        }
    }

    /// The part of an interval that the metric can reach.
    pub fn clamp(&self, interval: Interval) -> Interval {
        interval.within(self.range[0], self.range[1])
    }
}

impl PartialEq for Metric {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Metric {}

impl Serialize for Metric {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}
