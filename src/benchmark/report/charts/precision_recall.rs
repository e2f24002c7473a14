//! Each miner's trade between precision and recall.

use super::marks::Series;
use super::sheet::{Axis, Sheet, class_titles, miner_names};
use super::{Caption, Size};
use crate::benchmark::report::{Summary, View};
use crate::mining::scoring::{PRECISION, RECALL};

pub(super) fn draw(size: Size, summary: &Summary, view: View, caption: Caption) -> String {
    let plan = summary.plan();
    let sheet = Sheet {
        title: "Precision against recall".to_owned(),
        notes: format!("Means with 95% intervals; the top right is best. {}", caption.setting),
        caveats: caption.caveats,
        x: Axis::score("Recall", 5),
        y: Axis::score("Precision", 5),
        panels: class_titles(plan),
        max_columns: 4,
        panel_height: if plan.classes().len() > 2 { 210 } else { 320 },
        series: miner_names(plan),
        keys: Vec::new(),
        has_captions: false,
    };
    sheet.render(size, |class, panel| {
        for miner in 0..plan.entrants().len() {
            let cell = summary.cell(view.setting(class, miner), view.measure);
            let (Some(recall), Some(precision)) =
                (cell.mean(&RECALL).value(), cell.mean(&PRECISION).value())
            else {
                continue;
            };
            let series = Series(miner);
            if let Some(range) =
                cell.mean(&RECALL).interval().map(|interval| interval.within(0.0, 1.0))
            {
                series.whisker(
                    panel.area,
                    panel.pixel(range.low, precision),
                    panel.pixel(range.high, precision),
                )?;
            }
            if let Some(range) =
                cell.mean(&PRECISION).interval().map(|interval| interval.within(0.0, 1.0))
            {
                series.whisker(
                    panel.area,
                    panel.pixel(recall, range.low),
                    panel.pixel(recall, range.high),
                )?;
            }
            series.marker(panel.area, panel.pixel(recall, precision))?;
        }
        Ok(())
    })
}
