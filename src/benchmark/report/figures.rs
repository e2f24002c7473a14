//! Single scores as people read them.

use crate::base::diagnostic::grouped;
use crate::base::stats::Interval;
use crate::mining::scoring::{Metric, MetricUnit};

pub const UNDEFINED: &str = "–";

/// A value of any metric, or a mean of them. It may be infinite.
pub fn of_metric(metric: &Metric, value: Option<f64>) -> String {
    let Some(number) = value else { return UNDEFINED.to_owned() };
    match metric.unit {
        _ if number.is_infinite() => "∞".to_owned(),
        MetricUnit::Score => score(&value),
        MetricUnit::Share => percentage(&value),
        MetricUnit::Cost => whole(number),
        unit => format!("{number:.0$}", decimals(unit)),
    }
}

/// As [`of_metric`], for a narrow column.
pub fn short(metric: &Metric, value: f64) -> String {
    match metric.unit {
        MetricUnit::Score => short_score(value),
        _ if value.is_infinite() => "∞".to_owned(),
        unit => format!("{value:.0$}", decimals(unit).saturating_sub(1)),
    }
}

/// How many decimals a mean in this unit is shown with.
pub fn decimals(unit: MetricUnit) -> usize {
    match unit {
        MetricUnit::Cost => 0,
        MetricUnit::Count => 1,
        MetricUnit::Score | MetricUnit::Share | MetricUnit::Seconds | MetricUnit::Number => 3,
    }
}

/// Rounded, with its thousands set apart. The end of an interval may be below 0.
pub fn whole(value: f64) -> String {
    let sign = if value.round() < 0.0 { "-" } else { "" };
    format!("{sign}{}", grouped(value.abs().round() as u64))
}

/// What a failed trial counts as, such as `0` or `∞`.
pub fn worst(metric: &Metric) -> String {
    match metric.failure {
        Some(value) if value.is_finite() => value.to_string(),
        _ => "∞".to_owned(),
    }
}

/// Three decimals. Only a true 0 or 1 shows as one, since a single wrong trace matters.
pub fn score(value: &Option<f64>) -> String {
    match *value {
        None => UNDEFINED.to_owned(),
        Some(value) if value > 0.0 && value < 0.0005 => "<0.001".to_owned(),
        Some(value) if (0.9995..1.0).contains(&value) => ">0.999".to_owned(),
        Some(value) => format!("{value:.3}"),
    }
}

/// As [`score`], with two decimals and as narrow.
pub fn short_score(value: f64) -> String {
    match format!("{value:.2}") {
        text if text == "0.00" && value > 0.0 => "<.01".to_owned(),
        // A mean of perfect scores may be a hair short of 1.
        text if text == "1.00" && value < 1.0 - 1e-12 => ">.99".to_owned(),
        text => text,
    }
}

/// Rounded down, so that only all is 100%.
pub fn percentage(share: &Option<f64>) -> String {
    share.map_or_else(
        || UNDEFINED.to_owned(),
        |it| format!("{}%", (it * 1000.0 + 1e-9).floor() / 10.0),
    )
}

/// A ratio of costs, to three digits or in whole numbers.
pub fn ratio(value: f64) -> String {
    match value {
        99.95.. => whole(value),
        9.995.. => format!("{value:.1}"),
        0.9995.. => format!("{value:.2}"),
        ..0.0005 => "<0.001".to_owned(),
        _ => format!("{value:.3}"),
    }
}

pub fn interval(interval: &Option<Interval>) -> String {
    interval.map(|Interval { low, high }| format!("({low:.3} to {high:.3})")).unwrap_or_default()
}

pub fn p_value(p: f64) -> String {
    if p < 0.0001 { "<0.0001".to_owned() } else { format!("{p:.4}") }
}

/// Such as `p = 0.0312` or `p < 0.0001`.
pub fn p_clause(p: f64) -> String {
    let shown = p_value(p);
    shown.strip_prefix('<').map_or_else(|| format!("p = {shown}"), |bound| format!("p < {bound}"))
}
