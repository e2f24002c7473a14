//! Something whose behaviour is known, and the traces that it gives.

use std::sync::Arc;

use super::generate::GenerateError;
use super::simulate::{Simulation, Simulator};
use super::walk::Walker;
use super::{Class, Program, Sampling, Strategy, generate, reference, stamina};
use crate::base::budget::{Budget, Exhausted};
use crate::base::random::{Seed, Stream};
use crate::models::automata::{
    Dfa, Lengths, Mealy, Symbol, TraceSet, WordSampler, Words, determinise, minimise,
};

/// Runs that one simulated trace may take to be short enough.
const MAX_TRIES: usize = 100_000;

/// A machine with a choice of targets for one step may grow when it is determinised.
const MAX_MACHINE_STATES: usize = 20_000_000;

/// A reference automaton, with the program that it comes from if it has one.
#[derive(Clone, Debug)]
pub struct System {
    pub(crate) program: Option<Program>,
    pub(crate) reference: Arc<Dfa>,
    pub(crate) max_length: usize,
    /// Its biases, its state vectors and its traces all derive from this.
    pub(crate) seed: Seed,
}

/// Replaces a word with a fresh trace, and says whether it found one.
type Drawer<'a> = Box<dyn FnMut(&mut Vec<Symbol>) -> Result<bool, Exhausted> + 'a>;

impl System {
    /// The system that a seed, a class and an index name.
    pub fn generate(
        class: &Class,
        seed: Seed,
        index: u32,
        budget: &Budget,
    ) -> Result<Self, GenerateError> {
        if let Some((states, labels)) = class.random_automata {
            let seed = class.program_seed(seed, index);
            let reference = Arc::new(stamina::automaton(states, labels, seed.stream(), budget)?);
            return Ok(Self { program: None, reference, max_length: class.max_length, seed });
        }
        Ok(Self::of_program(generate(class, seed, index, budget)?, budget)?)
    }

    pub(crate) fn of_program(program: Program, budget: &Budget) -> Result<Self, Exhausted> {
        Ok(Self {
            reference: Arc::new(reference(&program, budget)?),
            max_length: program.max_length,
            seed: program.seed,
            program: Some(program),
        })
    }

    /// Its traces are the runs of a machine, with a label for each input and its output.
    pub(crate) fn of_machine(
        machine: &Mealy,
        max_length: usize,
        seed: Seed,
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        let steps = determinise(&machine.steps(), MAX_MACHINE_STATES, budget)?;
        Ok(Self { program: None, reference: Arc::new(minimise(&steps, budget)?), max_length, seed })
    }

    /// The minimal automaton of its traces.
    pub fn reference(&self) -> &Dfa {
        &self.reference
    }

    /// The longest trace that is drawn or scored.
    pub fn max_length(&self) -> usize {
        self.max_length
    }

    /// The first `count` traces that a strategy gives. A larger count only adds to them.
    pub fn traces(
        &self,
        sampling: Sampling,
        count: usize,
        budget: &Budget,
    ) -> Result<TraceSet, GenerateError> {
        let seed = sampling.strategy.seed(self.seed);
        let words = self.draw(sampling.strategy, seed, count, budget)?;
        Ok(sampling.finish(words, &self.reference, seed, budget)?)
    }

    /// Traces over the labels of its reference. `seed` drives the draws, but not its biases.
    pub(super) fn draw(
        &self,
        strategy: Strategy,
        seed: Seed,
        count: usize,
        budget: &Budget,
    ) -> Result<Words, GenerateError> {
        let mut draw = self.drawer(strategy, seed.stream(), budget)?;
        let mut words = Words::default();
        let mut word = Vec::new();
        for _ in 0..count {
            if !draw(&mut word)? {
                return Err(GenerateError::NoTrace {
                    tries: MAX_TRIES,
                    max_length: self.max_length,
                });
            }
            words.push(word.iter().copied());
            budget.spend(1 + word.len())?;
            budget.hold(words.bytes())?;
        }
        Ok(words)
    }

    fn drawer<'a>(
        &'a self,
        strategy: Strategy,
        mut stream: Stream,
        budget: &'a Budget,
    ) -> Result<Drawer<'a>, Exhausted> {
        let simulation = match strategy {
            Strategy::Unbiased => Simulation::Unbiased,
            Strategy::Biased => Simulation::Biased,
            Strategy::StateVector { noise } => Simulation::StateVector { noise },
            Strategy::Uniform | Strategy::UniformTrace => {
                let lengths =
                    if strategy == Strategy::Uniform { Lengths::Even } else { Lengths::ByCount };
                let sampler = WordSampler::new(&self.reference, self.max_length, budget)?;
                return Ok(Box::new(move |word| {
                    Ok(sampler.as_ref().map(|s| s.draw(lengths, &mut stream, word)).is_some())
                }));
            }
        };
        Ok(match &self.program {
            Some(program) => {
                let mut simulator = Simulator::new(
                    &program.structure,
                    simulation,
                    self.max_length,
                    self.seed,
                    stream,
                );
                Box::new(move |word| simulator.draw(MAX_TRIES, word, budget))
            }
            None => {
                let mut walker = Walker::new(
                    &self.reference,
                    self.max_length,
                    self.seed,
                    simulation,
                    stream,
                    budget,
                )?;
                Box::new(move |word| walker.draw(MAX_TRIES, word, budget))
            }
        })
    }
}
