//! Solving formulas with a SAT solver, by the evaluator's lenient rules.
//!
//! A scalar has a literal for each value that it may have, and a set one for each possible member.
//! So arithmetic is exact: a sum simply has more possible values than its parts.
//!
//! A quantified name gets its value from an equation if there is one, and else takes each candidate
//! in turn. One with too many, such as a set, is left to refinement: whenever a solution claims that
//! no witness exists, a second solver looks for one, and what it finds becomes a new constraint.

mod binding;
mod bounds;
mod circuit;
mod encoder;
mod operators;
mod predicates;
mod ranges;
mod spaces;
mod symbolic;

use std::collections::{BTreeMap, BTreeSet};

use batsat::Lit;

pub use bounds::Bounds;

use self::binding::{Mode, Walk};
use super::{Result, Search, Slot, Value};
use crate::base::budget::Budget;
use encoder::{Encoder, Pending};
use symbolic::Symbolic;

pub struct Solution {
    /// The value of each unknown of the stages.
    pub values: BTreeMap<Slot, Value>,
    /// A quantified name that has infinitely many values, on which this solution may depend.
    pub doubt: Option<Slot>,
    choices: Vec<bool>,
}

/// Values for the unknowns of all stages that meet their conditions. A stage sees those before it.
/// `narrowed` gains the unknowns for which only the values in `bounds` were tried.
pub fn satisfy(
    stages: &[Search],
    bounds: &Bounds,
    wants_small: bool,
    narrowed: &mut BTreeSet<Slot>,
    budget: &Budget,
) -> Result<Option<Solution>> {
    let mut encoder = Encoder::new(bounds, budget);
    let mut leaves = Vec::new();
    encoder.choose_all(stages, encoder.circuit.yes, &mut leaves)?;
    narrowed.append(&mut encoder.narrowed);
    let slots = Vec::from_iter(stages.iter().flat_map(|stage| &stage.unknowns).map(|it| it.slot));
    let count = encoder.choices.len();
    match encoder.solution(&leaves, &slots)? {
        Some(found) if wants_small && found.doubt.is_none() => {
            encoder.shrunk(found, count, &leaves, &slots).map(Some)
        }
        other => Ok(other),
    }
}

type Leaf = (Lit, BTreeMap<Slot, Symbolic>);

impl<'b> Encoder<'b> {
    fn choose_all(&mut self, stages: &[Search], path: Lit, leaves: &mut Vec<Leaf>) -> Result<()> {
        let Some((stage, later)) = stages.split_first() else {
            leaves.push((path, self.values.clone()));
            return Ok(());
        };
        let mut walk = Walk::new(stage, Mode::Choose);
        walk.begin(self, path, &mut |it, path| it.choose_all(later, path, leaves))?;
        self.narrowed.extend(walk.narrowed.iter().map(|&(_, slot)| slot));
        Ok(())
    }

    /// Finds a solution, and prefers one that no doubt touches.
    fn solution(&mut self, leaves: &[Leaf], slots: &[Slot]) -> Result<Option<Solution>> {
        self.circuit.require(&Vec::from_iter(leaves.iter().map(|(path, _)| *path)));
        match self.solution_assuming(&[], true, leaves, slots)? {
            None if !self.doubts.is_empty() => self.solution_assuming(&[], false, leaves, slots),
            solution => Ok(solution),
        }
    }

    fn solution_assuming(
        &mut self,
        assumed: &[Lit],
        is_strict: bool,
        leaves: &[Leaf],
        slots: &[Slot],
    ) -> Result<Option<Solution>> {
        loop {
            let certain = self.doubts.iter().filter(|_| is_strict).map(|&(doubt, _)| !doubt);
            if !self
                .circuit
                .is_satisfiable(&Vec::from_iter(certain.chain(assumed.iter().copied())))?
            {
                return Ok(None);
            }
            let doubt = self
                .doubts
                .iter()
                .find(|&&(doubt, _)| self.circuit.is_true(doubt))
                .map(|&(_, slot)| slot);
            let found = leaves.iter().filter(|(path, _)| self.circuit.is_true(*path)).take(1);
            let values = found
                .flat_map(|(_, values)| {
                    slots.iter().filter_map(|slot| Some((*slot, self.concrete(values.get(slot)?)?)))
                })
                .collect();
            let choices = self.choices.iter().map(|&it| self.circuit.is_true(it)).collect();
            if !self.refine()? {
                return Ok(Some(Solution { values, doubt, choices }));
            }
        }
    }

    /// Drops members of sets, and lowers numbers, for as long as that leaves a solution.
    fn shrunk(
        &mut self,
        mut solution: Solution,
        count: usize,
        leaves: &[Leaf],
        slots: &[Slot],
    ) -> Result<Solution> {
        let mut assumed = Vec::new();
        // From the end, so that the first elements of a set are those that remain.
        for index in (0..count).rev() {
            assumed.push(!self.choices[index]);
            if solution.choices[index] {
                match self.solution_assuming(&assumed, true, leaves, slots)? {
                    Some(smaller) => solution = smaller,
                    None => _ = assumed.pop(),
                }
            }
        }
        Ok(solution)
    }
}
