//! Prices tables, and keeps what is known of a good one.

use super::classes::{Class, Classes};
use super::fit::{Fit, ROUNDS};
use super::sample::Sample;
use super::table::{MAX_STATES, States, Table, Visits, contains, count, members};
use crate::base::budget::{Budget, Exhausted};

/// What a logarithm and the work around it take, in steps of a replay.
const STEPS_PER_LOGARITHM: usize = 16;

/// A cell's weight and target, in each of the few tables that the search holds.
const BYTES_PER_CELL: usize = 64;

/// A table in which the sample reaches every state.
#[derive(Clone, Debug)]
pub(super) struct Candidate {
    /// Cells that the sample does not use have their likeliest targets.
    pub table: Table,
    /// The length in nats of the table and the sample together.
    pub cost: f64,
    /// The part of that which is the table's.
    pub table_cost: f64,
    /// The weight of the sample on each cell of the table.
    pub weights: Vec<f64>,
    /// For each label, the states in which it occurs.
    pub seen: Vec<States>,
    /// For each label, the states in which its class occurs.
    pub allowed: Vec<States>,
    /// The index of each label's class.
    pub class_of: Vec<usize>,
}

/// Prices tables on one sample, and counts the work.
#[derive(Debug)]
pub(super) struct Judge<'a> {
    pub sample: &'a Sample,
    pub budget: &'a Budget,
    /// The work so far, in steps of a replay.
    pub steps: usize,
    visits: Visits,
    fit: Fit,
    classes: Classes,
}

impl<'a> Judge<'a> {
    pub fn new(sample: &'a Sample, budget: &'a Budget) -> Self {
        let classes = Classes::new(sample);
        Self { sample, budget, steps: 0, visits: Visits::default(), fit: Fit::default(), classes }
    }

    /// The cost of the table and the sample, or infinity if the sample alone costs over `limit`.
    pub fn cost(&mut self, table: &Table, limit: f64) -> Result<f64, Exhausted> {
        let sample_cost = self.sample_cost(table)?;
        if sample_cost > limit {
            return Ok(f64::INFINITY);
        }
        Ok(sample_cost + self.table_cost(table)?)
    }

    /// Drops the states that no trace reaches, and fills the unused cells anew.
    pub fn candidate(&mut self, rough: &Table) -> Result<Candidate, Exhausted> {
        self.cost(rough, f64::INFINITY)?;
        let kept: Vec<usize> = members(self.visits.reached).collect();
        let mut table = Table::of_loops(kept.len(), rough.width);
        for &label in &self.sample.labels {
            let class = self.class(label);
            let usual = usual_target(class);
            for (row, &state) in kept.iter().enumerate() {
                let known = contains(class.allowed, state).then(|| class.targets[state].into());
                let target = known.or(usual).unwrap_or(state);
                table.set(row, label, kept.partition_point(|&other| other < target));
            }
        }
        let sample_cost = self.sample_cost(&table)?;
        let table_cost = self.table_cost(&table)?;
        let mut allowed = self.visits.seen.clone();
        for &label in &self.sample.labels {
            allowed[label] = self.class(label).allowed;
        }
        Ok(Candidate {
            table,
            cost: sample_cost + table_cost,
            table_cost,
            weights: self.visits.cells.clone(),
            seen: self.visits.seen.clone(),
            allowed,
            class_of: self.classes.class_of.clone(),
        })
    }

    fn class(&self, label: usize) -> &Class {
        &self.classes.classes[self.classes.class_of[label]]
    }

    fn sample_cost(&mut self, table: &Table) -> Result<f64, Exhausted> {
        let sample = self.sample;
        self.budget.hold(BYTES_PER_CELL * table.targets.len())?;
        self.visits.replay(table, sample);
        let used_cells: usize = self.visits.seen.iter().map(|&states| count(states)).sum();
        self.spend(
            sample.branches.len()
                + table.targets.len()
                + 2 * ROUNDS * used_cells
                + 2 * STEPS_PER_LOGARITHM * (table.width + table.states()),
        )?;
        Ok(self.fit.cost(&self.visits, sample))
    }

    /// It must follow [`Judge::sample_cost`] of the same table.
    fn table_cost(&mut self, table: &Table) -> Result<f64, Exhausted> {
        let cost = self.classes.cost(table, &self.visits, &self.fit, self.sample);
        let per_label = 4 * STEPS_PER_LOGARITHM + 4 * self.classes.classes.len();
        self.spend(self.sample.labels.len() * per_label)?;
        Ok(cost)
    }

    fn spend(&mut self, steps: usize) -> Result<(), Exhausted> {
        self.steps += steps;
        self.budget.spend(steps)
    }
}

/// The state that a class leads to most often, unless it loops at least as often in other states.
fn usual_target(class: &Class) -> Option<usize> {
    let mut uses = [0; MAX_STATES];
    for state in members(class.allowed & !class.loops) {
        uses[usize::from(class.targets[state])] += 1;
    }
    let usual = (0..MAX_STATES).max_by_key(|&target| uses[target])?;
    (uses[usual] > count(class.loops & !(1 << usual))).then_some(usual)
}
