//! Running other people's programs within limits.
//!
//! A job takes two more starts of this binary. The *supervisor* watches and measures the job,
//! and ends it if the caller hangs up or dies. Its child, the *launcher*, confines itself and
//! then becomes the program.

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
            self.run(&Job { readable, ..job }, &Cancellation::default())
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
            let (order, null) = (self.order(job, false), std::process::Stdio::null);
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
