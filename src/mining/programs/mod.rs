//! Block-structured programs after the CARE paper: their classes, their generation, their
//! reference automata, and the strategies that draw traces from them.

mod admission;
mod arguments;
mod class;
mod direction;
mod generate;
mod odds;
mod policy;
mod program;
mod sampling;
mod simulate;
mod stamina;
mod state_vector;
mod strategy;
mod system;
mod test_traces;
#[cfg(test)]
mod test_traces_tests;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod variation_tests;
mod walk;

pub use class::{CLASS_PARAMETERS, Class, PRESETS, PROGRAMS, Preset};
pub use generate::{GenerateError, generate};
pub use program::{Program, pseudocode, reference};
pub use sampling::{SAMPLING_PARAMETERS, Sampling};
pub use stamina::STAMINA;
pub(crate) use strategy::{STRATEGIES, Strategy};
pub use system::System;

/// The latest version of any generator. Results record the versions of their own classes.
pub const GENERATOR_VERSION: u32 = STAMINA.version;
