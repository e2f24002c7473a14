//! Demšar's diagram: entrants on an axis of mean ranks, with bars over those that do not differ.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::Axis;
use super::canvas::{Drawn, INK, draw_around, style};
use super::marks::Series;
use super::panel::Panel;
use super::panels::Panels;
use super::sheet::Sheet;
use super::size::Size;
use super::text::{LINE_PITCH, widest, wrapped};
use crate::benchmark::report::comparison::{Comparison, MinerStanding};
use crate::benchmark::report::figures::percentage;

/// The axis is this many pixels below the top of the panel.
const AXIS: i32 = 50;
const BAR_PITCH: i32 = 9;
const NAME_GAP: i32 = 8;

pub(super) fn draw(size: Size, comparison: &Comparison) -> Result<String, String> {
    let analysis = &comparison.analysis;
    let entrant = comparison.pool.vocabulary().entrant;
    let untested = match comparison.sample.ledger {
        Some(_) => "runs that all give the same values",
        None => "folds of a log",
    };
    let difference = analysis.critical_difference.ok_or_else(|| {
        format!("two {entrant}s on two subjects; {untested} get no tests, nor do systems that tune for each other")
    })?;
    let mut miners: Vec<&MinerStanding> = analysis.miners.iter().collect();
    miners.sort_by(|a, b| a.mean_rank.total_cmp(&b.mean_rank));
    let ranks: Vec<f64> = miners.iter().map(|miner| miner.mean_rank).collect();
    let bars = groups(&ranks, if analysis.may_differ() { difference } else { f64::INFINITY });
    let names_top = AXIS + 28 + bars.len() as i32 * BAR_PITCH;
    // In a column, names on both sides would leave no room for the axis.
    let is_one_sided = size == Size::Column;
    let count = miners.len();
    let on_left = if is_one_sided { count } else { count.div_ceil(2) };
    let room_for_name = match size {
        Size::Screen => 44,
        Size::Page => 33,
        Size::Column => 22,
    };
    let name = |miner: &&MinerStanding| {
        let on_share = match comparison.sample.flawed_share(miner.index) {
            None => String::new(),
            share if comparison.sample.is_unreliable(miner.index) => {
                format!("; unreliable, {} correct", percentage(&share))
            }
            share => format!("; {} correct", percentage(&share)),
        };
        wrapped(&format!("{} ({:.2}{on_share})", miner.miner, miner.mean_rank), room_for_name)
    };
    let names: Vec<Vec<String>> = miners.iter().map(name).collect();
    let most_lines = names.iter().map(Vec::len).max().unwrap_or(1) as i32;
    let name_pitch = most_lines * LINE_PITCH + NAME_GAP;
    let overhang = (most_lines - 1) * LINE_PITCH / 2;
    let height = names_top + (on_left as i32 - 1) * name_pitch + overhang;
    let sheet = Sheet {
        title: "Critical difference".to_owned(),
        notes: format!(
            "Mean ranks; 1 is best. A bar joins {entrant}s that Nemenyi's test does not tell apart at 0.05. {} {}",
            comparison.friedman_sentence().unwrap_or_default(),
            comparison.description()
        ),
        caveats: comparison.chart_caveats(),
        panels: Panels::single(Axis::hidden(), Axis::hidden(), height),
        series: Vec::new(),
        keys: Vec::new(),
    };
    let room = names.iter().map(|lines| widest(lines)).max().unwrap_or(0) + 30;
    Ok(sheet.render(size, |_, panel| {
        let [(left, top), (right, _)] = panel.corners();
        let left = left + room;
        let right = right - if is_one_sided { 10 } else { room };
        let x =
            |rank: f64| left + ((rank - 1.0) / (count - 1) as f64 * f64::from(right - left)) as i32;
        draw_axis(panel, top, count, difference, x)?;
        for (place, miner) in miners.iter().enumerate() {
            let (row, end, gap, side) = match place < on_left {
                true => (place, left - 14, -6, HPos::Right),
                false => (count - 1 - place, right + 14, 6, HPos::Left),
            };
            let x = x(miner.mean_rank);
            let y = top + names_top + row as i32 * name_pitch;
            let leader = [(x, top + AXIS), (x, y), (end, y)];
            panel.area.draw(&PathElement::new(leader, Series(miner.index).thin()))?;
            Series(miner.index).marker(panel.area, (x, top + AXIS))?;
            draw_around(panel.area, &names[place], &style(&INK, side), (end + gap, y))?;
        }
        for (row, &(first, last)) in (0..).zip(&bars) {
            let y = top + AXIS + 16 + row * BAR_PITCH;
            let ends = [(x(ranks[first]) - 4, y), (x(ranks[last]) + 4, y)];
            panel.area.draw(&PathElement::new(ends, INK.stroke_width(4)))?;
        }
        Ok(())
    }))
}

fn draw_axis(
    panel: &Panel,
    top: i32,
    count: usize,
    difference: f64,
    x: impl Fn(f64) -> i32,
) -> Drawn {
    let area = panel.area;
    let y = top + AXIS;
    let last = count as f64;
    let is_narrow = x(last) - x(1.0) < 300;
    area.draw(&PathElement::new([(x(1.0), y), (x(last), y)], INK))?;
    for rank in (1..=count).step_by(count.div_ceil(if is_narrow { 6 } else { 20 })) {
        let x = x(rank as f64);
        area.draw(&PathElement::new([(x, y - 8), (x, y)], INK))?;
        area.draw_text(&rank.to_string(), &style(&INK, HPos::Center), (x, y - 18))?;
    }
    let mut text = format!("Critical difference: {difference:.2}");
    if 1.0 + difference <= last {
        let from = x(1.0);
        let to = x(1.0 + difference);
        let y = top + 6;
        let ruler = [(from, y - 4), (from, y + 4), (from, y), (to, y), (to, y - 4), (to, y + 4)];
        area.draw(&PathElement::new(ruler, INK))?;
    } else {
        text += if is_narrow { ", off the axis" } else { ", which is longer than the axis" };
    }
    let (side, at) = if is_narrow { (HPos::Right, last) } else { (HPos::Left, 1.0) };
    area.draw_text(&text, &style(&INK, side), (x(at), top - 10))
}

/// The first and last of each longest run of sorted ranks that lie within `difference`.
fn groups(ranks: &[f64], difference: f64) -> Vec<(usize, usize)> {
    let mut groups: Vec<(usize, usize)> = Vec::new();
    for (first, rank) in ranks.iter().enumerate() {
        let last = ranks.partition_point(|other| other - rank < difference) - 1;
        if last > first && groups.last().is_none_or(|&(_, end)| last > end) {
            groups.push((first, last));
        }
    }
    groups
}

#[cfg(test)]
mod tests {
    #[test]
    fn bars_overlap_but_none_lies_within_another() {
        let ranks = [1.0, 1.5, 1.9, 2.6, 4.0, 6.0, 6.0];
        assert_eq!(super::groups(&ranks, 1.0), [(0, 2), (2, 3), (5, 6)]);
        assert_eq!(super::groups(&ranks, f64::INFINITY), [(0, 6)]);
    }
}
