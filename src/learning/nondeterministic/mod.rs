//! Active learning of observably nondeterministic Mealy machines.
//!
//! A state of such a machine may have several outputs for an input, and input and output together
//! decide the target. No answer can be cached, and a given trace may hardly ever recur. So every
//! run is counted in a tree, whose nodes are merged to a hypothesis, and runs are steered by what
//! the system answers. Start reading at `session.rs`, then `merging.rs` and `examination.rs`.

mod examination;
mod hypothesis;
mod merging;
mod observations;
mod partition;
mod prober;
mod runs;
mod session;
mod settings;
mod simulation;
mod steering;
#[cfg(test)]
mod tests;

pub use session::Session;
pub use settings::{NONDETERMINISTIC, Settings};
pub use simulation::Simulation;
