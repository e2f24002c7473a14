//! Finding out which sizes and numbers two specifications state.

use super::Options;
use super::needs::Needs;
use super::pair::Pair;
use super::request::MAX_INTEGERS;
use super::sums::largest_sum;
use crate::formal::logic::{Expr, Survey};

fn survey(pair: &Pair, options: &Options) -> Survey {
    let carriers = || (0..).zip(&pair.world.carriers);
    let is_open = |name: &String| !options.sets.contains_key(name);
    let has_open_set = carriers().any(|(_, it)| it.is_given && is_open(&it.name));
    // A free type with constructors may grow with a given set.
    let scoped = carriers().filter(|(_, it)| match it.is_given {
        true => is_open(&it.name),
        false => has_open_set && it.has_constructors,
    });
    let axioms = pair.sides.iter().map(|it| &it.axioms.pred);
    let mut survey = Survey::new(scoped.map(|(number, _)| number).collect(), axioms);
    for model in &pair.sides {
        for (now, next) in model.now.values().zip(model.next.values()) {
            survey.assign(next.slot, &Expr::Name(now.slot));
        }
        [&model.axioms, &model.invariant[0], &model.initial]
            .into_iter()
            .for_each(|part| survey.add(&part.pred));
    }
    let claims = pair.leftovers.iter().flat_map(|it| it.claims.iter().flatten());
    let steps = pair.all_operations().flat_map(|operation| &operation.steps);
    steps
        .chain(claims.flat_map(|claim| &claim.then.parts))
        .chain([&pair.related[0]])
        .for_each(|part| survey.add(&part.pred));
    survey
}

impl Needs {
    pub fn of(pair: &Pair, options: &Options) -> Self {
        let survey = survey(pair, options);
        let [ours, theirs] =
            pair.sides.each_ref().map(|it| survey.largest_carriers(&it.axioms.pred));
        let largest = |(number, most): (u32, i64)| {
            let carrier = Some(&pair.world.carriers[number as usize]).filter(|it| it.is_given)?;
            let most = usize::try_from(most.max(*theirs.get(&number)?)).ok()?;
            Some((carrier.name.clone(), most.max(1)))
        };
        let thresholds = survey.thresholds();
        let largest_sets = ours.into_iter().filter_map(largest).collect();
        let mut needs = Self {
            sum: largest_sum(pair, &thresholds.counted, &largest_sets),
            sizes: thresholds.sizes,
            exact_sizes: thresholds.carrier_sizes,
            largest_sets,
            integers: thresholds.integers.into_values().flatten().collect(),
            unreached_run: None,
        };
        let is_default = options.scope.is_none() && options.integers.is_none();
        for run in thresholds.runs.into_iter().filter(|_| is_default) {
            let length = run.end().abs_diff(*run.start());
            if length < MAX_INTEGERS.unsigned_abs() {
                needs.integers.extend(run);
            } else {
                needs.unreached_run = needs.unreached_run.max(Some(length));
            }
        }
        needs
    }
}
