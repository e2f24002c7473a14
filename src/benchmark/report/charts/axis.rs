//! The scales of charts. Plotters takes an [`Axis`] as a coordinate, so one type of chart serves for
//! linear and logarithmic ones, and for those that have a place for infinity.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::{IntoLogRange, LogCoord};

use super::estimate::Estimate;
use super::text::{abridged, duration};
use crate::benchmark::report::figures::{percentage, whole};
use crate::mining::scoring::{Better, Metric, MetricUnit};

/// The pixels at one end of an axis that are set apart for infinite values.
const INFINITY_ROOM: i32 = 28;
/// The share of an axis that is added at each end, so that markers there are whole.
const PADDING: f64 = 0.04;

#[derive(Clone, Debug)]
pub(super) struct Axis {
    pub title: String,
    /// The finite values that it spans.
    pub range: Range<f64>,
    pub has_grid: bool,
    /// The infinite value that it has a place for.
    pub infinity: Option<f64>,
    scale: Scale,
    ticks: Ticks,
}

#[derive(Clone, Copy, Debug)]
enum Scale {
    Linear,
    Logarithmic,
    /// A logarithmic scale that must show 0. Smaller values stand at this one.
    LogarithmicFrom(f64),
}

#[derive(Clone, Debug)]
enum Ticks {
    /// Round numbers, as many as there is room for.
    Round(MetricUnit),
    Named(Vec<(f64, String)>),
}

impl Axis {
    /// Spans the metric's range. Where that has no end, it is fitted to the estimates.
    pub fn of_metric(metric: &Metric, estimates: impl IntoIterator<Item = Estimate>) -> Self {
        Self::of_metric_titled(&metric.heading(), metric, estimates)
    }

    pub fn of_metric_titled(
        title: &str,
        metric: &Metric,
        estimates: impl IntoIterator<Item = Estimate>,
    ) -> Self {
        let estimates = Vec::from_iter(estimates);
        let infinity = estimates.iter().map(|it| it.value).find(|value| value.is_infinite());
        let is_lower_better = metric.better == Better::Lower;
        let axis = if is_logarithmic(metric.unit) {
            Self::logarithmic(title, metric.unit, estimates)
        } else {
            let ends = estimates.iter().flat_map(|estimate| estimate.ends());
            Self::linear(title, metric.unit, ends.chain(metric.range))
        };
        let title = match (is_logarithmic(metric.unit), is_lower_better) {
            (true, true) => format!("{title} (logarithmic, lower is better)"),
            (false, true) => format!("{title} (lower is better)"),
            (_, false) => axis.title.clone(),
        };
        Self { title, infinity, ..axis }
    }

    /// Spans the finite ones of the values.
    pub fn linear(title: &str, unit: MetricUnit, values: impl IntoIterator<Item = f64>) -> Self {
        let [mut least, mut most] = finite_span(values).unwrap_or([0.0, 1.0]);
        if is_whole(unit) {
            least = least.floor();
            most = most.ceil();
        }
        // Ticks cannot tell apart values that are nearly equal.
        if most - least <= 1e-9 * most.abs() {
            most += (0.1 * most.abs()).max(1.0);
        }
        let room = PADDING * (most - least);
        Self::new(title, least - room..most + room, Scale::Linear, Ticks::Round(unit))
    }

    /// Spans the finite ones of the estimates, from one round number to another.
    pub fn logarithmic(
        title: &str,
        unit: MetricUnit,
        estimates: impl IntoIterator<Item = Estimate>,
    ) -> Self {
        let estimates = Vec::from_iter(estimates);
        let floor = if unit == MetricUnit::Seconds { 1e-6 } else { 1.0 };
        // An interval may reach down to 0, and is then cut.
        let reach = |it: &Estimate| it.ends().map(|end| end.max(it.value / 4.0).max(floor));
        let [least, most] = finite_span(estimates.iter().flat_map(reach)).unwrap_or([floor; 2]);
        let round = round_numbers(least / 10.0..most * 10.0);
        let first = round.iter().copied().rfind(|&it| it <= least).unwrap_or(least);
        let last = round.iter().copied().find(|&it| it >= most && it > first).unwrap_or(most);
        let room = (last / first).powf(PADDING);
        let is_floored = estimates.iter().any(|estimate| estimate.value < floor);
        let scale = if is_floored { Scale::LogarithmicFrom(floor) } else { Scale::Logarithmic };
        let title = format!("{title} (logarithmic)");
        Self::new(&title, first / room..last * room, scale, Ticks::Round(unit))
    }

    pub fn logarithmic_with_ticks(
        title: &str,
        range: Range<f64>,
        ticks: Vec<(f64, String)>,
    ) -> Self {
        Self::new(&format!("{title} (logarithmic)"), range, Scale::Logarithmic, Ticks::Named(ticks))
    }

    pub fn linear_with_ticks(title: &str, range: Range<f64>, ticks: Vec<(f64, String)>) -> Self {
        Self::new(title, range, Scale::Linear, Ticks::Named(ticks))
    }

    /// Each category is one unit wide, from 0 on.
    pub fn of_categories(title: &str, ticks: Vec<(f64, String)>) -> Self {
        let range = 0.0..ticks.len().max(1) as f64;
        Self { has_grid: false, ..Self::new(title, range, Scale::Linear, Ticks::Named(ticks)) }
    }

    /// It runs from 0 to 1, and is for a chart that draws its own axis.
    pub fn hidden() -> Self {
        Self::of_categories("", Vec::new())
    }

    fn new(title: &str, range: Range<f64>, scale: Scale, ticks: Ticks) -> Self {
        Self { title: title.to_owned(), range, has_grid: true, infinity: None, scale, ticks }
    }

