//! Solutions by SAT, each confirmed by direct evaluation.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::budget::{Budget, Exhausted};
use crate::base::diagnostic::counted;
use crate::formal::logic::{Bounds, Evaluator, Fault, Search, Slot, Value, satisfy};
use crate::formal::zed::World;

/// The evaluator tries a whole range of integers, which a large number in a document would make long.
const FARTHEST_TRIED: i64 = 300;

pub(super) type Found = BTreeMap<Slot, Value>;

pub(super) struct Solver<'a> {
    pub world: &'a World,
    pub bounds: &'a Bounds,
    /// The variables that had more values than were tried.
    pub narrowed: BTreeSet<Slot>,
    pub budget: &'a Budget,
    /// Why the budget did not suffice for some question, if it did not.
    pub exhausted: Option<Exhausted>,
}

pub(super) fn cause(fault: Fault) -> String {
    match fault {
        Fault::Undefined(cause) | Fault::Beyond(cause) => cause.to_owned(),
        Fault::Exhausted(reason) => reason.to_string(),
    }
}

impl<'a> Solver<'a> {
    pub fn new(world: &'a World, bounds: &'a Bounds, budget: &'a Budget) -> Self {
        Self { world, bounds, narrowed: BTreeSet::new(), budget, exhausted: None }
    }

    pub fn evaluator(&self) -> Evaluator<'a> {
        let end = |it: Option<&i64>| it.map_or(0, |&it| it.clamp(-FARTHEST_TRIED, FARTHEST_TRIED));
        Evaluator::new(
            self.world.slots.len(),
            end(self.bounds.integers.first())..=end(self.bounds.integers.last()),
            self.budget,
        )
        .lenient()
    }

    /// The error says why it is not known whether there is a solution.
    pub fn has_solution(&mut self, stages: &[Search]) -> Result<bool, String> {
        self.find(stages, false).map(|found| found.is_some())
    }

    pub fn small_solution(&mut self, stages: &[Search]) -> Result<Option<Found>, String> {
        self.find(stages, true)
    }

    fn find(&mut self, stages: &[Search], wants_small: bool) -> Result<Option<Found>, String> {
        let answer = self.budget.check().map_err(Fault::from).and_then(|()| {
            satisfy(stages, self.bounds, wants_small, &mut self.narrowed, self.budget)
        });
        if let Err(Fault::Exhausted(reason)) = answer {
            self.exhausted = Some(reason);
        }
        let Some(solution) = answer.map_err(cause)? else { return Ok(None) };
        if let Some(slot) = solution.doubt {
            return Err(format!(
                "it depends on whether {} has a fitting value outside the scope; bound it in the specification",
                self.world.name(slot)
            ));
        }
        let mut evaluator = self.evaluator();
        solution.values.iter().for_each(|(&slot, value)| evaluator.values[slot] = value.clone());
        for condition in stages.iter().flat_map(Search::conditions) {
            if !evaluator.holds(condition).map_err(|fault| {
                format!("the solver's answer cannot be confirmed: {}", cause(fault))
            })? {
                return Err("direct evaluation does not confirm the solver's answer".to_owned());
            }
        }
        Ok(Some(solution.values))
    }

    /// The scope that was searched, in words.
    pub fn scope(&self) -> String {
        let sets = self.world.carriers.iter().filter(|it| it.is_given);
        let mut parts = Vec::from_iter(
            sets.map(|it| format!("{} has {}", it.name, counted(it.elements.len(), "element"))),
        );
        let names = Vec::from_iter(BTreeSet::from_iter(
            self.narrowed.iter().map(|&slot| self.world.name(slot)),
        ));
        if !names.is_empty() {
            let runs = self
                .bounds
                .integers
                .chunk_by(|a, b| a + 1 == *b)
                .map(|run| format!("{}..{}", run[0], run[run.len() - 1]));
            let sequences =
                format!("sequences of up to {}, and ", counted(self.bounds.length, "item"));
            let sequences = if self.world.has_sequences { &sequences } else { "" };
            let runs = Vec::from_iter(runs).join(", ");
            parts.push(format!(
                "for {}, only {sequences}the integers {runs} and those next to a bound",
                names.join(", ")
            ));
        }
        if parts.is_empty() { "every value of every variable".to_owned() } else { parts.join("; ") }
    }
}
