//! An experiment's table of scores, with a row for each class and miner, for CSV and LaTeX.

use super::basis::basis_notes;
use super::basis::logs::log_notes;
use super::extent::Extent;
use super::grid::Value;
use super::{Grid, Summary, View};
use crate::benchmark::experiment::STATES;
use crate::mining::scoring::PRECISION;

pub(super) fn scores_by_class(summary: &Summary, view: View) -> Grid {
    let plan = summary.plan();
    let metrics = plan.scores_of(view.measure);
    let has_precision = metrics.contains(&&PRECISION);
    let mut columns = vec!["Class".to_owned(), "Miner".to_owned()];
    for metric in &metrics {
        columns.extend([metric.heading(), format!("{} margin", metric.abbreviation)]);
    }
    columns.extend([STATES.heading(), "Scored".to_owned(), "Failed".to_owned()]);
    columns.extend(has_precision.then(|| "No precision".to_owned()));
    let mut rows = Vec::new();
    for (class, source) in plan.classes().iter().enumerate() {
        for (miner, choice) in plan.entrants().iter().enumerate() {
            let cell = summary.cell(view.setting(class, miner), view.measure);
            let mut row = vec![Value::text(&source.label), Value::text(&choice.label)];
            for metric in &metrics {
                row.push(Value::of(metric, cell.value(metric)));
                row.push(Value::of_difference(metric, cell.mean(metric).margin()));
            }
            row.push(Value::of(&STATES, cell.value(&STATES)));
            row.extend([cell.scored, cell.failed()].map(Value::Count));
            row.extend(has_precision.then_some(Value::Count(cell.undefined_precision)));
            rows.push(row);
        }
    }
    let extent = Extent::of_view(summary, view);
    let mut notes = format!(
        "Means over {}; {}. A margin is half of the 95% interval.",
        extent.sample_size(),
        view.describe(plan)
    );
    let caveats = extent.score_caveats().into_iter().chain(extent.forfeit_caveats());
    for caveat in caveats.chain(basis_notes(summary, view)).chain(log_notes(plan, view)) {
        notes += &format!(" {caveat}");
    }
    Grid::new("Scores", notes, &columns, rows).named_by_columns(2).of_plans([plan])
}
