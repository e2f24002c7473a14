//! The process that limits and confines itself, and then becomes the job's program.

use std::convert::Infallible;
use std::error::Error;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

use nix::sys::resource::{Resource, getrlimit, rlim_t, setrlimit};
use nix::unistd::{Gid, Uid, setgid, setuid};
use serde::{Deserialize, Serialize};

use super::folder::guest;
use super::{Confinement, Job, MAX_SCRATCH_BYTES};
use crate::base::budget::MEGABYTE;

pub(super) const ROLE: &str = "--launch-job";
const MAX_OPEN_FILES: rlim_t = 256;

#[derive(Serialize, Deserialize)]
pub(super) struct Order {
    pub job: Job,
    pub confinement: Confinement,
    /// Whether its standard input and output lead to the caller.
    pub converses: bool,
}

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

pub(super) fn main(order: &Order) -> ExitCode {
    let launched = confine(order).and_then(|()| match order.job.command.split_first() {
        Some((program, arguments)) => {
            become_program(program, arguments).map(|never| match never {})
        }
        #[cfg(target_os = "linux")]
        None if order.confinement == Confinement::Full => super::guards::check(),
        None => Ok(()),
    });
    let Err(error) = launched else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    ExitCode::from(127)
}

fn become_program(program: &str, arguments: &[String]) -> Result<Infallible> {
    let error = Command::new(program).args(arguments).exec();
    Err(format!("cannot start {program}: {error}").into())
}

fn confine(Order { job, confinement, .. }: &Order) -> Result {
    limit(Resource::RLIMIT_CORE, 0)?;
    // The supervisor enforces the limits. These are in case it is too late.
    limit(Resource::RLIMIT_CPU, job.cpu_time.as_secs().saturating_add(2))?;
    if *confinement == Confinement::Local {
        return Ok(());
    }
    limit(Resource::RLIMIT_FSIZE, MAX_SCRATCH_BYTES as u64 + 1)?;
    limit(Resource::RLIMIT_NOFILE, MAX_OPEN_FILES)?;
    // Runtimes reserve much more than they touch, above all for the stacks of threads.
    limit(
        Resource::RLIMIT_DATA,
        job.memory.saturating_mul(2).saturating_add(4096 * MEGABYTE) as u64,
    )?;
    std::env::set_current_dir(&job.scratch)?;
    if let Some(guest) = guest(*confinement) {
        stop_being_root(guest)
            .map_err(|error| format!("cannot change from root to user {guest}: {error}"))?;
    }
    #[cfg(target_os = "linux")]
    {
        // A change of user clears these, so they come after. The first lets the supervisor see our files.
        nix::sys::prctl::set_dumpable(true)?;
        nix::sys::prctl::set_pdeathsig(nix::sys::signal::SIGKILL)?;
        super::guards::close_inherited_files()?;
        if *confinement == Confinement::Full {
            super::guards::apply(job)?;
        }
    }
    if cfg!(not(target_os = "linux")) && *confinement == Confinement::Full {
        return Err("confinement needs Linux".into());
    }
    Ok(())
}

fn stop_being_root(guest: u32) -> nix::Result<()> {
    #[cfg(not(target_vendor = "apple"))]
    nix::unistd::setgroups(&[])?;
    setgid(Gid::from_raw(guest))?;
    setuid(Uid::from_raw(guest))
}

/// Sets the hard limit too, so that the program cannot raise it.
fn limit(resource: Resource, most: rlim_t) -> Result {
    let most = getrlimit(resource)?.1.min(most);
    Ok(setrlimit(resource, most, most)?)
}
