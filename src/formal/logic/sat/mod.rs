//! Solving formulas with a SAT solver, by the evaluator's lenient rules.
//!
//! A scalar has a literal for each value that it may have, and a set one for each possible member.
//! So arithmetic is exact: a sum simply has more possible values than its parts.
//!
//! A quantified name gets its value from an equation if there is one, and else takes each candidate
//! in turn. One with too many, such as a set, is left to refinement: whenever a solution claims that
//! no witness exists, a second solver looks for one, and what it finds becomes a new constraint.

mod binding;
mod circuit;
mod operators;
mod ranges;
mod spaces;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use batsat::Lit;

use self::binding::{Mode, Pending, Walk};
use self::circuit::Circuit;
use super::{Fault, Pred, Result, Search, Slot, Test, Value};
use crate::base::budget::Budget;

/// The most values that one name or expression may have.
const MAX_CASES: usize = 20_000;
const TOO_MANY: Fault =
    Fault::Beyond("an expression has too many possible values, as a set of large sets does");

/// What a name ranges over when no equation or finite set says.
#[derive(Clone, Debug, Default)]
pub struct Bounds {
    /// Sorted.
    pub integers: Vec<i64>,
    /// Of a sequence.
    pub length: usize,
}

pub struct Solution {
    /// By slot, for the unknowns of the stages.
    pub values: BTreeMap<Slot, Value>,
    /// A quantified name that has infinitely many values, on which this solution may depend.
    pub doubt: Option<Slot>,
    choices: Vec<bool>,
}

/// Sorted by value.
type Cases = Arc<[(Value, Lit)]>;

#[derive(Clone, Debug)]
enum Symbolic {
    /// At most one case holds, and none only where the value is undefined.
    Scalar(Cases),
    Set(Cases),
}

struct Encoder<'b> {
    circuit: Circuit<'b>,
    values: BTreeMap<Slot, Symbolic>,
    /// What must hold for the expressions since the last relation to be defined.
    defined: Vec<Lit>,
    /// When each holds, a quantifier has tried only some of its values and found no witness.
    doubts: Vec<(Lit, Slot)>,
    pending: Vec<Pending>,
    /// Free literals that make a value larger.
    choices: Vec<Lit>,
    has_narrowed: bool,
    narrowed: BTreeSet<Slot>,
    bounds: &'b Bounds,
    budget: &'b Budget,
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
    let (mut encoder, mut leaves) = (Encoder::new(bounds, budget), Vec::new());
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
    fn new(bounds: &'b Bounds, budget: &'b Budget) -> Self {
        let (circuit, values) = (Circuit::new(budget), BTreeMap::new());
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

    /// One that no doubt touches is preferred.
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

    /// In the last solution.
    fn concrete(&self, value: &Symbolic) -> Option<Value> {
        let (Symbolic::Scalar(cases) | Symbolic::Set(cases)) = value;
        let mut holding = cases
            .iter()
            .filter(|(_, literal)| self.circuit.is_true(*literal))
            .map(|(value, _)| value.clone());
        if let Symbolic::Set(_) = value { Some(Value::set(holding)) } else { holding.next() }
    }

    fn choice(&mut self) -> Lit {
        self.choices.push(self.circuit.fresh());
        self.choices[self.choices.len() - 1]
    }

    fn constant(&self, value: &Value) -> Symbolic {
        match value {
            Value::Set(members) => {
                Symbolic::Set(members.iter().map(|it| (it.clone(), self.circuit.yes)).collect())
            }
            _ => Symbolic::Scalar([(value.clone(), self.circuit.yes)].into()),
        }
    }

    /// A value holds if any of its literals does.
    fn gathered(&mut self, cases: impl IntoIterator<Item = (Value, Lit)>) -> Result<Cases> {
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
    fn one_of(&mut self, cases: impl IntoIterator<Item = (Value, Lit)>) -> Result<Symbolic> {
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
    fn cases(&mut self, value: &Symbolic) -> Result<Cases> {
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

    fn literal_of(&self, cases: &[(Value, Lit)], value: &Value) -> Lit {
        cases
            .binary_search_by(|case| case.0.cmp(value))
            .map_or(!self.circuit.yes, |index| cases[index].1)
    }

    fn equal(&mut self, left: &Symbolic, right: &Symbolic) -> Lit {
        let mut parts = Vec::new();
        let (Symbolic::Set(ours), Symbolic::Set(theirs)) = (left, right) else {
            let (
                Symbolic::Scalar(ours) | Symbolic::Set(ours),
                Symbolic::Scalar(theirs) | Symbolic::Set(theirs),
            ) = (left, right);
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

    /// Also gives whether what `encode` evaluated is defined.
    fn guarded<T>(&mut self, encode: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, Lit)> {
        let outer = std::mem::take(&mut self.defined);
        let result = encode(self);
        let own = std::mem::replace(&mut self.defined, outer);
        Ok((result?, self.circuit.all(own)))
    }

    fn holds(&mut self, pred: &Pred) -> Result<Lit> {
        self.circuit.spend(1)?;
        Ok(match pred {
            Pred::All(parts) | Pred::Any(parts) => {
                let parts =
                    parts.iter().map(|part| self.holds(part)).collect::<Result<Vec<_>>>()?;
                if let Pred::All(_) = pred {
                    self.circuit.all(parts)
                } else {
                    self.circuit.any(parts)
                }
            }
            Pred::Not(inner) => !self.holds(inner)?,
            Pred::Implies(sides) | Pred::Equivalent(sides) => {
                let (left, right) = (self.holds(&sides[0])?, self.holds(&sides[1])?);
                if let Pred::Implies(_) = pred {
                    self.circuit.any([!left, right])
                } else {
                    self.circuit.same(left, right)
                }
            }
            Pred::Test(test, sides) => {
                let (truth, is_defined) = self.guarded(|it| it.passes(*test, sides))?;
                self.circuit.all([truth, is_defined])
            }
            Pred::Finite(_) => return Err(Fault::Beyond("`finite` has no encoding")),
            Pred::Exists(search) => {
                self.exists(Walk::new(search, Mode::Exists(search.clone())), |_, path| Ok(path))?
            }
        })
    }

    fn passes(&mut self, test: Test, [left, right]: &[super::Expr; 2]) -> Result<Lit> {
        if test == Test::Subset {
            let (part, whole) = (self.members(left)?, self.space(right)?);
            return self.contains_all(&whole, &part);
        }
        let left = self.value(left)?;
        Ok(match test {
            Test::Member => self.space(right).and_then(|set| self.contains(&set, &left))?,
            Test::Equal => self.value(right).map(|right| self.equal(&left, &right))?,
            _ => {
                let (left, right) = (self.cases(&left)?, self.scalar(right)?);
                self.at_most(&left, &right, test == Test::Less)?
            }
        })
    }

    fn at_most(
        &mut self,
        left: &[(Value, Lit)],
        right: &[(Value, Lit)],
        is_strict: bool,
    ) -> Result<Lit> {
        let (mut above, mut rest, mut ways) =
            (!self.circuit.yes, right.iter().rev().peekable(), Vec::new());
        self.circuit.spend(left.len() + right.len())?;
        for (value, literal) in left.iter().rev() {
            while let Some((_, other)) =
                rest.next_if(|(other, _)| other > value || (!is_strict && other == value))
            {
                above = self.circuit.any([above, *other]);
            }
            ways.push(self.circuit.all([*literal, above]));
        }
        Ok(self.circuit.any(ways))
    }
}
