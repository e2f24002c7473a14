//! Means over programs, gathered one row at a time.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Runs;
use crate::experiment::{Outcome, Plan, Row, Setting};
use crate::stats::Mean;

/// Bars of an F1 histogram.
pub(super) const BINS: usize = 10;

/// The trials of one setting under one measure. Means are over the scored trials in which the
/// figure is defined; the counts show what that leaves out.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Cell {
    /// Whether these are folds of a log, which gives only recall and size.
    pub is_log: bool,
    pub scored: u64,
    pub failures: BTreeMap<Outcome, u64>,
    /// Scored trials whose scores are estimates.
    pub estimated: u64,
    pub precision: Mean,
    pub recall: Mean,
    /// The mean of each program's F1, not the F1 of the mean precision and recall.
    pub f1: Mean,
    pub states: Mean,
    pub reference_states: Mean,
    pub cpu_seconds: Mean,
    pub f1_histogram: [u64; BINS],
    /// Empty for miners.
    pub runs: Runs,
}

impl Cell {
    pub fn failed(&self) -> u64 {
        self.failures.values().sum()
    }

    /// Scored trials with no precision: of a log, or of a model with no trace within the bound.
    pub fn undefined_precision(&self) -> u64 {
        self.scored - self.precision.count()
    }

    fn add(&mut self, row: &Row) {
        let score = match &row.result {
            Ok(score) => score,
            Err(failure) => return *self.failures.entry(failure.outcome).or_default() += 1,
        };
        self.scored += 1;
        self.estimated += u64::from(!score.exact);
        for (mean, value) in [
            (&mut self.precision, score.precision),
            (&mut self.recall, score.recall),
            (&mut self.f1, score.f1),
            (&mut self.states, row.states.map(|states| states as f64)),
            (&mut self.reference_states, row.reference_states.map(|states| states as f64)),
            (&mut self.cpu_seconds, row.cpu_seconds),
        ] {
            value.into_iter().for_each(|value| mean.add(value));
        }
        if let Some(f1) = score.f1 {
            self.f1_histogram[((f1 * BINS as f64) as usize).min(BINS - 1)] += 1;
        }
    }
}

/// A cell for each setting and measure. Its size does not grow with the number of programs.
#[derive(Clone, Debug)]
pub struct Summary {
    plan: Arc<Plan>,
    cells: Vec<Cell>,
    trials: u64,
}

impl Summary {
    pub fn new(plan: Arc<Plan>) -> Self {
        let blank =
            |index: usize| match plan.is_log(plan.setting(index / plan.measures().len()).class) {
                // Folds share most of their traces, so an interval over them would be too narrow.
                true => Cell {
                    is_log: true,
                    recall: Mean::of_dependent_values(),
                    states: Mean::of_dependent_values(),
                    ..Cell::default()
                },
                false => Cell { runs: Runs::new(&plan), ..Cell::default() },
            };
        Self {
            cells: (0..plan.setting_count() * plan.measures().len()).map(blank).collect(),
            plan,
            trials: 0,
        }
    }

    /// Rows must come in the order of their trials, so that sums round alike on every run.
    pub fn add(&mut self, row: &Row) {
        let index = self.index(self.plan.trial(row.trial).setting, row.measure);
        self.cells[index].add(row);
        if self.plan.has_learners() {
            self.cells[index].runs.add(row);
        }
        self.trials += u64::from(row.measure == 0);
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// How many trials have been added.
    pub fn trials(&self) -> u64 {
        self.trials
    }

    pub fn cell(&self, setting: Setting, measure: usize) -> &Cell {
        &self.cells[self.index(setting, measure)]
    }

    /// Every cell, with its setting and measure.
    pub fn cells(&self) -> impl Iterator<Item = (Setting, usize, &Cell)> {
        let measures = self.plan.measures().len();
        (self.cells.iter().enumerate())
            .map(move |(index, cell)| (self.plan.setting(index / measures), index % measures, cell))
            .filter(|(setting, measure, _)| self.plan.measures_of(setting.class).contains(measure))
    }

    /// How many rows failed in each way, in the whole experiment.
    pub fn failures(&self) -> BTreeMap<Outcome, u64> {
        let mut total = BTreeMap::new();
        for (&outcome, count) in self.cells.iter().flat_map(|cell| &cell.failures) {
            *total.entry(outcome).or_default() += count;
        }
        total
    }

    fn index(&self, setting: Setting, measure: usize) -> usize {
        self.plan.setting_number(setting) * self.plan.measures().len()
            + self.plan.measure_in(setting.class, measure)
    }
}
