//! Test traces with the chances that a strategy gives them, for perplexity.

use std::collections::BTreeSet;

use super::generate::GenerateError;
use super::simulate::Simulation;
use super::{Sampling, Strategy, System, odds, walk};
use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{Lengths, WordSampler, Words, relative_chances};

/// So many traces are drawn, of which the distinct ones are kept.
const DRAWS: usize = 1000;

/// Distinct traces over the labels of a system's reference.
#[derive(Clone, Debug, PartialEq)]
pub struct TestTraces {
    pub traces: Words,
    /// They are in proportion to the chances of drawing the traces, and the largest is 1.
    pub chances: Vec<f64>,
}

impl Sampling {
    /// Whether the chance of drawing a trace can be worked out.
    pub fn defines_chances(self) -> bool {
        !matches!(self.strategy, Strategy::StateVector { .. })
    }
}

impl System {
    /// Traces that are drawn as [`System::traces`] are, but apart from those and without noise. There
    /// are none if the strategy does not define their chances.
    pub(crate) fn test_traces(
        &self,
        sampling: Sampling,
        budget: &Budget,
    ) -> Result<Option<TestTraces>, GenerateError> {
        if !sampling.defines_chances() {
            return Ok(None);
        }
        let strategy = sampling.strategy;
        let drawn = self.draw(strategy, strategy.seed(self.seed).named("test"), DRAWS, budget)?;
        let mut traces = Words::default();
        BTreeSet::from_iter(drawn.iter())
            .into_iter()
            .for_each(|it| traces.push(it.iter().copied()));
        let Some(log2_chances) = self.log2_chances(strategy, &traces, budget)? else {
            return Ok(None);
        };
        Ok(Some(TestTraces { traces, chances: relative_chances(&log2_chances) }))
    }

    /// For a simulation they are those of one run. Runs that are too long are tried again, which
    /// raises the chances of all traces by one factor.
    pub(super) fn log2_chances(
        &self,
        strategy: Strategy,
        traces: &Words,
        budget: &Budget,
    ) -> Result<Option<Vec<f64>>, Exhausted> {
        let simulation = match strategy {
            Strategy::Uniform => return self.log2_chances_by_length(Lengths::Even, traces, budget),
            Strategy::UniformTrace => {
                return self.log2_chances_by_length(Lengths::ByCount, traces, budget);
            }
            Strategy::Unbiased => Simulation::Unbiased,
            Strategy::Biased => Simulation::Biased,
            Strategy::StateVector { .. } => return Ok(None),
        };
        let weighted = match &self.program {
            Some(program) => {
                let odds = simulation.odds(program.structure(), self.seed);
                odds::of_runs(program, &odds, budget)?
            }
            None => {
                let odds = simulation.odds(&walk::choices(&self.reference), self.seed);
                odds::of_walks(&self.reference, &odds)
            }
        };
        weighted.log2_chances(traces, self.reference.alphabet(), budget).map(Some)
    }

    fn log2_chances_by_length(
        &self,
        lengths: Lengths,
        traces: &Words,
        budget: &Budget,
    ) -> Result<Option<Vec<f64>>, Exhausted> {
        let sampler = WordSampler::new(&self.reference, self.max_length, budget)?;
        Ok(sampler.map(|sampler| {
            traces.iter().map(|trace| -sampler.one_in(lengths, trace.len()).log2()).collect()
        }))
    }
}
