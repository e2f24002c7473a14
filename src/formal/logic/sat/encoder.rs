//! The state of an encoding, and the operations on symbolic values that all its parts need.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use batsat::Lit;

use super::Bounds;
use super::circuit::Circuit;
use super::symbolic::{Cases, MAX_CASES, Symbolic, TOO_MANY};
use crate::base::budget::Budget;
use crate::formal::logic::{Result, Search, Slot, Value};

/// A quantifier whose witness is sought only when a solution says that it has none.
pub(super) struct Pending {
    pub has_witness: Lit,
    pub path: Lit,
    pub search: Arc<Search>,
    pub unknown: usize,
    pub is_known: Vec<bool>,
    pub values: BTreeMap<Slot, Symbolic>,
}

/// Turns formulas into a circuit, given a symbolic value for each name in sight.
pub(super) struct Encoder<'b> {
    pub circuit: Circuit<'b>,
    pub values: BTreeMap<Slot, Symbolic>,
    /// What must hold for the expressions since the last relation to be defined.
    pub defined: Vec<Lit>,
    /// When each holds, a quantifier has tried only some of its values and found no witness.
    pub doubts: Vec<(Lit, Slot)>,
    pub pending: Vec<Pending>,
    /// Free literals that make a value larger.
    pub choices: Vec<Lit>,
    pub has_narrowed: bool,
    pub narrowed: BTreeSet<Slot>,
    pub bounds: &'b Bounds,
    pub budget: &'b Budget,
}

impl<'b> Encoder<'b> {
    pub fn new(bounds: &'b Bounds, budget: &'b Budget) -> Self {
        let circuit = Circuit::new(budget);
        let values = BTreeMap::new();
        Self {
            circuit,
            values,
            defined: Vec::new(),
            doubts: Vec::new(),
            pending: Vec::new(),
            choices: Vec::new(),
            has_narrowed: false,
            narrowed: BTreeSet::new(),
            bounds,
            budget,
        }
    }

    /// What a symbolic value comes to in the last solution.
    pub fn concrete(&self, value: &Symbolic) -> Option<Value> {
        let (Symbolic::Scalar(cases) | Symbolic::Set(cases)) = value;
        let mut holding = cases
            .iter()
            .filter(|(_, literal)| self.circuit.is_true(*literal))
            .map(|(value, _)| value.clone());
        if let Symbolic::Set(_) = value { Some(Value::set(holding)) } else { holding.next() }
    }

    pub fn choice(&mut self) -> Lit {
        self.choices.push(self.circuit.fresh());
        self.choices[self.choices.len() - 1]
    }

    pub fn constant(&self, value: &Value) -> Symbolic {
        match value {
            Value::Set(members) => {
                Symbolic::Set(members.iter().map(|it| (it.clone(), self.circuit.yes)).collect())
            }
            _ => Symbolic::Scalar([(value.clone(), self.circuit.yes)].into()),
        }
    }

    /// A value holds if any of its literals does.
    pub fn gathered(&mut self, cases: impl IntoIterator<Item = (Value, Lit)>) -> Result<Cases> {
        let mut cases =
            Vec::from_iter(cases.into_iter().filter(|(_, literal)| *literal != !self.circuit.yes));
        cases.sort_by(|a, b| a.0.cmp(&b.0));
        self.circuit.spend(cases.len())?;
        let joined =
            |run: &[(Value, Lit)]| (run[0].0.clone(), self.circuit.any(run.iter().map(|it| it.1)));
        Some(cases.chunk_by(|a, b| a.0 == b.0).map(joined).collect::<Cases>())
            .filter(|it| it.len() <= MAX_CASES)
            .ok_or(TOO_MANY)
    }

    /// The value of which one of `cases` holds.
    pub fn one_of(&mut self, cases: impl IntoIterator<Item = (Value, Lit)>) -> Result<Symbolic> {
        let cases = self.gathered(cases)?;
        if !matches!(cases.first(), Some((Value::Set(_), _))) {
            return Ok(Symbolic::Scalar(cases));
        }
        let members = cases.iter().flat_map(|(set, literal)| {
            set.members().into_iter().flat_map(|it| it.iter()).map(|it| (it.clone(), *literal))
        });
        self.gathered(members).map(Symbolic::Set)
    }

    /// A set has a case for each of its possible values.
    pub fn cases(&mut self, value: &Symbolic) -> Result<Cases> {
        let members = match value {
            Symbolic::Scalar(cases) => return Ok(cases.clone()),
            Symbolic::Set(members) => members,
        };
        let mut cases = vec![(Vec::new(), self.circuit.yes)];
        for (member, literal) in members.iter() {
            let mut next = Vec::new();
            for (chosen, path) in cases {
                next.push((
                    [&chosen[..], std::slice::from_ref(member)].concat(),
                    self.circuit.all([path, *literal]),
                ));
                next.push((chosen, self.circuit.all([path, !*literal])));
            }
            next.retain(|(_, path)| *path != !self.circuit.yes);
            cases = Some(next).filter(|it| it.len() <= MAX_CASES).ok_or(TOO_MANY)?;
        }
        self.gathered(cases.into_iter().map(|(members, path)| (Value::set(members), path)))
    }

    pub fn literal_of(&self, cases: &[(Value, Lit)], value: &Value) -> Lit {
        cases
            .binary_search_by(|case| case.0.cmp(value))
            .map_or(!self.circuit.yes, |index| cases[index].1)
    }

    pub fn equal(&mut self, left: &Symbolic, right: &Symbolic) -> Lit {
        let mut parts = Vec::new();
        let (Symbolic::Set(ours), Symbolic::Set(theirs)) = (left, right) else {
            let (Symbolic::Scalar(ours) | Symbolic::Set(ours)) = left;
            let (Symbolic::Scalar(theirs) | Symbolic::Set(theirs)) = right;
            ours.iter().for_each(|(value, literal)| {
                parts.push(self.circuit.all([*literal, self.literal_of(theirs, value)]))
            });
            return self.circuit.any(parts);
        };
        for (member, _) in ours.iter().chain(theirs.iter()) {
            parts.push(
                self.circuit.same(self.literal_of(ours, member), self.literal_of(theirs, member)),
            );
        }
        self.circuit.all(parts)
    }

    /// Runs `encode`, and also gives the literal that says that all it evaluated is defined.
    pub fn guarded<T>(&mut self, encode: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, Lit)> {
        let outer = std::mem::take(&mut self.defined);
        let result = encode(self);
        let own = std::mem::replace(&mut self.defined, outer);
        Ok((result?, self.circuit.all(own)))
    }
}
