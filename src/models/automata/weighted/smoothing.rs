//! How a weighted automaton gives a chance to the traces that it rejects.

use crate::models::automata::{Nfa, Symbol, TraceSet, Words};

/// A trace may escape from the automaton, at its start or in any state. The rest of it is then
/// drawn label by label from a background that has no states.
#[derive(Clone, Debug, PartialEq)]
pub struct Smoothing {
    /// The chance of escaping before the automaton is entered.
    pub escape_at_start: f64,
    /// For each state, the chance of escaping in place of its transitions and its stop.
    pub escapes: Vec<f64>,
    /// The background's chance of each of the automaton's labels. With `unknown` and `stop`, they sum
    /// to 1. A label whose chance is 0 counts as unknown, and so does one that no transition has.
    pub label_chances: Vec<f64>,
    /// The background's chance of all other labels together.
    pub unknown: f64,
    /// The background's chance of ending the trace.
    pub stop: f64,
}

impl Smoothing {
    /// Each chance follows Laplace's rule of succession. `visits` says how often the accepted
    /// training traces were in each state, and the `rejected` ones count as escapes at the start.
    pub(super) fn estimate(
        model: &Nfa,
        training: &TraceSet,
        visits: &[f64],
        rejected: usize,
    ) -> Self {
        let traces = &training.positive;
        let symbols = training.alphabet.translation_to(model.alphabet());
        let mut counts = vec![0usize; model.alphabet().len()];
        model.transitions().for_each(|(_, symbol, _)| counts[symbol.index()] = 1);
        let mut unknown = 1;
        for symbol in traces.iter().flatten() {
            match symbols[symbol.index()].map(|own| &mut counts[own.index()]) {
                Some(count @ 1..) => *count += 1,
                _ => unknown += 1,
            }
        }
        let stops = traces.len() + 1;
        let total = (counts.iter().sum::<usize>() + unknown + stops) as f64;
        Self {
            escape_at_start: (rejected + 1) as f64 / (traces.len() + 2) as f64,
            escapes: visits.iter().map(|visits| 1.0 / (visits + 2.0)).collect(),
            label_chances: counts.iter().map(|&count| count as f64 / total).collect(),
            unknown: unknown as f64 / total,
            stop: stops as f64 / total,
        }
    }

    /// The background's chance of each label of `traces`, where `symbols` has the automaton's symbol
    /// for each. The unknown labels that occur share their chance evenly.
    pub(super) fn background_for(&self, traces: &Words, symbols: &[Option<Symbol>]) -> Vec<f64> {
        let known = |own: &Option<Symbol>| {
            own.map(|own| self.label_chances[own.index()]).filter(|&chance| chance > 0.0)
        };
        let mut occurs = vec![false; symbols.len()];
        traces.iter().flatten().for_each(|symbol| occurs[symbol.index()] = true);
        let strangers =
            symbols.iter().zip(occurs).filter(|&(own, occurs)| occurs && known(own).is_none());
        let share = self.unknown / strangers.count().max(1) as f64;
        symbols.iter().map(|own| known(own).unwrap_or(share)).collect()
    }
}
