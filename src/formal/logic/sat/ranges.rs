//! The values that may be in a symbolic set, whatever the solver chooses.

use std::collections::BTreeSet;

use super::Encoder;
use super::spaces::Space;
use super::symbolic::{Cases, MAX_CASES, TOO_MANY};
use crate::formal::logic::{Binary, Result, Unary, Value};

/// A narrowed range keeps so many values next to each bound.
const NEXT_TO_BOUND: i64 = 2;

type Values = BTreeSet<Value>;

fn within_limit(count: f64) -> Result<()> {
    (count <= MAX_CASES as f64).then_some(()).ok_or(TOO_MANY)
}

fn product(firsts: &Values, seconds: &Values) -> Result<Values> {
    within_limit(firsts.len() as f64 * seconds.len() as f64)?;
    Ok(firsts
        .iter()
        .flat_map(|a| seconds.iter().map(|b| Value::pair(a.clone(), b.clone())))
        .collect())
}

/// The sets that have at most one member of each group.
fn selections<'v>(groups: impl Iterator<Item = &'v [Value]>) -> Result<Values> {
    let mut sets = vec![Vec::new()];
    for group in groups {
        within_limit(sets.len() as f64 * (1 + group.len()) as f64)?;
        let longer =
            Vec::from_iter(sets.iter().flat_map(|set| {
                group.iter().map(|it| [&set[..], std::slice::from_ref(it)].concat())
            }));
        sets.extend(longer);
    }
    Ok(sets.into_iter().map(Value::set).collect())
}

pub(super) fn subsets(members: &Values) -> Result<Values> {
    selections(members.iter().map(std::slice::from_ref))
}

impl Encoder<'_> {
    /// Runs a step, and also gives whether it left out values of an infinite or very long range.
    pub(super) fn noting_narrowing<T>(
        &mut self,
        find: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, bool)> {
        let outer = std::mem::take(&mut self.has_narrowed);
        let found = find(self);
        let is_narrowed = std::mem::replace(&mut self.has_narrowed, outer);
        Ok((found?, is_narrowed))
    }

    /// `ends` are lower and upper bounds. A range of more than `longest` is narrowed.
    pub(super) fn integers(&mut self, ends: [&[Cases]; 2], longest: usize) -> Result<Values> {
        let numbers =
            |cases: &Cases| Vec::from_iter(cases.iter().flat_map(|(value, _)| value.int()));
        let low = ends[0]
            .iter()
            .map(|it| numbers(it).into_iter().min().unwrap_or(i64::MAX))
            .max()
            .unwrap_or(i64::MIN);
        let high = ends[1]
            .iter()
            .map(|it| numbers(it).into_iter().max().unwrap_or(i64::MIN))
            .min()
            .unwrap_or(i64::MAX);
        if high.saturating_sub(low) < longest as i64 {
            return Ok((low..=high).map(Value::Int).collect());
        }
        self.has_narrowed = true;
        let near = |side: usize, sign: i64| {
            ends[side].iter().flat_map(numbers).flat_map(move |it| {
                (0..=NEXT_TO_BOUND).map(move |step| it.saturating_add(sign * step))
            })
        };
        let all = self.bounds.integers.iter().copied().chain(near(0, 1)).chain(near(1, -1));
        Ok(all.filter(|it| (low..=high).contains(it)).map(Value::Int).collect())
    }

    pub(super) fn possible(&mut self, set: &Space, longest: usize) -> Result<Values> {
        let values = match set {
            Space::Listed(members) => members.iter().map(|it| it.0.clone()).collect(),
            Space::Range(ends) => self.integers(ends.each_ref().map(Option::as_slice), longest)?,
            Space::Over(..) | Space::Relations(..) => {
                let members =
                    Vec::from_iter(self.possible_inside(set, longest)?.unwrap_or_default());
                let is_function = matches!(set, Space::Over(Unary::Sequences, _))
                    || matches!(set, Space::Relations(kind, _) if kind.is_functional);
                selections(members.chunk_by(|a, b| {
                    is_function && a.parts().map(|it| it.0) == b.parts().map(|it| it.0)
                }))?
            }
            Space::Combined(Binary::Product, parts) => {
                product(&self.possible(&parts[0], longest)?, &self.possible(&parts[1], longest)?)?
            }
            Space::Combined(Binary::Union, parts) => {
                &self.possible(&parts[0], longest)? | &self.possible(&parts[1], longest)?
            }
            Space::Combined(Binary::Intersection, parts) => {
                match self.noting_narrowing(|it| it.possible(&parts[0], longest)) {
                    Ok((values, false)) => values,
                    _ => self.possible(&parts[1], longest)?,
                }
            }
            Space::Combined(_, parts) => self.possible(&parts[0], longest)?,
            Space::Described(set) => {
                self.comprehension(set)?.iter().map(|it| it.0.clone()).collect()
            }
        };
        self.circuit.spend(values.len())?;
        Ok(values)
    }

    /// If its members are sets that are best given member by member: what those may hold.
    pub(super) fn possible_inside(
        &mut self,
        set: &Space,
        longest: usize,
    ) -> Result<Option<Values>> {
        Ok(match set {
            Space::Over(Unary::Sequences, of) => {
                self.has_narrowed = true;
                Some(product(
                    &(1..=self.bounds.length as i64).map(Value::Int).collect(),
                    &self.possible(of, longest)?,
                )?)
            }
            Space::Over(_, of) => Some(self.possible(of, longest)?),
            Space::Relations(_, sides) => Some(product(
                &self.possible(&sides[0], longest)?,
                &self.possible(&sides[1], longest)?,
            )?),
            Space::Combined(Binary::Intersection | Binary::Difference, parts) => {
                self.possible_inside(&parts[0], longest)?
            }
            _ => None,
        })
    }
}
