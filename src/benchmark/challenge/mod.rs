//! Challenges: a frozen set of instances, whose traces anyone mines with a tool of their own.

mod definition;
mod grading;
mod kit;
mod running;
mod standing;
#[cfg(test)]
mod tests;
mod upgrade;

pub use definition::{ChallengeSpec, Frozen, Instance, Material, Rules, freeze};
pub use grading::{Entry, EntryStatus, Grades, grade};
pub use kit::kit;
pub use running::{Entrant, run_on_instance};
pub use standing::{Figures, Standing};
