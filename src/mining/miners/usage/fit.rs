//! What a sample costs, in nats, given which labels each state allows.
//!
//! Each label has one popularity, and a state chooses among its labels in proportion to those. So
//! two states differ only in what they allow, and a change of frequencies alone makes no state.

use libm::log;

use super::sample::Sample;
use super::table::{MAX_STATES, States, Visits, members};

/// The weight of the prior that draws each popularity towards 1. A label that is rare is then
/// likelier to be allowed in a rare state than to be unpopular everywhere.
pub(super) const EVENNESS: f64 = 10.0;

/// Rounds of fitting exposures and popularities to each other. More change no result that we tried.
pub(super) const ROUNDS: usize = 3;

#[derive(Debug, Default)]
pub(super) struct Fit {
    /// For each label, and last for the ending.
    pub popularities: Vec<f64>,
    /// For each state, the weight expected there of an allowed label whose popularity is 1.
    exposures: Vec<f64>,
}

impl Fit {
    /// Fits the popularities, and gives the cost of the sample and of their unevenness.
    pub fn cost(&mut self, visits: &Visits, sample: &Sample) -> f64 {
        let end = sample.end();
        let labels = || sample.labels.iter().copied().chain([end]);
        // Traces may be of any length, so the popularity of ending has no prior.
        let prior = |label| if label == end { 0.0 } else { EVENNESS };
        self.popularities.clear();
        self.popularities.resize(end + 1, 1.0);
        self.exposures.resize(visits.totals.len(), 0.0);
        for _ in 0..ROUNDS {
            let mut offered = [0.0; MAX_STATES];
            for label in labels() {
                for state in members(visits.seen[label]) {
                    offered[state] += self.popularities[label];
                }
            }
            for state in members(visits.reached) {
                self.exposures[state] = visits.totals[state] / offered[state];
            }
            for label in labels() {
                let expected = self.exposure(visits.seen[label]) + prior(label);
                self.popularities[label] = (sample.totals[label] + prior(label)) / expected;
            }
        }
        let offers = members(visits.reached)
            .map(|state| visits.totals[state] * log(visits.totals[state] / self.exposures[state]));
        let choices = labels()
            .map(|label| (sample.totals[label] + prior(label)) * log(self.popularities[label]));
        offers.sum::<f64>() - choices.sum::<f64>()
    }

    /// The weight expected of a label with popularity 1 that is allowed in `states`.
    pub fn exposure(&self, states: States) -> f64 {
        members(states).map(|state| self.exposures[state]).sum()
    }
}
