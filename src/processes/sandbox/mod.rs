//! Running other people's programs within limits.
//!
//! # The problem
//!
//! Users upload miners and learners, and the server runs them. Such a program may loop, fill the
//! memory or the disk, or try to read other users' data. It must be kept from that, its time and
//! memory must be measured, and it must not outlive the server. All this has to work without root
//! and without a container of its own, and it uses no `unsafe` code.
//!
//! # The way through
//!
//! ```text
//! caller ──starts──▶ supervisor ──starts──▶ launcher, which becomes the program
//!        ◀──Report──            ◀──log─────
//! ```
//!
//! The caller describes a [`Job`]: a command, the files that it may read, one scratch [`Folder`] that
//! it may write to, and its time and memory. [`Sandbox::run`] then starts this same binary twice,
//! and [`act_as_helper`] gives each of the two its role.
//!
//! The *launcher* confines itself, and then becomes the program, which inherits the confinement.
//! Doing that between `fork` and `exec` in the server would need `unsafe`, and a fresh process does
//! not.
//!
//! The *supervisor* stays outside the confinement. About every 10 ms it looks at the job's CPU time,
//! memory, threads, output and files, and ends it at the first limit that it has passed. When all
//! the job's processes are gone, it sends a [`Report`] with the [`Ending`] over a socket. If that
//! socket closes first, because the caller has cancelled or died, it ends the job. So a killed
//! server leaves no job behind.
//!
//! [`Sandbox::converse`] starts a job in the same way, but pipes lead from its standard input and
//! output straight to the caller. A learner asks its queries through such a [`Conversation`].
//!
//! # Confinement
//!
//! | [`Confinement`] | The program |
//! |---|---|
//! | `Full` | Opens only the system's libraries and the job's files, by Landlock. It has no network and starts no process, by a seccomp list of allowed calls. The rest is as for `Trusted` |
//! | `Trusted` | Gets only the job's environment variables, starts in its scratch folder, and runs as `nobody` if the server is root |
//! | `Local` | Is the user's own command, and is only watched for the limits |
//!
//! A kernel may lack a guard, or a container may switch it off. So at the level `Full`,
//! [`Sandbox::open`] has a launcher try to list the root folder, open a socket and start a process,
//! and fails unless all three are refused.
//!
//! # Limits
//!
//! - `Full` needs Linux 5.13 or later. The other levels need Unix. Without `/proc`, time and memory
//!   are known only once the job has ended.
//! - The supervisor samples, so a job can pass a limit for a moment. The launcher sets looser limits
//!   in the kernel, in case the supervisor is too late.
//! - The program shares the server's kernel, so this is no defence against a fault in that.
//!
//! A job that fails or passes a limit still gives a `Report`. An `Err` is this machine's fault.
//!
//! # Where to start reading
//!
//! Read `job.rs` and `limits.rs`, then `supervisor.rs` and `launcher.rs`. The guards are in
//! `guards.rs` and `syscalls.rs`. `usage.rs`, `startup.rs`, `holdings.rs` and `mappings.rs` measure a
//! running job.

mod binary;
#[cfg(unix)]
mod conversation;
mod folder;
#[cfg(target_os = "linux")]
mod guards;
#[cfg(unix)]
mod holdings;
mod job;
#[cfg(unix)]
mod launcher;
mod limits;
#[cfg(unix)]
mod mappings;
#[cfg(unix)]
mod procfs;
#[cfg(unix)]
mod startup;
#[cfg(unix)]
mod supervisor;
#[cfg(target_os = "linux")]
mod syscalls;
#[cfg(unix)]
mod usage;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

pub use binary::own_program;
pub use folder::Folder;
pub use job::{Conversation, Ending, Interruption, Job, Report};
pub use limits::{
    Confinement, MAX_LINE_BYTES, MAX_LOG_BYTES, MAX_SCRATCH_BYTES, MAX_SCRATCH_FILES, MAX_THREADS,
    exposing,
};

use crate::base::budget::{Cancellation, MEGABYTE};
use limits::SYSTEM_FILES;

