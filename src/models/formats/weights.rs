//! Weights as a file gives them. Whatever the format, this checks them and makes them sum to 1.

use crate::base::diagnostic::{Diagnostic, counted};
use crate::models::automata::{Chances, Nfa, Smoothing, StateId, Transition, Weighted};

/// A sum this near to 1 is left alone, so that what we wrote reads back to the last bit.
const ROUNDING: f64 = 1e-9;
/// A sum this near to 1 is scaled without a word, since many tools print only six digits.
const FEW_DIGITS: f64 = 1e-5;

/// Each number has passed [`weight`]. What is listed twice is added up, and what is left out is 0.
#[derive(Default)]
pub(super) struct GivenWeights {
    /// It may be empty if there is only one initial state.
    pub starts: Vec<(StateId, f64)>,
    pub steps: Vec<(Transition, f64)>,
    pub stops: Vec<(StateId, f64)>,
    pub smoothing: Option<Smoothing>,
    /// Whether the numbers are counts, which nobody expects to sum to 1.
    pub are_counts: bool,
}

/// Fails unless the number can be a weight.
pub(super) fn weight(number: f64) -> Result<f64, String> {
    // Adding 0 turns -0 into 0.
    (number.is_finite() && number >= 0.0).then_some(number + 0.0).ok_or_else(|| {
        format!("a weight must be a finite number, 0 or more, but one is {number:?}")
    })
}

/// Fails unless the number can be a chance.
pub(super) fn chance(number: f64) -> Result<f64, String> {
    ((0.0..=1.0).contains(&number).then_some(number + 0.0))
        .ok_or_else(|| format!("a chance must be from 0 to 1, but one is {number:?}"))
}

impl GivenWeights {
    /// Its transitions are those of `nfa`. `name` gives a state's name for messages.
    pub fn settle(
        mut self,
        nfa: &Nfa,
        name: impl Fn(StateId) -> String,
        warnings: &mut Vec<String>,
    ) -> Result<Weighted, Diagnostic> {
        let mut chances = self.placed(nfa, &name)?;
        if self.smoothing.is_none() && chances.starts.iter().all(|&chance| chance == 0.0) {
            return Err(Diagnostic::new("no initial state has a chance of being started in"));
        }
        if let Some(sum) = scale(&mut Vec::from_iter(&mut chances.starts))? {
            warnings.push(format!("the starts were scaled to sum to 1; they summed to {sum:?}"));
        }
        let scaled = scale_states(nfa, &mut chances)?;
        if let Some(&(state, sum)) = scaled.first().filter(|_| !self.are_counts) {
            warnings.push(format!(
                "the weights of {} were scaled to sum to 1; those of {} summed to {sum:?}",
                counted(scaled.len(), "state"),
                name(state)
            ));
        }
        if let Some(Smoothing { label_chances, unknown, stop, .. }) = &mut self.smoothing {
            let mut background = Vec::from_iter(label_chances.iter_mut().chain([unknown, stop]));
            if let Some(sum) = scale(&mut background)? {
                warnings
                    .push(format!("the background was scaled to sum to 1; it summed to {sum:?}"));
            }
        }
        let weighted = Weighted::new(nfa.clone(), chances, self.smoothing);
        warnings.extend(note_on_dead_ends(&weighted, name));
        Ok(weighted)
    }

    fn placed(&self, nfa: &Nfa, name: impl Fn(StateId) -> String) -> Result<Chances, Diagnostic> {
        let mut chances = Chances::zeros(nfa);
        let fault = |state, what| Diagnostic::new(format!("state {} {what}", name(state)));
        if self.starts.is_empty() && chances.starts.len() == 1 {
            chances.starts[0] = 1.0;
        }
        for &(state, weight) in self.starts.iter().filter(|(_, weight)| *weight > 0.0) {
            let place = nfa.initial().binary_search(&state);
            let place =
                place.map_err(|_| fault(state, "has a chance to start, but is not initial"))?;
            chances.starts[place] += weight;
        }
        for &(state, weight) in self.stops.iter().filter(|(_, weight)| *weight > 0.0) {
            if !nfa.is_accepting(state) {
                return Err(fault(state, "has a chance to stop, but does not accept"));
            }
            chances.stops[state.index()] += weight;
        }
        chances.add_steps(nfa, self.steps.iter().copied());
        Ok(chances)
    }
}

/// What a list with this sum must be divided by, if anything.
fn divisor(sum: f64) -> Result<Option<f64>, Diagnostic> {
    if !sum.is_finite() {
        return Err(Diagnostic::new("some weights are too large to be added up"));
    }
    Ok(Some(sum).filter(|&sum| sum > 0.0 && (sum - 1.0).abs() > ROUNDING))
}

fn is_worth_saying(sum: &f64) -> bool {
    (sum - 1.0).abs() > FEW_DIGITS
}

/// Gives their old sum, if that was far from 1.
fn scale(weights: &mut [&mut f64]) -> Result<Option<f64>, Diagnostic> {
    let Some(sum) = divisor(weights.iter().map(|weight| **weight).sum())? else { return Ok(None) };
    weights.iter_mut().for_each(|weight| **weight /= sum);
    Ok(Some(sum).filter(is_worth_saying))
}

/// Gives the states whose old sums were far from 1, with those sums.
fn scale_states(nfa: &Nfa, chances: &mut Chances) -> Result<Vec<(StateId, f64)>, Diagnostic> {
    let mut scaled = Vec::new();
    for state in nfa.graph().states() {
        if let Some(sum) = divisor(chances.total_in(nfa, state))? {
            chances.divide_in(nfa, state, sum);
            scaled.extend(is_worth_saying(&sum).then_some((state, sum)));
        }
    }
    Ok(scaled)
}

/// The chance of entering a state without weights goes to no trace.
fn note_on_dead_ends(weighted: &Weighted, name: impl Fn(StateId) -> String) -> Option<String> {
    let nfa = weighted.nfa();
    let mut is_entered = vec![false; nfa.state_count()];
    let targets = weighted.transitions().map(|((_, _, target), chance)| (target, chance));
    for (state, chance) in weighted.starts().chain(targets) {
        is_entered[state.index()] |= chance > 0.0;
    }
    let mut dead_ends = (nfa.graph().states()).filter(|&state| {
        is_entered[state.index()] && weighted.chances().total_in(nfa, state) == 0.0
    });
    let first = name(dead_ends.next()?);
    let count = counted(1 + dead_ends.count(), "state");
    Some(format!("no trace has a chance after it enters {count} without weights, such as {first}"))
}