    pub fn with_grid(self) -> Self {
        Self { has_grid: true, ..self }
    }

    /// Its ticks, unless they are round numbers.
    pub fn names(&self) -> Option<&[(f64, String)]> {
        match &self.ticks {
            Ticks::Named(ticks) => Some(ticks),
            Ticks::Round(_) => None,
        }
    }

    /// The labels that it has where there is room for so many.
    pub fn labels(&self, room: usize) -> Vec<String> {
        self.key_points(room).iter().map(|value| self.format_ext(value)).collect()
    }

    /// The pixels that finite values take of an axis of this length.
    pub fn finite_length(&self, pixels: i32) -> i32 {
        pixels - self.infinity.map_or(0, |_| INFINITY_ROOM)
    }

    fn linear_coordinate(&self) -> RangedCoordf64 {
        self.range.clone().into()
    }

    fn logarithmic_coordinate(&self) -> LogCoord<f64> {
        self.range.clone().log_scale().into()
    }

    fn linear_ticks(&self, unit: MetricUnit, room: usize) -> Vec<f64> {
        // Fifths are fine enough for a score.
        let is_share = matches!(unit, MetricUnit::Score | MetricUnit::Share);
        let ticks = self.linear_coordinate().key_points(room.min(if is_share { 6 } else { 11 }));
        // Plotters adds up its steps, and so gives 0.6000000000000001.
        let digits = 10_f64.powi(2 - (self.range.end - self.range.start).log10().min(2.0) as i32);
        let ticks = ticks.into_iter().map(|tick| (tick * digits * 10.0).round() / (digits * 10.0));
        ticks.filter(|tick| !is_whole(unit) || tick.fract() == 0.0).collect()
    }

    /// Plotters gives only powers of ten, and a narrow range may have none.
    fn logarithmic_ticks(&self, room: usize) -> Vec<f64> {
        let round = round_numbers(self.range.clone());
        let powers = self.logarithmic_coordinate().key_points((room - 1).clamp(1, 9));
        if round.len() > room && powers.len() > 1 {
            return powers;
        }
        let stride = round.len().div_ceil(room).max(1);
        round.into_iter().step_by(stride).collect()
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, &value: &f64, (mut start, mut end): (i32, i32)) -> i32 {
        let room = INFINITY_ROOM * (end - start).signum();
        match self.infinity {
            Some(infinity) if value == infinity && infinity > 0.0 => return end - room / 2,
            Some(infinity) if value == infinity => return start + room / 2,
            Some(infinity) if infinity > 0.0 => end -= room,
            Some(_) => start += room,
            None => {}
        }
        let value = value.clamp(self.range.start, self.range.end);
        match self.scale {
            Scale::Linear => self.linear_coordinate().map(&value, (start, end)),
            Scale::Logarithmic => self.logarithmic_coordinate().map(&value, (start, end)),
            Scale::LogarithmicFrom(floor) => {
                self.logarithmic_coordinate().map(&value.max(floor), (start, end))
            }
        }
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let room = hint.max_num_points();
        let finite = match (&self.ticks, self.scale) {
            _ if room == 0 => return Vec::new(),
            (Ticks::Named(ticks), _) => ticks.iter().map(|(value, _)| *value).collect(),
            (Ticks::Round(unit), Scale::Linear) => self.linear_ticks(*unit, room),
            (Ticks::Round(_), _) => self.logarithmic_ticks(room),
        };
        let mut ticks = Vec::from_iter(finite.into_iter().chain(self.infinity));
        ticks.sort_by(f64::total_cmp);
        ticks
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, &value: &f64) -> String {
        let unit = match &self.ticks {
            _ if value.is_infinite() => return if value > 0.0 { "∞" } else { "-∞" }.to_owned(),
            Ticks::Round(unit) => *unit,
            Ticks::Named(ticks) => {
                let named = ticks.iter().find(|(place, _)| *place == value);
                return named.map(|(_, name)| name.clone()).unwrap_or_default();
            }
        };
        let number = match (unit, self.scale) {
            (MetricUnit::Share, _) => percentage(&Some(value)),
            (MetricUnit::Seconds, _) => duration(value),
            (_, Scale::Linear) if value.fract() == 0.0 => whole(value),
            (_, Scale::Linear) => value.to_string(),
            _ => abridged(value),
        };
        match self.scale {
            Scale::LogarithmicFrom(floor) if value < 1.5 * floor => format!("≤{number}"),
            _ => number,
        }
    }
}

/// Whether values in this unit are compared by their ratios.
pub(super) fn is_logarithmic(unit: MetricUnit) -> bool {
    matches!(unit, MetricUnit::Cost | MetricUnit::Seconds)
}

fn is_whole(unit: MetricUnit) -> bool {
    matches!(unit, MetricUnit::Count | MetricUnit::Cost)
}

/// The least and the greatest finite value.
pub(super) fn finite_span(values: impl IntoIterator<Item = f64>) -> Option<[f64; 2]> {
    let spans = values.into_iter().filter(|value| value.is_finite()).map(|value| [value; 2]);
    spans.reduce(|[least, most], [value, _]| [least.min(value), most.max(value)])
}

/// Those of 1, 2, 5, 10, 20 and so on that lie in the range.
fn round_numbers(range: Range<f64>) -> Vec<f64> {
    let powers = range.start.log10().floor() as i32..=range.end.log10().ceil() as i32;
    let numbers = powers.flat_map(|power| [1.0, 2.0, 5.0].map(|step| step * 10_f64.powi(power)));
    numbers.filter(|number| range.contains(number)).collect()
}
