//! Challenges: experiments with frozen evidence, to which entrants are added over time.
//!
//! [`freeze`] draws the instances once. Each submission is then the one entrant of a plan on them,
//! which [`Rules::plan`] makes. A [`Grader`] runs its trials and reports on each, and a
//! [`Standing`] has its means. Submissions are compared as experiments are, in a pool of their plans.

mod definition;
mod entrant;
mod entry;
mod freezing;
mod grading;
mod kit;
mod planning;
mod rules;
mod standing;
#[cfg(test)]
mod tests;
mod upgrade;

pub use super::experiment::Material;
pub use definition::ChallengeSpec;
pub use entrant::EnteredMiner;
pub use entry::{Entry, EntryStatus};
pub use freezing::{Frozen, freeze};
pub use grading::{Graded, Grader, Grades, grade};
pub use kit::kit;
pub use planning::SMALLEST_HIDDEN_GROUP;
pub use rules::{FrozenLog, Instance, Rules};
pub use standing::{Figures, MetricMean, Standing};
