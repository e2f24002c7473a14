//! The axioms taken apart, each part with the constants that it speaks of.

use std::collections::BTreeSet;

use crate::formal::eventb::model::Statement;
use crate::formal::logic::{Expr, Place, Pred, Search, Slot, Test, Unknown};

/// One conjunct of an axiom.
#[derive(Clone)]
pub(super) struct Axiom {
    pub place: Place,
    pub pred: Pred,
    /// The names in it, with sets and bound names.
    pub slots: BTreeSet<Slot>,
}

impl Axiom {
    pub fn parts_of(statement: &Statement) -> Vec<Self> {
        let mut parts = Vec::new();
        let mut pending = vec![&statement.pred];
        while let Some(pred) = pending.pop() {
            if let Pred::All(inner) = pred {
                pending.extend(inner.iter().rev());
            } else {
                parts.push(Self {
                    place: statement.place,
                    pred: pred.clone(),
                    slots: pred.slots(),
                });
            }
        }
        parts
    }

    pub fn speaks_of_any(&self, unknowns: &[Unknown]) -> bool {
        unknowns.iter().any(|unknown| self.slots.contains(&unknown.slot))
    }

    /// The right side, if the axiom is `test` with the constant alone on its left.
    pub fn right_of(&self, slot: Slot, test: Test) -> Option<&Expr> {
        let Pred::Test(own, sides) = &self.pred else { return None };
        (*own == test && is_name(&sides[0], slot)).then_some(&sides[1])
    }

    /// The other side, if the axiom is an equation with the constant alone on either side.
    pub fn equated_with(&self, slot: Slot) -> Option<&Expr> {
        let Pred::Test(Test::Equal, sides) = &self.pred else { return None };
        sides.iter().position(|side| is_name(side, slot)).map(|side| &sides[1 - side])
    }

    /// Those of `unknowns` that get candidates from it.
    pub fn guided(&self, unknowns: &[Unknown]) -> BTreeSet<Slot> {
        let own = unknowns.iter().filter(|it| self.slots.contains(&it.slot));
        search_for(&Vec::from_iter(own.cloned()), [self]).guided()
    }
}

fn is_name(expr: &Expr, slot: Slot) -> bool {
    matches!(expr, Expr::Name(name) if *name == slot)
}

/// Whether the expression speaks of none of `unknowns`.
pub(super) fn is_known(expr: &Expr, unknowns: &[Unknown]) -> bool {
    let slots = expr.slots();
    unknowns.iter().all(|unknown| !slots.contains(&unknown.slot))
}

pub(super) fn search_for<'a>(
    unknowns: &[Unknown],
    axioms: impl IntoIterator<Item = &'a Axiom>,
) -> Search {
    let conditions = axioms.into_iter().map(|axiom| (Some(axiom.place), axiom.pred.clone()));
    Search::new(unknowns.to_vec(), conditions)
}
