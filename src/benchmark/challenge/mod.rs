//! Challenges: experiments with frozen evidence, to which entrants are added over time.
//!
//! [`freeze`] draws the instances once. Each submission is then the one entrant of a plan on them,
//! which [`Rules::plan`] makes. A [`Grader`] runs its trials and reports on each, and a
//! [`Standing`] has its means. Submissions are compared as experiments are, in a pool of their plans.
//!
//! A challenge for learners freezes machines instead of traces, and ranks by [`Runs`]. Its entrant
//! may be a [`client`], from which `disguise.rs` keeps the hidden machines.
//!
//! A [`Competition`] adds a deadline and a limit on entries. `stages.rs` keeps the scores of its
//! final instances unseen until it is closed.

mod allowance;
pub mod client;
mod competition;
mod definition;
mod disguise;
mod elsewhere;
mod entrant;
mod entry;
mod freezing;
mod grading;
mod kit;
mod planning;
mod rules;
mod runs;
mod stages;
mod standing;
#[cfg(test)]
mod tests;
mod upgrade;

pub use super::experiment::Material;
pub use allowance::USUAL_SYMBOLS;
pub use competition::{
    Barred, Competition, CompetitionChange, CompetitionSpec, Phase, Stage, USUAL_ENTRIES,
};
pub use definition::ChallengeSpec;
pub use entrant::EnteredMiner;
pub use entry::{Entry, EntryStatus};
pub use freezing::{Frozen, freeze};
pub use grading::{Graded, Grader, Grades, grade};
pub use kit::kit;
pub use planning::SMALLEST_HIDDEN_GROUP;
pub use rules::{FrozenLog, Instance, Learning, Rules};
pub use runs::Runs;
pub use stages::Excerpt;
pub use standing::{Figures, MetricMean, Standing};
