//! A suite as `suite list`, the API and the page of suites show it.

use serde::Serialize;
use utoipa::ToSchema;

use super::definition::Suite;
use super::folder::SuiteFolder;
use crate::base::diagnostic::counted;

/// A suite, and how much of it can be used here.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = Suite)]
pub struct Listing {
    pub name: String,
    pub summary: String,
    /// Whether it is part of minerbench, and needs no fetching.
    pub bundled: bool,
    /// The number of problems in the whole suite.
    pub problems: usize,
    /// The names of the problems that are here.
    pub available: Vec<String>,
    /// The size of a whole download.
    pub bytes: u64,
    /// The repositories on GitHub that hold its files.
    pub repositories: Vec<String>,
    pub terms: String,
    /// The papers that work on it should cite.
    pub cite: Vec<String>,
    /// What must be said of its scores.
    pub caveat: Option<String>,
}

impl Listing {
    pub fn new(suite: &Suite, folder: &SuiteFolder) -> Self {
        Self {
            name: suite.name.clone(),
            summary: suite.summary.clone(),
            bundled: suite.is_bundled(),
            problems: suite.problems.len(),
            available: folder.problems_of(suite).iter().map(|it| it.name.clone()).collect(),
            bytes: suite.bytes(),
            repositories: suite.repositories().into_iter().map(str::to_owned).collect(),
            terms: suite.terms.clone(),
            cite: suite.cite.clone(),
            caveat: suite.caveat.clone(),
        }
    }

    pub fn is_whole(&self) -> bool {
        self.available.len() == self.problems
    }

    /// Such as `40 of 100 problems`.
    pub fn state(&self) -> String {
        let all = counted(self.problems, "problem");
        match self.available.len() {
            0 => format!("{all}, not fetched"),
            _ if self.bundled => format!("{all}, bundled"),
            _ if self.is_whole() => format!("all {all}"),
            some => format!("{some} of {all}"),
        }
    }
}
