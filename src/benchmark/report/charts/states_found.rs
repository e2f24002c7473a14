//! States found against symbols spent, as in Figure 5 of Schuts, Hooman and Vaandrager (2016).

use std::ops::Range;

use plotters::prelude::*;

use super::axis::Axis;
use super::caption::class_title;
use super::costs::{caveats, runs_in, sample_size};
use super::estimate::Estimate;
use super::marks::Series;
use super::panel::Point;
use super::panels::Panels;
use super::sheet::Sheet;
use super::size::Size;
use crate::base::diagnostic::grouped;
use crate::benchmark::report::Summary;
use crate::benchmark::report::comparison::labels;
use crate::benchmark::report::runs::Spread;
use crate::mining::scoring::MetricUnit;

/// Places along the axis at which the runs are looked at.
const PLACES: u32 = 500;

pub(super) fn draw(size: Size, summary: &Summary, class: usize) -> String {
    let plan = summary.plan();
    let cells: Vec<_> = runs_in(summary, class).collect();
    let kept = || cells.iter().flat_map(|(_, runs)| runs.kept());
    let milestones = || kept().flat_map(|run| &run.progress);
    let symbols = milestones().map(|it| it.symbols).chain(kept().map(|run| run.total().symbols));
    let symbols = symbols.map(|count| Estimate::exact(count as f64));
    let states = milestones().map(|it| it.states as f64);
    let learners = plan.entrants().len();
    let columns = learners.min(if learners == 3 || learners > 4 { 3 } else { 2 });
    let sampled = cells.iter().find_map(|(_, runs)| runs.sampled());
    let sampled = sampled.map(|count| format!("Of the first {} runs.", grouped(count)));
    let sheet = Sheet {
        title: format!("States found: {}", class_title(plan, class)),
        notes: format!(
            "A line is the median over the runs, and 95% of them lie in its band. A marker is where \
             the median run stopped. {}.",
            sample_size(summary, class)
        ),
        caveats: sampled
            .into_iter()
            .chain(caveats(summary, class, "Counted as 0 states"))
            .collect(),
        panels: Panels {
            x: Axis::logarithmic(
                "Input symbols for learning and testing",
                MetricUnit::Cost,
                symbols,
            ),
            y: Axis::linear("States of the hypothesis", MetricUnit::Count, states.chain([0.0])),
            headings: labels(plan.entrants()),
            max_columns: columns,
            height: if columns == 1 { 400 } else { 260 },
            has_captions: false,
        },
        series: Series::named(labels(plan.evidence())),
        keys: Vec::new(),
    };
    let Range { start, end } = sheet.panels.x.range;
    sheet.render(size, |learner, panel| {
        let mut lines = Vec::new();
        for (setting, runs) in cells.iter().filter(|(setting, _)| setting.entrant == learner) {
            let Some(total) = runs.symbols_at_end() else { continue };
            let last = runs.kept().map(|run| run.total().symbols).max().unwrap_or(1).max(1) as f64;
            let place = |step| start * (end / start).powf(f64::from(step) / f64::from(PLACES));
            let places = (0..PLACES).map(place).take_while(|&it| it < last);
            let spreads: Vec<(f64, Spread)> = (places.chain([last]))
                .filter_map(|symbols| Some((symbols, runs.states_within(symbols)?)))
                .collect();
            let path = |pick: fn(&Spread) -> f64| {
                steps(spreads.iter().map(|(symbols, spread)| (*symbols, pick(spread))))
            };
            let series = Series(setting.evidence);
            let mut band = path(|it| it.high);
            band.extend(path(|it| it.low).into_iter().rev());
            panel.chart.draw_series([Polygon::new(band, series.colour().mix(0.16).filled())])?;
            let states_at_stop = runs.states_within(total.median).map_or(0.0, |it| it.median);
            lines.push((series, path(|it| it.median), (total.median, states_at_stop)));
        }
        for (series, line, _) in &lines {
            panel.line(line.iter().copied(), series.colour().stroke_width(2))?;
        }
        lines.into_iter().try_for_each(|(series, _, stop)| panel.marker(series, stop))
    })
}

/// The corners of a line that stays level until each next point.
fn steps(points: impl Iterator<Item = Point>) -> Vec<Point> {
    let mut corners = Vec::<Point>::new();
    let mut last = None;
    for (x, y) in points {
        match corners.last() {
            None => corners.push((x, y)),
            Some(&(_, level)) if level != y => corners.extend([(x, level), (x, y)]),
            Some(_) => {}
        }
        last = Some((x, y));
    }
    corners.extend(last);
    corners
}
