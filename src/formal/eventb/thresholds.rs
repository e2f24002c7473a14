//! The numbers that each integer of a machine is compared with, in any event or invariant.

use std::collections::{BTreeMap, BTreeSet};

use super::Scope;
use super::model::Model;
use crate::formal::logic::{Expr, Slot, Survey, Test};

/// Gives the numbers that each name is compared with, and their neighbours.
pub(super) fn thresholds(model: &Model, scope: &Scope) -> BTreeMap<Slot, BTreeSet<i64>> {
    if !scope.tries_thresholds {
        return BTreeMap::new();
    }
    let given = Vec::from_iter(model.constants.iter().filter_map(|constant| {
        let text = scope.constants.get(model.declarations.name(constant.slot))?;
        Some(Test::Equal.of(Expr::Name(constant.slot), Expr::int(text.parse().ok()?)))
    }));
    let axioms = model.axioms.iter().filter(|it| !it.is_theorem).map(|it| &it.pred);
    let mut survey = Survey::new(BTreeSet::new(), given.iter().chain(axioms));
    for name in model.constants.iter().chain(&model.variables) {
        survey.declare(name.slot, &name.domain);
    }
    model.axioms.iter().chain(&model.invariants).for_each(|it| survey.add(&it.pred));
    for event in model.events.iter().chain([&model.initialisation]) {
        event.parameters.iter().for_each(|name| survey.declare(name.slot, &name.domain));
        event.conditions.iter().chain(&event.theorems).for_each(|it| survey.add(&it.pred));
        let choices = event.choices.iter().flat_map(|(search, _)| search.conditions());
        choices.for_each(|condition| survey.add(condition));
        for update in &event.updates {
            survey.assign(model.variables[update.variable].slot, &update.value);
        }
    }
    let with_neighbours = |(slot, numbers): (Slot, BTreeSet<i64>)| {
        let around = |number: i64| number.saturating_sub(1)..=number.saturating_add(1);
        (slot, numbers.into_iter().flat_map(around).collect())
    };
    let mut found = survey.thresholds();
    // Each value multiplies the choices of constants, of which only some are followed.
    for constant in &model.constants {
        found.integers.extend(found.written_integers.remove_entry(&constant.slot));
    }
    found.integers.into_iter().map(with_neighbours).collect()
}
