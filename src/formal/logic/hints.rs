//! Making a [`Search`], by working out what each of its conditions says about where to look.
//!
//! Hints only narrow the search. Every solution is checked against the conditions themselves.

use std::collections::BTreeSet;

use super::formula::{Clauses, Condition, Fork, Hint, Needs, Says, Search, Unknown};
use super::{Binary, Expr, Place, Pred, Slot, Test, Unary};

impl Search {
    /// Each condition needs to be defined only where those before it hold.
    pub fn new(
        unknowns: Vec<Unknown>,
        conditions: impl IntoIterator<Item = (Option<Place>, Pred)>,
    ) -> Self {
        let mut search = Self { unknowns, clauses: Clauses::default(), slots: BTreeSet::new() };
        let mut clauses = Clauses::default();
        for (place, pred) in conditions {
            pred.gather(&mut search.slots);
            search.add(&mut clauses, &pred, place);
        }
        search.unknowns.iter().for_each(|unknown| unknown.domain.gather(&mut search.slots));
        Self { clauses, ..search }
    }

    pub fn unknowns(&self) -> &[Unknown] {
        &self.unknowns
    }

    /// The conditions, with conjunctions taken apart.
    pub fn conditions(&self) -> impl Iterator<Item = &Pred> {
        self.clauses.conditions.iter().map(|condition| &condition.pred)
    }

    /// The same search, with further conditions after its own.
    pub fn and(&self, more: impl IntoIterator<Item = Pred>) -> Self {
        let own = self.clauses.conditions.iter().map(|it| (it.place, it.pred.clone()));
        Self::new(self.unknowns.clone(), own.chain(more.into_iter().map(|pred| (None, pred))))
    }

    pub(super) fn index_of(&self, expr: &Expr) -> Option<usize> {
        let Expr::Name(slot) = expr else { return None };
        self.unknowns.iter().position(|unknown| unknown.slot == *slot)
    }

    fn among(&self, slots: &BTreeSet<Slot>) -> Needs {
        (0..self.unknowns.len()).filter(|&it| slots.contains(&self.unknowns[it].slot)).collect()
    }

    /// The unknowns that matching a value against `pattern` gives values to.
    pub(super) fn leaves(&self, pattern: &Expr) -> Needs {
        match pattern {
            Expr::Binary(Binary::Pair, parts) => {
                parts.iter().flat_map(|it| self.leaves(it)).collect()
            }
            leaf => self.index_of(leaf).into_iter().collect(),
        }
    }

    fn add(&self, clauses: &mut Clauses, pred: &Pred, place: Option<Place>) {
        if let Pred::All(parts) = pred {
            return parts.iter().for_each(|part| self.add(clauses, part, place));
        }
        let condition = clauses.conditions.len();
        let needs = self.among(&pred.slots());
        let mut hint = |about, slots: BTreeSet<Slot>, says| {
            let needs = self.among(&slots);
            if !needs.contains(&about) {
                clauses.hints.push(Hint { condition, about, needs, says });
            }
        };
        for (pattern, set, is_equation) in memberships(pred) {
            for about in self.leaves(&pattern) {
                let pattern = pattern.clone();
                let set = set.clone();
                hint(about, set.slots(), Says::Within { pattern, set, is_equation });
            }
        }
        if let Some((whole, part)) = inclusion(pred)
            && let Some(about) = self.index_of(whole)
        {
            hint(about, part.slots(), Says::Includes(part));
        }
        for (function, pairs) in points(pred) {
            if let Some(about) = self.index_of(&function) {
                hint(about, pairs.slots(), Says::Maps(pairs));
            }
        }
        for (test, sides) in comparisons(pred) {
            for &about in &needs {
                let Unknown { slot, domain: Expr::Integers(_) } = &self.unknowns[about] else {
                    continue;
                };
                let mut others = &sides[0].slots() | &sides[1].slots();
                if others.remove(slot) {
                    hint(about, others, Says::Compares(test, sides.clone()));
                }
            }
        }
        clauses.forks.extend(self.fork(pred, condition));
        clauses.conditions.push(Condition { pred: pred.clone(), needs, place });
    }

