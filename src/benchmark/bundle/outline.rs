//! What tells one experiment from another.

use std::collections::BTreeSet;

use super::index::Index;
use super::{Bundle, Inputs};
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::experiment::Plan;

/// An experiment without its inputs and results: its spec, its versions and the hashes of its inputs.
#[derive(Debug)]
pub struct Outline {
    /// Enough to report on it, but not to run it.
    pub plan: Plan,
    /// The version of minerbench that runs or ran it.
    release: String,
}

impl From<Bundle> for Outline {
    fn from(bundle: Bundle) -> Self {
        Self { plan: bundle.plan, release: bundle.packed_by }
    }
}

impl Outline {
    pub fn new(plan: &Plan) -> Result<Self, Diagnostic> {
        Self::from_index(Index::new(plan, &Inputs::default()))
    }

    pub fn parse(json: &[u8]) -> Result<Self, Diagnostic> {
        Self::from_index(Index::parse(json)?)
    }

    fn from_index(index: Index) -> Result<Self, Diagnostic> {
        Ok(Self { plan: index.plan()?, release: index.minerbench })
    }

    pub fn to_json(&self) -> Result<Vec<u8>, Diagnostic> {
        let index = Index::new(&self.plan, &Inputs::default());
        serde_json::to_vec_pretty(&index).map_err(|error| Diagnostic::new(error.to_string()))
    }

    /// What this is an experiment on or with, as seen from `other`. `None` if they are the same
    /// experiment, however their specs are spelled and wherever their systems' files are.
    pub fn difference(&self, other: &Self) -> Option<&'static str> {
        let both = [&self.plan, &other.plan];
        let systems =
            both.map(|plan| Vec::from_iter(plan.systems().map(|it| (&it.name, &it.hash))));
        let miners = both.map(|plan| {
            BTreeSet::from_iter(plan.own_miners().iter().map(|it| &it.info.version.hash))
        });
        let uploads =
            both.map(|plan| Vec::from_iter(plan.uploads().iter().map(|it| &it.info.hash)));
        if systems[0] != systems[1] {
            Some("another experiment, whose systems have other names or contents")
        } else if miners[0] != miners[1] {
            Some("another experiment, whose commands or their files differ")
        } else if uploads[0] != uploads[1] {
            Some("another experiment, whose uploaded models differ")
        } else if self.plan.complete_spec() != other.plan.complete_spec() {
            Some("another experiment, whose spec differs")
        } else if self.plan.versions() != other.plan.versions() {
            Some("another experiment, made by another version of a generator, miner or measure")
        } else {
            None
        }
    }

    /// Whether the rows of the two may stand in one file. Rows name things as the spec spells them.
    pub fn gives_same_rows_as(&self, other: &Self) -> bool {
        self.difference(other).is_none()
            && self.plan.spec() == other.plan.spec()
            && self.release == other.release
    }
}
