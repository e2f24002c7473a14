//! The tables of costs: a short one that fits a paper, and one with every figure.

use crate::base::diagnostic::{counted, grouped};
use crate::benchmark::experiment::{Plan, STATES, SYMBOLS, Setting};
use crate::benchmark::report::counting::{caveat, sample_size};
use crate::benchmark::report::extent::incompleteness;
use crate::benchmark::report::grid::Value;
use crate::benchmark::report::price::{KEY_TO_SHARES, price_rule};
use crate::benchmark::report::view::measure_text;
use crate::benchmark::report::{Cell, Failures, Grid, Summary, View};
use crate::benchmark::suite::result_notes;
use crate::mining::scoring::Metric;

/// It has one cost in each cell. Learners go across, or oracles do if there is one learner.
/// `link` gives the address, if any, at which a setting's runs are listed.
pub fn costs_table(
    summary: &Summary,
    view: View,
    link: impl Fn(Setting) -> Option<String>,
) -> Grid {
    let plan = summary.plan();
    let learners = Vec::from_iter(plan.entrants().iter().map(|it| it.label.as_str()));
    let oracles = Vec::from_iter(plan.evidence().iter().map(|it| it.label.as_str()));
    let (across, shared) = match (&learners[..], &oracles[..]) {
        (_, [oracle]) => (&learners, Some(format!("the {oracle} oracle"))),
        ([learner], _) => (&oracles, Some(format!("the learner {learner}"))),
        _ => (&learners, None),
    };
    let naming = if shared.is_some() { &["System"][..] } else { &["System", "Oracle"] };
    let row = |settings: &[Setting]| {
        let names = [&plan.classes()[settings[0].class].label, plan.evidence_label(settings[0])];
        let mut row = Vec::from_iter(names[..naming.len()].iter().map(Value::text));
        row.extend(settings.iter().map(|&setting| {
            let cell = summary.cell(setting, view.measure);
            let share = cell.runs.share_correct().filter(|&share| share < 1.0);
            Value::of(&SYMBOLS, cell.value(&SYMBOLS)).with_share(share, link(setting))
        }));
        row
    };
    // The learner changes fastest, and then the oracle.
    let settings = Vec::from_iter((0..plan.setting_count()).map(|number| plan.setting(number)));
    let cell = |setting: &Setting| summary.cell(*setting, view.measure);
    let size = sample_size(plan, settings.iter().map(|it| (it.class, cell(it).runs.counted)));
    let is_flawless = settings.iter().map(cell).all(|it| it.runs.correct == it.runs.counted);
    let mut notes = vec![format!(
        "Mean input symbols for learning and testing, over {size}{}.",
        shared.map(|shared| format!(", with {shared}")).unwrap_or_default()
    )];
    if is_flawless {
        notes.push("Every run was correct.".to_owned());
    } else {
        notes.extend([price_rule(summary.failure_rule()), KEY_TO_SHARES].map(String::from));
    }
    notes.extend(caveats(summary, settings.iter().map(cell)));
    let rows = settings.chunks(across.len()).map(row).collect();
    Grid::new("Costs", notes.join(" "), &[naming, across].concat(), rows)
        .named_by_columns(naming.len())
        .with_csv(all_figures(summary, view))
        .of_plans([plan])
}

fn caveats<'a>(summary: &Summary, cells: impl Iterator<Item = &'a Cell>) -> Vec<String> {
    let how = match summary.failure_rule() {
        Failures::Zero => "Counted as wrong",
        Failures::Omit => "Left out for every learner",
    };
    let failed = caveat(how, cells.map(Cell::failed).sum(), "failed run", "");
    let others = incompleteness(summary).into_iter().chain(result_notes(summary.plan().spec()));
    failed.into_iter().chain(others).collect()
}

/// It has a row for each system, oracle and learner.
pub fn all_figures(summary: &Summary, view: View) -> Grid {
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
            Value::text(plan.entrant_label(setting.entrant)),
        ];
        for &metric in &ranked {
            row.push(Value::of(metric, cell.value(metric)));
            row.extend((*metric == SYMBOLS).then(|| Value::Rounded(margin(cell))));
        }
        row.extend([cell.runs.counted, cell.failed()].map(Value::Count));
        row.extend(others.iter().map(|metric| Value::of(metric, cell.value(metric))));
        row
    };
    let mut notes = format!(
        "A run is correct if its model equals the system. Until correct: the symbols spent up to \
         the first correct hypothesis. {} The margin is half of the 95% interval of all symbols. \
         The figures after the counts of runs are plain means, of wrong runs too.",
        price_rule(summary.failure_rule())
    );
    if !scores.is_empty() {
        notes += &format!(" Scores are by the {}.", measure_text(plan, view.measure));
    }
    let rows = (0..plan.setting_count()).map(|number| row(plan.setting(number)));
    Grid::new("All figures", notes, &columns, rows.collect()).named_by_columns(3)
}

/// The distance from the mean symbols to the upper end of their interval. With only two runs there
/// is none, since it would be many times their range.
fn margin(cell: &Cell) -> Option<f64> {
    let [_, high] = cell.ends(&SYMBOLS);
    Some(high? - cell.value(&SYMBOLS)?).filter(|_| cell.runs.counted > 2)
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
