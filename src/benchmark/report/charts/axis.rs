//! The scales of charts, with their ticks.

use std::ops::Range;

use crate::base::diagnostic::grouped;

#[derive(Clone)]
pub(super) struct Axis {
    pub title: String,
    pub range: Range<f64>,
    pub ticks: Vec<(f64, String)>,
    pub has_grid: bool,
}

impl Axis {
    /// From 0 to 1 in `steps`, with a little room so that markers at the ends are whole.
    pub fn score(title: &str, steps: u32) -> Self {
        let tick = |step| f64::from(step) / f64::from(steps);
        Self {
            title: title.to_owned(),
            range: -0.04..1.04,
            ticks: (0..=steps).map(|step| (tick(step), tick(step).to_string())).collect(),
            has_grid: true,
        }
    }

    /// Each category is one unit wide, from 0 on.
    pub fn of_categories(title: &str, ticks: Vec<(f64, String)>) -> Self {
        Self { title: title.to_owned(), range: 0.0..ticks.len() as f64, ticks, has_grid: false }
    }

    /// Places are common logarithms, from a tick at or below `least` to one at or above `most`.
    pub fn of_symbols(title: &str, least: f64, most: f64, max_ticks: usize) -> Self {
        let (least, most) = (least.max(1.0).log10(), most.max(1.0).log10());
        let ticks_at = |steps: &[u64], stride: usize| {
            let powers = (least.floor() as u32..=most as u32 + stride as u32).step_by(stride);
            let values =
                powers.flat_map(|power| steps.iter().map(move |step| step * 10_u64.pow(power)));
            let mut ticks: Vec<_> = values.map(|it| ((it as f64).log10(), abridged(it))).collect();
            ticks.drain(..ticks.partition_point(|tick| tick.0 <= least).saturating_sub(1));
            ticks.truncate((ticks.partition_point(|tick| tick.0 < most) + 1).max(2));
            ticks
        };
        let finer = [&[1, 2, 5][..], &[1, 3], &[1]].map(|steps| ticks_at(steps, 1));
        let ticks = finer.into_iter().find(|ticks| ticks.len() <= max_ticks);
        let ticks = ticks.unwrap_or_else(|| ticks_at(&[1], 2));
        let (first, last) = (ticks[0].0, ticks[ticks.len() - 1].0);
        let room = 0.03 * (last - first);
        Self { title: title.to_owned(), range: first - room..last + room, ticks, has_grid: true }
    }

    /// From 0 to at least `most`, with whole ticks.
    pub fn of_counts(title: &str, most: f64) -> Self {
        let mut steps = (0..18).flat_map(|power| [1, 2, 5].map(|step| step * 10_u64.pow(power)));
        let step = steps.find(|&step| most <= 6.0 * step as f64).unwrap_or(1);
        let last = ((most / step as f64).ceil() as u64).clamp(1, 6);
        let top = (last * step) as f64;
        Self {
            title: title.to_owned(),
            range: -0.03 * top..1.04 * top,
            ticks: (0..=last).map(|tick| ((tick * step) as f64, grouped(tick * step))).collect(),
            has_grid: true,
        }
    }

    /// From 0 to 1, for a chart that draws its own.
    pub fn hidden() -> Self {
        Self { range: 0.0..1.0, ..Self::of_categories("", Vec::new()) }
    }
}

/// A round number, such as `20k`.
fn abridged(number: u64) -> String {
    let units = [(1_000_000_000, "G"), (1_000_000, "M"), (1000, "k")];
    let (size, unit) = units.into_iter().find(|&(size, _)| number >= size).unwrap_or((1, ""));
    format!("{}{unit}", number / size)
}
