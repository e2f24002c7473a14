//! One problem of a suite as a system of an experiment.

use std::fmt;

use super::catalogue::find;
use super::definition::{Problem, Role, Suite};
use super::folder::SuiteFolder;
use crate::base::archive::NamedFile;
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::experiment::{Supplied, SystemEntry};
use crate::models::formats::{DataSetFiles, Target};

/// An entry of `systems` that starts with this names a suite, or one of its problems.
pub const PREFIX: &str = "suite:";

/// It displays as a spec names it: `suite:NAME/PROBLEM`.
#[derive(Clone, Copy, Debug)]
pub struct SuiteProblem {
    pub suite: &'static Suite,
    pub problem: &'static Problem,
}

impl SuiteProblem {
    /// The problem that an entry names, if it names exactly one.
    pub fn named(entry: &SystemEntry) -> Option<Self> {
        let (suite, name) = entry.as_name()?.strip_prefix(PREFIX)?.split_once('/')?;
        let suite = find(suite).ok()?;
        let problem = suite.problems.iter().find(|problem| problem.name == name)?;
        Some(Self { suite, problem })
    }

    /// What results call it. A number alone would not say which suite it is of.
    pub fn label(self) -> String {
        match self.problem.name.parse::<u32>() {
            Ok(number) => format!("{}/{number}", self.suite.name),
            Err(_) => self.problem.name.clone(),
        }
    }

    /// Fails with the command that fetches it, if the folder lacks it.
    pub(super) fn require_in(self, folder: &SuiteFolder) -> Result<(), Diagnostic> {
        let command = self.suite.fetch_command();
        let missing = || {
            Diagnostic::new(format!(
                "`{self}` has not been fetched, or a file of it has changed since; run {command}"
            ))
        };
        folder.has(self.problem).then_some(()).ok_or_else(missing)
    }

    /// The system with its JSON. Each of its files is checked against its hash.
    pub fn load(self, folder: &SuiteFolder) -> Result<(Supplied, String), Diagnostic> {
        let json = self.json(folder)?;
        let system = Supplied::from_json(&self.label(), &json);
        Ok((system.map_err(|error| error.in_file(self))?, json))
    }

    /// It in our own JSON. The reader's warnings are dropped, since they are about published
    /// files that a user cannot mend. The manual says how each suite is read.
    pub fn json(self, folder: &SuiteFolder) -> Result<String, Diagnostic> {
        self.require_in(folder)?;
        let embedded = self.problem.embedded.map(|dot| NamedFile::new(self.to_string(), dot));
        let files = DataSetFiles {
            traces: self.file(Role::Train, folder)?,
            reference: embedded.or(self.file(Role::Reference, folder)?),
            test: self.file(Role::Test, folder)?,
            solution: self.file(Role::Solution, folder)?,
            ..DataSetFiles::default()
        };
        files.read()?.write(Target::Json)
    }

    fn file(self, role: Role, folder: &SuiteFolder) -> Result<Option<NamedFile>, Diagnostic> {
        let Some(file) = self.problem.files.iter().find(|file| file.role == role) else {
            return Ok(None);
        };
        // The error has no path, since a server's users see it too.
        let content = folder.read(file).map_err(|error| {
            let command = self.suite.fetch_command();
            Diagnostic::new(format!("{}: {}; {command} mends it", file.name, error.message))
        })?;
        Ok(Some(NamedFile::new(&file.name, content)))
    }
}

impl fmt::Display for SuiteProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{PREFIX}{}/{}", self.suite.name, self.problem.name)
    }
}
