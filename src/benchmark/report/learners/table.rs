//! The table of costs, with a row for each class, oracle and learner.

use crate::base::diagnostic::{counted, grouped};
use crate::base::stats::Mean;
use crate::benchmark::experiment::{Machines, Plan, Setting, Source};
use crate::benchmark::report::extent::incompleteness;
use crate::benchmark::report::grid::Value;
use crate::benchmark::report::view::measure_text;
use crate::benchmark::report::{Failures, Grid, Summary, View};

const COLUMNS: [&str; 15] = [
    "System",
    "Oracle",
    "Learner",
    "Correct",
    "All symbols",
    "Margin",
    "Until correct",
    "Runs",
    "Failed",
    "States",
    "Rounds",
    "Learning resets",
    "Learning symbols",
    "Testing resets",
    "Testing symbols",
];

/// `link` gives the address, if any, at which a setting's runs are listed.
pub fn costs_table(
    summary: &Summary,
    view: View,
    link: impl Fn(Setting) -> Option<String>,
) -> Grid {
    let plan = summary.plan();
    let has_scores = (0..plan.classes().len()).any(|class| plan.has_language(class));
    let row = |setting: Setting| {
        let cell = summary.cell(setting, view.measure);
        let runs = &cell.runs;
        let is_infinite = runs.has_infinite_cost();
        let cost =
            |mean: Mean| if is_infinite { Value::Infinite } else { Value::Rounded(mean.value()) };
        let spent = if is_infinite { Value::AtLeast } else { Value::Rounded };
        let mut row = vec![
            Value::text(&plan.classes()[setting.class].label),
            Value::text(plan.strategy_label(setting)),
            Value::Linked(plan.miner_label(setting.miner).to_owned(), link(setting)),
            Value::Share(runs.share_correct()),
            cost(runs.total_cost()),
            Value::Rounded(runs.total_cost().margin()),
            cost(runs.cost_until_correct()),
            Value::Count(runs.counted),
            Value::Count(cell.failed()),
            Value::Number(cell.states.value(), 1),
            Value::Number(runs.rounds.value(), 1),
        ];
        let (learning, testing) = (runs.learning_symbols, runs.testing_symbols);
        let costs = [runs.learning_resets, learning, runs.testing_resets, testing];
        row.extend(costs.map(|mean| spent(mean.value())));
        if has_scores {
            row.extend([cell.recall, cell.precision, cell.f1].map(|it| Value::Score(it.value())));
        }
        row
    };
    let rule = match summary.failure_rule() {
        Failures::Zero => {
            "A wrong or failed run never reaches the right model, so its cost is infinite. The last \
             four costs are then what the runs with a model had spent when they stopped."
        }
        Failures::Omit => {
            "Failed runs are left out. A wrong run counts with what it spent, so compare costs only \
             together with the share of correct runs."
        }
    };
    let mut notes = format!(
        "A run is correct if its model equals the system. Costs are means over the runs. {rule} The \
         margin is half of the 95% interval of all symbols. Until correct: the symbols spent up to \
         the first correct hypothesis."
    );
    let mut columns = COLUMNS.to_vec();
    if has_scores {
        columns.extend(["Recall", "Precision", "F1"]);
        notes += &format!(" Scores are by the {}.", measure_text(&plan.measures()[view.measure]));
    }
    notes.extend(incompleteness(summary).map(|caveat| format!(" {caveat}")));
    let rows = (0..plan.setting_count()).map(|number| row(plan.setting(number)));
    Grid::new("Costs", notes, &columns, rows.collect()).named_by_columns(3).of_plans([plan])
}

/// Such as `50 runs, each on another system`. `counts` are the runs of each learner and oracle.
pub fn repetitions(plan: &Plan, class: usize, counts: &[u64]) -> String {
    let least = counts.iter().copied().min().unwrap_or(0);
    let most = counts.iter().copied().max().unwrap_or(0);
    let from = if least < most { format!("{} to ", grouped(least)) } else { String::new() };
    let runs = format!("{from}{}", counted(most, "run"));
    match &plan.classes()[class].value {
        _ if most <= 1 => runs,
        Source::Class(_) | Source::Machines(Machines::Random(_)) => {
            format!("{runs}, each on another system")
        }
        _ => format!("{runs}, each with another seed"),
    }
}
