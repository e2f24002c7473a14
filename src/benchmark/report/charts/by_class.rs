//! Means by class and strategy, in the manner of the CARE paper's Figure 1.

use plotters::element::DashedPathElement;

use super::marks::Series;
use super::sheet::{Axis, Drawn, INK, Panel, Sheet, class_titles, miner_names};
use super::{Caption, Size};
use crate::base::diagnostic::grouped;
use crate::base::stats::Mean;
use crate::benchmark::experiment::{REFERENCE_STATES, STATES};
use crate::benchmark::report::{Summary, View};
use crate::mining::scoring::{F1, Metric};

pub(super) fn f1(size: Size, summary: &Summary, view: View, caption: Caption) -> String {
    let notes = "Mean of each program's F1, with 95% intervals.";
    let sheet = sheet(summary, "F1", notes, caption, Axis::score("F1", 5));
    sheet.render(size, |class, panel| {
        plot(summary, view, class, panel, &F1, |f1| f1.clamp(0.0, 1.0))
    })
}

pub(super) fn size(size: Size, summary: &Summary, view: View, caption: Caption) -> String {
    let largest = (summary.cells())
        .filter(|(setting, ..)| setting.traces == view.traces)
        .flat_map(|(.., cell)| [cell.value(&STATES), cell.value(&REFERENCE_STATES)])
        .flatten()
        .fold(10.0, f64::max);
    let decades = largest.log10().ceil();
    let axis = Axis {
        title: "States (logarithmic)".to_owned(),
        range: -0.04 * decades..1.04 * decades,
        ticks: (0..=decades as u32)
            .map(|power| (power.into(), grouped(10u64.pow(power))))
            .collect(),
        has_grid: true,
    };
    let notes = "Mean states, with 95% intervals. The dashed line is the reference's minimal DFA.";
    let height = |states: f64| states.max(1.0).log10().min(decades);
    sheet(summary, "Model size", notes, caption, axis).render(size, |class, panel| {
        let of_class = summary.cells().filter(|(setting, ..)| setting.class == class);
        let fullest =
            of_class.map(|(.., cell)| cell.mean(&REFERENCE_STATES)).max_by_key(Mean::count);
        if let Some(states) = fullest.and_then(|mean| mean.value()) {
            let ends = [0.5, summary.plan().evidence().len() as f64 + 0.5];
            panel.area.draw(&DashedPathElement::new(
                ends.map(|x| panel.pixel(x, height(states))),
                4,
                4,
                INK,
            ))?;
        }
        plot(summary, view, class, panel, &STATES, height)
    })
}

fn sheet(summary: &Summary, subject: &str, notes: &str, caption: Caption, y: Axis) -> Sheet {
    let plan = summary.plan();
    let strategies = plan.evidence().len();
    let numbered = (1..).zip(plan.evidence()).filter(|_| strategies > 1);
    let points = strategies * plan.entrants().len();
    Sheet {
        title: format!("{subject} by class{}", if strategies > 1 { " and strategy" } else { "" }),
        notes: format!("{notes} {}", caption.setting),
        caveats: caption.caveats,
        x: Axis {
            title: if strategies > 1 { "Strategy" } else { "" }.to_owned(),
            range: 0.5..strategies as f64 + 0.5,
            ticks: numbered
                .clone()
                .map(|(number, _)| (f64::from(number), number.to_string()))
                .collect(),
            has_grid: false,
        },
        y,
        panels: class_titles(plan),
        max_columns: (160 / points).clamp(1, 7),
        panel_height: 280,
        series: miner_names(plan),
        keys: numbered.map(|(number, strategy)| format!("{number} = {}", strategy.label)).collect(),
        has_captions: false,
    }
}

fn plot(
    summary: &Summary,
    view: View,
    class: usize,
    panel: &Panel,
    metric: &Metric,
    height: impl Fn(f64) -> f64,
) -> Drawn {
    let (miners, strategies) = (summary.plan().entrants().len(), summary.plan().evidence().len());
    // Miners stand side by side at each strategy, so that equal scores hide nothing.
    let spread = if strategies > 1 { 0.6 } else { 0.9 };
    for miner in 0..miners {
        let offset = spread * ((miner as f64 + 0.5) / miners as f64 - 0.5);
        let mut points = Vec::new();
        for strategy in 0..strategies {
            let mean = summary
                .cell(View { strategy, ..view }.setting(class, miner), view.measure)
                .mean(metric);
            let at = |value: f64| panel.pixel(strategy as f64 + 1.0 + offset, height(value));
            if let Some(interval) = mean.interval() {
                Series(miner).whisker(panel.area, at(interval.low), at(interval.high))?;
            }
            points.extend(mean.value().map(at));
        }
        Series(miner).curve(panel.area, points)?;
    }
    Ok(())
}
