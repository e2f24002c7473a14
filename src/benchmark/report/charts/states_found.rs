//! States found against symbols spent, as in Figure 5 of Schuts, Hooman and Vaandrager (2016).

use plotters::prelude::*;

use super::Size;
use super::costs::{caveats, runs_in, sample_size};
use super::marks::{Pixel, Series};
use super::sheet::{Axis, Sheet, class_titles};
use crate::base::diagnostic::grouped;
use crate::benchmark::report::Summary;
use crate::benchmark::report::comparison::labels;
use crate::benchmark::report::runs::Spread;

/// Places along the axis at which the runs are looked at.
const PLACES: u32 = 500;

pub(super) fn draw(size: Size, summary: &Summary, class: usize) -> String {
    let plan = summary.plan();
    let cells: Vec<_> = runs_in(summary, class).collect();
    let kept = || cells.iter().flat_map(|(_, runs)| runs.kept());
    let milestones = || kept().flat_map(|run| &run.progress);
    let least = milestones().map(|it| it.symbols).min().unwrap_or(1);
    let most = kept().map(|run| run.total().symbols).max().unwrap_or(1);
    let states = milestones().map(|it| it.states).max().unwrap_or(1);
    let learners = plan.entrants().len();
    let columns = learners.min(if learners == 3 || learners > 4 { 3 } else { 2 });
    let sampled = cells.iter().find_map(|(_, runs)| runs.sampled());
    let sampled = sampled.map(|count| format!("Of the first {} runs.", grouped(count)));
    let sheet = Sheet {
        title: format!("States found: {}", class_titles(plan)[class]),
        notes: format!(
            "A line is the median over the runs, and 95% of them lie in its band. A marker is where \
             the median run stopped. {}.",
            sample_size(summary, class)
        ),
        caveats: sampled
            .into_iter()
            .chain(caveats(summary, class, "Counted as 0 states"))
            .collect(),
        x: Axis::of_symbols(
            "Input symbols for learning and testing (logarithmic)",
            least as f64,
            most as f64,
            20 / columns,
        ),
        y: Axis::of_counts("States of the hypothesis", states as f64),
        panels: labels(plan.entrants()),
        max_columns: columns,
        panel_height: if columns == 1 { 400 } else { 260 },
        series: labels(plan.evidence()),
        keys: Vec::new(),
        has_captions: false,
    };
    let (start, end) = (sheet.x.range.start, sheet.x.range.end);
    sheet.render(size, |learner, panel| {
        let mut lines = Vec::new();
        for (setting, runs) in cells.iter().filter(|(setting, _)| setting.entrant == learner) {
            let Some(total) = runs.symbols_at_end() else { continue };
            let last = runs.kept().map(|run| run.total().symbols).max().unwrap_or(1).max(1) as f64;
            let place = |step| start + (end - start) * f64::from(step) / f64::from(PLACES);
            let places =
                (0..PLACES).map(|step| 10_f64.powf(place(step))).take_while(|&it| it < last);
            let spreads: Vec<(f64, Spread)> = (places.chain([last]))
                .filter_map(|symbols| Some((symbols.log10(), runs.states_within(symbols)?)))
                .collect();
            let path = |pick: fn(&Spread) -> f64| {
                steps(spreads.iter().map(|(x, spread)| panel.pixel(*x, pick(spread))))
            };
            let (series, mut band) = (Series(setting.evidence), path(|it| it.high));
            band.extend(path(|it| it.low).into_iter().rev());
            panel.area.draw(&Polygon::new(band, series.colour().mix(0.16).filled()))?;
            let stop = runs.states_within(total.median).map_or(0.0, |it| it.median);
            lines.push((
                series,
                path(|it| it.median),
                panel.pixel(total.median.max(1.0).log10(), stop),
            ));
        }
        for (series, line, _) in &lines {
            panel.area.draw(&PathElement::new(line.clone(), series.colour().stroke_width(2)))?;
        }
        lines.into_iter().try_for_each(|(series, _, stop)| series.marker(panel.area, stop))
    })
}

/// The corners of a line that stays level until each next point.
fn steps(points: impl Iterator<Item = Pixel>) -> Vec<Pixel> {
    let (mut corners, mut last) = (Vec::<Pixel>::new(), None);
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