/// Runs jobs at one level of confinement.
#[derive(Debug)]
pub struct Sandbox {
    /// A `minerbench` binary.
    helper: PathBuf,
    confinement: Confinement,
    root: folder::Root,
}

impl Sandbox {
    /// Fails, with the reason, unless the guards of this level are seen to work here.
    /// `helper` is a `minerbench` binary, such as [`own_program`] in that binary.
    pub fn open(helper: PathBuf, confinement: Confinement) -> Result<Self, String> {
        let root = folder::Root::new(confinement)
            .map_err(|error| format!("no temporary folder can be made: {error}"))?;
        let sandbox = Self { helper, confinement, root };
        // With no command, the launcher tries what its guards should stop.
        sandbox.try_out(Vec::new(), Vec::new())?;
        Ok(sandbox)
    }

    pub fn confinement(&self) -> Confinement {
        self.confinement
    }

    /// A folder that jobs can read, if it is among their `readable`.
    pub fn folder(&self) -> io::Result<Folder> {
        self.root.folder()
    }

    /// A folder that a job can write to.
    pub fn scratch(&self) -> io::Result<Folder> {
        self.root.scratch()
    }

    /// Runs a short command, and says why if it does not succeed.
    pub fn try_out(&self, command: Vec<String>, readable: Vec<PathBuf>) -> Result<(), String> {
        let run = |scratch: Folder| {
            let job = Job::new(command, &scratch, Duration::from_secs(20), 1024 * MEGABYTE);
            // The answer is kept, so the request that first needs it must not cut it short.
            self.run(&Job { readable, ..job }, &Cancellation::detached())
        };
        match self.scratch().and_then(run).map_err(|error| error.to_string())? {
            Report { ending: Ending::Exited(0), .. } => Ok(()),
            Report { ending, log, .. } if log.trim().is_empty() => {
                Err(format!("it ended with {ending:?}"))
            }
            Report { log, .. } => Err(log.trim().to_owned()),
        }
    }

    /// Returns once the job and all that it started have ended. An error is this machine's
    /// fault, not the job's.
    pub fn run(&self, job: &Job, cancellation: &Cancellation) -> io::Result<Report> {
        #[cfg(unix)]
        {
            let order = self.order(job, false);
            let null = std::process::Stdio::null;
            supervisor::Supervisor::start(&self.helper, &order, null(), null())?
                .report(|| cancellation.is_cancelled())
        }
        #[cfg(not(unix))]
        self.unsupported(job, cancellation)
    }

    /// Starts a job that the caller talks to, and must [end](Conversation::end).
    pub fn converse(
        &self,
        job: &Job,
        cancellation: &Cancellation,
    ) -> io::Result<Box<dyn Conversation>> {
        #[cfg(unix)]
        {
            let order = self.order(job, true);
            Ok(Box::new(conversation::Pipes::open(&self.helper, &order, cancellation)?))
        }
        #[cfg(not(unix))]
        self.unsupported(job, cancellation)
    }

    #[cfg(unix)]
    fn order(&self, job: &Job, converses: bool) -> launcher::Order {
        launcher::Order { job: job.clone(), confinement: self.confinement, converses }
    }

    #[cfg(not(unix))]
    fn unsupported<T>(&self, _: &Job, _: &Cancellation) -> io::Result<T> {
        let _ = &self.helper;
        Err(io::Error::other("other programs can be run only on Linux and other Unix systems"))
    }
}

/// Does the work of the supervisor or the launcher, if this process was started as one.
pub fn act_as_helper() -> Option<ExitCode> {
    #[cfg(unix)]
    if let [_, role, order] = &std::env::args_os().collect::<Vec<_>>()[..] {
        let order = || serde_json::from_str(order.to_str()?).ok();
        match role.to_str()? {
            supervisor::ROLE => return Some(supervisor::main(&order()?)),
            launcher::ROLE => return Some(launcher::main(&order()?)),
            _ => {}
        }
    }
    None
}
