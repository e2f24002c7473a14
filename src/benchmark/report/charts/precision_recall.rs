//! Each entrant's trade between precision and recall.

use super::axis::Axis;
use super::caption::{Caption, class_titles};
use super::estimate::Estimate;
use super::marks::Series;
use super::panels::Panels;
use super::sheet::Sheet;
use super::size::Size;
use crate::benchmark::report::comparison::labels;
use crate::benchmark::report::{Summary, View};
use crate::mining::scoring::{PRECISION, RECALL};

pub(super) fn draw(
    size: Size,
    summary: &Summary,
    view: View,
    classes: &[usize],
    caption: Caption,
) -> String {
    let plan = summary.plan();
    let sheet = Sheet {
        title: "Precision against recall".to_owned(),
        notes: format!("Means with 95% intervals; the top right is best. {}", caption.setting),
        caveats: caption.caveats,
        panels: Panels {
            x: Axis::of_metric(&RECALL, []),
            y: Axis::of_metric(&PRECISION, []),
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
            let estimates = [&RECALL, &PRECISION].map(|metric| Estimate::of_cell(cell, metric));
            let [Some(recall), Some(precision)] = estimates else { continue };
            let series = Series(entrant);
            panel.level_interval(series, recall, precision.value)?;
            panel.upright_interval(series, recall.value, precision)?;
            panel.marker(series, (recall.value, precision.value))?;
        }
        Ok(())
    })
}
