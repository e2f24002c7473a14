//! How to get to a state, whatever the system answers on the way.

use super::hypothesis::{Edge, Hypothesis};
use super::prober::Prober;
use crate::learning::{Result, State};
use crate::models::automata::Symbol;

/// What arriving one step later is worth, so that short routes are preferred.
const DISCOUNT: f64 = 0.8;

/// A route must be better by this factor to count, so that the search ends soon.
const IMPROVEMENT: f64 = 1.01;

/// A run gives up after this many times the steps that it should take.
const SLACK: f64 = 2.0;

/// The way to one state.
pub(super) struct Route {
    /// The best input in each state. There is none in the goal, and where that is out of reach.
    pub inputs: Vec<Option<Symbol>>,
    /// The goal of a wrong hypothesis may never come, so a run has only so many steps.
    pub max_steps: usize,
}

impl Route {
    /// Found by value iteration on the counted chances.
    pub fn to(goal: State, hypothesis: &Hypothesis, prober: &Prober) -> Result<Self> {
        let states = hypothesis.state_count();
        let mut inputs = vec![None; states];
        // The steps to the goal, if the best edge can be tried again whenever it does not come.
        let mut distances = vec![0.0; states];
        let mut values = vec![0.0; states];
        values[goal] = 1.0;
        let mut has_improved = true;
        while std::mem::take(&mut has_improved) {
            prober.budget.spend(states * hypothesis.width())?;
            for (state, input) in hypothesis.cells() {
                let edges = hypothesis.edges(state, input).iter();
                let by_value =
                    |a: &&Edge, b: &&Edge| f64::total_cmp(&values[a.target], &values[b.target]);
                let Some(best) = edges.clone().max_by(by_value) else { continue };
                let share = |edge| hypothesis.share(state, input, edge);
                let next_value: f64 = edges.map(|edge| share(edge) * values[edge.target]).sum();
                if DISCOUNT * next_value > IMPROVEMENT * values[state] {
                    let tries = 1.0 / share(best).max(prober.settings.smallest_chance);
                    distances[state] = tries + distances[best.target];
                    values[state] = DISCOUNT * next_value;
                    inputs[state] = Some(input);
                    has_improved = true;
                }
            }
        }
        Ok(Self { inputs, max_steps: (SLACK * distances[0]).ceil() as usize })
    }
}
