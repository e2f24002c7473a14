//! What a suite consists of.

use serde::Deserialize;

use crate::benchmark::experiment::content_hash;

/// A named set of problems.
#[derive(Debug)]
pub struct Suite {
    pub name: String,
    pub summary: String,
    /// What its authors allow, in whole sentences.
    pub terms: String,
    /// The papers that work on it should cite.
    pub cite: Vec<String>,
    /// A sentence that must stand beside its scores.
    pub caveat: Option<String>,
    pub problems: Vec<Problem>,
}

impl Suite {
    /// Whether it is part of minerbench, and so needs no fetching and may be passed on.
    pub fn is_bundled(&self) -> bool {
        self.files().next().is_none()
    }

    /// All that there is to fetch.
    pub fn files(&self) -> impl Iterator<Item = &PublicFile> {
        self.problems.iter().flat_map(|problem| &problem.files)
    }

    /// The size of a whole download.
    pub fn bytes(&self) -> u64 {
        self.files().map(|file| file.bytes).sum()
    }

    /// The repositories on GitHub that hold its files.
    pub fn repositories(&self) -> Vec<&str> {
        let mut repositories = Vec::from_iter(self.files().map(|file| file.repository.as_str()));
        repositories.sort_unstable();
        repositories.dedup();
        repositories
    }

    /// The command that fetches it, as a message quotes it.
    pub fn fetch_command(&self) -> String {
        format!("`minerbench suite fetch {}`", self.name)
    }
}

/// One subject of a suite.
#[derive(Debug)]
pub struct Problem {
    pub name: String,
    pub kind: ProblemKind,
    /// A bundled problem has its DOT here, and no files.
    pub(super) embedded: Option<&'static str>,
    pub(super) files: Vec<PublicFile>,
}

impl Problem {
    /// What a bundled problem models, and after which standard. Its file starts with that.
    pub fn summary(&self) -> Option<&'static str> {
        self.embedded?.lines().next()?.strip_prefix("// ")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    Automaton,
    Machine,
    /// Given traces, with or without a reference or a test set.
    Traces,
}

impl ProblemKind {
    /// Whether learners, or else miners, can be benchmarked on it.
    pub fn suits(self, learners: bool) -> bool {
        match self {
            Self::Automaton => true,
            Self::Machine => learners,
            Self::Traces => !learners,
        }
    }
}

/// What a file is to its problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Role {
    Train,
    Test,
    Solution,
    Reference,
    /// The weighted automaton that the traces came from. No experiment reads it.
    Model,
}

impl Role {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Train => "train",
            Self::Test => "test",
            Self::Solution => "solution",
            Self::Reference => "reference",
            Self::Model => "model",
        }
    }
}

/// A file of a public suite: where it is published, and what it must be.
#[derive(Debug)]
pub struct PublicFile {
    pub(super) role: Role,
    /// Its path in the folder of suites, such as `pautomac/24.train`.
    pub name: String,
    pub repository: String,
    pub commit: String,
    /// Its path in the repository.
    pub path: String,
    pub bytes: u64,
    pub sha256: String,
}

impl PublicFile {
    /// Says how `content` differs from this file, if it does.
    pub(super) fn check(&self, content: &[u8]) -> Result<(), &'static str> {
        if content.len() as u64 != self.bytes {
            Err("its size is not the published one")
        } else if content_hash(content) != self.sha256 {
            Err("its SHA-256 hash is not the published one")
        } else {
            Ok(())
        }
    }
}
