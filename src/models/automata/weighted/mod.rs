//! Automata that give each trace a chance.
//!
//! Start at `automaton.rs`, which has the type. `paths.rs` sums the chances of a trace's paths, and
//! `fit.rs` counts on those paths to give any automaton weights.

mod automaton;
mod fit;
mod likelihood;
mod paths;
mod smoothing;
#[cfg(test)]
mod tests;

pub use automaton::{Chances, Weighted};
pub use smoothing::Smoothing;
