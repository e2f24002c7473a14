//! What each miner's score costs in time.

use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::Size;
use super::marks::{Pixel, Series};
use super::sheet::{Axis, Drawn, INK, MUTED, Panel, Sheet, style};
use super::text::text_width;
use crate::base::stats::Interval;
use crate::benchmark::report::comparison::{Comparison, MinerStanding};

/// A clock may read 0, which has no logarithm.
const LEAST_SECONDS: f64 = 1e-6;

pub(super) fn draw(size: Size, comparison: &Comparison) -> Result<String, &'static str> {
    let mut timed: Vec<(f64, &MinerStanding)> = (comparison.analysis.miners.iter())
        .filter_map(|miner| Some((miner.cpu_seconds?.max(LEAST_SECONDS).log10(), miner)))
        .collect();
    timed.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (first, last) = timed.first().zip(timed.last()).ok_or("a miner that has run")?;
    let ticks = ticks(first.0, last.0);
    let (least, most) = (ticks[0].0, ticks[ticks.len() - 1].0);
    let mut caveats = comparison.chart_caveats();
    if comparison.pool.origins().count() > 1 {
        caveats
            .push("Times of several experiments compare only if one machine ran them.".to_owned());
    }
    let sheet = Sheet {
        title: "Time against quality".to_owned(),
        notes: format!(
            "Means, with 95% intervals. The dashed line joins the miners that no faster one beats. {}",
            comparison.description()
        ),
        caveats,
        x: Axis {
            title: "Mean CPU time of a trial (logarithmic)".to_owned(),
            range: least - 0.03 * (most - least)..most + 0.03 * (most - least),
            ticks,
            has_grid: true,
        },
        y: Axis::score(&comparison.metric.heading(), 5),
        panels: vec![String::new()],
        max_columns: 1,
        panel_height: 440,
        series: comparison.pool.miners().to_vec(),
        keys: Vec::new(),
        has_captions: false,
    };
    Ok(sheet.render(size, |_, panel| {
        let mut front = timed.clone();
        front.dedup_by(|slower, kept| slower.1.mean <= kept.1.mean);
        let pixel = |&(time, miner): &(f64, &MinerStanding)| panel.pixel(time, miner.mean);
        panel.area.draw(&DashedPathElement::new(
            front.iter().map(pixel).collect::<Vec<_>>(),
            4,
            4,
            MUTED,
        ))?;
        let mut taken = Vec::new();
        for &(time, miner) in &timed {
            let Interval { low, high } =
                miner.interval.unwrap_or(Interval { low: miner.mean, high: miner.mean });
            let (series, (x, y)) = (Series(miner.index), panel.pixel(time, miner.mean));
            let (top, bottom) = (panel.pixel(time, high), panel.pixel(time, low));
            series.whisker(panel.area, bottom, top)?;
            series.marker(panel.area, (x, y))?;
            taken.push([(x - 6, top.1.min(y - 6)), (x + 6, bottom.1.max(y + 6))]);
        }
        let edges = [panel.pixel(sheet.x.range.start, 1.08), panel.pixel(sheet.x.range.end, -0.04)];
        for point @ (_, miner) in &timed {
            label(panel, &miner.miner, pixel(point), edges, &mut taken)?;
        }
        Ok(())
    }))
}

/// At least two round times that take in both ends. All are logarithms of seconds.
fn ticks(first: f64, last: f64) -> Vec<(f64, String)> {
    let steps: &[f64] = if last - first > 3.0 { &[1.0] } else { &[1.0, 2.0, 5.0] };
    let tick = |power: i32, step: f64| {
        let (unit, shift) = match power {
            ..-3 => ("µs", 6),
            -3..0 => ("ms", 3),
            _ => ("s", 0),
        };
        (f64::from(power) + step.log10(), format!("{} {unit}", step * 10_f64.powi(power + shift)))
    };
    let powers = first.floor() as i32..=last.floor() as i32 + 1;
    let mut ticks: Vec<_> =
        powers.flat_map(|power| steps.iter().map(move |&step| tick(power, step))).collect();
    ticks.truncate(ticks.partition_point(|tick| tick.0 <= last) + 1);
    ticks.split_off(ticks.partition_point(|tick| tick.0 <= first) - 1)
}

/// Writes a name in the nearest free place. If there is none, the key below the chart has it.
fn label(
    panel: &Panel,
    name: &str,
    (x, y): Pixel,
    [start, end]: [Pixel; 2],
    taken: &mut Vec<[Pixel; 2]>,
) -> Drawn {
    let width = text_width(name);
    let places = [0, -14, 14, -28, 28, -42, 42, -56, 56].into_iter().flat_map(|rise| {
        let gap = if rise == 0 { 9 } else { 16 };
        [x + gap, x - gap - width].map(|left| [(left, y + rise - 7), (left + width, y + rise + 7)])
    });
    let is_free = |[from, to]: &[Pixel; 2]| {
        let is_inside = from.0 > start.0 && to.0 < end.0 && from.1 > start.1 && to.1 < end.1;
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
