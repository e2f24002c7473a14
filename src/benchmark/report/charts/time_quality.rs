//! What each entrant's result costs in time.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::Axis;
use super::canvas::{Drawn, INK, MUTED, Pixel, style};
use super::estimate::Estimate;
use super::marks::Series;
use super::panel::{Panel, Point};
use super::panels::Panels;
use super::sheet::Sheet;
use super::size::Size;
use super::text::text_width;
use crate::benchmark::experiment::CPU_SECONDS;
use crate::benchmark::report::comparison::{Comparison, MinerStanding};
use crate::benchmark::report::counting::with_article;
use crate::mining::scoring::{Metric, MetricUnit};

pub(super) fn draw(size: Size, comparison: &Comparison) -> Result<String, String> {
    let Comparison { metric, analysis, pool, sample, .. } = comparison;
    let entrant = pool.vocabulary().entrant;
    let mut timed: Vec<(f64, &MinerStanding)> =
        analysis.miners.iter().filter_map(|miner| Some((miner.cpu_seconds?, miner))).collect();
    if timed.is_empty() {
        return Err(format!("{} with a CPU time", with_article(entrant)));
    }
    // The sort is stable, so of equally fast ones the best stays first.
    timed.sort_by(|a, b| a.0.total_cmp(&b.0));
    let estimate = |miner: &MinerStanding| {
        let mean = Estimate { value: miner.mean, interval: miner.interval };
        mean.unless(sample.is_unreliable(miner.index))
    };
    let times = timed.iter().map(|&(time, _)| Estimate::exact(time));
    let x = Axis::logarithmic("Mean CPU time of a trial", MetricUnit::Seconds, times);
    let y = Axis::of_metric(metric, timed.iter().map(|(_, miner)| estimate(miner)));
    let mut series =
        Series::named((0..pool.miners().len()).map(|it| sample.name_with_share(pool, it)));
    series.retain(|(Series(index), _)| timed.iter().any(|(_, miner)| miner.index == *index));
    let sheet = Sheet {
        title: format!("Time against {}", metric.title),
        notes: format!(
            "{}, with 95% intervals. The dashed line joins the {entrant}s that no faster one beats. {}",
            if sample.has_geometric_means() { "Mean times and geometric means" } else { "Means" },
            comparison.description()
        ),
        caveats: caveats(comparison),
        panels: Panels::single(x, y, 440),
        series,
        keys: Vec::new(),
    };
    Ok(sheet.render(size, |_, panel| {
        let points = timed.iter().map(|&(time, miner)| (time, estimate(miner).value));
        panel.dashed_line(&front(metric, points.collect()), MUTED)?;
        let mut taken = Vec::new();
        for &(time, miner) in &timed {
            panel.curve(Series(miner.index), &[(time, estimate(miner))])?;
            let (x, y) = panel.pixel((time, estimate(miner).value));
            let [bottom, top] = estimate(miner).ends().map(|end| panel.pixel((time, end)).1);
            taken.push([(x - 6, top.min(y - 6)), (x + 6, bottom.max(y + 6))]);
        }
        for &(time, miner) in &timed {
            label(panel, &miner.miner, panel.pixel((time, estimate(miner).value)), &mut taken)?;
        }
        Ok(())
    }))
}

fn caveats(comparison: &Comparison) -> Vec<String> {
    let mut caveats = comparison.chart_caveats();
    if comparison.analysis.miners.iter().any(|it| comparison.sample.is_unreliable(it.index)) {
        caveats.push("An unreliable one stands at ∞.".to_owned());
    }
    let untimed = comparison.analysis.miners.iter().filter(|miner| miner.cpu_seconds.is_none());
    let untimed = Vec::from_iter(untimed.map(|miner| miner.miner.as_str()));
    if !untimed.is_empty() {
        caveats.push(format!("Left out, as no CPU time is known: {}.", untimed.join(", ")));
    }
    caveats.extend(comparison.pool.caveat_on_times(&CPU_SECONDS));
    caveats
}

/// Of times and values, the fastest first, keeps the finite ones that beat every faster one.
pub(super) fn front(metric: &Metric, mut points: Vec<Point>) -> Vec<Point> {
    points.retain(|(_, value)| value.is_finite());
    points.dedup_by(|slower, kept| metric.merit(slower.1) <= metric.merit(kept.1));
    points
}

/// Writes a name in the nearest free place. If there is none, the key below the chart has it.
fn label(panel: &Panel, name: &str, (x, y): Pixel, taken: &mut Vec<[Pixel; 2]>) -> Drawn {
    let [start, end] = panel.corners();
    let width = text_width(name);
    let places = [0, -14, 14, -28, 28, -42, 42, -56, 56].into_iter().flat_map(|rise| {
        let gap = if rise == 0 { 9 } else { 16 };
        [x + gap, x - gap - width].map(|left| [(left, y + rise - 7), (left + width, y + rise + 7)])
    });
    let is_free = |[from, to]: &[Pixel; 2]| {
        let is_inside = from.0 > start.0 && to.0 < end.0 && from.1 > start.1 - 16 && to.1 < end.1;
        is_inside
            && taken
                .iter()
                .all(|[a, b]| to.0 <= a.0 || b.0 <= from.0 || to.1 <= a.1 || b.1 <= from.1)
    };
    let Some([from, to]) = places.into_iter().find(is_free) else { return Ok(()) };
    taken.push([from, to]);
    let (near, side) = if from.0 > x { (from.0, HPos::Left) } else { (to.0, HPos::Right) };
    if from.1 + 7 != y {
        panel.area.draw(&PathElement::new([(x, y), (near, from.1 + 7)], MUTED.mix(0.6)))?;
    }
    panel.area.draw_text(name, &style(&INK, side), (near, from.1 + 7))
}
