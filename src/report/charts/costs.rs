//! What each learner and oracle spent on one class, beside how often they were right.

use plotters::style::text_anchor::HPos;

use super::Size;
use super::marks::Series;
use super::sheet::{Axis, INK, Sheet, class_titles, shortened, style};
use crate::diagnostic::{counted, grouped};
use crate::experiment::Setting;
use crate::report::figures::percentage;
use crate::report::learners::repetitions;
use crate::report::{Runs, Summary};
use crate::stats::{Interval, Mean};

const FIGURES: [&str; 3] =
    ["Learning alone", "Until the first correct hypothesis", "Learning and all testing"];
const ROW_HEIGHT: i32 = 30;
/// A column has no room for names beside the rows, so each stands above its own.
const NAME_HEIGHT: i32 = 20;

fn figures(runs: &Runs) -> [Mean; 3] {
    [runs.learning_symbols, runs.symbols_until_correct, runs.symbols]
}

/// The learner changes fastest.
pub(super) fn runs_in(summary: &Summary, class: usize) -> impl Iterator<Item = (Setting, &Runs)> {
    (summary.cells())
        .filter(move |(setting, measure, _)| setting.class == class && *measure == 0)
        .map(|(setting, _, cell)| (setting, &cell.runs))
}

/// What a reader must know if a chart of learners travels alone.
pub(super) fn caveats(summary: &Summary, class: usize) -> String {
    let plan = summary.plan();
    let sum =
        |count: fn(&Runs) -> u64| runs_in(summary, class).map(|(_, it)| count(it)).sum::<u64>();
    let (failed, wrong) =
        (sum(|it| it.begun - it.finished()), sum(|it| it.finished() - it.correct));
    let mut notes = format!("{}.", repetitions(plan, class));
    if wrong > 0 {
        notes += &format!(" Included: {} that ended in a wrong model.", counted(wrong, "run"));
    }
    if failed > 0 {
        notes += &format!(" Left out: {}.", counted(failed, "failed run"));
    }
    if summary.trials() < plan.trial_count() {
        let [done, all] = [summary.trials(), plan.trial_count()].map(grouped);
        notes += &format!(" Incomplete: {done} of {all} trials.");
    }
    notes
}

pub(super) fn draw(size: Size, summary: &Summary, class: usize) -> String {
    let plan = summary.plan();
    let cells: Vec<_> = runs_in(summary, class).collect();
    let means = || cells.iter().flat_map(|(_, runs)| figures(runs));
    let highest = |mean: Mean| mean.interval().map(|interval| interval.high).or(mean.value());
    let least = means().filter_map(|mean| mean.value()).reduce(f64::min);
    let most = means().filter_map(highest).reduce(f64::max);
    let names_above = size == Size::Column;
    let row_height = ROW_HEIGHT + if names_above { NAME_HEIGHT } else { 0 };
    let share = f64::from(ROW_HEIGHT) / f64::from(row_height);
    let height = |row: usize| (cells.len() - row - 1) as f64 + share / 2.0;
    let name = |(row, (setting, runs)): (usize, &(Setting, &Runs))| {
        let names = [plan.miner_label(setting.miner), plan.strategy_label(*setting)];
        let [learner, oracle] =
            names.map(|name| shortened(name, if names_above { 17 } else { 28 }));
        (
            height(row),
            format!("{learner} with {oracle}: {} correct", percentage(&runs.share_correct())),
        )
    };
    let names: Vec<_> = cells.iter().enumerate().map(name).collect();
    let tick =
        |(at, name): &(f64, String)| (*at, if names_above { String::new() } else { name.clone() });
    let sheet = Sheet {
        title: format!("Costs: {}", shortened(&class_titles(plan)[class], 70)),
        notes: format!("Means with 95% intervals. {}", caveats(summary, class)),
        x: Axis::of_symbols(
            "Input symbols (logarithmic)",
            least.unwrap_or(1.0),
            most.unwrap_or(1.0),
            13,
        ),
        y: Axis { has_grid: true, ..Axis::of_categories("", names.iter().map(tick).collect()) },
        panels: vec![String::new()],
        max_columns: 1,
        panel_height: row_height * cells.len() as i32,
        series: FIGURES.map(String::from).into(),
        keys: Vec::new(),
        has_captions: false,
    };
    let x = |symbols: f64| symbols.max(1.0).log10().clamp(sheet.x.range.start, sheet.x.range.end);
    sheet.render(size, |_, panel| {
        for (row, (_, runs)) in cells.iter().enumerate() {
            if names_above {
                let (left, middle) = panel.pixel(sheet.x.range.start, height(row));
                let place = (left + 4, middle - ROW_HEIGHT / 2 - NAME_HEIGHT / 4);
                panel.area.draw_text(&names[row].1, &style(&INK, HPos::Left), place)?;
            }
            for (index, mean) in figures(runs).into_iter().enumerate() {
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
