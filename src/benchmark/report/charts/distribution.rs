//! How F1 spreads over programs. It piles up at both ends, which a box plot would hide.

use plotters::prelude::*;

use super::marks::Series;
use super::sheet::{Axis, Sheet, class_titles, miner_names};
use super::{Caption, Size};
use crate::benchmark::report::cell::BINS;
use crate::benchmark::report::{Summary, View};
use crate::mining::scoring::F1;

/// The part of its row that a bar with every program in it takes.
const FULL_BAR: f64 = 0.88;

pub(super) fn draw(size: Size, summary: &Summary, view: View, caption: Caption) -> String {
    let plan = summary.plan();
    let miners = plan.entrants().len();
    let floor = |miner: usize| (miners - 1 - miner) as f64;
    let names = miner_names(plan).into_iter().enumerate();
    let sheet = Sheet {
        title: "Distribution of F1 over programs".to_owned(),
        notes: format!(
            "Each bar is the share of programs in a tenth of the range; a full row is all of them. {}",
            caption.setting
        ),
        caveats: caption.caveats,
        x: Axis::score("F1", 2),
        y: Axis {
            title: String::new(),
            range: 0.0..miners as f64,
            ticks: names.map(|(miner, name)| (floor(miner) + 0.4, name)).collect(),
            has_grid: false,
        },
        panels: class_titles(plan),
        max_columns: 7,
        panel_height: miners as i32 * if miners > 4 { 44 } else { 64 },
        series: Vec::new(),
        keys: Vec::new(),
        has_captions: false,
    };
    sheet.render(size, |class, panel| {
        for miner in 0..miners {
            let cell = summary.cell(view.setting(class, miner), view.measure);
            let (colour, floor) = (Series(miner).colour(), floor(miner));
            panel.area.draw(&PathElement::new(
                [0.0, 1.0].map(|x| panel.pixel(x, floor)),
                colour.mix(0.35),
            ))?;
            for (bin, &count) in
                cell.histogram(&F1).iter().enumerate().filter(|&(_, &count)| count > 0)
            {
                let share = count as f64 / cell.mean(&F1).count() as f64;
                let (left, bottom) = panel.pixel(bin as f64 / BINS as f64, floor);
                let (right, top) =
                    panel.pixel((bin + 1) as f64 / BINS as f64, floor + FULL_BAR * share);
                // Even one program in thousands gets a pixel.
                panel.area.draw(&Rectangle::new(
                    [(left, top.min(bottom - 1)), (right - 1, bottom)],
                    colour.filled(),
                ))?;
            }
        }
        Ok(())
    })
}
