//! The folder that fetched suites are kept in.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::definition::{Problem, PublicFile, Role, Suite};
use crate::base::diagnostic::Diagnostic;
use crate::models::formats::load;

const FOLDER_VARIABLE: &str = "MINERBENCH_SUITES";
const LOCK_FILE: &str = ".lock";
/// Only the holder of the lock writes it, so one name is enough.
const DRAFT_FILE: &str = ".draft";

/// It has a folder for each suite, in which a file gets its name only once it is whole and checked.
#[derive(Clone, Debug)]
pub struct SuiteFolder(PathBuf);

impl SuiteFolder {
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// The one that all of a user's commands and servers share, wherever they are started.
    pub fn usual() -> Self {
        let variable = |name| std::env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from);
        let below_home = || Some(std::env::home_dir()?.join(".local/share"));
        let data = variable("XDG_DATA_HOME").or_else(below_home).unwrap_or_default();
        Self::at(variable(FOLDER_VARIABLE).unwrap_or_else(|| data.join("minerbench/suites")))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Whether all that an experiment needs of a problem is here. To be quick, this goes by the
    /// files' sizes. Their hashes are checked whenever they are read.
    pub fn has(&self, problem: &Problem) -> bool {
        let is_here = |file: &PublicFile| {
            fs::metadata(self.0.join(&file.name)).is_ok_and(|found| found.len() == file.bytes)
        };
        problem.files.iter().filter(|file| file.role != Role::Model).all(is_here)
    }

    /// The problems of a suite that can be used.
    pub fn problems_of<'a>(&self, suite: &'a Suite) -> Vec<&'a Problem> {
        suite.problems.iter().filter(|problem| self.has(problem)).collect()
    }

    /// A file's content, if it is the published one.
    pub(super) fn read(&self, file: &PublicFile) -> Result<Vec<u8>, Diagnostic> {
        let path = self.0.join(&file.name);
        let content = load(&path, file.bytes as usize)?;
        file.check(&content).map_err(|cause| Diagnostic::new(cause).in_file(path.display()))?;
        Ok(content)
    }

    /// Keeps other fetches of the suite out, until the result is dropped or the process ends.
    pub(super) fn lock(&self, suite: &Suite) -> Result<LockedSuite<'_>, Diagnostic> {
        let own = self.0.join(&suite.name);
        let opened = fs::create_dir_all(&own).and_then(|()| File::create(own.join(LOCK_FILE)));
        let lock = opened.map_err(cannot_write(&own))?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::Error(error)) => return Err(cannot_write(&own)(error)),
            Err(TryLockError::WouldBlock) => {
                let message = format!("another fetch of `{}` is running; wait for it", suite.name);
                return Err(Diagnostic::new(message));
            }
        }
        let draft = own.join(DRAFT_FILE);
        remove(&draft)?;
        Ok(LockedSuite { folder: self, draft, _lock: lock })
    }
}

/// The right to change one suite's files.
pub(super) struct LockedSuite<'a> {
    folder: &'a SuiteFolder,
    draft: PathBuf,
    _lock: File,
}

impl LockedSuite<'_> {
    /// Writes content that has been checked, whole or not at all.
    pub fn add(&self, file: &PublicFile, content: &[u8]) -> Result<(), Diagnostic> {
        let path = self.folder.0.join(&file.name);
        let write = || {
            let mut draft = File::create(&self.draft)?;
            draft.write_all(content)?;
            draft.sync_all()?;
            fs::rename(&self.draft, &path)
        };
        write().inspect_err(|_| _ = fs::remove_file(&self.draft)).map_err(cannot_write(&path))
    }

    pub fn remove(&self, file: &PublicFile) -> Result<(), Diagnostic> {
        remove(&self.folder.0.join(&file.name))
    }
}

fn remove(path: &Path) -> Result<(), Diagnostic> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(cannot_write(path)(error)),
        _ => Ok(()),
    }
}

fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Diagnostic {
    move |error| {
        let message = format!("cannot write it: {error}; {FOLDER_VARIABLE} names another folder");
        Diagnostic::new(message).in_file(path.display())
    }
}
