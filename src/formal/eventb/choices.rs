//! Which values of the constants are tried when the axioms allow too many.

use rustc_hash::FxHashSet;

use crate::base::random::Seed;
use crate::formal::logic::{Evaluator, Fault, Flow, Found, Search, Swap, Unknown, Value};

/// Dead ends after which a draw is given up, and those that all draws may meet for each choice.
const PATIENCE: usize = 2000;
const DEAD_ENDS_PER_CHOICE: usize = 100;

/// Values of the open constants, and the exchanges that leave them as they are.
pub(super) struct Choice {
    pub values: Vec<Value>,
    pub swaps: Vec<Swap>,
}

impl Choice {
    pub fn held(open: &[Unknown], evaluator: &Evaluator, swaps: &[Swap]) -> Self {
        let values = open.iter().map(|it| evaluator.values[it.slot].clone()).collect();
        Self { values, swaps: swaps.to_vec() }
    }

    pub fn load(&self, open: &[Unknown], evaluator: &mut Evaluator) {
        for (constant, value) in open.iter().zip(&self.values) {
            evaluator.values[constant.slot] = value.clone();
        }
    }
}

/// The first solutions of a search differ only in the constants that it reaches last. So a
/// quarter of them is kept, and random solutions take the place of the others.
pub(super) fn varied(
    mut choices: Vec<Choice>,
    open: &[Unknown],
    axioms: &Search,
    swaps: &[Swap],
    evaluator: &mut Evaluator,
) -> Result<Vec<Choice>, Fault> {
    let wanted = choices.len();
    let spare = choices.split_off(wanted.div_ceil(4));
    let mut seen = FxHashSet::from_iter(choices.iter().map(|it| it.values.clone()));
    let mut random = Seed::new(0).named("constants").stream();
    let mut dead_ends = 0;
    for _ in 0..2 * wanted {
        if choices.len() == wanted || dead_ends > DEAD_ENDS_PER_CHOICE * wanted {
            break;
        }
        let last_dead_end = dead_ends + PATIENCE;
        let drawn = evaluator.draw(axioms, swaps, &mut random, &mut |evaluator, found| {
            if let Found::Solution(swaps) = found {
                let choice = Choice::held(open, evaluator, swaps);
                if seen.insert(choice.values.clone()) {
                    choices.push(choice);
                    return Ok(Flow::Stop);
                }
            }
            dead_ends += 1;
            Ok(Flow::stop_if(dead_ends >= last_dead_end))
        });
        // A draw that cannot be computed is only one that is not made.
        if let Err(fault @ Fault::Exhausted(_)) = drawn {
            return Err(fault);
        }
    }
    choices.extend(spare.into_iter().filter(|it| !seen.contains(&it.values)));
    choices.truncate(wanted);
    Ok(choices)
}
