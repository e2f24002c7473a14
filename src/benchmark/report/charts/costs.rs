//! What each learner and oracle spent on one class, beside how often they were right.

use std::ops::Range;

use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::Axis;
use super::canvas::{Drawn, INK, MUTED, Pixel, draw_around, style};
use super::caption::class_title;
use super::estimate::Estimate;
use super::marks::Series;
use super::panel::Panel;
use super::panels::Panels;
use super::sheet::Sheet;
use super::size::Size;
use super::text::{LINE_PITCH, wrapped};
use crate::benchmark::experiment::{LEARNING_SYMBOLS, SYMBOLS, SYMBOLS_UNTIL_CORRECT, Setting};
use crate::benchmark::report::counting::caveat;
use crate::benchmark::report::extent::incompleteness;
use crate::benchmark::report::figures::percentage;
use crate::benchmark::report::learners::repetitions;
use crate::benchmark::report::price::price_rule;
use crate::benchmark::report::{Cell, Failures, Runs, Summary};

const FIGURES: [&str; 3] =
    ["Learning alone", "Until the first correct hypothesis", "Learning and all testing"];
const ROW_HEIGHT: i32 = 30;
/// A column has no room for names beside the rows, so each stands above its own.
const NAME_ROOM_ABOVE: usize = 50;

/// No run was correct, so no cost is known but that of giving up.
fn is_endless(cell: &Cell) -> bool {
    cell.value(&SYMBOLS) == Some(f64::INFINITY)
}

fn figures(cell: &Cell) -> [Option<Estimate>; 3] {
    let estimate = |metric| Estimate::of_cell(cell, metric).filter(|it| it.value.is_finite());
    let all = [&LEARNING_SYMBOLS, &SYMBOLS_UNTIL_CORRECT, &SYMBOLS];
    all.map(|metric| estimate(metric).filter(|_| !is_endless(cell)))
}

/// The learner changes fastest.
fn cells_in(summary: &Summary, class: usize) -> impl Iterator<Item = (Setting, &Cell)> {
    (summary.cells())
        .filter(move |(setting, measure, _)| setting.class == class && *measure == 0)
        .map(|(setting, _, cell)| (setting, cell))
}

pub(super) fn runs_in(summary: &Summary, class: usize) -> impl Iterator<Item = (Setting, &Runs)> {
    cells_in(summary, class).map(|(setting, cell)| (setting, &cell.runs))
}

/// Such as `50 runs, each on another system`.
pub(super) fn sample_size(summary: &Summary, class: usize) -> String {
    let counts: Vec<u64> = runs_in(summary, class).map(|(_, runs)| runs.counted).collect();
    repetitions(summary.plan(), class, &counts)
}

/// `worst` begins the sentence on failed runs that count.
pub(super) fn caveats(summary: &Summary, class: usize, worst: &str) -> Vec<String> {
    let sum =
        |count: fn(&Runs) -> u64| runs_in(summary, class).map(|(_, it)| count(it)).sum::<u64>();
    let wrong = sum(Runs::wrong);
    let how_failures_count = match summary.failure_rule() {
        Failures::Zero => worst,
        Failures::Omit => "Left out",
    };
    let sentences = [
        caveat("Included", wrong, "run", " that ended in a wrong model"),
        caveat(how_failures_count, sum(|runs| runs.failed), "failed run", ""),
        incompleteness(summary).map(|it| format!("{it} Of {}.", sample_size(summary, class))),
    ];
    sentences.into_iter().flatten().collect()
}

pub(super) fn draw(size: Size, summary: &Summary, class: usize) -> String {
    let plan = summary.plan();
    let cells: Vec<_> = cells_in(summary, class).collect();
    let means = cells.iter().flat_map(|(_, cell)| figures(cell)).flatten();
    let spent = cells.iter().filter_map(|(_, cell)| cell.runs.spent_symbols.value());
    let x =
        Axis::logarithmic("Input symbols", SYMBOLS.unit, means.chain(spent.map(Estimate::exact)));
    let Range { start, end } = x.range;
    let name = |(setting, cell): &(Setting, &Cell)| {
        let learner = plan.entrant_label(setting.entrant);
        let oracle = plan.evidence_label(*setting);
        format!("{learner} with {oracle}: {} correct", percentage(&cell.runs.share_correct()))
    };
    let names_above: Vec<Vec<String>> = match size {
        Size::Column => cells.iter().map(|cell| wrapped(&name(cell), NAME_ROOM_ABOVE)).collect(),
        Size::Screen | Size::Page => Vec::new(),
    };
    let name_height = |lines: &Vec<String>| lines.len() as i32 * LINE_PITCH + 4;
    let row_height = ROW_HEIGHT + names_above.iter().map(name_height).max().unwrap_or(0);
    let share = f64::from(ROW_HEIGHT) / f64::from(row_height);
    let height = |row: usize| (cells.len() - row - 1) as f64 + share / 2.0;
    let tick = |(row, cell)| {
        (height(row), if names_above.is_empty() { name(cell) } else { String::new() })
    };
    let mut caveats = caveats(summary, class, "Included");
    if cells.iter().any(|(_, cell)| cell.runs.correct < cell.runs.counted) {
        caveats.push(price_rule(summary.failure_rule()).to_owned());
        caveats.push("Learning alone is a plain mean.".to_owned());
    }
    if cells.iter().any(|(_, cell)| is_endless(cell)) {
        caveats.push("Where no run was correct, an arrow starts at what was spent.".to_owned());
    }
    let y = Axis::of_categories("", cells.iter().enumerate().map(tick).collect()).with_grid();
    let sheet = Sheet {
        title: format!("Costs: {}", class_title(plan, class)),
        notes: format!("Means with 95% intervals. {}.", sample_size(summary, class)),
        caveats,
        panels: Panels::single(x, y, row_height * cells.len() as i32),
        series: Series::named(FIGURES),
        keys: Vec::new(),
    };
    sheet.render(size, |_, panel| {
        for (row, (_, cell)) in cells.iter().enumerate() {
            if let Some(lines) = names_above.get(row) {
                let (left, middle) = panel.pixel((start, height(row)));
                let place = (left + 4, middle - ROW_HEIGHT / 2 - name_height(lines) / 2 + 5);
                draw_around(panel.area, lines, &style(&INK, HPos::Left), place)?;
            }
            if is_endless(cell) {
                let spent = cell.runs.spent_symbols.value().unwrap_or(start);
                let [from, to] = [spent, end].map(|x| panel.pixel((x, height(row))));
                arrow(panel, from, to)?;
            }
            for (index, estimate) in figures(cell).into_iter().enumerate() {
                let Some(estimate) = estimate else { continue };
                // They stand a little apart, so that equal costs hide nothing.
                let y = height(row) + 0.22 * share * (1.0 - index as f64);
                panel.level_interval(Series(index), estimate, y)?;
                panel.marker(Series(index), (estimate.value, y))?;
            }
        }
        Ok(())
    })
}

/// It points to the right, out of the panel.
fn arrow(panel: &Panel, from: Pixel, (x, y): Pixel) -> Drawn {
    panel.area.draw(&DashedPathElement::new([from, (x, y)], 3, 3, MUTED.stroke_width(2)))?;
    panel.area.draw(&Polygon::new([(x + 4, y), (x - 6, y - 5), (x - 6, y + 5)], MUTED.filled()))?;
    panel.area.draw_text("∞", &style(&INK, HPos::Left), (x + 6, y))
}
