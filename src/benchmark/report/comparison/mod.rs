//! Entrants compared on the same instances, from one experiment or several.
//!
//! A [`Pool`] holds the trials. A `Sample` has each entrant's values of one metric on independent
//! subjects, an [`Analysis`] tests those, and a [`Comparison`] or [`Advice`] puts that in words.
//! A [`Tuning`] may first narrow the pool to one setting of each miner, on instances that did not choose it.
//! A `Roster` says whether miners, learners or oracles are the entrants, and for the last two a
//! `Ledger` judges their costs together with their correctness.
//! `docs/comparing.md` has the rules.

mod advice;
mod analysis;
mod caveats;
mod cost_tables;
mod cost_wording;
#[cfg(test)]
mod costs_tests;
mod described;
mod failures;
mod html;
mod instances;
mod ledger;
mod means;
mod origin;
mod pool;
mod ranking;
mod roster;
mod sample;
mod scope;
mod selection;
mod tables;
#[cfg(test)]
mod tests;
mod tuning;
mod tuning_split;
#[cfg(test)]
mod tuning_tests;
mod wins;
mod wording;

pub use advice::{Advice, Question};
pub use analysis::{Analysis, MinerStanding, Pair};
pub(crate) use described::Described;
pub use failures::FailedTrials;
pub use html::Sections;
pub(crate) use ledger::Ledger;
pub use means::Part;
pub use origin::Origin;
pub use pool::{MAX_EXPERIMENTS, MAX_MINERS, Pool};
pub use ranking::{Comparison, ComparisonRecord};
pub use sample::LeftOut;
pub(crate) use sample::{Block, Sample};
pub(crate) use scope::Scope;
pub use selection::{Conditions, Ranked, Selection};
pub(crate) use selection::{find, labels};
pub use tables::ComparisonTable;
pub use tuning::{Tuning, USUAL_TUNING_SHARE};
