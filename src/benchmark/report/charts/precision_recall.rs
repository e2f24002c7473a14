//! Each entrant's trade between accepting too much and too little.

use super::axis::Axis;
use super::caption::{Caption, class_titles, with_intervals};
use super::estimate::Estimate;
use super::marks::Series;
use super::panels::Panels;
use super::sheet::Sheet;
use super::size::Size;
use crate::benchmark::experiment::Plan;
use crate::benchmark::report::comparison::labels;
use crate::benchmark::report::{Summary, View};
use crate::mining::scoring::{
    ESCAPING_PRECISION, Metric, PRECISION, RECALL, SENSITIVITY, SPECIFICITY,
};

/// Each has what goes up and what goes across. The later ones need no reference.
static PAIRS: [[&Metric; 2]; 3] =
    [[&PRECISION, &RECALL], [&SPECIFICITY, &SENSITIVITY], [&ESCAPING_PRECISION, &RECALL]];

/// The first pair that all the classes have which are compared in a view.
pub(super) fn metrics(plan: &Plan, view: View) -> [&'static Metric; 2] {
    let classes = plan.classes_under(view.measure);
    let is_given =
        |metric| classes.iter().all(|&it| plan.scores_in(it, view.measure).contains(metric));
    *PAIRS.iter().find(|pair| pair.iter().all(is_given)).unwrap_or(&PAIRS[0])
}

pub(super) fn draw(
    size: Size,
    summary: &Summary,
    view: View,
    classes: &[usize],
    caption: Caption,
) -> String {
    let plan = summary.plan();
    let [upright, across] = metrics(plan, view);
    let intervals = with_intervals(plan, classes);
    let sheet = Sheet {
        title: format!("{} against {}", upright.heading(), across.title),
        notes: format!("Means{intervals}; the top right is best. {}", caption.setting),
        caveats: caption.caveats,
        panels: Panels {
            x: Axis::of_metric(across, []),
            y: Axis::of_metric(upright, []),
            headings: class_titles(plan, classes),
            max_columns: 4,
            height: if classes.len() > 2 { 210 } else { 320 },
            has_captions: false,
        },
        series: Series::named(labels(plan.entrants())),
        keys: Vec::new(),
    };
    sheet.render(size, |place, panel| {
        for entrant in 0..plan.entrants().len() {
            let cell = summary.cell(view.setting(classes[place], entrant), view.measure);
            let estimates = [across, upright].map(|metric| Estimate::of_cell(cell, metric));
            let [Some(recall), Some(precision)] = estimates else { continue };
            let series = Series(entrant);
            panel.level_interval(series, recall, precision.value)?;
            panel.upright_interval(series, recall.value, precision)?;
            panel.marker(series, (recall.value, precision.value))?;
        }
        Ok(())
    })
}
