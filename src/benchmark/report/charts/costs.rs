//! What each learner and oracle spent on one class, beside how often they were right.

use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::Size;
use super::marks::{Pixel, Series};
use super::sheet::{Axis, Drawn, INK, MUTED, Panel, Sheet, class_titles, draw_around, style};
use super::text::{LINE_PITCH, wrapped};
use crate::base::stats::{Interval, Mean};
use crate::benchmark::experiment::{LEARNING_SYMBOLS, SYMBOLS, SYMBOLS_UNTIL_CORRECT, Setting};
use crate::benchmark::report::counting::caveat;
use crate::benchmark::report::extent::incompleteness;
use crate::benchmark::report::figures::percentage;
use crate::benchmark::report::learners::repetitions;
use crate::benchmark::report::{Cell, Failures, Runs, Summary};

const FIGURES: [&str; 3] =
    ["Learning alone", "Until the first correct hypothesis", "Learning and all testing"];
const ROW_HEIGHT: i32 = 30;
/// A column has no room for names beside the rows, so each stands above its own.
const NAME_ROOM_ABOVE: usize = 50;

/// They have no value where the cost is infinite.
fn figures(cell: &Cell) -> [Mean; 3] {
    let learning =
        if cell.is_infinite(&SYMBOLS) { Mean::default() } else { cell.mean(&LEARNING_SYMBOLS) };
    [learning, cell.mean(&SYMBOLS_UNTIL_CORRECT), cell.mean(&SYMBOLS)]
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
    let means = || cells.iter().flat_map(|(_, cell)| figures(cell));
    let spent = || cells.iter().filter_map(|(_, cell)| cell.runs.spent_symbols.value());
    let highest = |mean: Mean| mean.interval().map(|interval| interval.high).or(mean.value());
    let least = means().filter_map(|mean| mean.value()).chain(spent()).reduce(f64::min);
    let most = means().filter_map(highest).chain(spent()).reduce(f64::max);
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
    if cells.iter().any(|(_, cell)| cell.is_infinite(&SYMBOLS)) {
        let key =
            "A wrong or failed run makes the cost infinite. An arrow starts at what was spent.";
        caveats.insert(0, key.to_owned());
    }
    let sheet = Sheet {
        title: format!("Costs: {}", class_titles(plan)[class]),
        notes: format!("Means with 95% intervals. {}.", sample_size(summary, class)),
        caveats,
        x: Axis::of_symbols(
            "Input symbols (logarithmic)",
            least.unwrap_or(1.0),
            most.unwrap_or(1.0),
            13,
        ),
        y: Axis {
            has_grid: true,
            ..Axis::of_categories("", cells.iter().enumerate().map(tick).collect())
        },
        panels: vec![String::new()],
        max_columns: 1,
        panel_height: row_height * cells.len() as i32,
        series: FIGURES.map(String::from).into(),
        keys: Vec::new(),
        has_captions: false,
    };
    let x = |symbols: f64| symbols.max(1.0).log10().clamp(sheet.x.range.start, sheet.x.range.end);
    sheet.render(size, |_, panel| {
        for (row, (_, cell)) in cells.iter().enumerate() {
            if let Some(lines) = names_above.get(row) {
                let (left, middle) = panel.pixel(sheet.x.range.start, height(row));
                let place = (left + 4, middle - ROW_HEIGHT / 2 - name_height(lines) / 2 + 5);
                draw_around(panel.area, lines, &style(&INK, HPos::Left), place)?;
            }
            if cell.is_infinite(&SYMBOLS) {
                let start = cell.runs.spent_symbols.value().map_or(sheet.x.range.start, x);
                let [from, to] = [start, sheet.x.range.end].map(|x| panel.pixel(x, height(row)));
                arrow(panel, from, to)?;
            }
            for (index, mean) in figures(cell).into_iter().enumerate() {
                // A little apart, so that equal costs hide nothing.
                let at = |symbols| {
                    panel.pixel(x(symbols), height(row) + 0.22 * share * (1.0 - index as f64))
                };
                if let Some(Interval { low, high }) = mean.interval() {
                    // An interval that goes on beyond the axis has no tick there.
                    let is_cut = low < 1.0 || low.log10() < sheet.x.range.start;
                    let from = if is_cut { mean.value().unwrap_or(high) } else { low };
                    Series(index).line(panel.area, vec![at(low), at(from)])?;
                    Series(index).whisker(panel.area, at(from), at(high))?;
                }
                mean.value().map_or(Ok(()), |value| Series(index).marker(panel.area, at(value)))?;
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
