//! Suites: named sets of real subjects, which a spec lists as `suite:NAME` or `suite:NAME/PROBLEM`.
//!
//! One [`Suite`] is bundled, and always works. The others are public benchmarks that we may not
//! ship, so only their manifests are embedded. [`fetch`] takes their files from a [`Source`], checks
//! each against the manifest, and puts it in the [`SuiteFolder`]. A [`SuiteProblem`] is read from
//! there into our own JSON, and is then a system like any other. Start reading at `definition.rs`.

mod bundled;
mod catalogue;
mod definition;
mod download;
mod fetching;
mod folder;
mod listing;
mod local_copy;
mod manifest;
mod offer;

pub use catalogue::{SUITES, find};
pub use definition::{Problem, ProblemKind, PublicFile, Suite};
pub use download::{Address, USUAL_ADDRESS};
pub use fetching::{Fetched, Source, fetch};
pub use folder::SuiteFolder;
pub use listing::Listing;
pub use manifest::read_manifest;
