//! A table like the CARE paper's Table II: miners down, classes across.

use std::fmt;

use askama::Template;

use super::basis::basis_notes;
use super::extent::Extent;
use super::figures::{UNDEFINED, short_score};
use super::published::published;
use super::{Agreement, Cell, Failures, Summary, View};
use crate::base::diagnostic::{counted, grouped};
use crate::base::stats::Mean;
use crate::benchmark::experiment::{Setting, Trial};

/// Recall, precision, F1 and size for one view. It displays as HTML.
#[derive(Debug, Template)]
#[template(path = "report/table.html")]
pub struct Table {
    description: String,
    /// Such as `100 programs a class`.
    sample_size: String,
    /// In sentences.
    caveats: Vec<String>,
    /// What became of the trials that a group's caveat counts.
    caveat_heading: &'static str,
    classes: Vec<String>,
    rows: Vec<MinerRow>,
    agreement: Option<Agreement>,
    /// How the logs among the classes were scored.
    log_note: Option<String>,
}

#[derive(Debug)]
struct MinerRow {
    miner: String,
    groups: Vec<Group>,
}

/// One miner on one class.
#[derive(Debug)]
struct Group {
    figures: [Figure; 4],
    published: Option<[String; 4]>,
    /// Its trials that have no score of their own.
    caveat: Option<String>,
    link: Option<String>,
}

#[derive(Debug)]
struct Figure {
    value: String,
    margin: String,
    /// From 0 to 5: how strongly a poor score is tinted.
    shade: u8,
}

impl Table {
    /// `link` gives the address, if any, at which a setting's trials are listed.
    pub fn new(summary: &Summary, view: View, link: impl Fn(Setting) -> Option<String>) -> Self {
        let plan = summary.plan();
        let group = |setting: Setting| {
            let cell = summary.cell(setting, view.measure);
            Group {
                figures: [
                    score(cell.recall),
                    score(cell.precision),
                    score(cell.f1),
                    size(cell.states),
                ],
                published: published(plan, setting, view.measure).map(|paper| {
                    [
                        format!("{:.2}", paper.recall),
                        format!("{:.2}", paper.precision),
                        String::new(),
                        rounded(paper.states),
                    ]
                }),
                caveat: caveat(cell),
                link: link(setting),
            }
        };
        let logs: Vec<String> = (0..plan.classes().len())
            .filter(|&class| plan.is_log(class))
            .map(|class| {
                let mined =
                    plan.mined_traces(Trial { program: 0, setting: view.setting(class, 0) });
                format!(
                    "{} (mined from about {})",
                    plan.classes()[class].label,
                    counted(mined, "trace")
                )
            })
            .collect();
        let rows = plan.miners().iter().enumerate().map(|(miner, choice)| MinerRow {
            miner: choice.label.clone(),
            groups: (0..plan.classes().len())
                .map(|class| group(view.setting(class, miner)))
                .collect(),
        });
        let extent = Extent::of_view(summary, view);
        Self {
            description: view.describe(plan),
            sample_size: extent.sample_size(),
            caveats: (extent.score_caveats().into_iter()).chain(extent.precision_caveat()).chain(basis_notes(summary, view)).collect(),
            caveat_heading: match summary.failure_rule() {
                Failures::Zero => "counted as 0",
                Failures::Omit => "without a score",
            },
            classes: plan.classes().iter().map(|class| class.label.clone()).collect(),
            rows: rows.collect(),
            agreement: Agreement::of(summary, view),
            log_note: (!logs.is_empty()).then(|| format!(
                "Cross-validated in up to {} folds: {}. A log has no reference, so it cannot give precision or F1. \
                 Its recall is the share of held-out traces that a model accepts, whatever the strategy and measure.{}",
                plan.spec().folds,
                logs.join(", "),
                match (0..plan.classes().len()).any(|class| plan.is_unevenly_folded(class)) {
                    true => " The rounds are no multiple of the folds, so some traces were held out more often than others, and recall may be off.",
                    false => "",
                }
            )),
        }
    }

    /// Mean F1 alone, as plain text for a terminal.
    pub fn f1_text(&self) -> impl fmt::Display {
        fmt::from_fn(|f| {
            let first = self.rows.iter().map(|row| row.miner.chars().count()).max().unwrap_or(0);
            let width = |class: &str| class.chars().count().max(5) + 2;
            write!(f, "Mean F1 over {}: {}\n{:first$}", self.sample_size, self.description, "")?;
            self.classes.iter().try_for_each(|class| write!(f, "{class:>0$}", width(class)))?;
            for row in &self.rows {
                write!(f, "\n{:first$}", row.miner)?;
                for (group, class) in row.groups.iter().zip(&self.classes) {
                    let mark = if group.caveat.is_some() { "*" } else { "" };
                    write!(f, "{:>1$}", format!("{mark}{}", group.figures[2].value), width(class))?;
                }
            }
            if self.rows.iter().any(MinerRow::has_caveat) {
                write!(
                    f,
                    "\n* Some trials failed, or gave a model without a trace; summary.csv counts them."
                )?;
            }
            self.caveats.iter().try_for_each(|caveat| write!(f, "\n{caveat}"))?;
            self.log_note.iter().try_for_each(|note| write!(f, "\n{note} summary.csv has it."))
        })
    }
}

impl MinerRow {
    fn has_published(&self) -> bool {
        self.groups.iter().any(|group| group.published.is_some())
    }

    fn has_caveat(&self) -> bool {
        self.groups.iter().any(|group| group.caveat.is_some())
    }
}

fn figure(mean: Mean, show: fn(f64) -> String, decimals: usize, shade: u8) -> Figure {
    let margin = mean.margin().map(|margin| format!("±{margin:.decimals$}"));
    Figure {
        value: mean.value().map_or_else(|| UNDEFINED.to_owned(), show),
        margin: margin.unwrap_or_default(),
        shade,
    }
}

fn score(mean: Mean) -> Figure {
    let shade = mean
        .value()
        .map_or(0, |value| [0.95, 0.8, 0.6, 0.4, 0.2].iter().filter(|&&step| value < step).count());
    figure(mean, short_score, 2, shade as u8)
}

fn size(mean: Mean) -> Figure {
    figure(mean, rounded, 0, 0)
}

fn rounded(states: f64) -> String {
    format!("{states:.0}")
}

fn caveat(cell: &Cell) -> Option<String> {
    let failures = cell.failures.iter().map(|(outcome, &count)| (count, outcome.in_words()));
    let parts: Vec<String> = failures
        .chain([(cell.empty_models, "without precision".to_owned())])
        .filter(|&(count, _)| count > 0)
        .map(|(count, what)| format!("{} {what}", grouped(count)))
        .collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}
