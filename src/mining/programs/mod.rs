//! Block-structured programs after the CARE paper: their classes, their generation, their
//! reference automata, and the strategies that draw traces from them.

mod admission;
mod arguments;
mod class;
mod generate;
mod policy;
mod program;
mod sampling;
mod simulate;
mod stamina;
mod state_vector;
mod strategy;
mod system;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod variation_tests;
mod walk;

pub use class::{CLASS_PARAMETERS, Class, PRESETS, Preset};
pub use generate::{GenerateError, generate};
pub use program::{Program, pseudocode, reference};
pub use sampling::{SAMPLING_PARAMETERS, Sampling};
pub use stamina::STAMINA;
pub(crate) use strategy::{STRATEGIES, Strategy};
pub use system::System;

/// Changes whenever a seed would give other programs or traces, or a built-in miner or learner
/// another model. Results record the version in which their own classes last changed.
pub const GENERATOR_VERSION: u32 = stamina::VERSION;

/// The version of all that has not changed since: programs, strategies, miners and learners.
pub(crate) const FIRST_GENERATOR_VERSION: u32 = 1;
