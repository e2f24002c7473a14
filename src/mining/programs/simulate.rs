//! Running a program, with a policy that decides at each branch.

use super::odds::BlockOdds;
use super::policy::Policy;
use super::state_vector::StateVector;
use crate::base::budget::{Budget, Exhausted};
use crate::base::random::{Seed, Stream};
use crate::models::automata::Symbol;
use crate::models::grammar::{Block, BlockId, Structure};

/// However biased a loop is, it ends with at least one chance in ten.
const MAX_LOOP_BIAS: f64 = 0.9;

#[derive(Clone, Copy, Debug)]
pub(super) enum Simulation {
    Unbiased,
    Biased,
    StateVector { noise: f64 },
}

impl Simulation {
    /// `system_seed` fixes the system's biases and vectors; `stream` drives the runs.
    pub fn policy(
        self,
        structure: &Structure,
        system_seed: Seed,
        stream: Stream,
    ) -> Box<dyn Policy> {
        match self {
            Self::Unbiased | Self::Biased => {
                Box::new(Odds { blocks: self.odds(structure, system_seed), stream })
            }
            Self::StateVector { noise } => {
                let vectors = system_seed.named("vectors").stream();
                Box::new(StateVector::new(structure, noise, vectors, stream))
            }
        }
    }

    /// The odds are even, unless the simulation is biased.
    pub fn odds(self, structure: &Structure, system_seed: Seed) -> BlockOdds {
        let mut biases = system_seed.named("biases").stream();
        let mut draw = || if matches!(self, Self::Biased) { biases.unit() } else { 0.5 };
        let odds = |block: &Block| match block {
            Block::Alt(branches) => branches.iter().map(|_| draw()).collect(),
            Block::Opt(_) => {
                let run = draw();
                vec![run, 1.0 - run]
            }
            Block::Loop(_) => vec![draw().min(MAX_LOOP_BIAS)],
            Block::List(_) | Block::Call { .. } | Block::CallWith { .. } | Block::Event(_) => {
                Vec::new()
            }
        };
        structure.blocks.iter().map(odds).collect()
    }
}

/// Decides by odds that are fixed for each block.
struct Odds {
    blocks: BlockOdds,
    stream: Stream,
}

impl Policy for Odds {
    fn branch(&mut self, block: BlockId, _: &[Symbol]) -> usize {
        self.stream.weighted(self.blocks[block.index()].iter().copied())
    }

    fn value(&mut self, values: usize) -> usize {
        self.stream.below(values)
    }

    fn repeats(&mut self, block: BlockId, _: usize, _: &[Symbol]) -> bool {
        self.stream.chance(self.blocks[block.index()][0])
    }
}

enum Stop {
    TooLong,
    Exhausted(Exhausted),
}

pub(super) struct Simulator<'a> {
    structure: &'a Structure,
    policy: Box<dyn Policy>,
    max_length: usize,
}

impl<'a> Simulator<'a> {
    pub fn new(
        structure: &'a Structure,
        simulation: Simulation,
        max_length: usize,
        program_seed: Seed,
        stream: Stream,
    ) -> Self {
        let policy = simulation.policy(structure, program_seed, stream);
        Self { structure, policy, max_length }
    }

    /// Replaces `trace` with the first of `tries` runs that is short enough, if there is one.
    pub fn draw(
        &mut self,
        tries: usize,
        trace: &mut Vec<Symbol>,
        budget: &Budget,
    ) -> Result<bool, Exhausted> {
        for _ in 0..tries {
            if self.run_once(trace, budget)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Replaces `trace` with one run, and says whether that was short enough.
    pub fn run_once(
        &mut self,
        trace: &mut Vec<Symbol>,
        budget: &Budget,
    ) -> Result<bool, Exhausted> {
        trace.clear();
        self.policy.start_run();
        let ended = self.run(self.structure.root(), trace, budget);
        budget.spend(1 + trace.len())?;
        match ended {
            Ok(()) => Ok(true),
            Err(Stop::TooLong) => Ok(false),
            Err(Stop::Exhausted(reason)) => Err(reason),
        }
    }

    fn run(&mut self, id: BlockId, trace: &mut Vec<Symbol>, budget: &Budget) -> Result<(), Stop> {
        match &self.structure.blocks[id.index()] {
            Block::List(children) => {
                for &child in children {
                    self.run(child, trace, budget)?;
                }
            }
            Block::Alt(branches) => {
                let branch = branches[self.policy.branch(id, trace)];
                self.run(branch, trace, budget)?;
            }
            Block::Opt(child) => {
                if self.policy.branch(id, trace) == 0 {
                    self.run(*child, trace, budget)?;
                }
            }
            Block::Loop(child) => {
                let mut rounds = 0;
                while self.policy.repeats(id, rounds, trace) {
                    // Nested loops can go round for long without emitting anything.
                    budget.spend(1).map_err(Stop::Exhausted)?;
                    self.run(*child, trace, budget)?;
                    rounds += 1;
                }
            }
            Block::Call { open, body, close } => {
                self.call([*open, *close], *body, trace, budget)?
            }
            Block::CallWith { opens, body, close } => {
                let open = Symbol(opens.start + self.policy.value(opens.len()) as u32);
                self.call([open, *close], *body, trace, budget)?;
            }
            Block::Event(symbol) => self.emit(*symbol, trace)?,
        }
        Ok(())
    }

    #[inline]
    fn call(
        &mut self,
        [open, close]: [Symbol; 2],
        body: Option<BlockId>,
        trace: &mut Vec<Symbol>,
        budget: &Budget,
    ) -> Result<(), Stop> {
        trace.push(open);
        if let Some(body) = body {
            self.run(body, trace, budget)?;
        }
        self.emit(close, trace)
    }

    #[inline]
    fn emit(&self, symbol: Symbol, trace: &mut Vec<Symbol>) -> Result<(), Stop> {
        trace.push(symbol);
        if trace.len() > self.max_length { Err(Stop::TooLong) } else { Ok(()) }
    }
}
