//! The two shapes that an experiment's table can have.

use super::learners::{all_figures, costs_table};
use super::scores::scores_by_class;
use super::view::measure_text;
use super::{Grid, Summary, Table, View};
use crate::benchmark::experiment::{Plan, Setting};

/// It follows from the metrics that there are to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// A few scores fit beside each other, so entrants go down and classes across.
    Scores,
    /// Systems are many and have long names, so they go down, and each cell has one cost.
    Costs,
}

impl Layout {
    pub fn of(plan: &Plan) -> Self {
        if plan.cost_metrics().is_empty() { Self::Scores } else { Self::Costs }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Scores => "Scores",
            Self::Costs => "Costs",
        }
    }
}

/// The table of a view, for CSV and LaTeX.
pub fn scores_table(summary: &Summary, view: View) -> Grid {
    match Layout::of(summary.plan()) {
        Layout::Scores => scores_by_class(summary, view),
        Layout::Costs => costs_table(summary, view, |_| None),
    }
}

/// The table of a view. `link` gives the address, if any, at which a setting's trials are listed.
pub fn html_table(
    summary: &Summary,
    view: View,
    link: impl Fn(Setting) -> Option<String>,
) -> String {
    match Layout::of(summary.plan()) {
        Layout::Scores => Table::new(summary, view, link).to_string(),
        Layout::Costs => format!(
            "{}<details><summary>All figures</summary>{}</details>",
            costs_table(summary, view, link),
            all_figures(summary, view)
        ),
    }
}

/// As much of a view's table as a terminal has room for.
pub fn terminal_table(summary: &Summary, view: View) -> String {
    match Layout::of(summary.plan()) {
        Layout::Scores => Table::new(summary, view, |_| None).lead_text().to_string(),
        Layout::Costs => scores_table(summary, view).text(),
    }
}

/// What stands above a view's table in a report.
pub(super) fn heading(plan: &Plan, view: View) -> String {
    match (Layout::of(plan), plan.measures()) {
        (Layout::Scores, _) => view.describe(plan),
        (Layout::Costs, [_]) => "Costs".to_owned(),
        (Layout::Costs, _) => format!("Costs, with the {}", measure_text(plan, view.measure)),
    }
}
