//! What a job may use, and what it is kept from.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::base::budget::MEGABYTE;

/// The most that a job may print.
pub const MAX_LOG_BYTES: usize = 16 * MEGABYTE;
/// The most that a job may keep in its scratch folder, with the deleted files that it still holds.
pub const MAX_SCRATCH_BYTES: usize = 128 * MEGABYTE;
pub const MAX_SCRATCH_FILES: usize = 1000;
/// The longest line that a job may say in a [`Conversation`].
pub const MAX_LINE_BYTES: usize = 4 * MEGABYTE;
/// Threads and processes together.
pub const MAX_THREADS: usize = 256;

/// What every dynamically linked program may need.
pub(super) const SYSTEM_FILES: [&str; 16] = [
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/usr/share/zoneinfo",
    "/etc/ld.so.cache",
    "/etc/mime.types",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/self",
    "/proc/stat",
    "/sys/devices/system/cpu",
];

/// What a program is kept from. The limits hold at every level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub enum Confinement {
    /// No network, no other processes, and no files but those it was given.
    #[serde(rename = "landlock+seccomp")]
    Full,
    /// Only the caller's environment variables, and root's powers.
    #[serde(rename = "trusted")]
    Trusted,
    /// Nothing: it is the user's own command.
    #[serde(rename = "local")]
    Local,
}

impl fmt::Display for Confinement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The folder, among those that a confined job with `readable` can read, that holds `path`.
pub fn exposing<'a>(readable: &'a [PathBuf], path: &Path) -> Option<&'a Path> {
    // It may not have been made yet.
    let path =
        std::path::absolute(path).ok()?.ancestors().find_map(|part| part.canonicalize().ok())?;
    let mut open = readable.iter().map(PathBuf::as_path).chain(SYSTEM_FILES.iter().map(Path::new));
    open.find(|open| open.canonicalize().is_ok_and(|open| path.starts_with(open)))
}
