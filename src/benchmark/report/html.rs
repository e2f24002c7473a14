//! The report that `run` writes: one page that needs no other file.

use askama::Template;

use super::charts::Chart;
use super::layout::heading;
use super::{Curves, Summary, View, html_table};
use crate::base::diagnostic::{counted, grouped};
use crate::benchmark::experiment::Plan;
use crate::benchmark::report::charts::Size;

#[derive(Template)]
#[template(path = "report/standalone.html")]
struct Standalone<'a> {
    plan: &'a Plan,
    trials: String,
    failures: Vec<String>,
    sections: Vec<Section>,
}

struct Section {
    heading: String,
    table: String,
    charts: Vec<String>,
}

/// Every table and chart of an experiment, with its spec.
pub fn html_report(summary: &Summary) -> String {
    let plan = summary.plan();
    let curves = |view: View| {
        let all = Curves::reported_with(plan, view).into_iter();
        all.filter_map(move |curves| curves.of_summary(summary, view, Size::Screen).ok())
    };
    let section = |view: View| Section {
        heading: heading(plan, view),
        table: html_table(summary, view, |_| None),
        charts: (Chart::reported_with(plan, view).into_iter())
            .map(|(chart, view)| chart.svg(summary, view, Size::Screen))
            .chain(curves(view))
            .collect(),
    };
    let failures = summary.failures().into_iter();
    let page = Standalone {
        plan,
        trials: match plan.trial_count() {
            total if total == summary.trials() => counted(total, "trial"),
            total => {
                format!("Incomplete: {} of {}", grouped(summary.trials()), counted(total, "trial"))
            }
        },
        failures: failures
            .map(|(outcome, count)| format!("{} {}", grouped(count), outcome.in_words()))
            .collect(),
        sections: View::all(plan).map(section).collect(),
    };
    page.to_string()
}
