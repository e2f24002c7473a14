//! Labels that change what the caller does next, but not the state of the object.
//!
//! A test generator may call one method only to get the argument of another. The traces then show
//! a state after the first call. No unrelated call leaves that state as it is, as it would a state
//! of the object, and most calls lead from it to where they would have led anyway.

use super::candidate::Candidate;
use super::sample::Sample;
use super::table::{States, contains, members};
use crate::base::budget::{Budget, Exhausted};

/// One label that leads on as before may be a coincidence.
const MIN_UNAFFECTED_LABELS: usize = 2;

/// The labels, sorted, that lead to such a passing state more often than not.
pub(super) fn find(
    model: &Candidate,
    sample: &Sample,
    budget: &Budget,
) -> Result<Vec<usize>, Exhausted> {
    let table = &model.table;
    let mut entered: States = 0;
    let mut entered_by_several: States = 0;
    for &label in &sample.labels {
        let targets = members(model.seen[label])
            .fold(0, |targets: States, state| targets | (1 << table.target(state, label)));
        entered_by_several |= entered & targets;
        entered |= targets;
    }
    let mut habits = Vec::new();
    for &label in &sample.labels {
        let mut passing = 0.0;
        for source in members(model.seen[label]) {
            let target = table.target(source, label);
            // A loop of another label is a second way in, so this rules those out too.
            if target != source && !contains(entered_by_several, target) {
                budget.spend(sample.labels.len())?;
                if is_soon_forgotten(model, sample, source, label) {
                    passing += model.weights[source * table.width + label];
                }
            }
        }
        if 2.0 * passing > sample.totals[label] {
            habits.push(label);
        }
    }
    habits.sort_unstable();
    Ok(habits)
}

/// Whether at least half of the labels that follow `label` lead where they do without it.
fn is_soon_forgotten(model: &Candidate, sample: &Sample, source: usize, label: usize) -> bool {
    let table = &model.table;
    let target = table.target(source, label);
    let following = (sample.labels.iter().copied())
        .filter(|&next| next != label && contains(model.seen[next], target));
    let is_unaffected = |&next: &usize| {
        contains(model.allowed[next], source)
            && table.target(source, next) == table.target(target, next)
    };
    let unaffected = following.clone().filter(is_unaffected).count();
    unaffected >= MIN_UNAFFECTED_LABELS && 2 * unaffected >= following.count()
}
