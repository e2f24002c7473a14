//! The table of costs, with a row for each class, oracle and learner.

use crate::diagnostic::counted;
use crate::experiment::{Machines, Plan, Setting, Source};
use crate::report::grid::Value;
use crate::report::view::measure_text;
use crate::report::{Grid, Summary, View};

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
        let mut row = vec![
            Value::text(&plan.classes()[setting.class].label),
            Value::text(plan.strategy_label(setting)),
            Value::Linked(plan.miner_label(setting.miner).to_owned(), link(setting)),
            Value::Share(runs.share_correct()),
            Value::Rounded(runs.symbols.value()),
            Value::Rounded(runs.symbols.margin()),
            Value::Rounded(runs.symbols_until_correct.value()),
            Value::Count(runs.begun),
            Value::Count(cell.failed()),
            Value::Number(cell.states.value(), 1),
            Value::Number(runs.rounds.value(), 1),
        ];
        let (learning, testing) = (runs.learning_symbols, runs.testing_symbols);
        let costs = [runs.learning_resets, learning, runs.testing_resets, testing];
        row.extend(costs.map(|mean| Value::Rounded(mean.value())));
        if has_scores {
            row.extend([cell.recall, cell.precision, cell.f1].map(|it| Value::Score(it.value())));
        }
        row
    };
    let mut notes = "A run is correct if its model equals the system; a failed run is not. The other \
                     figures are means over the runs that gave a model, right or wrong, so compare \
                     costs only together with that share. The margin is half of the 95% interval of \
                     all symbols. Until correct: the symbols spent up to the first correct hypothesis, \
                     in the runs that had one."
        .to_owned();
    let mut columns = COLUMNS.to_vec();
    if has_scores {
        columns.extend(["Recall", "Precision", "F1"]);
        notes += &format!(" Scores are by the {}.", measure_text(&plan.measures()[view.measure]));
    }
    if summary.trials() < plan.trial_count() {
        notes += " The experiment is incomplete.";
    }
    let rows = (0..plan.setting_count()).map(|number| row(plan.setting(number)));
    Grid::new("Costs", notes, &columns, rows.collect())
}

/// Such as `50 runs, each on another machine`.
pub fn repetitions(plan: &Plan, class: usize) -> String {
    let runs = counted(plan.spec().programs, "run");
    match &plan.classes()[class].value {
        _ if plan.spec().programs == 1 => runs,
        Source::Class(_) | Source::Machines(Machines::Random(_)) => {
            format!("{runs}, each on another system")
        }
        _ => format!("{runs}, each with another seed"),
    }
}
