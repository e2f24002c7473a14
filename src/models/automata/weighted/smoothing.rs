//! How a weighted automaton gives a chance to the traces that it rejects.

use std::sync::Arc;

use crate::models::automata::{Alphabet, TraceSet, Words};

/// A trace may escape from the automaton, at its start or in any state. The rest of it is then
/// drawn label by label from a background that has no states.
#[derive(Clone, Debug, PartialEq)]
pub struct Smoothing {
    /// The chance of escaping before the automaton is entered.
    pub escape_at_start: f64,
    /// For each state, the chance of escaping in place of its transitions and its stop.
    pub escapes: Vec<f64>,
    /// The labels that the background knows, which need not be those of the automaton.
    pub labels: Arc<Alphabet>,
    /// The background's chance of each of `labels`. With `unknown` and `stop`, they sum to 1.
    pub label_chances: Vec<f64>,
    /// The background's chance of all other labels together.
    pub unknown: f64,
    /// The background's chance of ending the trace.
    pub stop: f64,
}

impl Smoothing {
    /// Each chance follows Laplace's rule of succession. `visits` says how often the accepted
    /// training traces were in each state, and the `rejected` ones count as escapes at the start.
    pub(super) fn estimate(training: &TraceSet, visits: &[f64], rejected: usize) -> Self {
        let traces = &training.positive;
        let mut counts = vec![1.0; training.alphabet.len()];
        traces.iter().flatten().for_each(|symbol| counts[symbol.index()] += 1.0);
        let total = (traces.events() + traces.len() + counts.len() + 2) as f64;
        Self {
            escape_at_start: (rejected + 1) as f64 / (traces.len() + 2) as f64,
            escapes: visits.iter().map(|visits| 1.0 / (visits + 2.0)).collect(),
            labels: training.alphabet.clone(),
            label_chances: counts.iter().map(|count| count / total).collect(),
            unknown: 1.0 / total,
            stop: (traces.len() + 1) as f64 / total,
        }
    }

    /// The background's chance of each of `labels`. The unknown ones that occur in `traces` share
    /// their chance evenly.
    pub(super) fn background_for(&self, traces: &Words, labels: &Alphabet) -> Vec<f64> {
        let known = labels.translation_to(&self.labels);
        let mut occurs = vec![false; labels.len()];
        traces.iter().flatten().for_each(|symbol| occurs[symbol.index()] = true);
        let strangers = known.iter().zip(occurs).filter(|&(own, occurs)| occurs && own.is_none());
        let share = self.unknown / strangers.count().max(1) as f64;
        known.iter().map(|own| own.map_or(share, |own| self.label_chances[own.index()])).collect()
    }
}
