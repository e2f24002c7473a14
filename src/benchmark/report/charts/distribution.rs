//! How a metric spreads over trials. F1 piles up at both ends, which a box plot would hide.

use plotters::prelude::*;

use super::axis::Axis;
use super::caption::{Caption, class_titles};
use super::estimate::Estimate;
use super::marks::Series;
use super::panels::Panels;
use super::sheet::Sheet;
use super::size::Size;
use crate::benchmark::report::cell::BINS;
use crate::benchmark::report::comparison::labels;
use crate::benchmark::report::{Summary, Unit, View};
use crate::mining::scoring::Metric;

/// The part of its row that a bar with every trial in it takes.
const FULL_BAR: f64 = 0.88;

/// A summary has a histogram of a metric only if its values are bounded.
pub(super) fn suits(metric: &Metric) -> bool {
    metric.range.iter().chain(&metric.failure).all(|value| value.is_finite())
}

pub(super) fn draw(
    size: Size,
    summary: &Summary,
    view: View,
    classes: &[usize],
    metric: &Metric,
    caption: Caption,
) -> String {
    let plan = summary.plan();
    let entrants = plan.entrants().len();
    let floor = |entrant: usize| (entrants - 1 - entrant) as f64;
    let names = labels(plan.entrants()).into_iter().enumerate();
    let rows = names.map(|(entrant, name)| (floor(entrant) + 0.4, name));
    let unit = Unit::of(plan, classes[0]);
    let is_alike = classes.iter().all(|&class| Unit::of(plan, class) == unit);
    let unit = if is_alike { unit.to_string() } else { "trial".to_owned() };
    let sheet = Sheet {
        title: format!("Distribution of {} over {unit}s", metric.title),
        notes: format!(
            "Each bar is the share of {unit}s in a tenth of the range; a full row is all of them. {}",
            caption.setting
        ),
        caveats: caption.caveats,
        panels: Panels {
            x: Axis::of_metric(metric, metric.range.map(Estimate::exact)),
            y: Axis::of_categories("", rows.collect()),
            headings: class_titles(plan, classes),
            max_columns: 7,
            height: entrants as i32 * if entrants > 4 { 44 } else { 64 },
            has_captions: false,
        },
        series: Vec::new(),
        keys: Vec::new(),
    };
    let [least, most] = metric.range;
    let edge = |bin: usize| least + (most - least) * bin as f64 / BINS as f64;
    sheet.render(size, |place, panel| {
        for entrant in 0..entrants {
            let cell = summary.cell(view.setting(classes[place], entrant), view.measure);
            let colour = Series(entrant).colour();
            let floor = floor(entrant);
            panel.line([(least, floor), (most, floor)], colour.mix(0.35).into())?;
            let bins = cell.histogram(metric).iter().enumerate();
            for (bin, &count) in bins.filter(|&(_, &count)| count > 0) {
                let share = count as f64 / cell.mean(metric).count() as f64;
                let (left, bottom) = panel.pixel((edge(bin), floor));
                let (right, top) = panel.pixel((edge(bin + 1), floor + FULL_BAR * share));
                // Even one trial in thousands gets a pixel.
                let bar = [(left, top.min(bottom - 1)), (right - 1, bottom)];
                panel.area.draw(&Rectangle::new(bar, colour.filled()))?;
            }
        }
        Ok(())
    })
}
