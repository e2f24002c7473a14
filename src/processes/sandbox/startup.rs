//! Where a job's start-up ends: when it first opens its input.
//!
//! A program cannot have worked on its input before that, so no second run and no help from the
//! program is needed. Only Linux tells of the moment.

use std::os::fd::OwnedFd;
use std::path::Path;
use std::time::Duration;

use nix::unistd::Pid;

/// A file that becomes readable once anyone opens `input`. Linux may have none left to give.
#[cfg(target_os = "linux")]
pub(super) fn watch_opening(input: &Path) -> Option<OwnedFd> {
    use nix::sys::inotify::{AddWatchFlags, InitFlags, Inotify};

    let watcher = Inotify::init(InitFlags::IN_CLOEXEC).ok()?;
    watcher.add_watch(input, AddWatchFlags::IN_OPEN | AddWatchFlags::IN_ONESHOT).ok()?;
    Some(watcher.into())
}

/// The CPU time of these processes and of the children that they have waited for. Their own clocks
/// are much finer than the hundredths of a second in `/proc`.
#[cfg(target_os = "linux")]
pub(super) fn cpu_time_so_far(processes: &[Pid]) -> Option<Duration> {
    let of_process = |&process: &Pid| {
        let own = nix::time::clock_getcpuclockid(process).and_then(|clock| clock.now()).ok()?;
        Some(Duration::from(own) + super::usage::time_of_ended_children(process))
    };
    processes.iter().filter_map(of_process).reduce(|sum, time| sum + time)
}

#[cfg(not(target_os = "linux"))]
pub(super) fn watch_opening(_: &Path) -> Option<OwnedFd> {
    None
}

#[cfg(not(target_os = "linux"))]
pub(super) fn cpu_time_so_far(_: &[Pid]) -> Option<Duration> {
    None
}
