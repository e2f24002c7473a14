//! Event-B machines, read from Rodin's files or the text notation, and executed over a finite scope.
//!
//! ```
//! use minerbench::Budget;
//! use minerbench::internals::eventb::{Instance, Project, Scope, Unfolding, example_files};
//!
//! let (project, budget) = (Project::read(&example_files())?, Budget::unlimited());
//! let instance = Instance::new(&project, Some("M0"), &Scope::default(), &budget)?;
//! // The empty sequence, one of length 1, and three of length 2.
//! assert_eq!(Unfolding::new(&instance, 2, &budget)?.sequence_count(), 5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod building;
mod carriers;
mod checking;
mod constants;
mod disk;
mod execution;
mod exploration;
mod instance;
mod lowering;
mod model;
mod names;
mod obligations;
mod project;
mod replay;
mod runs;
mod scope;
mod source;
mod stack;
#[cfg(test)]
mod tests;
mod thresholds;
mod unfolding;
mod variants;

pub use instance::Instance;
pub use project::{MachineOutline, Project};
pub use replay::Replay;
pub use runs::{Bindings, Finding, FindingKind, Run, Step};
pub use scope::{Scope, ScopeReport, SetReport};
pub use source::is_component;
pub use unfolding::{Unfolding, whole_automaton};

use crate::base::archive::NamedFile;
use crate::base::budget::Exhausted;
use crate::base::diagnostic::Diagnostic;

/// BepiColombo's telecommands, and a refinement.
pub fn example_files() -> Vec<NamedFile> {
    vec![NamedFile::new(
        "bepicolombo.eventb",
        include_str!("../../../examples/eventb/bepicolombo.eventb"),
    )]
}

/// Why there is no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    #[error(transparent)]
    Refused(#[from] Diagnostic),
    /// The budget ran out. The text says what was being done.
    #[error("{0} while {1}")]
    Exhausted(Exhausted, &'static str),
}

impl From<Exhausted> for ModelError {
    fn from(reason: Exhausted) -> Self {
        Self::Exhausted(reason, "following the machine's states; try a smaller bound or scope")
    }
}

type Result<T> = std::result::Result<T, ModelError>;
