//! Experiments on learners, which query a system instead of reading its traces.
//!
//! They share everything else with those on miners. In a [`Setting`](super::Setting), a learner
//! takes the place of the miner, and an oracle that of the strategy.

mod acceptor;
mod families;
mod learned;
mod lineup;
mod rerun;
#[cfg(test)]
mod tests;
mod trial;

pub use families::{Machines, RANDOM_MACHINES};
pub use learned::Learned;
pub(super) use lineup::Lineup;
pub use rerun::{Rerun, rerun};
