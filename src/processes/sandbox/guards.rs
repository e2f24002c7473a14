//! Confining this process on Linux, and checking that it worked.

use std::error::Error;
use std::fs;
use std::io::ErrorKind;
use std::os::fd::RawFd;
use std::os::unix::net::UnixDatagram;
use std::path::Path;
use std::process::Command;

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus,
    path_beneath_rules,
};

use super::{Job, SYSTEM_FILES, syscalls};

/// The first version is enough, since seccomp stops what the later ones add.
const NEWEST_RIGHTS: ABI = ABI::V5;

pub(super) fn apply(job: &Job) -> Result<(), Box<dyn Error>> {
    let all = AccessFs::from_all(NEWEST_RIGHTS);
    let read = AccessFs::from_read(NEWEST_RIGHTS);
    let special = AccessFs::MakeSym
        | AccessFs::MakeFifo
        | AccessFs::MakeSock
        | AccessFs::MakeChar
        | AccessFs::MakeBlock;
    let status = Ruleset::default()
        .handle_access(all)?
        .create()?
        .add_rules(path_beneath_rules(SYSTEM_FILES, read))?
        .add_rules(path_beneath_rules(&job.readable, read))?
        .add_rules(path_beneath_rules([Path::new("/dev/null"), &job.scratch], all & !special))?
        .restrict_self()?;
    if status.ruleset == RulesetStatus::NotEnforced {
        return Err(
            "Landlock is not available; it needs Linux 5.13 or later, with Landlock switched on"
                .into(),
        );
    }
    syscalls::restrict().map_err(|error| format!("seccomp is not available: {error}").into())
}

/// Landlock does not look at files that are open already, such as one left by whoever started
/// the server.
pub(super) fn close_inherited_files() -> Result<(), Box<dyn Error>> {
    let names = fs::read_dir("/proc/self/fd")
        .map_err(|error| format!("cannot read /proc: {error}"))?
        .flatten();
    let open: Vec<RawFd> =
        names.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    // One of them was the listing itself, and is closed.
    open.into_iter()
        .filter(|&file| file > 2)
        .for_each(|file| nix::unistd::close(file).unwrap_or(()));
    Ok(())
}

/// Tries what the guards should stop.
pub(super) fn check() -> Result<(), Box<dyn Error>> {
    let attempts = [
        ("list the root folder", fs::read_dir("/").err()),
        ("open a socket", UnixDatagram::unbound().err()),
        // With the guard in place, this fails before the missing program is looked for.
        ("start a process", Command::new("./missing").status().err()),
    ];
    for (what, error) in attempts {
        if error.is_none_or(|error| error.kind() != ErrorKind::PermissionDenied) {
            return Err(format!("a confined process could still {what}").into());
        }
    }
    Ok(fs::write(std::env::current_dir()?.join("written"), "").map_err(|error| {
        format!("a confined process cannot write to its folder in TMPDIR: {error}")
    })?)
}
