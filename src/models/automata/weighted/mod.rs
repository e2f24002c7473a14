//! Automata that give each trace a chance.
//!
//! Start at `automaton.rs`, which has the type. `paths.rs` sums the chances of a trace's paths, `counting.rs`
//! counts on those paths, and from those counts `fit.rs` gives any automaton weights.

mod automaton;
mod counting;
mod fit;
mod likelihood;
mod paths;
mod smoothing;
#[cfg(test)]
mod tests;

pub use automaton::{Chances, Weighted};
pub use likelihood::relative_chances;
pub use smoothing::Smoothing;
