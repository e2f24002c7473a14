//! Learn and test: the cover automaton of an Event-B machine, and test suites made from it.
//!
//! ```
//! use minerbench::Budget;
//! use minerbench::internals::cover::{Request, cover};
//! use minerbench::internals::eventb::{Project, example_files};
//!
//! let (project, mut request) = (Project::read(&example_files())?, Request::default());
//! request.machine = Some("M0".to_owned());
//! request.scope.add_set("TC=4")?;
//! let result = cover(&project, &request, None, &Budget::unlimited())?;
//! assert_eq!((result.summary.states, result.summary.feasible_sequences), (7, 30));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod conformance;
mod coverage;
mod gate;
mod nsga;
mod replay;
mod request;
mod result;
mod study;
mod suites;
mod system;
mod table;
#[cfg(test)]
mod tests;
pub mod wording;

pub use replay::{DEFAULT_REFUSAL, Mismatch, SuiteReport, replay_live, replay_on_machine};
pub use request::Request;
pub use result::{Cover, Summary, cover};
pub use suites::{Coverage, Front, Point, Suite, SuiteName, Test};
pub use system::system;
pub use table::Table;

use crate::formal::eventb::ModelError;
use crate::learning::LearnError;
use crate::models::automata::Symbol;

type Word = Vec<Symbol>;
type Result<T> = std::result::Result<T, ModelError>;

impl From<LearnError> for ModelError {
    fn from(error: LearnError) -> Self {
        match error {
            LearnError::Exhausted(reason) => {
                Self::Exhausted(reason, "learning; try a smaller bound")
            }
            other => crate::base::diagnostic::Diagnostic::new(other.to_string()).into(),
        }
    }
}

/// The version of the JSON of tables, suites and results.
const FORMAT_VERSION: u32 = 1;

/// Reads one of those, which says what it is in its `format`.
fn read_json<T: serde::de::DeserializeOwned>(
    text: &str,
    kind: &str,
) -> std::result::Result<T, crate::base::diagnostic::Diagnostic> {
    #[derive(serde::Deserialize)]
    struct Heading {
        format: Option<String>,
        version: Option<u32>,
    }
    let refuse = |message: String| Err(crate::base::diagnostic::Diagnostic::new(message));
    match crate::models::formats::json::parse(text)? {
        Heading { format: Some(format), version: Some(version) } if format == kind => match version
        {
            FORMAT_VERSION => crate::models::formats::json::parse(text),
            _ => refuse(format!(
                "it has version {version}, and this minerbench reads {FORMAT_VERSION}; upgrade to open it"
            )),
        },
        _ => refuse(format!(
            "expected a file whose `format` is `{kind}`, as `cover --out` writes it"
        )),
    }
}
