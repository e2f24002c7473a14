//! A plain table, as HTML, CSV, LaTeX or text.

mod export;
mod latex;

use std::fmt;

use askama::Template;

pub use export::TableFormat;

use super::figures::{self, UNDEFINED};
use crate::base::diagnostic::grouped;
use crate::base::spreadsheet::as_text;
use crate::benchmark::experiment::{Plan, content_hash};
use crate::mining::scoring::{Metric, MetricUnit};

/// A table with more rows scrolls within the page, and says so.
const MOST_ROWS_AT_ONCE: usize = 100;
/// A table with more columns wraps its names, so that its figures have room.
const MOST_ROOMY_COLUMNS: usize = 10;

/// It displays as HTML. Its first columns name the rows.
#[derive(Debug, Template)]
#[template(path = "report/grid.html")]
pub struct Grid {
    pub title: String,
    /// What a reader must know if the table travels alone.
    pub notes: String,
    /// The notes for a terminal, if they differ.
    text_notes: Option<String>,
    pub(super) columns: Vec<String>,
    pub(super) rows: Vec<Vec<Value>>,
    /// How many columns it takes to tell the rows apart.
    naming_columns: usize,
    /// What its CSV has instead, if a cell shows several figures or some have no room.
    csv: Option<Box<Grid>>,
    /// The specs of the experiments that it is about.
    specs: String,
}

/// It displays rounded for people. CSV has every digit.
#[derive(Clone, Debug)]
pub(super) enum Value {
    Text(String),
    Count(u64),
    /// A large mean, shown as a whole number.
    Rounded(Option<f64>),
    Ratio(Option<f64>),
    /// A cost, with the share of correct runs if that is to be shown, and the address of the runs.
    Cost {
        value: Box<Self>,
        share: Option<f64>,
        link: Option<String>,
    },
    /// The cost of something that was not reached. In CSV it is empty.
    Infinite,
    Share(Option<f64>),
    /// A trial's number, and its address if it has one.
    Trial(u64, Option<String>),
    Score(Option<f64>),
    /// A mean that may stand out, and may have trials in it that count as the worst value.
    Marked {
        value: Box<Self>,
        is_bold: bool,
        has_zeros: bool,
    },
    /// A number, and how many decimals it is shown with.
    Number(Option<f64>, usize),
    P(Option<f64>),
}

impl Value {
    pub fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    /// A mean of a metric, or the end of its interval. It may be infinite.
    pub fn of(metric: &Metric, value: Option<f64>) -> Self {
        match metric.unit {
            _ if value.is_some_and(f64::is_infinite) => Self::Infinite,
            MetricUnit::Score => Self::Score(value),
            MetricUnit::Share => Self::Share(value),
            MetricUnit::Cost => Self::Rounded(value),
            unit => Self::Number(value, figures::decimals(unit)),
        }
    }

    /// A margin, or a difference of two means. It is undefined unless it is finite.
    pub fn of_difference(metric: &Metric, value: Option<f64>) -> Self {
        Self::Number(value.filter(|value| value.is_finite()), figures::decimals(metric.unit))
    }

    /// The share stands first, so that the digits of a column stay under each other.
    pub fn with_share(self, share: Option<f64>, link: Option<String>) -> Self {
        Self::Cost { value: Box::new(self), share, link }
    }

    fn is_text(&self) -> bool {
        matches!(self, Self::Text(_))
    }

    /// Its text, cut after each colon and comma.
    fn pieces(&self) -> Vec<String> {
        self.to_string().split_inclusive([':', ',']).map(String::from).collect()
    }

    fn is_bold(&self) -> bool {
        matches!(self, Self::Marked { is_bold: true, .. })
    }

    fn link(&self) -> Option<&str> {
        match self {
            Self::Trial(_, link) | Self::Cost { link, .. } => link.as_deref(),
            _ => None,
        }
    }