    fn fork(&self, pred: &Pred, condition: usize) -> Option<Fork> {
        let (needs, ways) = match pred {
            Pred::Any(ways) => (Needs::new(), ways.to_vec()),
            Pred::Implies(sides) => {
                let ways = vec![sides[0].clone().negated(), Pred::all(sides.iter().cloned())];
                (self.among(&sides[0].slots()), ways)
            }
            _ => return None,
        };
        let mut branches = Vec::from_iter(ways.iter().map(|_| Clauses::default()));
        branches.iter_mut().zip(&ways).for_each(|(branch, way)| self.add(branch, way, None));
        let helps = branches.iter().any(|it| !it.hints.is_empty() || !it.forks.is_empty());
        helps.then_some(Fork { condition, needs, branches })
    }
}

fn singleton(member: &Expr) -> Expr {
    Expr::Listed([member.clone()].into())
}

/// Patterns, the sets that they are in, and whether that follows from an equation.
fn memberships(pred: &Pred) -> Vec<(Expr, Expr, bool)> {
    let Pred::Test(test, sides) = pred else { return Vec::new() };
    let [left, right] = &**sides;
    let listed = |part: &Expr, whole: &Expr| match part {
        Expr::Listed(members) => {
            members.iter().map(|it| (it.clone(), whole.clone(), false)).collect()
        }
        _ => Vec::new(),
    };
    let equation = |pattern: &Expr, value| vec![(pattern.clone(), singleton(value), true)];
    match test {
        Test::Member => vec![(left.clone(), right.clone(), false)],
        Test::Subset => {
            [vec![(left.clone(), Unary::Subsets.of(right.clone()), false)], listed(left, right)]
                .concat()
        }
        Test::Equal => {
            [equation(left, right), equation(right, left), listed(left, right), listed(right, left)]
                .concat()
        }
        Test::Less | Test::AtMost => Vec::new(),
    }
}

/// Functions, each with a set of pairs of an argument and where its image lies.
fn points(pred: &Pred) -> Vec<(Expr, Expr)> {
    let at_one_point = |pred: &Pred| {
        let point = |(applied, images, _)| match applied {
            Expr::Binary(Binary::Apply, parts) => {
                Some((parts[0].clone(), Binary::Pair.of(parts[1].clone(), images)))
            }
            _ => None,
        };
        memberships(pred).into_iter().filter_map(point)
    };
    // A function that is given point by point: ∀x· P ⇒ f(x) ∈ E.
    if let Pred::Not(inner) = pred
        && let Pred::Exists(search) = &**inner
        && let Some((last, premises)) = search.clauses.conditions.split_last()
    {
        let premises = || premises.iter().map(|premise| (None, premise.pred.clone()));
        let all = |pair| Expr::described(Search::new(search.unknowns.clone(), premises()), pair);
        return at_one_point(&last.pred.clone().negated())
            .map(|(function, pair)| (function, all(pair)))
            .collect();
    }
    at_one_point(pred).map(|(function, pair)| (function, singleton(&pair))).collect()
}

/// A set, and a part that it must have.
fn inclusion(pred: &Pred) -> Option<(&Expr, Expr)> {
    match pred {
        Pred::Test(Test::Member, sides) => Some((&sides[1], singleton(&sides[0]))),
        Pred::Test(Test::Subset, sides) => Some((&sides[1], sides[0].clone())),
        _ => None,
    }
}

fn comparisons(pred: &Pred) -> Vec<(Test, [Expr; 2])> {
    let Pred::Test(test, sides) = pred else { return Vec::new() };
    match (test, &**sides) {
        (Test::Equal | Test::Less | Test::AtMost, sides) => vec![(*test, sides.clone())],
        (Test::Member, [number, Expr::Integers(Some(least))]) => {
            vec![(Test::AtMost, [Expr::int(*least), number.clone()])]
        }
        (Test::Member, [number, Expr::Binary(Binary::Interval, ends)]) => vec![
            (Test::AtMost, [ends[0].clone(), number.clone()]),
            (Test::AtMost, [number.clone(), ends[1].clone()]),
        ],
        _ => Vec::new(),
    }
}
