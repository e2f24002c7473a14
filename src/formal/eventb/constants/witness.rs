//! One value for each of some constants, which shows that their axioms can be met.

use std::collections::BTreeSet;

use super::axioms::{Axiom, search_for};
use crate::base::budget::Budget;
use crate::formal::logic::{
    Bounds, Evaluator, Expr, Fault, Flow, Found, Search, Slot, Swap, Test, Unknown, Value, satisfy,
};

/// After so many candidates have failed, the SAT solver is asked.
const PATIENCE: usize = 500;
/// The first search goes on to so many candidates, to see whether an axiom is ill-defined for one.
const SURVEYED: usize = 64;

/// Is told of each candidate that is no witness.
pub(super) type Watcher<'w, 'b> = dyn FnMut(&mut Evaluator<'b>, &Found) -> Result<(), Fault> + 'w;

/// What the searches for witnesses share.
pub(super) struct Setting<'a> {
    /// All carrier sets and constants.
    pub names: BTreeSet<Slot>,
    pub bounds: Bounds,
    pub budget: &'a Budget,
}

/// Constants that axioms tie to each other, with those axioms.
pub(super) struct Group {
    search: Search,
    /// The sets and other constants that its axioms speak of, which must have their values first.
    pub inputs: Vec<Slot>,
    is_surveyed: bool,
}

impl Group {
    /// Divides `unknowns` so that no axiom speaks of two groups.
    pub fn all(unknowns: &[Unknown], axioms: &[Axiom], setting: &Setting) -> Vec<Self> {
        let mut parts = Vec::from_iter(unknowns.iter().map(|unknown| vec![unknown.clone()]));
        for axiom in axioms {
            let (tied, apart): (Vec<_>, _) =
                parts.into_iter().partition(|part| axiom.speaks_of_any(part));
            parts = apart;
            parts.extend((!tied.is_empty()).then(|| tied.concat()));
        }
        let group = |part: &Vec<Unknown>| {
            let own = Vec::from_iter(axioms.iter().filter(|axiom| axiom.speaks_of_any(part)));
            let mut slots = BTreeSet::from_iter(own.iter().flat_map(|it| &it.slots).copied());
            slots.extend(part.iter().flat_map(|unknown| unknown.domain.slots()));
            slots.retain(|slot| part.iter().all(|unknown| unknown.slot != *slot));
            let inputs = slots.intersection(&setting.names).copied().collect();
            Self { search: search_for(part, own), inputs, is_surveyed: false }
        };
        parts.iter().map(group).collect()
    }

    pub fn unknowns(&self) -> &[Unknown] {
        self.search.unknowns()
    }

    /// The values of its unknowns, or `None` if there are none within the scope.
    pub fn witness<'b>(
        &mut self,
        evaluator: &mut Evaluator<'b>,
        swaps: &[Swap],
        setting: &Setting,
        watcher: &mut Watcher<'_, 'b>,
    ) -> Result<Option<Vec<Value>>, Fault> {
        let earlier = evaluator.narrowed.clone();
        let witness = self.find(evaluator, swaps, setting, watcher)?;
        self.is_surveyed = true;
        // Integers that were left out are no loss once one value is found.
        for Unknown { slot, .. } in self.unknowns() {
            if witness.is_some() && !earlier.contains(slot) {
                evaluator.narrowed.remove(slot);
            }
        }
        Ok(witness)
    }

    fn find<'b>(
        &self,
        evaluator: &mut Evaluator<'b>,
        swaps: &[Swap],
        setting: &Setting,
        watcher: &mut Watcher<'_, 'b>,
    ) -> Result<Option<Vec<Value>>, Fault> {
        // With exchanges, the search would pass over candidates unseen, and so uncounted.
        let (witness, flow) = self.backtrack(evaluator, &[], PATIENCE, watcher)?;
        if witness.is_some() || flow == Flow::Next {
            return Ok(witness);
        }
        match self.ask_solver(evaluator, setting) {
            Ok(Answer::Witness(values)) => Ok(Some(values)),
            Ok(Answer::Impossible) => Ok(None),
            Err(fault @ Fault::Exhausted(_)) => Err(fault),
            Ok(Answer::Unsure) | Err(_) => {
                Ok(self.backtrack(evaluator, swaps, usize::MAX, watcher)?.0)
            }
        }
    }

    /// The first solution among `most` candidates, and whether the search stopped before its end.
    fn backtrack<'b>(
        &self,
        evaluator: &mut Evaluator<'b>,
        swaps: &[Swap],
        most: usize,
        watcher: &mut Watcher<'_, 'b>,
    ) -> Result<(Option<Vec<Value>>, Flow), Fault> {
        let mut witness = None;
        let mut tried = 0;
        let flow = evaluator.solve(&self.search, swaps, &mut |evaluator, found| {
            tried += 1;
            match found {
                Found::Solution(_) => _ = witness.get_or_insert_with(|| self.held(evaluator)),
                other => watcher(evaluator, &other)?,
            }
            let is_done = witness.is_some() && (self.is_surveyed || tried >= SURVEYED);
            Ok(Flow::stop_if(is_done || tried >= most))
        });
        match flow {
            Err(Fault::Beyond(_)) if witness.is_some() => Ok((witness, Flow::Stop)),
            flow => Ok((witness, flow?)),
        }
    }

    fn ask_solver(&self, evaluator: &mut Evaluator, setting: &Setting) -> Result<Answer, Fault> {
        let literal = |slot: Slot| Expr::Literal(evaluator.values[slot].clone());
        let input = |&slot: &Slot| Unknown { slot, domain: Expr::Listed([literal(slot)].into()) };
        let equation = |&slot: &Slot| (None, Test::Equal.of(Expr::Name(slot), literal(slot)));
        let inputs =
            Search::new(self.inputs.iter().map(input).collect(), self.inputs.iter().map(equation));
        let stages = [inputs, self.search.and([])];
        let mut narrowed = BTreeSet::new();
        let Some(mut solution) =
            satisfy(&stages, &setting.bounds, false, &mut narrowed, setting.budget)?
        else {
            return Ok(if narrowed.is_empty() { Answer::Impossible } else { Answer::Unsure });
        };
        for unknown in self.unknowns() {
            let Some(value) = solution.values.remove(&unknown.slot) else {
                return Ok(Answer::Unsure);
            };
            evaluator.values[unknown.slot] = value;
        }
        // The solver follows Z's rules for what is undefined, which are laxer than Event-B's.
        for condition in self.search.conditions() {
            if !evaluator.holds(condition)? {
                return Ok(Answer::Unsure);
            }
        }
        Ok(Answer::Witness(self.held(evaluator)))
    }

    fn held(&self, evaluator: &Evaluator) -> Vec<Value> {
        self.unknowns().iter().map(|it| evaluator.values[it.slot].clone()).collect()
    }

    pub fn load(&self, witness: &[Value], evaluator: &mut Evaluator) {
        for (unknown, value) in self.unknowns().iter().zip(witness) {
            evaluator.values[unknown.slot] = value.clone();
        }
    }
}

enum Answer {
    Witness(Vec<Value>),
    Impossible,
    Unsure,
}
