//! Experiments: a [`Spec`] is checked into a [`Plan`], whose trials run in chunks and give [`Row`]s.
//!
//! Every trial goes the same way:
//!
//! ```text
//! subject → instance → evidence → entrant → model → metrics → rows
//! ```
//!
//! A [`Subject`] is what is to be modelled, and an instance is one program of it or one round on
//! it. Its [`Evidence`] is traces, or a teacher with an oracle. An [`Entrant`] makes a model from
//! that, and `evaluate` scores the model. `trial.rs` has these steps, and is the place to start.
//! An [`Upload`] is an entrant whose models were made elsewhere, from the traces in a [`Handout`].
//! A model that cannot be made again quickly and surely comes back as a [`KeptModel`].
//!
//! The form, the API and the command line all come through here, so they give the same numbers.

mod attempt;
mod backlog;
mod checks;
mod entrant;
mod evidence;
mod examination;
mod examples;
mod explained;
mod extent;
mod families;
mod folds;
mod frozen;
mod handout;
mod inputs;
mod instance;
mod kept;
mod learned;
#[cfg(test)]
mod learner_tests;
mod lineup;
mod log;
mod machines;
mod measuring;
mod metrics;
mod model_set;
mod negatives;
mod plan;
mod provenance;
mod row;
mod runner;
mod spec;
mod subject;
mod supplied;
mod sweep;
mod system_entry;
#[cfg(test)]
mod tests;
mod trial;
mod tryout;
mod upload;
mod upload_doubts;
#[cfg(test)]
mod upload_tests;
mod usual;
mod versions;

pub use attempt::{Attempt, LearnerRun};
pub use backlog::Backlog;
pub(crate) use backlog::CHUNK_TIME;
pub use checks::{check_name, check_scalars};
pub use entrant::Entrant;
pub use evidence::{Evidence, EvidenceKind, Vocabulary};
pub use examination::{Examination, ModelSource, Rebuilt, rebuild};
pub use examples::{EXAMPLES, Example};
pub use explained::Explained;
pub use families::{Machines, RANDOM_MACHINES};
pub use frozen::{FrozenClass, FrozenInstance, Material};
pub use handout::{Handout, unwritable};
pub use inputs::PlanInputs;
pub use kept::{Keep, KeptModel, MAX_KEPT_BYTES, ModelDetails, NotKept, model_json};
pub use learned::Learned;
pub use log::LogInfo;
pub use machines::{ExampleMachine, MACHINES};
pub use metrics::{
    CORRECT, CPU_SECONDS, LEARNING_RESETS, LEARNING_SYMBOLS, MINING_SECONDS, REFERENCE_STATES,
    ROUNDS, STARTUP_SECONDS, STATES, SYMBOLS, SYMBOLS_UNTIL_CORRECT, TESTING_RESETS,
    TESTING_SYMBOLS, describes_trial,
};
pub use model_set::{ModelSet, UploadedModel};
pub use negatives::warning_on_negatives;
pub use plan::{Plan, Setting, Trial};
pub use row::{Failure, Outcome, Row};
#[cfg(test)]
pub(crate) use runner::all_rows;
pub use runner::{Progress, run, run_chunk, run_from, run_without};
pub use spec::{Limits, MAX_SPEC_BYTES, SPEC_VERSION, Spec};
pub use subject::Subject;
pub use supplied::{Supplied, SystemInfo, content_hash};
pub use system_entry::{DataSetTable, SystemEntry};
pub use tryout::{LearnerTryout, TRYOUT_LIMITS, Tried, Tryout, try_out};
pub use upload::{Upload, UploadInfo};
pub use versions::Versions;
