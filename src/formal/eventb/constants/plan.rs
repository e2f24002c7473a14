//! Which constants have their values listed, and which need only a witness.

use std::collections::BTreeSet;

use super::axioms::{Axiom, is_known};
use crate::formal::logic::{Evaluator, Expr, Fault, Slot, Test, Unknown, Value};

/// Used constants may have so many values together that are tried blindly, each with a search for
/// a witness. Beyond that it pays to list the unused constants that say where they lie.
const MAX_BLIND_VALUES: usize = 1000;

/// Gives each constant that an equation defines its value, and returns the others.
pub(super) fn without_defined(
    mut unknowns: Vec<Unknown>,
    axioms: &[Axiom],
    evaluator: &mut Evaluator,
) -> Result<Vec<Unknown>, Fault> {
    let mut equations = Vec::from_iter(unknowns.iter().flat_map(|unknown| {
        axioms.iter().filter_map(|axiom| Some((unknown.slot, axiom.equated_with(unknown.slot)?)))
    }));
    while let Some(ready) = equations.iter().position(|(_, expr)| is_known(expr, &unknowns)) {
        let (slot, expr) = equations.remove(ready);
        if let Some(value) = computed(expr, evaluator)? {
            evaluator.values[slot] = value;
            unknowns.retain(|unknown| unknown.slot != slot);
            equations.retain(|(other, _)| *other != slot);
        }
    }
    Ok(unknowns)
}

/// `None` if it has no value. The search meets the same fault later, and knows whom to blame.
pub(super) fn computed(expr: &Expr, evaluator: &mut Evaluator) -> Result<Option<Value>, Fault> {
    match evaluator.value(expr) {
        Err(fault @ Fault::Exhausted(_)) => Err(fault),
        value => Ok(value.ok()),
    }
}

/// The used constants, and the unused ones that they get their candidates from, as in `n = 100 ∗ k`.
pub(super) fn listed_slots(
    unknowns: &[Unknown],
    used: &BTreeSet<Slot>,
    axioms: &[Axiom],
    evaluator: &mut Evaluator,
) -> Result<BTreeSet<Slot>, Fault> {
    let mut pending = Vec::from_iter(unknowns.iter().filter(|it| used.contains(&it.slot)));
    let mut listed = BTreeSet::from_iter(pending.iter().map(|it| it.slot));
    if pending.len() == unknowns.len() {
        return Ok(listed);
    }
    let guided = Vec::from_iter(axioms.iter().map(|axiom| axiom.guided(unknowns)));
    let mut room = MAX_BLIND_VALUES;
    while let Some(constant) = pending.pop() {
        let guiding = axioms.iter().zip(&guided).filter(|(_, it)| it.contains(&constant.slot));
        let needed = BTreeSet::from_iter(guiding.flat_map(|(axiom, _)| &axiom.slots));
        let guides = Vec::from_iter(
            unknowns.iter().filter(|it| needed.contains(&it.slot) && !listed.contains(&it.slot)),
        );
        if guides.is_empty() {
            continue;
        }
        match own_value_count(constant, unknowns, axioms, evaluator)? {
            Some(count) if count <= room => room /= count.max(1),
            _ => {
                listed.extend(guides.iter().map(|it| it.slot));
                pending.extend(guides);
            }
        }
    }
    Ok(listed)
}

/// How many values an element, a truth value or an integer may have, whatever the other constants are.
fn own_value_count(
    constant: &Unknown,
    unknowns: &[Unknown],
    axioms: &[Axiom],
    evaluator: &mut Evaluator,
) -> Result<Option<usize>, Fault> {
    let sets = match &constant.domain {
        Expr::Name(_) | Expr::Literal(_) => vec![&constant.domain],
        Expr::Integers(_) => {
            axioms.iter().filter_map(|it| it.right_of(constant.slot, Test::Member)).collect()
        }
        _ => Vec::new(),
    };
    let mut counts = Vec::new();
    for set in sets.into_iter().filter(|set| is_known(set, unknowns)) {
        if let Some(Value::Set(members)) = computed(set, evaluator)? {
            counts.push(members.len());
        }
    }
    Ok(counts.into_iter().min())
}
