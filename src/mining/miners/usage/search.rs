//! Iterated local search for the cheapest table.

use super::candidate::{Candidate, Judge};
use super::moves::{Move, Target, all_moves, cell_groups};
use super::sample::Sample;
use super::table::{MAX_STATES, Table};
use crate::base::budget::{Budget, Exhausted};
use crate::base::random::Stream;

/// The steps allowed are this many times the events to the power 1.5, since each table takes
/// longer on a larger sample, and more tables are worth trying.
const STEPS_PER_EVENT: f64 = 6_000.0;

/// About two seconds.
const MAX_STEPS: f64 = 1.5e9;

/// The search ends after this many descents in a row that found nothing better.
const PATIENCE: usize = 30;

/// After each this many of those, it starts again from one state.
const RESTART_EVERY: usize = 10;

/// Any other descent starts this many random moves away from the best table.
const KICKS: usize = 2;

/// The share of those moves that merge states. The others make a copy.
const MERGING_KICKS: f64 = 0.3;

/// A descent looks for this many helpful moves before it takes the best of them.
const SHORTLIST: usize = 20;

/// It then also takes the others that still save this share of what the best saved.
const WORTHWHILE_SHARE: f64 = 0.3;

/// One move seldom saves more than this share of a table's cost. So the classes are not worked
/// out after a move that makes the sample dearer by more than that.
const LARGEST_SAVING: f64 = 0.3;

/// A smaller saving, in nats, may be a rounding error.
const LEAST_SAVING: f64 = 1e-3;

struct Search<'a> {
    judge: Judge<'a>,
    stream: &'a mut Stream,
    /// The judge's count of steps at which it ends.
    max_steps: usize,
}

/// The sample must have a trace.
pub(super) fn search(
    sample: &Sample,
    stream: &mut Stream,
    budget: &Budget,
) -> Result<Candidate, Exhausted> {
    let events = sample.events as f64;
    let max_steps = (STEPS_PER_EVENT * events * events.sqrt()).min(MAX_STEPS) as usize;
    let mut search = Search { judge: Judge::new(sample, budget), stream, max_steps };
    let one_state = search.judge.candidate(&Table::of_loops(1, sample.end() + 1))?;
    let mut best = search.descend(one_state.clone())?;
    let mut untried = by_last_label(sample);
    let mut failures = 0;
    while failures < PATIENCE && search.has_steps_left() && !sample.labels.is_empty() {
        failures += 1;
        let start = match untried.take() {
            Some(table) => search.judge.candidate(&table)?,
            None if failures % RESTART_EVERY == 0 => one_state.clone(),
            None => search.kick(best.clone())?,
        };
        let found = search.descend(start)?;
        if found.cost < best.cost - LEAST_SAVING {
            best = found;
            failures = 0;
        }
    }
    Ok(best)
}

/// The table whose state is the last label, if there are few enough labels.
fn by_last_label(sample: &Sample) -> Option<Table> {
    let states = Some(sample.labels.len() + 1).filter(|&states| states <= MAX_STATES)?;
    let mut table = Table::of_loops(states, sample.end() + 1);
    for (index, &label) in sample.labels.iter().enumerate() {
        (0..states).for_each(|state| table.set(state, label, index + 1));
    }
    Some(table)
}

impl Search<'_> {
    fn has_steps_left(&self) -> bool {
        self.judge.steps < self.max_steps
    }

    /// Takes helpful moves until there is none.
    fn descend(&mut self, mut current: Candidate) -> Result<Candidate, Exhausted> {
        loop {
            let before = current.cost;
            let shortlist = self.helpful_moves(&current)?;
            let Some(&(lowest, _)) = shortlist.first() else { return Ok(current) };
            let worthwhile = WORTHWHILE_SHARE * (before - lowest);
            for (_, change) in shortlist {
                let Some(table) = change.applied_to(&current) else { continue };
                if self.judge.cost(&table, current.cost)? < current.cost - worthwhile {
                    current = self.judge.candidate(&table)?;
                }
            }
            if current.cost >= before {
                return Ok(current);
            }
        }
    }

    /// Some moves that lower the cost, each with the cost after it, the lowest first.
    fn helpful_moves(&mut self, current: &Candidate) -> Result<Vec<(f64, Move)>, Exhausted> {
        let groups = cell_groups(current, &self.judge.sample.labels);
        let states = current.table.states();
        self.judge.budget.hold(2 * size_of::<Move>() * (groups.len() + states) * (states + 3))?;
        let mut moves = all_moves(current, &groups);
        let limit = current.cost - (1.0 - LARGEST_SAVING) * current.table_cost;
        let mut helpful = Vec::new();
        while !moves.is_empty() && helpful.len() < SHORTLIST && self.has_steps_left() {
            let change = moves.swap_remove(self.stream.below(moves.len()));
            let Some(table) = change.applied_to(current) else { continue };
            let cost = self.judge.cost(&table, limit)?;
            if cost < current.cost - LEAST_SAVING {
                helpful.push((cost, change));
            }
        }
        helpful.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(helpful)
    }

    /// Makes random moves, whatever they cost.
    fn kick(&mut self, mut current: Candidate) -> Result<Candidate, Exhausted> {
        for _ in 0..KICKS {
            let states = current.table.states();
            let change = if self.stream.chance(MERGING_KICKS) {
                Move::Merge { from: self.stream.below(states), into: self.stream.below(states) }
            } else {
                let groups = cell_groups(&current, &self.judge.sample.labels);
                let copies = [Target::LastingCopy, Target::PassingCopy, Target::WholeCopy];
                let copy = copies[self.stream.below(copies.len())];
                Move::Redirect(groups[self.stream.below(groups.len())], copy)
            };
            if let Some(table) = change.applied_to(&current) {
                current = self.judge.candidate(&table)?;
            }
        }
        Ok(current)
    }
}
