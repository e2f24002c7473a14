//! Suites: named sets of real subjects, which a spec lists as `suite:NAME` or `suite:NAME/PROBLEM`.
//!
//! One [`Suite`] is bundled, and always works. The others are public benchmarks that we may not
//! ship, so only their manifests are embedded. [`fetch`] takes their files from a [`Source`], checks
//! each against the manifest, and puts it in the [`SuiteFolder`]. A [`SuiteProblem`] is read from
//! there into our own JSON, and is then a system like any other. Start reading at `definition.rs`.

mod bundled;
mod catalogue;
mod credit;
mod definition;
mod download;
mod expansion;
mod fetching;
mod folder;
mod listing;
mod local_copy;
mod manifest;
mod offer;
mod problem;
mod starters;

pub use catalogue::{SUITES, find};
pub use credit::{result_notes, terms_text};
pub use definition::{Problem, Suite};
#[cfg(feature = "internals")]
pub use definition::{ProblemKind, PublicFile};
pub use download::{Address, USUAL_ADDRESS};
pub use expansion::{check_expanded, expand, problems_in, usable_problems};
pub use fetching::{Fetched, Source, fetch};
pub use folder::SuiteFolder;
pub use listing::Listing;
#[cfg(feature = "internals")]
pub use manifest::read_manifest;
pub use problem::{PREFIX, SuiteProblem};
pub use starters::starter;
