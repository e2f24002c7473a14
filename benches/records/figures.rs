//! The figures that each field reports, from the rows of `results.csv`.

use std::collections::BTreeMap;

use serde::Deserialize;

/// STAMINA counts a problem as solved from this BCR on.
const SOLVED: f64 = 0.99;
/// Its problems are numbered by cells of five, and each row of four cells has an alphabet of its own.
const PROBLEMS_IN_A_CELL: u32 = 5;
const CELLS_IN_A_ROW: u32 = 4;
/// This cell of a row has a quarter of the data.
const QUARTER_CELL: u32 = 2;
/// A smaller gap counts as this one, as it does in our reports.
const LEAST_GAP: f64 = 1e-6;
/// These problems of PAutomaC have a deterministic target.
const DETERMINISTIC: [u32; 16] = [6, 7, 9, 11, 13, 16, 18, 24, 26, 27, 32, 35, 40, 42, 47, 48];

#[derive(Deserialize)]
pub struct Row {
    class: String,
    pub miner: String,
    pub outcome: String,
    pub cpu_seconds: Option<f64>,
    f1: Option<f64>,
    bcr: Option<f64>,
    perplexity_gap: Option<f64>,
}

#[derive(Clone, Copy)]
pub enum Figure {
    MeanBcr,
    Solved,
    /// The cells with a quarter of the data, of which every problem that is here is solved.
    SolvedQuarterCells,
    Gap,
    DeterministicGap,
    MeanF1,
    WorstF1,
}

/// The number in a name such as `stamina/7`.
fn number_of(subject: &str) -> u32 {
    let number = subject.rsplit('/').next().and_then(|number| number.parse().ok());
    number.expect("the problems of this suite are numbered")
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

impl Figure {
    pub fn name(self) -> &'static str {
        match self {
            Self::MeanBcr => "mean BCR",
            Self::Solved => "problems solved",
            Self::SolvedQuarterCells => "cells at 25% with all problems here solved",
            Self::Gap => "geometric mean gap",
            Self::DeterministicGap => "the same, deterministic targets",
            Self::MeanF1 => "mean F1",
            Self::WorstF1 => "F1 in the worst class",
        }
    }

    pub fn counts(self, row: &Row) -> bool {
        !matches!(self, Self::DeterministicGap) || DETERMINISTIC.contains(&number_of(&row.class))
    }

    pub fn is_as_good(self, value: f64, bound: f64) -> bool {
        match self {
            Self::Gap | Self::DeterministicGap => value <= bound,
            _ => value >= bound,
        }
    }

    /// A failed trial has the worst value.
    fn score(self, row: &Row) -> f64 {
        match self {
            Self::MeanBcr | Self::Solved | Self::SolvedQuarterCells => row.bcr.unwrap_or(0.0),
            Self::Gap | Self::DeterministicGap => row.perplexity_gap.unwrap_or(f64::INFINITY),
            Self::MeanF1 | Self::WorstF1 => row.f1.unwrap_or(0.0),
        }
    }

    /// Its value and the number of subjects. Each subject counts once, with the mean of its rows.
    pub fn of(self, rows: &[&Row]) -> (f64, usize) {
        let mut scores = BTreeMap::<&str, Vec<f64>>::new();
        for row in rows {
            scores.entry(&row.class).or_default().push(self.score(row));
        }
        let means = scores.into_iter().map(|(subject, all)| (subject, mean(all.into_iter())));
        let means = BTreeMap::from_iter(means);
        let values = means.values().copied();
        let value = match self {
            Self::MeanBcr | Self::MeanF1 => mean(values),
            Self::Solved => values.filter(|&bcr| bcr >= SOLVED).count() as f64,
            Self::SolvedQuarterCells => solved_quarter_cells(&means) as f64,
            Self::Gap | Self::DeterministicGap => {
                mean(values.map(|gap| gap.max(LEAST_GAP).ln())).exp()
            }
            Self::WorstF1 => values.fold(f64::INFINITY, f64::min),
        };
        (value, means.len())
    }
}

fn solved_quarter_cells(rates: &BTreeMap<&str, f64>) -> usize {
    let mut is_solved = BTreeMap::new();
    for (subject, &bcr) in rates {
        let cell = (number_of(subject) - 1) / PROBLEMS_IN_A_CELL;
        *is_solved.entry(cell).or_insert(true) &= bcr >= SOLVED;
    }
    is_solved.retain(|cell, solved| *solved && cell % CELLS_IN_A_ROW == QUARTER_CELL);
    is_solved.len()
}
