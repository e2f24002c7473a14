//! Sets that are described rather than listed.

use std::sync::Arc;

use super::demands::Demands;
use super::value::sorted;
use super::{
    Binary, Comprehension, Evaluator, Expr, Fault, Flow, Result, Space, Test, Unary, Value,
};

/// The largest set that is listed.
pub(super) const MAX_MEMBERS: usize = 1_000_000;
/// From a longer range of integers, a parameter or constant takes only some.
pub(super) const MAX_CHOSEN_RANGE: i64 = 1000;

pub(super) const INFINITE: Fault =
    Fault::Beyond("this needs all members of a set that is infinite, or not known to be finite");
pub(super) const TOO_LARGE: Fault =
    Fault::Beyond("this needs all members of a set that has more than a million");

/// Which sets of integers may be narrowed to the scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reach {
    /// None, as for the value of a set.
    Exact,
    /// Infinite ones, as for a quantifier.
    Finite,
    /// Long ones too, as for a choice.
    Few,
}

#[derive(Clone, Debug)]
pub(super) enum Set<'a> {
    Listed(Arc<[Value]>),
    Range(Option<i64>, Option<i64>),
    Subsets {
        of: Box<Set<'a>>,
        is_nonempty: bool,
    },
    Sequences(Box<Set<'a>>),
    Relations(Space, Box<[Set<'a>; 2]>),
    /// A union, intersection, difference or product.
    Combined(Binary, Box<[Set<'a>; 2]>),
    Described(&'a Comprehension),
}

impl Set<'_> {
    /// `false` if it is not known.
    pub fn is_infinite(&self) -> bool {
        let is_finite = |set: &Self| matches!(set, Self::Listed(_) | Self::Range(Some(_), Some(_)));
        let has_members = |set: &Self| match set {
            Self::Listed(members) => !members.is_empty(),
            other => other.is_infinite(),
        };
        match self {
            Self::Range(..) => !is_finite(self),
            Self::Subsets { of, .. } => of.is_infinite(),
            Self::Combined(Binary::Union, parts) => parts.iter().any(Self::is_infinite),
            Self::Combined(Binary::Difference, parts) => {
                parts[0].is_infinite() && is_finite(&parts[1])
            }
            Self::Combined(Binary::Product, parts) => {
                parts.iter().any(Self::is_infinite) && parts.iter().all(has_members)
            }
            _ => false,
        }
    }

    /// The part of a range that lies within bounds.
    pub fn range_within(ends: [Option<i64>; 2], bounds: [Option<i64>; 2]) -> [Option<i64>; 2] {
        [ends[0].max(bounds[0]), ends[1].into_iter().chain(bounds[1]).min()]
    }
}

impl Evaluator<'_> {
    pub(super) fn set<'a>(&mut self, expr: &'a Expr) -> Result<Set<'a>> {
        use Binary::{Difference, Intersection, Interval, Product, Relations, Union};
        Ok(match expr {
            Expr::Integers(least) => Set::Range(*least, None),
            Expr::Described(set) => Set::Described(set),
            Expr::Unary(operator @ (Unary::Subsets | Unary::NonemptySubsets), of) => {
                let is_nonempty = *operator == Unary::NonemptySubsets;
                Set::Subsets { of: Box::new(self.set(of)?), is_nonempty }
            }
            Expr::Unary(Unary::Sequences, of) => Set::Sequences(Box::new(self.set(of)?)),
            Expr::Binary(Interval, ends) => {
                Set::Range(Some(self.int(&ends[0])?), Some(self.int(&ends[1])?))
            }
            Expr::Binary(Relations(space), parts) => {
                Set::Relations(*space, Box::new([self.set(&parts[0])?, self.set(&parts[1])?]))
            }
            Expr::Binary(operator @ (Union | Intersection | Difference | Product), parts) => {
                let parts = [self.set(&parts[0])?, self.set(&parts[1])?];
                self.combine(*operator, parts)?
            }
            _ => Set::Listed(self.value(expr)?.members()?.clone()),
        })
    }

    fn combine<'a>(&mut self, operator: Binary, parts: [Set<'a>; 2]) -> Result<Set<'a>> {
        use Binary::{Difference, Intersection, Union};
        Ok(match (operator, &parts) {
            (Union, [Set::Listed(left), Set::Listed(right)]) => {
                self.budget.spend(left.len() + right.len())?;
                Set::Listed(sorted([&left[..], right].concat()))
            }
            (Intersection, [Set::Listed(members), other] | [other, Set::Listed(members)])
            | (Difference, [Set::Listed(members), other]) => {
                let is_kept = |it: &mut Self, member: &Value| {
                    Ok(it.contains(other, member)? == (operator == Intersection))
                };
                Set::Listed(self.those(members.iter().cloned(), is_kept)?.into())
            }
            (Intersection, &[Set::Range(a, b), Set::Range(c, d)]) => {
                let [low, high] = Set::range_within([a, b], [c, d]);
                Set::Range(low, high)
            }
            _ => Set::Combined(operator, Box::new(parts)),
        })
    }

    pub(super) fn those(
        &mut self,
        values: impl Iterator<Item = Value>,
        mut is_kept: impl FnMut(&mut Self, &Value) -> Result<bool>,
    ) -> Result<Vec<Value>> {
        let mut kept = Vec::new();
        for value in values {
            self.budget.spend(1)?;
            if is_kept(self, &value)? {
                self.add(&mut kept, value)?;
            }
        }
        Ok(kept)
    }

    /// Adds to the members of a set that is being made, within the limits.
    pub(super) fn add(&self, members: &mut Vec<Value>, member: Value) -> Result<()> {
        if members.len() == MAX_MEMBERS {
            return Err(TOO_LARGE);
        } else if members.len() % 64 == 63 {
            self.budget.hold(member.bytes().saturating_mul(members.len()))?;
        }
        members.push(member);
        Ok(self.budget.spend(1)?)
    }

    pub(super) fn contains(&mut self, set: &Set, value: &Value) -> Result<bool> {
        Ok(match set {
            Set::Listed(members) => members.binary_search(value).is_ok(),
            Set::Range(low, high) => {
                let number = value.int()?;
                low.is_none_or(|low| low <= number) && high.is_none_or(|high| number <= high)
            }
            Set::Subsets { of, is_nonempty } => {
                let members = value.members()?;
                !(*is_nonempty && members.is_empty()) && self.contains_all(of, members)?
            }
            Set::Relations(space, sides) => self.is_in_space(*space, sides, value.members()?)?,
            Set::Sequences(of) => {
                let pairs = value.members()?;
                let space = Space { is_total: true, is_functional: true, ..Space::default() };
                self.is_in_space(
                    space,
                    &[Set::Range(Some(1), Some(pairs.len() as i64)), Set::clone(of)],
                    pairs,
                )?
            }
            Set::Combined(Binary::Product, parts) => {
                let (first, second) = value.parts()?;
                self.contains(&parts[0], first)? && self.contains(&parts[1], second)?
            }
            Set::Combined(operator, parts) => match (operator, self.contains(&parts[0], value)?) {
                (Binary::Union, is_left) => is_left || self.contains(&parts[1], value)?,
                (Binary::Difference, is_left) => is_left && !self.contains(&parts[1], value)?,
                (_, is_left) => is_left && self.contains(&parts[1], value)?,
            },
            Set::Described(Comprehension { search, member }) => {
                let is_it = |it: &mut Self| Ok(Flow::stop_if(it.value(member)? == *value));
                // As an equation, 2·k = 100 says where k lies.
                let equation = || Test::Equal.of(member.clone(), Expr::Literal(value.clone()));
                let is_computed =
                    matches!(value, Value::Int(_)) && search.index_of(member).is_none();
                let solved = is_computed.then(|| search.and([equation()]));
                let search = solved.as_ref().unwrap_or(search);
                self.each_solution(search, Some((member, value)), Reach::Finite, is_it)?
                    == Flow::Stop
            }
        })
    }

    pub(super) fn contains_all(&mut self, set: &Set, values: &[Value]) -> Result<bool> {
        self.budget.spend(values.len())?;
        for value in values {
            if !self.contains(set, value)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn is_subset(&mut self, part: &Set, whole: &Set) -> Result<bool> {
        match (part, whole) {
            (&Set::Range(a, b), &Set::Range(c, d)) => {
                Ok(a.zip(b).is_some_and(|(a, b)| a > b)
                    || Set::range_within([a, b], [c, d]) == [a, b])
            }
            (_, Set::Listed(_)) if part.is_infinite() => Ok(false),
            _ => {
                let members = self.list(part)?;
                self.contains_all(whole, &members)
            }
        }
    }

    pub(super) fn list(&mut self, set: &Set) -> Result<Arc<[Value]>> {
        self.list_within(set, Reach::Exact)
    }

    pub(super) fn list_within(&mut self, set: &Set, reach: Reach) -> Result<Arc<[Value]>> {
        if let Set::Listed(members) = set {
            return Ok(members.clone());
        }
        let is_exact = matches!(set, Set::Range(..) | Set::Described(_));
        let superset = self.superset(set, &Demands::default(), reach)?;
        self.those(superset, |it, value| Ok(is_exact || it.contains(set, value)?)).map(sorted)
    }
}
