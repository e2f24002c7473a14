//! Which values of the constants are tried when the axioms allow too many.

use rustc_hash::FxHashSet;

use crate::base::random::Seed;
use crate::formal::logic::{Evaluator, Fault, Flow, Found, Search, Swap, Unknown, Value};

/// Dead ends after which a draw is given up, and those that all draws may meet for each choice.
const PATIENCE: usize = 2000;
const DEAD_ENDS_PER_CHOICE: usize = 100;

/// Values of the open constants, and exchanges that leave the used ones as they are.
pub struct Choice {
    pub values: Vec<Value>,
    /// The values of the used constants, which tell it from other choices.
    pub(super) used: Vec<Value>,
    pub swaps: Vec<Swap>,
}

impl Choice {
    pub fn load(&self, open: &[Unknown], evaluator: &mut Evaluator) {
        for (constant, value) in open.iter().zip(&self.values) {
            evaluator.values[constant.slot] = value.clone();
        }
    }
}

/// Makes a choice of the solution that the evaluator holds, if the other constants allow it.
type Completion<'c, 'b> =
    dyn FnMut(&mut Evaluator<'b>, &[Swap]) -> Result<Option<Choice>, Fault> + 'c;

/// The first solutions of a search differ only in the constants that it reaches last. So a
/// quarter of them is kept, and random solutions take the place of the others.
pub(super) fn varied<'b>(
    mut choices: Vec<Choice>,
    axioms: &Search,
    swaps: &[Swap],
    evaluator: &mut Evaluator<'b>,
    complete: &mut Completion<'_, 'b>,
) -> Result<Vec<Choice>, Fault> {
    let wanted = choices.len();
    let spare = choices.split_off(wanted.div_ceil(4));
    let mut seen = FxHashSet::from_iter(choices.iter().map(|it| it.used.clone()));
    let mut random = Seed::new(0).named("constants").stream();
    let mut dead_ends = 0;
    for _ in 0..2 * wanted {
        if choices.len() == wanted || dead_ends > DEAD_ENDS_PER_CHOICE * wanted {
            break;
        }
        let last_dead_end = dead_ends + PATIENCE;
        let drawn = evaluator.draw(axioms, swaps, &mut random, &mut |evaluator, found| {
            if let Found::Solution(swaps) = found
                && let Some(choice) = complete(evaluator, swaps)?
                && seen.insert(choice.used.clone())
            {
                choices.push(choice);
                return Ok(Flow::Stop);
            }
            dead_ends += 1;
            Ok(Flow::stop_if(dead_ends >= last_dead_end))
        });
        // A draw that cannot be computed is only one that is not made.
        if let Err(fault @ Fault::Exhausted(_)) = drawn {
            return Err(fault);
        }
    }
    choices.extend(spare.into_iter().filter(|it| !seen.contains(&it.used)));
    choices.truncate(wanted);
    Ok(choices)
}
