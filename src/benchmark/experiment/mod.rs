//! Experiments: a [`Spec`] is checked into a [`Plan`], whose trials run in chunks and give [`Row`]s.
//!
//! The form, the API and the command line all come through here, so they give the same numbers.

mod active;
mod backlog;
mod checks;
mod examination;
mod examples;
mod extent;
mod folds;
mod inputs;
mod machines;
mod plan;
mod row;
mod runner;
mod source;
mod spec;
mod sweep;
#[cfg(test)]
mod tests;
mod trial;
mod tryout;
mod versions;

pub use active::{Learned, Machines, RANDOM_MACHINES, Rerun, rerun};
pub use backlog::Backlog;
pub(crate) use backlog::CHUNK_TIME;
pub use checks::{check_name, check_scalars};
pub use examination::{Examination, Rebuilt, examine, rebuild};
pub use examples::{EXAMPLES, Example};
pub use inputs::PlanInputs;
pub use machines::{ExampleMachine, MACHINES};
pub use plan::{Plan, Setting, Trial};
pub use row::{Failure, Outcome, Row};
#[cfg(test)]
pub(crate) use runner::all_rows;
pub use runner::{Progress, run, run_chunk, run_from};
pub use source::{Source, Supplied, SystemInfo, content_hash};
pub use spec::{Limits, MAX_SPEC_BYTES, SPEC_VERSION, Spec};
pub use trial::run_miner;
pub use tryout::{LearnerTryout, TRYOUT_LIMITS, Tried, Tryout, try_out};
pub use versions::Versions;