    fn in_full(&self) -> String {
        match self {
            Self::Text(text) => as_text(text),
            Self::Count(count) | Self::Trial(count, _) => count.to_string(),
            Self::Infinite => String::new(),
            Self::Marked { value, .. } | Self::Cost { value, .. } => value.in_full(),
            Self::Score(value)
            | Self::Number(value, _)
            | Self::Rounded(value)
            | Self::Ratio(value)
            | Self::Share(value)
            | Self::P(value) => value.map(|value| format!("{value:?}")).unwrap_or_default(),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self {
            Self::Text(text) => text.clone(),
            Self::Rounded(Some(value)) => figures::whole(*value),
            Self::Ratio(Some(value)) => figures::ratio(*value),
            Self::Cost { value, share: share @ Some(_), .. } => {
                format!("({}) {value}", figures::percentage(share))
            }
            Self::Infinite => "∞".to_owned(),
            Self::Share(share) => figures::percentage(share),
            Self::Count(count) => grouped(count),
            Self::Trial(number, _) => number.to_string(),
            Self::Marked { value, has_zeros: true, .. } => format!("*{value}"),
            Self::Marked { value, .. } | Self::Cost { value, .. } => value.to_string(),
            Self::Score(score) => figures::score(score),
            Self::Number(Some(value), decimals) => format!("{value:.decimals$}"),
            Self::P(Some(p)) => figures::p_value(*p),
            Self::Number(None, _) | Self::Rounded(None) | Self::Ratio(None) | Self::P(None) => {
                UNDEFINED.to_owned()
            }
        })
    }
}

impl Grid {
    pub(super) fn new(
        title: &str,
        notes: String,
        columns: &[impl ToString],
        rows: Vec<Vec<Value>>,
    ) -> Self {
        let columns = columns.iter().map(ToString::to_string).collect();
        Self {
            title: title.to_owned(),
            notes,
            text_notes: None,
            columns,
            rows,
            naming_columns: 1,
            csv: None,
            specs: String::new(),
        }
    }

    pub(super) fn with_text_notes(self, notes: String) -> Self {
        Self { text_notes: Some(notes), ..self }
    }

    pub(super) fn with_csv(self, csv: Self) -> Self {
        Self { csv: Some(Box::new(csv)), ..self }
    }

    pub(super) fn named_by_columns(self, naming_columns: usize) -> Self {
        Self { naming_columns, ..self }
    }

    pub(super) fn of_plans<'a>(self, plans: impl IntoIterator<Item = &'a Plan>) -> Self {
        let spec = |plan: &Plan| {
            let contents = plan.systems().map(|system| system.hash.as_str());
            plan.to_toml() + &String::from_iter(contents)
        };
        Self { specs: plans.into_iter().map(spec).collect(), ..self }
    }

    /// Tells it from tables with its title that are about other experiments or choices.
    fn fingerprint(&self) -> String {
        content_hash(format!("{}\n{}", self.specs, self.notes))[..8].to_owned()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    fn is_tall(&self) -> bool {
        self.rows.len() > MOST_ROWS_AT_ONCE
    }

    fn is_wide(&self) -> bool {
        self.columns.len() > MOST_ROOMY_COLUMNS
    }

    fn has_text_in(&self, column: usize) -> bool {
        self.rows.first().is_none_or(|row| row[column].is_text())
    }

    fn headings(&self) -> impl Iterator<Item = (&str, bool)> {
        self.columns.iter().enumerate().map(|(index, name)| (&**name, self.has_text_in(index)))
    }

    /// Writes it for a terminal, with brackets for bold.
    pub fn text(&self) -> String {
        let show =
            |value: &Value| if value.is_bold() { format!("[{value}]") } else { value.to_string() };
        let shown = self.rows.iter().map(|row| row.iter().map(show).collect());
        let lines: Vec<Vec<String>> = std::iter::once(self.columns.clone()).chain(shown).collect();
        let widths: Vec<usize> = (0..self.columns.len())
            .map(|column| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0))
            .collect();
        let padded = |(column, (cell, &width)): (usize, (&String, &usize))| {
            if self.has_text_in(column) {
                format!("{cell:width$}")
            } else {
                format!("{cell:>width$}")
            }
        };
        let joined = |line: &Vec<String>| {
            let cells: Vec<_> = line.iter().zip(&widths).enumerate().map(padded).collect();
            format!("{}\n", cells.join("  ").trim_end())
        };
        let notes = self.text_notes.as_ref().unwrap_or(&self.notes);
        format!("{}\n{}{notes}", self.title, lines.iter().map(joined).collect::<String>())
    }
}
