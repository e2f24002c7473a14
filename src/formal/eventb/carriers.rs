//! What the shape of the axioms says about the size of each carrier set.

use std::collections::BTreeMap;

use super::model::Model;
use super::scope::{MAX_SET_SIZE, Scope};
use crate::formal::logic::{Binary, Expr, Pred, Slot, Test, Unary, Value};

/// The sizes that are tried, in this order, for a set whose size nothing gives.
const SIZES: [usize; 8] = [3, 2, 4, 5, 1, 6, 7, 8];
const MAX_GUESSES: usize = 100;

#[derive(Clone)]
pub(super) struct Carrier {
    pub size: usize,
    /// The constants that name its elements, or none.
    pub members: Vec<Slot>,
}

/// Sizes for all carrier sets, the most likely first.
pub(super) fn guesses(model: &Model, scope: &Scope) -> Vec<Vec<Carrier>> {
    let mut facts = Facts { model, scope, equations: Vec::new(), bounds: Vec::new() };
    model.axioms.iter().for_each(|axiom| facts.add(&axiom.pred));
    let options = Vec::from_iter(model.carriers.iter().map(|&set| facts.options(set)));
    let mut guesses = vec![vec![0; options.len()]];
    for next in 0.. {
        let Some(guess) = guesses.get(next).filter(|_| guesses.len() < MAX_GUESSES).cloned() else {
            break;
        };
        for set in (0..options.len()).filter(|&set| guess[set] + 1 < options[set].len()) {
            let mut other = guess.clone();
            other[set] += 1;
            guesses.extend((!guesses.contains(&other)).then_some(other));
        }
    }
    // Many sets may all need the same size, which the above comes to late.
    for index in 1..SIZES.len() {
        let alike = Vec::from_iter(options.iter().map(|it| index.min(it.len().saturating_sub(1))));
        guesses.extend((!guesses.contains(&alike)).then_some(alike));
    }
    let carriers = |guess: Vec<usize>| {
        guess.into_iter().zip(&options).map(|(index, it)| it[index].clone()).collect()
    };
    guesses.into_iter().map(carriers).collect()
}

struct Facts<'a> {
    model: &'a Model,
    scope: &'a Scope,
    /// Each both ways round.
    equations: Vec<[&'a Expr; 2]>,
    /// The first plus the number is at most the second.
    bounds: Vec<([&'a Expr; 2], i64)>,
}

impl<'a> Facts<'a> {
    fn add(&mut self, axiom: &'a Pred) {
        match axiom {
            Pred::All(parts) => parts.iter().for_each(|part| self.add(part)),
            Pred::Test(Test::Equal, sides) => {
                let both = [[&sides[0], &sides[1]], [&sides[1], &sides[0]]];
                self.equations.extend(both);
                self.bounds.extend(both.map(|sides| (sides, 0)));
            }
            Pred::Test(test @ (Test::Less | Test::AtMost), sides) => {
                self.bounds.push((sides.each_ref(), (*test == Test::Less).into()));
            }
            _ => {}
        }
    }

    fn values_of(&self, slot: Slot) -> impl Iterator<Item = &'a Expr> {
        let is_its = move |[name, _]: &&[&Expr; 2]| matches!(name, Expr::Name(it) if *it == slot);
        self.equations.iter().filter(is_its).map(|[_, value]| *value)
    }

    fn number(&self, expr: &Expr) -> Option<i64> {
        let literal = |expr: &Expr| {
            if let Expr::Literal(Value::Int(number)) = expr { Some(*number) } else { None }
        };
        let Expr::Name(slot) = expr else { return literal(expr) };
        let fixed = self.scope.constants.get(self.model.declarations.name(*slot));
        fixed.and_then(|text| text.parse().ok()).or_else(|| self.values_of(*slot).find_map(literal))
    }

    /// The constants that make up a set, if it has no other members. `seen` stops cycles.
    fn members(
        &self,
        set: &Expr,
        seen: &mut BTreeMap<Slot, Option<Vec<Slot>>>,
    ) -> Option<Vec<Slot>> {
        match set {
            Expr::Listed(members) => members
                .iter()
                .map(|it| if let Expr::Name(slot) = it { Some(*slot) } else { None })
                .collect(),
            Expr::Binary(Binary::Union, parts) => {
                Some([self.members(&parts[0], seen)?, self.members(&parts[1], seen)?].concat())
            }
            Expr::Name(slot) if seen.contains_key(slot) => seen[slot].clone(),
            Expr::Name(slot) => {
                seen.insert(*slot, None);
                let mut members =
                    self.values_of(*slot).find_map(|value| self.members(value, seen))?;
                let mut distinct = std::collections::BTreeSet::new();
                members.retain(|member| distinct.insert(*member));
                seen.insert(*slot, Some(members.clone()));
                Some(members)
            }
            _ => None,
        }
    }

    fn options(&self, set: Slot) -> Vec<Carrier> {
        let members = self.members(&Expr::Name(set), &mut BTreeMap::new()).unwrap_or_default();
        let is_size = |expr: &Expr| matches!(expr, Expr::Unary(Unary::Size, of) if matches!(**of, Expr::Name(it) if it == set));
        let mut least = 1;
        let mut most = MAX_SET_SIZE as i64;
        for &([low, high], gap) in &self.bounds {
            least = least.max(
                self.number(low).filter(|_| is_size(high)).map_or(1, |it| it.saturating_add(gap)),
            );
            most = most.min(
                self.number(high)
                    .filter(|_| is_size(low))
                    .map_or(most, |it| it.saturating_sub(gap)),
            );
        }
        let fitted = |size: usize| (size as i64).max(least).min(most).max(1) as usize;
        let mut sizes = match self.scope.sets.get(self.model.declarations.name(set)) {
            Some(&size) => vec![size],
            None if members.is_empty() => SIZES.map(fitted).to_vec(),
            // The axioms may make some of the constants equal.
            None => (1..=members.len()).rev().take(3).map(fitted).collect(),
        };
        let mut distinct = std::collections::BTreeSet::new();
        sizes.retain(|size| distinct.insert(*size));
        let carrier = |size| Carrier {
            size,
            members: if size == members.len() { members.clone() } else { Vec::new() },
        };
        sizes.into_iter().map(carrier).collect()
    }
}
