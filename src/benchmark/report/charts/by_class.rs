//! Means by class and strategy, in the manner of the CARE paper's Figure 1.

use super::axis::Axis;
use super::canvas::{Drawn, INK};
use super::caption::{Caption, class_titles, evidence_axis, evidence_keys, with_intervals};
use super::estimate::Estimate;
use super::marks::Series;
use super::panel::Panel;
use super::panels::Panels;
use super::sheet::Sheet;
use super::size::Size;
use crate::base::stats::Mean;
use crate::base::wording::capitalised;
use crate::benchmark::experiment::{Plan, REFERENCE_STATES, STATES, Vocabulary};
use crate::benchmark::report::comparison::labels;
use crate::benchmark::report::{Summary, View};
use crate::mining::scoring::Metric;

/// For each entrant, its means at their places along the axis of strategies.
type Curves = Vec<Vec<(f64, Estimate)>>;

pub(super) fn means(
    size: Size,
    summary: &Summary,
    view: View,
    classes: &[usize],
    metric: &Metric,
    caption: Caption,
) -> String {
    let curves = Vec::from_iter(classes.iter().map(|&class| curves(summary, view, class, metric)));
    let y = Axis::of_metric(metric, estimates(&curves));
    let intervals = with_intervals(summary.plan(), classes);
    let notes = format!(
        "{} of each trial's {}{intervals}.",
        capitalised(metric.averaging.noun()),
        metric.title
    );
    let sheet = sheet(summary.plan(), classes, &metric.heading(), &notes, caption, y);
    sheet.render(size, |place, panel| plot(panel, &curves[place]))
}

pub(super) fn sizes(
    size: Size,
    summary: &Summary,
    view: View,
    classes: &[usize],
    caption: Caption,
) -> String {
    let plan = summary.plan();
    let curves = Vec::from_iter(classes.iter().map(|&class| curves(summary, view, class, &STATES)));
    let reference = |&class: &usize| {
        let of_class = summary.cells().filter(|(setting, ..)| setting.class == class);
        of_class.map(|(.., cell)| cell.mean(&REFERENCE_STATES)).max_by_key(Mean::count)?.value()
    };
    let references = Vec::from_iter(classes.iter().map(reference));
    let levels = references.iter().flatten().copied().map(Estimate::exact);
    let y = Axis::logarithmic(&STATES.heading(), STATES.unit, estimates(&curves).chain(levels));
    let mut notes = format!("Mean states{}.", with_intervals(plan, classes));
    if references.iter().any(Option::is_some) {
        notes += " The dashed line is the reference's minimal DFA.";
    }
    sheet(plan, classes, "Model size", &notes, caption, y).render(size, |place, panel| {
        if let Some(states) = references[place] {
            panel.dashed_line(&[(0.0, states), (plan.evidence().len() as f64, states)], INK)?;
        }
        plot(panel, &curves[place])
    })
}

fn sheet(
    plan: &Plan,
    classes: &[usize],
    quantity: &str,
    notes: &str,
    caption: Caption,
    y: Axis,
) -> Sheet {
    let Vocabulary { subject, evidence, .. } = plan.vocabulary();
    let points = plan.evidence().len() * plan.entrants().len();
    Sheet {
        title: match plan.evidence() {
            [_] => format!("{quantity} by {subject}"),
            _ => format!("{quantity} by {subject} and {evidence}"),
        },
        notes: format!("{notes} {}", caption.setting),
        caveats: caption.caveats,
        panels: Panels {
            x: evidence_axis(plan),
            y,
            headings: class_titles(plan, classes),
            max_columns: (160 / points).clamp(1, 7),
            height: 280,
            has_captions: false,
        },
        series: Series::named(labels(plan.entrants())),
        keys: evidence_keys(plan),
    }
}

fn curves(summary: &Summary, view: View, class: usize, metric: &Metric) -> Curves {
    let entrants = summary.plan().entrants().len();
    let strategies = summary.plan().evidence().len();
    // Entrants stand side by side at each strategy, so that equal values hide nothing.
    let spread = if strategies > 1 { 0.6 } else { 0.9 };
    let curve = |entrant: usize| {
        let offset = spread * ((entrant as f64 + 0.5) / entrants as f64 - 0.5);
        let point = |strategy: usize| {
            let cell =
                summary.cell(View { strategy, ..view }.setting(class, entrant), view.measure);
            Some((strategy as f64 + 0.5 + offset, Estimate::of_cell(cell, metric)?))
        };
        (0..strategies).filter_map(point).collect()
    };
    (0..entrants).map(curve).collect()
}

fn estimates(curves: &[Curves]) -> impl Iterator<Item = Estimate> {
    curves.iter().flatten().flatten().map(|&(_, estimate)| estimate)
}

fn plot(panel: &mut Panel, curves: &Curves) -> Drawn {
    (0..).zip(curves).try_for_each(|(entrant, curve)| panel.curve(Series(entrant), curve))
}
