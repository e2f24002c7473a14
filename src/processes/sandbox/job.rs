//! One run of a program: what is asked for, how the caller talks to it, and how it ends.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Folder;

/// One run of a program.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Job {
    /// The program and its arguments. No shell sees them.
    pub command: Vec<String>,
    pub environment: Vec<(String, String)>,
    /// Files and folders that it may read and run, besides the system's libraries.
    pub readable: Vec<PathBuf>,
    /// A file that it works on. Its start-up ends when it first opens that.
    pub input: Option<PathBuf>,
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
    /// The signal of this name ended it.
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
    /// The part of that before it opened [`Job::input`], if it was seen to.
    pub startup_time: Option<Duration>,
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
    /// A line was too long, and this is its start.
    LongLine(String),
}
