//! Means over programs, gathered one row at a time.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::basis::LabelGaps;
use super::counting::{is_of_empty_model, worst_score};
use super::{Failures, Runs};
use crate::base::stats::Mean;
use crate::benchmark::experiment::{Outcome, Plan, Row, Setting};

/// Bars of an F1 histogram.
pub(super) const BINS: usize = 10;

/// The trials of one setting under one measure.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Cell {
    pub scored: u64,
    pub failures: BTreeMap<Outcome, u64>,
    /// The trials that are in the mean scores.
    pub counted: u64,
    /// Failed trials that are in the mean scores, as 0.
    pub zeroed: u64,
    /// Scored trials with no precision: of a log, or of a model with no trace within the bound.
    pub undefined_precision: u64,
    /// Models with no trace within the bound that are in the mean precision, as 0.
    pub empty_models: u64,
    /// Scored trials whose scores are estimates.
    pub estimated: u64,
    pub label_gaps: LabelGaps,
    pub precision: Mean,
    pub recall: Mean,
    /// The mean of each program's F1, not the F1 of the mean precision and recall.
    pub f1: Mean,
    /// Over the trials that gave a model.
    pub states: Mean,
    pub reference_states: Mean,
    /// Failed trials are in it too.
    pub cpu_seconds: Mean,
    pub f1_histogram: [u64; BINS],
    /// Empty for miners.
    pub runs: Runs,
}

impl Cell {
    pub fn failed(&self) -> u64 {
        self.failures.values().sum()
    }

    /// Takes in all of a row but its scores.
    fn add(&mut self, row: &Row) {
        match &row.result {
            Ok(score) => {
                self.scored += 1;
                self.estimated += u64::from(!score.exact);
                self.undefined_precision += u64::from(score.precision.is_none());
            }
            Err(failure) => *self.failures.entry(failure.outcome).or_default() += 1,
        }
        self.label_gaps.add(row);
        self.states.extend(row.states.map(|states| states as f64));
        self.reference_states.extend(row.reference_states.map(|states| states as f64));
        self.cpu_seconds.extend(row.cpu_seconds);
    }

    fn add_scores(&mut self, plan: &Plan, row: &Row) {
        let class = plan.trial(row.trial).setting.class;
        let mut score =
            row.result.clone().unwrap_or_else(|_| worst_score(plan, class, row.measure));
        if is_of_empty_model(plan, class, row.measure, &score) {
            score.precision = Some(0.0);
            self.empty_models += 1;
        }
        self.counted += 1;
        self.zeroed += u64::from(row.result.is_err());
        self.precision.extend(score.precision);
        self.recall.extend(score.recall);
        self.f1.extend(score.f1);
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
    failure_rule: Failures,
    /// Under [`Failures::Omit`], the rows on the latest traces wait here for every miner's.
    waiting: Vec<Row>,
}

impl Summary {
    /// A failed trial counts as the worst score.
    pub fn new(plan: Arc<Plan>) -> Self {
        Self::with_failures(plan, Failures::default())
    }

    pub fn with_failures(plan: Arc<Plan>, failure_rule: Failures) -> Self {
        let blank =
            |index: usize| match plan.is_log(plan.setting(index / plan.measures().len()).class) {
                // Folds share most of their traces, so an interval over them would be too narrow.
                true => Cell {
                    recall: Mean::of_dependent_values(),
                    states: Mean::of_dependent_values(),
                    ..Cell::default()
                },
                false => Cell { runs: Runs::new(&plan, failure_rule), ..Cell::default() },
            };
        Self {
            cells: (0..plan.setting_count() * plan.measures().len()).map(blank).collect(),
            plan,
            trials: 0,
            failure_rule,
            waiting: Vec::new(),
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
        match self.failure_rule {
            Failures::Zero => self.cells[index].add_scores(&self.plan, row),
            Failures::Omit => self.add_scores_unless_any_miner_failed(row),
        }
    }

    fn add_scores_unless_any_miner_failed(&mut self, row: &Row) {
        // The miner changes fastest, so the trials on one set of traces are neighbours.
        let miners = self.plan.miner_count();
        self.waiting.retain(|other| other.trial / miners as u64 == row.trial / miners as u64);
        self.waiting.push(row.clone());
        let measures = self.plan.measures_of(self.plan.trial(row.trial).setting.class);
        if self.waiting.len() < miners * measures.len() {
            return;
        }
        let rows = std::mem::take(&mut self.waiting);
        for measure in measures {
            let rivals = rows.iter().filter(|row| row.measure == measure);
            if rivals.clone().all(|row| row.result.is_ok()) {
                for row in rivals {
                    let index = self.index(self.plan.trial(row.trial).setting, measure);
                    self.cells[index].add_scores(&self.plan, row);
                }
            }
        }
    }

    pub fn failure_rule(&self) -> Failures {
        self.failure_rule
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
