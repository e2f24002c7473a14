//! Finding the binary that is started again as a supervisor and as a launcher.

use std::path::{Path, PathBuf};

/// The running binary. On Linux that holds even after its file is replaced.
pub fn own_program() -> PathBuf {
    let link = Path::new("/proc/self/exe");
    if link.exists() { link.to_owned() } else { std::env::current_exe().unwrap_or_default() }
}
