//! Running other people's programs within limits.
//!
//! A job takes two more starts of this binary. The *supervisor* watches and measures the job,
//! and ends it if the caller hangs up or dies. Its child, the *launcher*, confines itself and
//! then becomes the program.

#[cfg(unix)]
mod conversation;
mod folder;
#[cfg(target_os = "linux")]
mod guards;
#[cfg(unix)]
mod holdings;
#[cfg(unix)]
mod launcher;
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

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;
use std::{fmt, io};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use folder::Folder;

use crate::base::budget::{Cancellation, MEGABYTE};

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
const SYSTEM_FILES: [&str; 16] = [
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

/// One run of a program.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Job {
    /// The program and its arguments. No shell sees them.
    pub command: Vec<String>,
    pub environment: Vec<(String, String)>,
    /// Files and folders that it may read and run, besides the system's libraries.
    pub readable: Vec<PathBuf>,
    /// The one folder that it may write to. It starts there, unless it is local.
    pub scratch: PathBuf,
    pub cpu_time: Duration,
    /// Resident bytes.
    pub memory: usize,
}

impl Job {
    pub fn new(command: Vec<String>, scratch: &Folder, cpu_time: Duration, memory: usize) -> Self {
        Self { command, scratch: scratch.path().to_owned(), cpu_time, memory, ..Self::default() }
    }

    /// It ends programs that wait. It is generous, so that a busy machine does not end others.
    pub fn wall_time(&self) -> Duration {
        self.cpu_time.saturating_mul(3).saturating_add(Duration::from_secs(5))
    }
}

/// How a job ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Ending {
    Exited(i32),
    /// With the signal's name.
    Killed(String),
    Cancelled,
    OverCpuTime,
    OverWallTime,
    OverMemory,
    OverThreads,
    OverLog,
    OverScratch,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    pub ending: Ending,
    /// The end of its standard error, interleaved with its output unless that was a conversation.
    pub log: String,
    pub cpu_time: Duration,
    /// Resident bytes.
    pub peak_memory: usize,
}

/// A running job, whose standard input and output lead to the caller.
///
/// Only the time that the caller waits for it counts against [`Job::wall_time`].
pub trait Conversation {
    /// The job gets it by the time that the caller waits for a line.
    fn send(&mut self, text: &str) -> Result<(), Interruption>;

    /// The next line, without its line feed.
    fn receive(&mut self) -> Result<String, Interruption>;

    /// Closes the job's input, and ends it after `grace`. Returns once all its processes are gone.
    fn end(self: Box<Self>, grace: Duration) -> io::Result<Report>;
}

/// Why a conversation cannot go on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interruption {
    /// The job's [`Report`] says how.
    Ended,
    Cancelled,
    /// The job has used up its wall time.
    Silence,
    /// With the line's start.
    LongLine(String),
}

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

/// The folder, among those that a confined job with `readable` can read, that holds `path`.
pub fn exposing<'a>(readable: &'a [PathBuf], path: &Path) -> Option<&'a Path> {
    // It may not have been made yet.
    let path =
        std::path::absolute(path).ok()?.ancestors().find_map(|part| part.canonicalize().ok())?;
    let mut open = readable.iter().map(PathBuf::as_path).chain(SYSTEM_FILES.iter().map(Path::new));
    open.find(|open| open.canonicalize().is_ok_and(|open| path.starts_with(open)))
}

/// The running binary. On Linux that holds even after its file is replaced.
pub fn own_program() -> PathBuf {
    let link = Path::new("/proc/self/exe");
    if link.exists() { link.to_owned() } else { std::env::current_exe().unwrap_or_default() }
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
