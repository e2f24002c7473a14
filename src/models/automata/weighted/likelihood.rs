//! The chances that a weighted automaton gives to traces.

use super::paths::{Paths, Reached};
use super::{Smoothing, Weighted};
use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{Alphabet, Weight, Words};

impl Weighted {
    /// The logarithm to base 2 of each trace's chance, which is minus infinity where the chance is
    /// 0. The traces are over `labels`. No trace is so long that its chance is rounded to 0.
    pub fn log2_chances(
        &self,
        traces: &Words,
        labels: &Alphabet,
        budget: &Budget,
    ) -> Result<Vec<f64>, Exhausted> {
        self.log2_chances_with(None, traces, labels, budget)
    }

    /// As [`Weighted::log2_chances`], but with the smoothing that the weights carry. Fitted weights
    /// then give every trace a chance. Weights without smoothing are taken as they are.
    pub fn smoothed_log2_chances(
        &self,
        traces: &Words,
        labels: &Alphabet,
        budget: &Budget,
    ) -> Result<Vec<f64>, Exhausted> {
        self.log2_chances_with(self.smoothing(), traces, labels, budget)
    }

    fn log2_chances_with(
        &self,
        smoothing: Option<&Smoothing>,
        traces: &Words,
        labels: &Alphabet,
        budget: &Budget,
    ) -> Result<Vec<f64>, Exhausted> {
        let symbols = labels.translation_to(self.nfa().alphabet());
        let background = smoothing.map(|it| (it, it.background_for(traces, &symbols)));
        let escape_at_start = smoothing.map_or(0.0, |it| it.escape_at_start);
        let mut paths = Paths::new(self.nfa(), self.chances());
        let (mut current, mut next) = (Vec::new(), Vec::new());
        let mut log2_chances = Vec::with_capacity(traces.len());
        for trace in traces.iter() {
            let entered =
                |(state, weight): Reached| (state, weight.times_chance(1.0 - escape_at_start));
            current.clear();
            current.extend(paths.start().map(entered));
            budget.spend(1 + current.len())?;
            let mut escaped = Weight::ONE.times_chance(escape_at_start);
            for symbol in trace {
                if let Some((smoothing, label_chances)) = &background {
                    escaped += escape(smoothing, &mut current);
                    escaped = escaped.times_chance(label_chances[symbol.index()]);
                }
                paths.advance(&current, symbols[symbol.index()], &mut next, budget)?;
                std::mem::swap(&mut current, &mut next);
            }
            if let Some(smoothing) = smoothing {
                escaped += escape(smoothing, &mut current);
                escaped = escaped.times_chance(smoothing.stop);
            }
            let stayed: Weight = current.iter().map(|reached| paths.stopping(reached)).sum();
            log2_chances.push((stayed + escaped).log2());
        }
        Ok(log2_chances)
    }
}

/// Numbers in proportion to some chances, of which the largest is 1 unless all are 0. Taken so, the
/// chances of long traces do not all round to 0.
pub fn relative_chances(log2_chances: &[f64]) -> Vec<f64> {
    let largest = log2_chances.iter().copied().fold(f64::MIN, f64::max);
    log2_chances.iter().map(|log2| libm::exp2(log2 - largest)).collect()
}

/// Takes from each state the share that escapes there, and gives the sum of those.
fn escape(smoothing: &Smoothing, reached: &mut [Reached]) -> Weight {
    let mut escaped = Weight::ZERO;
    for (state, weight) in reached {
        let chance = smoothing.escapes[state.index()];
        escaped += weight.times_chance(chance);
        *weight = weight.times_chance(1.0 - chance);
    }
    escaped
}
