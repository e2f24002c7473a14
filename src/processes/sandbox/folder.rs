//! Temporary folders for jobs.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::Confinement;

const PREFIX: &str = "minerbench-jobs-";
const LOCK: &str = "lock";

/// It is removed, with all that it holds, when it is dropped.
#[derive(Debug)]
pub struct Folder(PathBuf);

impl Folder {
    fn new(parent: &Path, prefix: &str) -> io::Result<Self> {
        Ok(Self(tempfile::Builder::new().prefix(prefix).rand_bytes(12).tempdir_in(parent)?.keep()))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Adds a file that jobs may read and run. `path` is relative, and stays inside.
    pub fn add(&self, path: &str, bytes: &[u8]) -> io::Result<PathBuf> {
        let file = self.0.join(path);
        fs::create_dir_all(file.parent().unwrap_or(&self.0))?;
        fs::write(&file, bytes)?;
        let mut made = file.ancestors().take_while(|&made| made != self.0);
        made.try_for_each(|made| set_access(made, 0o755, None))?;
        Ok(file)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if fs::remove_dir_all(&self.0).is_err() {
            open_up(&self.0);
            fs::remove_dir_all(&self.0).ok();
        }
    }
}

/// A job may have made folders that their owner cannot list.
fn open_up(folder: &Path) {
    set_access(folder, 0o700, None).ok();
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let inner: Vec<_> = entries
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
        .map(|entry| entry.path())
        .collect();
    inner.iter().for_each(|inner| open_up(inner));
}

/// The folder that holds all others of one sandbox, closed to the machine's other users.
#[derive(Debug)]
pub(super) struct Root {
    folder: Folder,
    /// Shows that the folder is in use. The system releases it however the process ends.
    _lock: File,
    /// systemd leaves a locked folder alone when it clears out old temporary files.
    _folder_lock: Option<File>,
    guest: Option<u32>,
}

impl Root {
    pub fn new(confinement: Confinement) -> io::Result<Self> {
        let temporary = std::env::temp_dir().canonicalize()?;
        let folder = Folder::new(&temporary, PREFIX)?;
        let guest = guest(confinement);
        set_access(folder.path(), if guest.is_some() { 0o710 } else { 0o700 }, None)?;
        #[cfg(unix)]
        std::os::unix::fs::chown(folder.path(), None, guest)?;
        // It gets its name once it is held, or another process could take it for abandoned.
        let unnamed = folder.path().join("new");
        let lock = File::create(&unnamed)?;
        lock.lock()?;
        fs::rename(unnamed, folder.path().join(LOCK))?;
        remove_abandoned(&temporary, folder.path());
        let folder_lock = File::open(folder.path()).ok().filter(|open| open.try_lock().is_ok());
        Ok(Self { folder, _lock: lock, _folder_lock: folder_lock, guest })
    }

    pub fn folder(&self) -> io::Result<Folder> {
        let folder = Folder::new(self.folder.path(), "files-")?;
        set_access(folder.path(), 0o755, None).map(|()| folder)
    }

    pub fn scratch(&self) -> io::Result<Folder> {
        let folder = Folder::new(self.folder.path(), "scratch-")?;
        set_access(folder.path(), 0o700, self.guest).map(|()| folder)
    }
}

/// Removes what this user's killed processes left behind.
fn remove_abandoned(temporary: &Path, own: &Path) {
    for entry in fs::read_dir(temporary).into_iter().flatten().flatten() {
        let path = entry.path();
        if entry.file_name().to_string_lossy().starts_with(PREFIX)
            && path != own
            && is_folder_of_same_owner(&path, own)
            && File::open(path.join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok())
        {
            drop(Folder(path));
        }
    }
}

#[cfg(unix)]
pub(super) use unix::guest;
#[cfg(unix)]
use unix::{is_folder_of_same_owner, set_access};

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

    use super::*;

    const NOBODY: u32 = 65_534;

    /// The user and group that jobs run as, if not the caller's. Limits do not bind root.
    pub fn guest(confinement: Confinement) -> Option<u32> {
        (confinement != Confinement::Local && nix::unistd::geteuid().is_root()).then_some(NOBODY)
    }

    pub fn set_access(path: &Path, mode: u32, owner: Option<u32>) -> io::Result<()> {
        fs::set_permissions(path, fs::Permissions::from_mode(mode))?;
        owner.map_or(Ok(()), |_| chown(path, owner, owner))
    }

    pub fn is_folder_of_same_owner(path: &Path, other: &Path) -> bool {
        let owner = |path| {
            fs::symlink_metadata(path).ok().filter(|found| found.is_dir()).map(|found| found.uid())
        };
        owner(path) == owner(other)
    }
}

#[cfg(not(unix))]
fn guest(_: Confinement) -> Option<u32> {
    None
}

#[cfg(not(unix))]
fn set_access(_: &Path, _: u32, _: Option<u32>) -> io::Result<()> {
    Ok(())
}

#[cfg(not(unix))]
fn is_folder_of_same_owner(_: &Path, _: &Path) -> bool {
    false
}
