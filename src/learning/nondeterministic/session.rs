//! The loop of sampling, merging and testing, with an account of its cost.

use super::examination::examine;
use super::hypothesis::Hypothesis;
use super::merging::merge;
use super::partition::Partition;
use super::prober::Prober;
use super::runs::Runner;
use super::settings::Settings;
use super::simulation::Simulation;
use crate::base::budget::Budget;
use crate::base::random::Seed;
use crate::learning::{Assurance, BlackBox, Cost, LearnError, Report, Result};
use crate::models::automata::Mealy;

/// A round adds at least one run for this many so far. That keeps the rounds few, each of which
/// merges the whole tree.
const RUNS_PER_NEW_RUN: u64 = 5;

/// The learning of one observably nondeterministic system.
pub struct Session<'a> {
    prober: Prober<'a>,
    seed: Seed,
    /// The true system, if it is known. Only the report uses it, to say whether a model is correct.
    judge: Option<&'a Simulation>,
    hypothesis: Hypothesis,
    /// The hypotheses that have been tested.
    examined: u64,
    report: Report,
}

impl<'a> Session<'a> {
    /// Only the system's first instance is used.
    pub fn new(system: BlackBox, settings: Settings, seed: Seed, budget: &'a Budget) -> Self {
        let report = Report {
            states: 1,
            correct: None,
            rounds: 0,
            learning: Cost::default(),
            testing: Cost::default(),
            symbols_until_correct: None,
            assurance: None,
            flakiness: None,
        };
        let hypothesis = Hypothesis::new(system.inputs.len(), 1);
        let prober = Prober::new(system, settings, budget);
        Self { prober, seed, judge: None, hypothesis, examined: 0, report }
    }

    /// A session on a known machine, so that the report says whether and when it was learned.
    pub fn simulated(
        simulation: &'a Simulation,
        settings: Settings,
        seed: Seed,
        budget: &'a Budget,
    ) -> Self {
        let system = simulation.black_box(seed.named("system"));
        Self { judge: Some(simulation), ..Self::new(system, settings, seed, budget) }
    }

    /// Runs rounds until a hypothesis is accepted.
    #[cfg(test)]
    pub fn learn(&mut self) -> Result<Assurance> {
        loop {
            if let Some(assurance) = self.round()? {
                return Ok(assurance);
            }
        }
    }

    /// Makes one hypothesis, and tests it if it rests on enough tries. Gives why it was accepted,
    /// if it was.
    pub fn round(&mut self) -> Result<Option<Assurance>> {
        if self.hypothesis.width() == 0 {
            return Err(LearnError::Unavailable("the system has no inputs".to_owned()));
        }
        self.report.assurance = None;
        let seed = self.seed.numbered(self.report.rounds as u64);
        self.sample(seed.named("sampling"))?;
        self.hypothesis = Partition::new(&merge(&self.prober)?, self.prober.budget)?.quotient();
        self.note_hypothesis()?;
        if self.missing_tries().all(|missing| missing == 0) {
            self.report.assurance = self.test(seed.named("testing"))?;
        }
        Ok(self.report.assurance)
    }

    /// The last hypothesis, which is minimal.
    pub fn model(&self) -> Mealy {
        self.hypothesis.to_mealy(&self.prober.inputs, &self.prober.outputs)
    }

    /// What the session has come to. After a failure, it tells what had been spent.
    pub fn report(&self) -> Report {
        Report { learning: self.prober.cost - self.report.testing, ..self.report.clone() }
    }

    /// For each state and input, the tries that it lacks before all its outputs count as seen.
    fn missing_tries(&self) -> impl Iterator<Item = u64> {
        let patience = self.prober.patience();
        let tries =
            self.hypothesis.cells().map(|(state, input)| self.hypothesis.tries(state, input));
        tries.map(move |tries| patience.saturating_sub(tries))
    }

    /// Probes the last hypothesis, most of all where it rests on few tries.
    fn sample(&mut self, seed: Seed) -> Result {
        let cells: Vec<_> = self.hypothesis.cells().collect();
        let weight = |&(state, input): &_| 1.0 / (1 + self.hypothesis.tries(state, input)) as f64;
        let weights: Vec<_> = cells.iter().map(weight).collect();
        let runs = (self.report().learning.resets / RUNS_PER_NEW_RUN).max(self.prober.patience());
        let mut runner = Runner::new(&mut self.prober, &self.hypothesis, seed.stream())?;
        for _ in 0..runs {
            let (state, input) = cells[runner.stream.weighted(weights.iter().copied())];
            runner.probe(state, input)?;
        }
        Ok(())
    }

    fn note_hypothesis(&mut self) -> Result {
        self.report.rounds += 1;
        self.report.states = self.hypothesis.state_count();
        let Some(judge) = self.judge else { return Ok(()) };
        let is_correct = judge.is_equivalent(&self.model(), self.prober.budget)?;
        self.report.correct = Some(is_correct);
        if is_correct {
            self.report.symbols_until_correct.get_or_insert(self.prober.cost.symbols);
        }
        Ok(())
    }

    fn test(&mut self, seed: Seed) -> Result<Option<Assurance>> {
        self.examined += 1;
        let before = self.prober.cost;
        let passed = examine(&mut Runner::new(&mut self.prober, &self.hypothesis, seed.stream())?);
        self.report.testing = self.report.testing + (self.prober.cost - before);
        Ok(passed?.map(|tests| Assurance::sampled(tests, self.examined)))
    }
}
