//! Means over programs, gathered one row at a time.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Cell, Failures};
use crate::benchmark::experiment::{Outcome, Plan, Row, Setting};

/// A cell for each setting and measure. Its size does not grow with the number of programs.
#[derive(Clone, Debug)]
pub struct Summary {
    plan: Arc<Plan>,
    cells: Vec<Cell>,
    trials: u64,
    failure_rule: Failures,
    /// Under [`Failures::Omit`], the rows on the latest evidence wait here for every entrant's.
    waiting: Vec<Row>,
}

impl Summary {
    /// A failed trial counts as the worst value.
    pub fn new(plan: Arc<Plan>) -> Self {
        Self::with_failures(plan, Failures::default())
    }

    pub fn with_failures(plan: Arc<Plan>, failure_rule: Failures) -> Self {
        let measures = plan.measures().len();
        let blank = |index: usize| {
            Cell::new(&plan, plan.setting(index / measures).class, index % measures, failure_rule)
        };
        Self {
            cells: (0..plan.setting_count() * measures).map(blank).collect(),
            plan,
            trials: 0,
            failure_rule,
            waiting: Vec::new(),
        }
    }

    /// Rows must come in the order of their trials, so that sums round alike on every run.
    pub fn add(&mut self, row: &Row) {
        let index = self.index(self.plan.trial(row.trial).setting, row.measure);
        self.cells[index].describe(row);
        self.trials += u64::from(row.measure == 0);
        match self.failure_rule {
            Failures::Zero => self.cells[index].count(&self.plan, row),
            Failures::Omit => self.count_once_all_have_run(row),
        }
    }

    fn count_once_all_have_run(&mut self, row: &Row) {
        // The entrant changes fastest, so the trials on the same evidence are neighbours.
        let entrants = self.plan.entrants().len();
        self.waiting.retain(|other| other.trial / entrants as u64 == row.trial / entrants as u64);
        self.waiting.push(row.clone());
        let measures = self.plan.measures_of(self.plan.trial(row.trial).setting.class);
        if self.waiting.len() < entrants * measures.clone().count() {
            return;
        }
        let rows = std::mem::take(&mut self.waiting);
        for measure in measures {
            let rivals = rows.iter().filter(|row| row.measure == measure);
            if self.failure_rule.leaves_out(rivals.clone().map(|row| row.result.is_err())) {
                continue;
            }
            for row in rivals {
                let index = self.index(self.plan.trial(row.trial).setting, measure);
                self.cells[index].count(&self.plan, row);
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
            .filter(|(setting, measure, _)| {
                self.plan.measure_in(setting.class, *measure) == *measure
            })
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
