//! Writing a file whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// How the name of a draft starts. A command that is killed may leave one behind.
pub(super) const DRAFT_PREFIX: &str = ".minerbench-draft-";
/// How many symbolic links are followed, which is as many as Linux follows.
const MAX_LINKS: usize = 40;

/// The new content of a file, which stays as it is until [`Draft::commit`].
pub(super) enum Draft {
    /// A whole file beside the target, which takes its place.
    Beside { draft: TempPath, target: PathBuf },
    /// For a file that may be changed but not replaced.
    InPlace { content: Vec<u8>, target: PathBuf },
    /// For a pipe, a device or a file descriptor such as `/dev/stdout`.
    Stream { content: Vec<u8>, target: PathBuf },
}

impl Draft {
    pub fn new(path: &Path, content: &[u8], prefix: &str) -> io::Result<Self> {
        let old = match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            found => Some(found?),
        };
        let is_stream = old.as_ref().is_some_and(|old| !old.is_file() && !old.is_dir());
        let Some(target) = end_of_links(path)?.filter(|_| !is_stream) else {
            return Ok(Self::Stream { content: content.to_vec(), target: path.to_owned() });
        };
        if old.is_some() {
            // Renaming alone would also replace a file that is write-protected.
            File::options().append(true).open(&target)?;
        }
        match write_beside(&target, content, prefix, old.as_ref()) {
            Ok(draft) => Ok(Self::Beside { draft, target }),
            Err(error) if old.is_some() && cannot_replace(&error) => {
                Ok(Self::InPlace { content: content.to_vec(), target })
            }
            Err(error) => Err(error),
        }
    }

    pub fn commit(self) -> io::Result<()> {
        match self {
            Self::Beside { draft, target } => match draft.persist(&target) {
                Err(failed) if cannot_replace(&failed.error) => {
                    write_in_place(&target, &fs::read(&failed.path)?)
                }
                renamed => Ok(renamed?),
            },
            Self::InPlace { content, target } => write_in_place(&target, &content),
            Self::Stream { content, target } => write_stream(&target, &content),
        }
    }
}

/// The file that symbolic links lead to, which need not exist. `None` for a file descriptor.
fn end_of_links(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let folder = fs::canonicalize(path.parent().unwrap_or(&path))?;
        if folder.starts_with("/proc") || folder.starts_with("/dev/fd") {
            return Ok(None);
        } else if !path.is_symlink() {
            return Ok(Some(path));
        }
        path = folder.join(fs::read_link(&path)?);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

fn write_beside(
    target: &Path,
    content: &[u8],
    prefix: &str,
    old: Option<&Metadata>,
) -> io::Result<TempPath> {
    // Unlike the usual temporary file, this one gets the permissions of any new file.
    let draft = tempfile::Builder::new()
        .prefix(prefix)
        .make_in(target.parent().unwrap_or(target), |path| File::create_new(path))?;
    let (mut file, path) = draft.into_parts();
    if let Some(old) = old {
        keep_owner(&file, old);
        // Some file systems have no permissions to set.
        _ = file.set_permissions(old.permissions());
    }
    file.write_all(content)?;
    if old.is_some() {
        // A power cut must not leave an empty file in place of the old one.
        file.sync_all()?;
    }
    // A network file system reports a full disk only when the file is closed.
    #[cfg(unix)]
    nix::unistd::close(file)?;
    Ok(path)
}

/// Gives the new file the owner and group of the old one, as far as this user may.
fn keep_owner(_file: &File, _old: &Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        _ = fchown(_file, None, Some(_old.gid()));
        _ = fchown(_file, Some(_old.uid()), None);
    }
}

/// The folder is closed to this user, or the file is mounted on its own, as into a container.
fn cannot_replace(error: &io::Error) -> bool {
    use ErrorKind::{PermissionDenied, ReadOnlyFilesystem, ResourceBusy};
    matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem | ResourceBusy)
}

fn write_in_place(target: &Path, content: &[u8]) -> io::Result<()> {
    let old = fs::read(target)?;
    fs::write(target, content).inspect_err(|_| _ = fs::write(target, old))
}

fn write_stream(target: &Path, content: &[u8]) -> io::Result<()> {
    // Opened anew, a file behind standard output would be overwritten by what is printed next.
    let written = match is_standard_output(target) {
        true => io::stdout().write_all(content).and_then(|()| io::stdout().flush()),
        false => File::options().append(true).open(target)?.write_all(content),
    };
    // A reader such as `head` has seen enough.
    written.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

#[cfg(unix)]
fn is_standard_output(path: &Path) -> bool {
    use std::os::fd::AsFd;
    let output = io::stdout().as_fd().try_clone_to_owned();
    output.is_ok_and(|output| is_at(&File::from(output), path))
}

#[cfg(not(unix))]
fn is_standard_output(_: &Path) -> bool {
    false
}

/// Whether `path` leads to this open file.
#[cfg(unix)]
pub(super) fn is_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |found: io::Result<Metadata>| found.ok().map(|it| (it.dev(), it.ino()));
    identity(fs::metadata(path)).is_some_and(|found| Some(found) == identity(file.metadata()))
}

#[cfg(not(unix))]
pub(super) fn is_at(_: &File, path: &Path) -> bool {
    path.exists()
}
