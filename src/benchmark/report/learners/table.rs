//! The table of costs, with a row for each class, oracle and learner.

use crate::base::diagnostic::{counted, grouped};
use crate::benchmark::experiment::{Plan, STATES, SYMBOLS, Setting};
use crate::benchmark::report::extent::incompleteness;
use crate::benchmark::report::grid::Value;
use crate::benchmark::report::view::measure_text;
use crate::benchmark::report::{Failures, Grid, Summary, View};
use crate::benchmark::suite::result_notes;
use crate::mining::scoring::{Metric, MetricUnit};

/// `link` gives the address, if any, at which a setting's runs are listed.
pub fn costs_table(
    summary: &Summary,
    view: View,
    link: impl Fn(Setting) -> Option<String>,
) -> Grid {
    let plan = summary.plan();
    let (mut ranked, spent): (Vec<&Metric>, Vec<&Metric>) =
        plan.cost_metrics().iter().partition(|metric| metric.ranks());
    // A cost means nothing without the share of correct runs, so that stands first.
    ranked[1..].reverse();
    let scores = plan.scores_of(view.measure);
    let mut columns = ["System", "Oracle", "Learner"].map(String::from).to_vec();
    for &metric in &ranked {
        columns.push(metric.abbreviation.to_owned());
        columns.extend((*metric == SYMBOLS).then(|| "Margin".to_owned()));
    }
    columns.extend(["Runs", "Failed"].map(String::from));
    let others = [&[&STATES], &spent[..], &scores].concat();
    columns.extend(others.iter().map(|metric| metric.heading()));
    let row = |setting: Setting| {
        let cell = summary.cell(setting, view.measure);
        let mut row = vec![
            Value::text(&plan.classes()[setting.class].label),
            Value::text(plan.evidence_label(setting)),
            Value::Linked(plan.entrant_label(setting.entrant).to_owned(), link(setting)),
        ];
        for &metric in &ranked {
            row.push(Value::of(metric, cell.value(metric)));
            row.extend((*metric == SYMBOLS).then(|| Value::Rounded(cell.mean(metric).margin())));
        }
        row.extend([cell.runs.counted, cell.failed()].map(Value::Count));
        row.extend(others.iter().map(|metric| match cell.value(metric) {
            value if metric.unit == MetricUnit::Cost && cell.is_infinite(&SYMBOLS) => {
                Value::AtLeast(value)
            }
            value => Value::of(metric, value),
        }));
        row
    };
    let rule = match summary.failure_rule() {
        Failures::Zero => {
            "A wrong or failed run never reaches the right model, so its cost is infinite. The last \
             four costs are then what the runs with a model had spent when they stopped."
        }
        Failures::Omit => {
            "A run that failed is left out for every learner. A wrong run counts with what it spent, so \
             compare costs only together with the share of correct runs."
        }
    };
    let mut notes = format!(
        "A run is correct if its model equals the system. Costs are means over the runs. {rule} The \
         margin is half of the 95% interval of all symbols. Until correct: the symbols spent up to \
         the first correct hypothesis."
    );
    if !scores.is_empty() {
        notes += &format!(" Scores are by the {}.", measure_text(plan, view.measure));
    }
    let caveats = incompleteness(summary).into_iter().chain(result_notes(plan.spec()));
    notes.extend(caveats.map(|caveat| format!(" {caveat}")));
    let rows = (0..plan.setting_count()).map(|number| row(plan.setting(number)));
    Grid::new("Costs", notes, &columns, rows.collect()).named_by_columns(3).of_plans([plan])
}

/// Such as `50 runs, each on another system`. `counts` are the runs of each learner and oracle.
pub fn repetitions(plan: &Plan, class: usize, counts: &[u64]) -> String {
    let least = counts.iter().copied().min().unwrap_or(0);
    let most = counts.iter().copied().max().unwrap_or(0);
    let from = if least < most { format!("{} to ", grouped(least)) } else { String::new() };
    let runs = format!("{from}{}", counted(most, "run"));
    if most <= 1 {
        runs
    } else if plan.classes()[class].value.is_generated() {
        format!("{runs}, each on another system")
    } else {
        format!("{runs}, each with another seed")
    }
}
