//! A folder whose files belong together. One command at a time writes it, and replaces them as a set.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::draft::{Draft, is_at};
use super::output::{cannot_write, create_folder, note, warn};
use crate::base::diagnostic::Diagnostic;

const LOCK_FILE: &str = ".minerbench-lock";
/// Only the holder of the lock writes such drafts, so any that it finds are a killed command's.
const DRAFT_PREFIX: &str = ".minerbench-draft-locked-";

/// It is locked until it is dropped, or the process ends.
pub(super) struct OutFolder {
    path: PathBuf,
    drafts: Vec<(String, Draft)>,
    _lock: File,
}

impl OutFolder {
    /// Makes the folder if it is missing.
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        create_folder(path)?;
        let folder = Self { path: path.to_owned(), drafts: Vec::new(), _lock: lock(path)? };
        for name in folder.names().filter(|name| name.starts_with(DRAFT_PREFIX)) {
            folder.remove(&name)?;
        }
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn has(&self, name: &str) -> bool {
        self.path.join(name).exists()
    }

    /// Lists the names of all that is in the folder.
    pub fn names(&self) -> impl Iterator<Item = String> + use<> {
        let entries = fs::read_dir(&self.path).into_iter().flatten();
        entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok())
    }

    /// The file changes only at [`OutFolder::commit`].
    pub fn add(&mut self, name: &str, content: impl AsRef<[u8]>) -> Result<(), Diagnostic> {
        let path = self.path.join(name);
        path.parent().map_or(Ok(()), create_folder)?;
        let draft =
            Draft::new(&path, content.as_ref(), DRAFT_PREFIX).map_err(cannot_write(&path))?;
        self.drafts.push((name.to_owned(), draft));
        Ok(())
    }

    /// Puts the added files in place, and removes those among `earlier` that were not added.
    /// Gives the names of the files that it removed.
    pub fn commit(
        &mut self,
        earlier: impl IntoIterator<Item = String>,
    ) -> Result<Vec<String>, Diagnostic> {
        let added: HashSet<&String> = self.drafts.iter().map(|(name, _)| name).collect();
        let mut removed = Vec::new();
        for name in earlier {
            if !added.contains(&name) && self.remove(&name)? {
                removed.push(name);
            }
        }
        for (name, draft) in self.drafts.drain(..) {
            draft.commit().map_err(cannot_write(&self.path.join(name)))?;
        }
        Ok(removed)
    }

    /// Gives whether there was such a file.
    pub fn remove(&self, name: &str) -> Result<bool, Diagnostic> {
        let path = self.path.join(name);
        let is_file = path.is_file();
        if is_file {
            fs::remove_file(&path).map_err(cannot_write(&path))?;
        }
        Ok(is_file)
    }

    pub fn note_removed(&self, names: &[String]) {
        if let Some(first) = names.iter().min() {
            let folder = self.path.display();
            let count = names.len();
            note(format_args!(
                "Removed output of an earlier command from {folder}: {first} ({count} in all)."
            ));
        }
    }
}

impl Drop for OutFolder {
    fn drop(&mut self) {
        _ = fs::remove_file(self.path.join(LOCK_FILE));
    }
}

fn lock(folder: &Path) -> Result<File, Diagnostic> {
    let path = folder.join(LOCK_FILE);
    loop {
        let file = File::options().append(true).create(true).open(&path);
        let file = file.map_err(cannot_write(folder))?;
        match file.try_lock() {
            Ok(()) if is_at(&file, &path) => return Ok(file),
            // Its last holder has removed it since it was opened.
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                let cause = "another minerbench command is writing to this folder; \
                             wait for it, or choose another folder";
                return Err(Diagnostic::new(cause).in_file(folder.display()));
            }
            Err(TryLockError::Error(error)) if error.kind() == ErrorKind::Unsupported => {
                warn(format_args!(
                    "{} cannot be locked; start no second command on it",
                    folder.display()
                ));
                return Ok(file);
            }
            Err(TryLockError::Error(error)) => return Err(cannot_write(folder)(error)),
        }
    }
}
