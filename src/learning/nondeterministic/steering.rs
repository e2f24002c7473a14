//! How to get to a state, whatever the system answers on the way.

use super::hypothesis::Hypothesis;
use crate::base::budget::{Budget, Exhausted};
use crate::learning::State;
use crate::models::automata::Symbol;

/// What arriving one step later is worth, so that short routes are preferred.
const DISCOUNT: f64 = 0.8;

/// A route must be better by this factor to count, so that the search ends soon.
const IMPROVEMENT: f64 = 1.01;

/// The best input in each state for getting to `goal`, by value iteration on the counted chances.
/// There is none in the goal, and where it is out of reach.
pub(super) fn directions(
    hypothesis: &Hypothesis,
    goal: State,
    budget: &Budget,
) -> Result<Vec<Option<Symbol>>, Exhausted> {
    let mut inputs = vec![None; hypothesis.state_count()];
    let mut values = vec![0.0; hypothesis.state_count()];
    values[goal] = 1.0;
    let mut has_improved = true;
    while std::mem::take(&mut has_improved) {
        budget.spend(values.len() * hypothesis.width())?;
        for (state, input) in hypothesis.cells() {
            let edges = hypothesis.edges(state, input).iter();
            let total: f64 = edges.map(|edge| edge.count as f64 * values[edge.target]).sum();
            let value = DISCOUNT * total / hypothesis.tries(state, input).max(1) as f64;
            if value > IMPROVEMENT * values[state] {
                (values[state], inputs[state]) = (value, Some(input));
                has_improved = true;
            }
        }
    }
    Ok(inputs)
}
