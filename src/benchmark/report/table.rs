//! A table like the CARE paper's Table II: miners down, classes across.

use std::fmt;

use askama::Template;

use super::basis::basis_notes;
use super::extent::{Extent, counted_as};
use super::figures::{UNDEFINED, decimals, short};
use super::published::published;
use super::{Agreement, Cell, Failures, Summary, View};
use crate::base::diagnostic::{counted, grouped};
use crate::benchmark::experiment::{STATES, Setting, Trial};
use crate::mining::scoring::{Better, F1, Metric};

/// The scores and sizes of one view. It displays as HTML.
#[derive(Debug, Template)]
#[template(path = "report/table.html")]
pub struct Table {
    description: String,
    /// Such as `100 programs a class`.
    sample_size: String,
    /// In sentences.
    caveats: Vec<String>,
    /// What became of the trials that a group's caveat counts.
    caveat_heading: String,
    /// Each class has a column for each. The last but one ranks, and the last is the size.
    metrics: Vec<&'static Metric>,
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
    figures: Vec<Figure>,
    published: Option<Vec<String>>,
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
        let scores = plan.scores_of(view.measure);
        let metrics = [&scores[..], &[&STATES]].concat();
        let group = |setting: Setting| {
            let cell = summary.cell(setting, view.measure);
            Group {
                figures: metrics.iter().map(|metric| figure(cell, metric)).collect(),
                published: published(plan, setting, view.measure).map(|paper| {
                    let show = |metric: &&Metric| paper.text(metric).unwrap_or_default();
                    metrics.iter().map(show).collect()
                }),
                caveat: caveat(cell, &scores),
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
        let rows = plan.entrants().iter().enumerate().map(|(miner, choice)| MinerRow {
            miner: choice.label.clone(),
            groups: (0..plan.classes().len())
                .map(|class| group(view.setting(class, miner)))
                .collect(),
        });
        let extent = Extent::of_view(summary, view);
        Self {
            description: view.describe(plan),
            sample_size: extent.sample_size(),
            caveats: (extent.score_caveats().into_iter()).chain(extent.forfeit_caveats()).chain(basis_notes(summary, view)).collect(),
            caveat_heading: match summary.failure_rule() {
                Failures::Zero => counted_as(&scores).to_lowercase(),
                Failures::Omit => "without a score".to_owned(),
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
            metrics,
        }
    }

    /// Such as `Recall (R), precision (P), F1 and states (S)`.
    fn key(&self) -> String {
        let name = |(place, metric): (usize, &&Metric)| {
            let title = if place == 0 { metric.heading() } else { metric.title.to_owned() };
            match metric.abbreviation {
                same if same.eq_ignore_ascii_case(metric.title) => title,
                short => format!("{title} ({short})"),
            }
        };
        let mut names = Vec::from_iter(self.metrics.iter().enumerate().map(name));
        let last = names.pop().unwrap_or_default();
        format!("{} and {last}", names.join(", "))
    }

    /// Sentences on how to read the scores.
    fn guide(&self) -> String {
        let mut sentences = Vec::new();
        for metric in self.metrics.iter().filter(|metric| metric.ranks()) {
            if **metric == F1 {
                sentences.push("F1 is the mean of each program's F1.".to_owned());
            }
            if metric.better == Better::Lower {
                sentences.push(format!("For {}, lower is better.", metric.title));
            }
        }
        if self.metrics.iter().any(|metric| metric.range[1].is_finite()) {
            sentences.push("Darker cells are worse scores.".to_owned());
        }
        sentences.join(" ")
    }

    /// The metric that ranks, alone, as plain text for a terminal.
    pub fn lead_text(&self) -> impl fmt::Display {
        let lead = self.metrics.len().saturating_sub(2);
        fmt::from_fn(move |f| {
            let first = self.rows.iter().map(|row| row.miner.chars().count()).max().unwrap_or(0);
            let width = |class: &str| class.chars().count().max(5) + 2;
            let title = self.metrics[lead].title;
            write!(
                f,
                "Mean {title} over {}: {}\n{:first$}",
                self.sample_size, self.description, ""
            )?;
            self.classes.iter().try_for_each(|class| write!(f, "{class:>0$}", width(class)))?;
            for row in &self.rows {
                write!(f, "\n{:first$}", row.miner)?;
                for (group, class) in row.groups.iter().zip(&self.classes) {
                    let mark = if group.caveat.is_some() { "*" } else { "" };
                    write!(
                        f,
                        "{:>1$}",
                        format!("{mark}{}", group.figures[lead].value),
                        width(class)
                    )?;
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

fn figure(cell: &Cell, metric: &Metric) -> Figure {
    let value = cell.value(metric);
    let decimals = decimals(metric.unit).saturating_sub(1);
    let margin = cell.mean(metric).margin().map(|margin| format!("±{margin:.decimals$}"));
    Figure {
        value: value.map_or_else(|| UNDEFINED.to_owned(), |value| short(metric, value)),
        margin: margin.unwrap_or_default(),
        shade: value.and_then(|value| metric.quality(value)).map_or(0, shade),
    }
}

fn shade(quality: f64) -> u8 {
    [0.95, 0.8, 0.6, 0.4, 0.2].iter().filter(|&&step| quality < step).count() as u8
}

fn caveat(cell: &Cell, scores: &[&Metric]) -> Option<String> {
    let failures = cell.failures.iter().map(|(outcome, &count)| (count, outcome.in_words()));
    let forfeits = scores.iter().map(|it| (cell.forfeited(it), format!("without {}", it.title)));
    let parts: Vec<String> = failures
        .chain(forfeits)
        .filter(|&(count, _)| count > 0)
        .map(|(count, what)| format!("{} {what}", grouped(count)))
        .collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}
