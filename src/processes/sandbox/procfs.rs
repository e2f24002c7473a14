//! What `/proc` shows of a process. Where there is no `/proc`, it shows nothing.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use nix::unistd::{Pid, SysconfVar, sysconf};

pub(super) fn setting(name: SysconfVar, usual: usize) -> usize {
    sysconf(name).ok().flatten().map_or(usual, |value| value as usize)
}

pub(super) fn page_size() -> usize {
    setting(SysconfVar::PAGE_SIZE, 4096)
}

/// The fields of a process's `stat`.
pub(super) struct Status(Vec<usize>);

impl Status {
    pub fn of(process: Pid) -> Self {
        let status = fs::read(format!("/proc/{process}/stat")).unwrap_or_default();
        Self::parse(&String::from_utf8_lossy(&status))
    }

    pub fn parse(status: &str) -> Self {
        // The second field is the program's name in brackets, and may hold anything.
        let fields = status.rsplit(')').next().unwrap_or_default().split_whitespace();
        Self(fields.map(|text| text.parse().unwrap_or(0)).collect())
    }

    /// The fields are numbered as in proc_pid_stat(5).
    pub fn field(&self, number: usize) -> usize {
        self.0.get(number - 3).copied().unwrap_or(0)
    }
}

/// A process, seen through a thread that is still running. The process's own folder shows neither
/// memory nor files once its first thread has ended.
pub(super) struct Thread(PathBuf);

impl Thread {
    pub fn of(process: Pid) -> Option<Self> {
        let threads = fs::read_dir(format!("/proc/{process}/task")).ok()?.flatten();
        let has_memory = |thread: &Self| {
            thread.text("statm").is_some_and(|sizes| !sizes.is_empty() && !sizes.starts_with("0 "))
        };
        threads.map(|thread| Self(Path::new("/proc").join(thread.file_name()))).find(has_memory)
    }

    pub fn text(&self, name: &str) -> Option<String> {
        Some(String::from_utf8_lossy(&fs::read(self.0.join(name)).ok()?).into_owned())
    }

    /// A link to each file that the process has open.
    pub fn open_files(&self) -> impl Iterator<Item = PathBuf> + use<> {
        fs::read_dir(self.0.join("fd")).into_iter().flatten().flatten().map(|link| link.path())
    }

    /// A link to the file that the process runs.
    pub fn program(&self) -> PathBuf {
        self.0.join("exe")
    }

    /// Linux hides the files of a process that runs a program which it may not read.
    pub fn is_hidden(&self) -> bool {
        let errors = [fs::read_link(self.program()).err(), fs::read_dir(self.0.join("fd")).err()];
        errors.iter().flatten().any(|error| error.kind() == ErrorKind::PermissionDenied)
    }
}

/// The number after `name` in a file that has one name and number a line.
pub(super) fn number_after(name: &str, text: &str) -> Option<u64> {
    let rest = text.lines().find_map(|line| line.strip_prefix(name))?;
    rest.split_whitespace().next()?.parse().ok()
}

#[cfg(target_os = "linux")]
pub(super) fn can_list_descendants() -> bool {
    Path::new("/proc/thread-self/children").exists()
}

/// The processes below this one.
pub(super) fn descendants() -> Vec<Pid> {
    let mut found = vec![Pid::this()];
    let mut visited = 0;
    while let Some(&process) = found.get(visited) {
        visited += 1;
        for thread in fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten()
        {
            let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
            found.extend(
                children.split_whitespace().filter_map(|id| id.parse().ok()).map(Pid::from_raw),
            );
        }
    }
    found.split_off(1)
}
