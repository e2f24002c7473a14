//! A simulated system that gives a wrong output now and then.

use super::{Output, Sul};
use crate::base::random::{Seed, Stream};
use crate::models::automata::Symbol;

/// Only the output is wrong. The system goes to the right state.
pub(super) struct Noisy {
    system: Box<dyn Sul>,
    chance: f64,
    /// The number of the system's outputs.
    outputs: usize,
    stream: Stream,
}

impl Noisy {
    pub fn new(system: Box<dyn Sul>, chance: f64, outputs: usize, seed: Seed) -> Self {
        Self { system, chance, outputs, stream: seed.stream() }
    }

    /// Each other output is as likely. A system with just one gives none.
    fn other_than(&mut self, right: Output) -> Output {
        let others = self.outputs - usize::from(right != Output::NONE);
        if others == 0 {
            return Output::NONE;
        }
        let drawn = self.stream.below(others) as u32;
        Output(drawn + u32::from(drawn >= right.0))
    }
}

impl Sul for Noisy {
    fn reset(&mut self) -> Result<(), String> {
        self.system.reset()
    }

    fn step(&mut self, input: Symbol) -> Result<Output, String> {
        let right = self.system.step(input)?;
        Ok(if self.stream.chance(self.chance) { self.other_than(right) } else { right })
    }
}
