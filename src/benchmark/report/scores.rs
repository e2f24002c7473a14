//! An experiment's table of scores, with a row for each class and miner, for CSV and LaTeX.

use super::basis::basis_notes;
use super::extent::Extent;
use super::grid::Value;
use super::{Grid, Summary, View, costs_table};
use crate::base::stats::Mean;

/// For learners, this is their table of costs.
pub fn scores_table(summary: &Summary, view: View) -> Grid {
    let plan = summary.plan();
    if plan.has_learners() {
        return costs_table(summary, view, |_| None);
    }
    let figures = |mean: Mean| [Value::Score(mean.value()), Value::Number(mean.margin(), 3)];
    let mut rows = Vec::new();
    for (class, source) in plan.classes().iter().enumerate() {
        for (miner, choice) in plan.miners().iter().enumerate() {
            let cell = summary.cell(view.setting(class, miner), view.measure);
            let mut row = vec![Value::text(&source.label), Value::text(&choice.label)];
            row.extend([cell.recall, cell.precision, cell.f1].into_iter().flat_map(figures));
            row.push(Value::Number(cell.states.value(), 1));
            row.extend([cell.scored, cell.failed(), cell.undefined_precision].map(Value::Count));
            rows.push(row);
        }
    }
    let extent = Extent::of_view(summary, view);
    let mut notes = format!(
        "Means over {}; {}. A margin is half of the 95% interval.",
        extent.sample_size(),
        view.describe(plan)
    );
    let caveats = extent.score_caveats().into_iter().chain(extent.precision_caveat());
    for caveat in caveats.chain(basis_notes(summary, view)) {
        notes += &format!(" {caveat}");
    }
    if (0..plan.classes().len()).any(|class| plan.is_log(class)) {
        notes +=
            " A log is cross-validated, whatever the strategy and measure, and gives only recall.";
    }
    let columns = "Class,Miner,Recall,R margin,Precision,P margin,F1,F1 margin,States,Scored,Failed,No precision";
    Grid::new("Scores", notes, &columns.split(',').collect::<Vec<_>>(), rows)
        .named_by_columns(2)
        .of_plans([plan])
}
