//! A table like the CARE paper's Table II: miners down, classes across.

use std::fmt;

use askama::Template;

use super::basis::basis_notes;
use super::basis::logs::log_notes;
use super::extent::{Extent, counted_as};
use super::figures::{UNDEFINED, decimals, short};
use super::published::published;
use super::{Agreement, Cell, Failures, Summary, View};
use crate::base::diagnostic::grouped;
use crate::base::wording::listed;
use crate::benchmark::experiment::{STATES, Setting};
use crate::mining::scoring::{Better, F1, Metric};

/// A table with more columns of figures is set in smaller type.
const NARROW_COLUMNS: usize = 16;

/// The scores and sizes of one view. It displays as HTML.
#[derive(Debug, Template)]
#[template(path = "report/table.html")]
pub struct Table {
    description: String,
    /// Such as `100 programs a class`.
    sample_size: String,
    /// Each caveat is a whole sentence.
    caveats: Vec<String>,
    /// What became of the trials that a group's caveat counts.
    caveat_heading: String,
    /// These are the metrics that any class has a column for.
    metrics: Vec<&'static Metric>,
    classes: Vec<ClassColumns>,
    rows: Vec<MinerRow>,
    agreement: Option<Agreement>,
    /// They say how the logs among the classes were scored.
    log_notes: Vec<String>,
}

#[derive(Debug)]
struct ClassColumns {
    label: String,
    /// The last but one ranks, and the last is the size.
    metrics: Vec<&'static Metric>,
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
        let metrics_in = |class: usize| [plan.scores_in(class, view.measure), &[&STATES]].concat();
        let columns = |class: usize| ClassColumns {
            label: plan.classes()[class].label.clone(),
            metrics: metrics_in(class),
        };
        let group = |setting: Setting| {
            let metrics = metrics_in(setting.class);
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
            caveats: (extent.score_caveats().into_iter())
                .chain(extent.forfeit_caveats())
                .chain(basis_notes(summary, view))
                .collect(),
            caveat_heading: match summary.failure_rule() {
                Failures::Zero => counted_as(&scores).to_lowercase(),
                Failures::Omit => "without a score".to_owned(),
            },
            classes: (0..plan.classes().len()).map(columns).collect(),
            rows: rows.collect(),
            agreement: Agreement::of(summary, view),
            log_notes: log_notes(plan, view),
            metrics: [&scores[..], &[&STATES]].concat(),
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
        listed(self.metrics.iter().enumerate().map(name).collect())
    }

    /// Sentences on how to read the scores.
    fn guide(&self) -> String {
        let mut sentences = Vec::new();
        if self.metrics.contains(&&F1) {
            sentences.push("F1 is the mean of each program's F1.".to_owned());
        }
        let losses = self.metrics.iter().filter(|it| it.ranks() && it.better == Better::Lower);
        let losses = Vec::from_iter(losses.map(|metric| metric.title.to_owned()));
        if !losses.is_empty() {
            sentences.push(format!("For {}, lower is better.", listed(losses)));
        }
        if self.metrics.iter().any(|metric| metric.range[1].is_finite()) {
            sentences.push("A stronger shade marks a worse score.".to_owned());
        }
        sentences.join(" ")
    }

    /// The metric that ranks in each class, alone, as plain text for a terminal.
    pub fn lead_text(&self) -> impl fmt::Display {
        let is_lead = |metric: &&&Metric| self.classes.iter().any(|it| it.lead() == Some(metric));
        let leads = Vec::from_iter(self.metrics.iter().filter(is_lead));
        fmt::from_fn(move |f| {
            for (place, &lead) in leads.iter().enumerate() {
                // The description is of the measure itself, whose metrics come first.
                match place {
                    0 => write!(
                        f,
                        "Mean {} over {}: {}",
                        lead.title, self.sample_size, self.description
                    )?,
                    _ => write!(f, "\nMean {}:", lead.title)?,
                }
                self.write_means(f, lead)?;
            }
            if self.rows.iter().any(MinerRow::has_caveat) {
                write!(
                    f,
                    "\n* Some trials failed, or gave a model without a trace; summary.csv counts them."
                )?;
            }
            self.caveats.iter().chain(&self.log_notes).try_for_each(|note| write!(f, "\n{note}"))
        })
    }

    /// Writes the means of the classes in which `lead` ranks.
    fn write_means(&self, f: &mut fmt::Formatter, lead: &Metric) -> fmt::Result {
        let shown =
            || self.classes.iter().enumerate().filter(|(_, class)| class.lead() == Some(lead));
        let first = self.rows.iter().map(|row| row.miner.chars().count()).max().unwrap_or(0);
        let width = |class: &ClassColumns| {
            let figures = self.rows.iter().flat_map(|row| &row.groups).filter_map(Group::lead);
            let widest = figures.map(|figure| figure.value.chars().count()).max().unwrap_or(0);
            class.label.chars().count().max(widest).max(5) + 2
        };
        write!(f, "\n{:first$}", "")?;
        let widths = Vec::from_iter(shown().map(|(_, class)| width(class)));
        for ((_, class), width) in shown().zip(&widths) {
            write!(f, "{:>width$}", class.label)?;
        }
        for row in &self.rows {
            write!(f, "\n{:first$}", row.miner)?;
            for ((place, _), width) in shown().zip(&widths) {
                let group = &row.groups[place];
                let mark = if group.caveat.is_some() { "*" } else { "" };
                let value = group.lead().map_or("", |figure| &figure.value);
                write!(f, "{:>width$}", format!("{mark}{value}"))?;
            }
        }
        Ok(())
    }

    fn is_wide(&self) -> bool {
        self.classes.iter().map(|class| class.metrics.len()).sum::<usize>() > NARROW_COLUMNS
    }
}

impl ClassColumns {
    /// A class that the measure does not apply to has none.
    fn lead(&self) -> Option<&'static Metric> {
        self.metrics.iter().rev().nth(1).copied()
    }
}

impl Group {
    fn lead(&self) -> Option<&Figure> {
        self.figures.iter().rev().nth(1)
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
