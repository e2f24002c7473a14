//! The check of a refactoring, in words and tables.

use std::collections::BTreeSet;

use crate::formal::refactoring::{
    Condition, Counterexample, Method, Report, Side, Step, Values, Verdict,
};

pub fn outcome(preserved: Option<bool>) -> &'static str {
    preserved.map_or("undecided", |it| if it { "preserved" } else { "differs" })
}

pub fn headline(report: &Report) -> &'static str {
    match report.preserved {
        Some(true) => "Preserved within this scope.",
        Some(false) => "Not preserved.",
        None => "Undecided: no difference was found, but not all could be checked.",
    }
}

pub fn method(report: &Report) -> String {
    let conditions = match report.method {
        Method::Identity => "Init and Correctness were checked as equivalences",
        Method::Bijection => {
            "That is total and bijective, so Init and Correctness were checked as equivalences"
        }
        Method::Simulation => "Downward simulation was checked in both directions",
    };
    let [before, after] = &report.states;
    let states =
        if before == after { named(report, before) } else { format!("{before} and {after}") };
    format!("{states}: {}. {conditions}.", report.relation)
}

/// A name, followed by the one that it has after the refactoring if that is another.
pub fn named(report: &Report, name: &str) -> String {
    let plain = name.trim_end_matches(['\'', '?', '!']);
    report
        .renames
        .get(plain)
        .map_or(name.to_owned(), |new| format!("{name} (now {new}{})", &name[plain.len()..]))
}

pub fn sentence(report: &Report, found: &Counterexample) -> String {
    let [ours, theirs] =
        [found.allowed_by, found.allowed_by.other()].map(|side| &report.files[side as usize]);
    match found.condition {
        Condition::Axioms => format!("{ours} allows these constants, and {theirs} does not."),
        Condition::Init => {
            format!("{ours} can start in this state, and {theirs} in none that stands for it.")
        }
        Condition::Applicability => format!(
            "{ours} allows this step. {theirs} allows none from this state with these inputs."
        ),
        Condition::Correctness => {
            format!("{ours} allows this step, and {theirs} none that matches it.")
        }
    }
}

pub struct Row {
    /// Empty if it is that of the row above.
    pub part: &'static str,
    pub name: String,
    /// The value before the refactoring, and the value after it.
    pub values: [String; 2],
    pub differs: bool,
}

/// The side that does not allow the step shows one that it allows instead, if there is any.
pub fn rows(report: &Report, found: &Counterexample) -> Vec<Row> {
    let steps = if found.allowed_by == Side::Before {
        [&found.allowed, &found.other]
    } else {
        [&found.other, &found.allowed]
    };
    let of = |pick: fn(&Step) -> &Values| steps.map(pick);
    let parts = [
        ("Constants", [&found.constants; 2]),
        ("Before-state", of(|it| &it.before_state)),
        ("Inputs", [&found.inputs; 2]),
        ("Outputs", of(|it| &it.outputs)),
        ("After-state", of(|it| &it.after_state)),
    ];
    let mut rows = Vec::new();
    for (part, sides) in parts {
        for (index, name) in
            BTreeSet::from_iter(sides.iter().flat_map(|it| it.keys())).into_iter().enumerate()
        {
            let values = sides.map(|it| it.get(name));
            let differs = matches!(values, [Some(ours), Some(theirs)] if ours != theirs);
            let values = values.map(|it| it.cloned().unwrap_or_else(|| "–".to_owned()));
            rows.push(Row {
                part: if index == 0 { part } else { "" },
                name: named(report, name),
                values,
                differs,
            });
        }
    }
    rows
}

fn table(report: &Report, found: &Counterexample) -> String {
    let cells =
        |row: Row| [row.part.to_owned(), row.name, row.values[0].clone(), row.values[1].clone()];
    let head = [String::new(), String::new(), report.files[0].clone(), report.files[1].clone()];
    let lines =
        Vec::from_iter([head].into_iter().chain(rows(report, found).into_iter().map(cells)));
    let [a, b, c] = [0, 1, 2].map(|column| {
        lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0).min(200)
    });
    String::from_iter(lines.iter().map(|[part, name, before, after]| {
        format!("\n  {part:a$}  {name:b$}  {before:c$}  {after}")
    }))
}

pub fn report_text(report: &Report) -> String {
    let mut text = format!("{}\nScope: {}.\n{}\n", headline(report), report.within, method(report));
    for Verdict { name, preserved, reason, .. } in report.verdicts() {
        text += &format!("\n{:9}  {}", outcome(*preserved), named(report, name));
        text.extend(reason.iter().map(|reason| format!(": {reason}")));
    }
    text.extend(report.unchecked.iter().map(|cause| format!("\n{:9}  {cause}", "unchecked")));
    for (name, found) in
        report.verdicts().filter_map(|it| Some((&it.name, it.counterexample.as_ref()?)))
    {
        text += &format!(
            "\n\n{}: {}{}",
            named(report, name),
            sentence(report, found),
            table(report, found)
        );
    }
    text
}
