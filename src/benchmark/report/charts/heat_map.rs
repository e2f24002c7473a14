//! Each miner's means, with classes down and strategies across.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::Size;
use super::sheet::{Axis, INK, Sheet, style};
use crate::base::diagnostic::counted;
use crate::benchmark::report::comparison::{Comparison, Sample, Scope};
use crate::benchmark::report::figures::{UNDEFINED, short_score};

const ROW_HEIGHT: i32 = 24;
/// At scores of 0, 0.5 and 1. As in the table of scores, a poor one stands out. It reads in grey too.
const SHADES: [[f64; 3]; 3] = [[140.0, 62.0, 4.0], [240.0, 176.0, 84.0], [255.0, 249.0, 232.0]];

pub(super) fn draw(size: Size, comparison: &Comparison) -> String {
    let (pool, plan) = (&comparison.pool, comparison.pool.plan());
    let (classes, strategies) = (plan.classes().len(), plan.evidence().len());
    // A log has the same trials under every strategy, and they must be counted once.
    let places: Vec<(usize, usize)> = (0..classes)
        .flat_map(|class| {
            (0..if plan.is_log(class) { 1 } else { strategies }).map(move |at| (class, at))
        })
        .collect();
    let sample = |&(class, strategy): &(usize, usize)| {
        Sample::new(pool, Scope { strategy, ..comparison.scope.of_class(class) })
    };
    let samples: Vec<Sample> = places.iter().map(sample).collect();
    let floor = |class: usize| (classes - 1 - class) as f64;
    let rows = plan.classes().iter().enumerate();
    let longest_name = pool.miners().iter().map(|name| name.chars().count()).max().unwrap_or(0);
    let numbered = (1..).zip(plan.evidence()).filter(|_| strategies > 1);
    let only = match plan.evidence() {
        [only] => format!("{} strategy, ", only.label),
        _ => String::new(),
    };
    let sheet = Sheet {
        title: format!("{} by class and strategy, for each miner", comparison.metric.heading()),
        notes: format!(
            "The {} over {}, {}{only}{} measure. Darker is lower.",
            comparison.quantity(),
            comparison.size_of_each(places.iter().map(|&(class, _)| class).zip(&samples)),
            comparison.traces().map(|count| counted(count, "trace") + ", ").unwrap_or_default(),
            pool.measure(),
        ),
        caveats: (Sample::caveats_on_each(&samples).into_iter())
            .chain(pool.unfairness())
            .chain(pool.measure_caveat())
            .collect(),
        x: Axis::of_categories(
            if strategies > 1 { "Strategy" } else { "" },
            (1..=strategies)
                .map(|at| {
                    (at as f64 - 0.5, if strategies > 1 { at.to_string() } else { String::new() })
                })
                .collect(),
        ),
        y: Axis::of_categories(
            "",
            rows.map(|(class, choice)| (floor(class) + 0.5, choice.label.clone())).collect(),
        ),
        panels: pool.miners().to_vec(),
        max_columns: (900 / (strategies * 44 + 26).max(longest_name.min(34) * 8)).clamp(1, 6),
        panel_height: classes as i32 * ROW_HEIGHT,
        series: Vec::new(),
        keys: numbered.map(|(at, choice)| format!("{at} = {}", choice.label)).collect(),
        has_captions: false,
    };
    sheet.render(size, |miner, panel| {
        for (&(class, strategy), sample) in places.iter().zip(&samples) {
            let end = if sample.is_log() { strategies } else { strategy + 1 };
            let (left, top) = panel.pixel(strategy as f64, floor(class) + 1.0);
            let (right, bottom) = panel.pixel(end as f64, floor(class));
            let mean = sample.mean(miner);
            let fill = mean.map_or(RGBColor(240, 240, 240), shade).filled();
            panel.area.draw(&Rectangle::new([(left + 1, top + 1), (right, bottom)], fill))?;
            let star = if sample.has_gaps(miner) { "*" } else { "" };
            let text = mean.map_or(UNDEFINED.to_owned(), short_score) + star;
            let ink = if mean.is_some_and(|mean| mean < 0.2) { WHITE } else { INK };
            let centre = ((left + right) / 2, (top + bottom) / 2);
            panel.area.draw_text(&text, &style(&ink, HPos::Center), centre)?;
        }
        Ok(())
    })
}

fn shade(score: f64) -> RGBColor {
    let half = usize::from(score > 0.5);
    let (from, to, along) = (SHADES[half], SHADES[half + 1], 2.0 * score - half as f64);
    let [red, green, blue] =
        [0, 1, 2].map(|part| (from[part] + (to[part] - from[part]) * along) as u8);
    RGBColor(red, green, blue)
}
