//! One run of a program: its files, its process, and what became of it.

use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use super::manifest::Arguments;
use super::{Manifest, Role, Runtime};
use crate::base::budget::{Budget, Exhausted};
use crate::base::random::Seed;
use crate::mining::miners::MineError;
use crate::models::automata::{Alphabet, Nfa, TraceSet};
use crate::models::formats::{self, Reading, size_text};
use crate::processes::sandbox::{
    Confinement, Ending, Folder, Job, MAX_LOG_BYTES, MAX_SCRATCH_BYTES, MAX_SCRATCH_FILES,
    MAX_THREADS, Report, Sandbox,
};

const MODEL_FILE: &str = "model";
const OUTPUT_BYTES_KEPT: usize = 16 * 1024;
/// The result of a failed trial keeps this many bytes of the log.
const LOG_BYTES_KEPT: usize = 1000;

/// These keep runs alike, and keep numerical libraries to the one core that a trial has.
const ENVIRONMENT: [(&str, &str); 7] = [
    ("LANG", "C.UTF-8"),
    ("OMP_NUM_THREADS", "1"),
    ("OPENBLAS_NUM_THREADS", "1"),
    ("PYTHONDONTWRITEBYTECODE", "1"),
    ("PYTHONHASHSEED", "0"),
    ("PYTHONUNBUFFERED", "1"),
    ("PYTHONUTF8", "1"),
];

/// What Python and Java, C++, Rust and C say last when one allocation is refused.
const OUT_OF_MEMORY: [&str; 4] =
    ["MemoryError", "std::bad_alloc", "memory allocation of", "Cannot allocate memory"];
const NOT_PERMITTED: [&str; 2] = ["Operation not permitted", "Permission denied"];

#[derive(Debug)]
pub(super) struct Program {
    pub sandbox: Arc<Sandbox>,
    pub start: Start,
}

#[derive(Debug)]
pub(super) enum Start {
    Command(Vec<String>),
    Package { folder: Folder, runtime: Option<Runtime> },
}

/// All that one run gave. Its time and memory are in its budget.
#[derive(Debug)]
#[non_exhaustive]
pub struct Attempt {
    pub model: Result<Reading<Nfa>, MineError>,
    /// The start of the model's file, if there was one.
    pub output: Option<String>,
    /// The end of what it printed.
    pub log: String,
    /// What followed the program on its command line.
    pub arguments: Vec<String>,
}

impl Attempt {
    pub(super) fn failed(error: MineError) -> Self {
        Self { model: Err(error), output: None, log: String::new(), arguments: Vec::new() }
    }
}

impl Program {
    pub fn attempt(
        &self,
        manifest: &Manifest,
        arguments: &Arguments,
        traces: &TraceSet,
        seed: Seed,
        budget: &Budget,
    ) -> Attempt {
        let input = match manifest.traces.write(traces) {
            Ok(input) => input,
            Err(cause) => return Attempt::failed(MineError::UnfitTraces(cause)),
        };
        self.run(manifest, arguments, &input, &traces.alphabet, &seed_text(seed), budget)
            .unwrap_or_else(|error| Attempt::failed(MineError::NotStarted(error.to_string())))
    }

    fn run(
        &self,
        manifest: &Manifest,
        arguments: &Arguments,
        input: &[u8],
        labels: &Alphabet,
        seed: &str,
        budget: &Budget,
    ) -> io::Result<Attempt> {
        let given = self.sandbox.folder()?;
        let scratch = self.sandbox.scratch()?;
        let paths =
            [given.add(manifest.traces.file_name(), input)?, scratch.path().join(MODEL_FILE)];
        let [traces, model] = paths.each_ref().map(|path| path.display().to_string());
        let mut job = self.job(manifest, &scratch, budget);
        job.readable.push(given.path().to_owned());
        job.input = Some(paths[0].clone());
        job.command.extend(manifest.command_line([&traces, &model, seed], arguments));
        let report = self.sandbox.run(&job, budget.cancellation())?;
        budget.stand_for_process(report.cpu_time, report.peak_memory);
        budget.note_startup(report.startup_time);
        let output = read_output(&paths[1]);
        let read =
            |bytes: &[u8]| formats::read(bytes, &manifest.read_options()?)?.into_mined(labels);
        let model = self.check_ending(&report, &job, Role::Miner).and_then(|()| {
            let bytes = output.as_ref().map_err(|cause| MineError::InvalidOutput(cause.clone()))?;
            read(bytes).map_err(|error| MineError::InvalidOutput(error.to_string()))
        });
        Ok(Attempt {
            model,
            output: output.ok().map(|bytes| {
                printable(&String::from_utf8_lossy(&bytes[..bytes.len().min(OUTPUT_BYTES_KEPT)]))
            }),
            log: self.portable(&report.log, &[&given, &scratch]),
            arguments: manifest
                .command_line([manifest.traces.file_name(), MODEL_FILE, seed], arguments),
        })
    }

    /// A log without temporary paths, which differ from run to run while results must not.
    pub fn portable(&self, log: &str, folders: &[&Folder]) -> String {
        folders.iter().copied().chain(self.folder()).fold(printable(log), |log, folder| {
            log.replace(&format!("{}/", folder.path().display()), "")
        })
    }

    fn folder(&self) -> Option<&Folder> {
        if let Start::Package { folder, .. } = &self.start { Some(folder) } else { None }
    }

    /// The job of starting the program with no arguments.
    pub fn job(&self, manifest: &Manifest, scratch: &Folder, budget: &Budget) -> Job {
        let mut job = Job::new(Vec::new(), scratch, budget.time_limit(), budget.memory_limit());
        let own = scratch.path().display().to_string();
        let mut environment = ENVIRONMENT.to_vec();
        if self.sandbox.confinement() == Confinement::Local {
            environment.retain(|(name, _)| std::env::var_os(name).is_none());
        } else {
            environment.extend([
                ("HOME", &*own),
                ("TMPDIR", &own),
                ("USER", "miner"),
                ("PATH", "/usr/local/bin:/usr/bin:/bin"),
            ]);
        }
        job.environment =
            environment.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect();
        match &self.start {
            Start::Command(words) => job.command.clone_from(words),
            Start::Package { folder, runtime } => {
                let entry = folder.path().join(&manifest.entry);
                job.command = match runtime {
                    Some(runtime) => runtime.command(&entry, scratch.path(), job.memory),
                    None => vec![entry.display().to_string()],
                };
                job.readable.extend(runtime.iter().flat_map(|runtime| runtime.readable.clone()));
                job.readable.push(folder.path().to_owned());
            }
        }
        job
    }

    pub fn check_ending(&self, report: &Report, job: &Job, role: Role) -> Result<(), MineError> {
        let how = match &report.ending {
            Ending::Exited(0) => return Ok(()),
            Ending::Exited(status) => format!("it ended with the status {status}"),
            Ending::Killed(signal) => format!("it was ended by {signal}"),
            limit => return Err(overrun(limit, job)),
        };
        let ends_with = |signs: &[&str]| {
            report
                .log
                .lines()
                .rev()
                .take(3)
                .any(|line| signs.iter().any(|sign| line.contains(sign)))
        };
        Err(if ends_with(&OUT_OF_MEMORY) {
            overrun(&Ending::OverMemory, job)
        } else if ends_with(&NOT_PERMITTED) && self.sandbox.confinement() == Confinement::Full {
            MineError::Crashed(format!(
                "{how}; a confined {role} cannot start processes, use the network, or open others' files"
            ))
        } else {
            MineError::Crashed(how)
        })
    }
}

/// It fits any language's integers, and tells nothing of the seed that made the system.
pub(super) fn seed_text(seed: Seed) -> String {
    seed.stream().below(1 << 31).to_string()
}

pub(super) fn with_log(cause: String, log: &str) -> String {
    let log = log.trim_end();
    let end = &log[log.ceil_char_boundary(log.len().saturating_sub(LOG_BYTES_KEPT))..];
    if end.is_empty() { cause } else { format!("{cause}; its log ends:\n{end}") }
}

fn overrun(limit: &Ending, job: &Job) -> MineError {
    match limit {
        Ending::OverCpuTime => MineError::Stopped(
            Exhausted::Time,
            format!("it used more than {} s of CPU time", job.cpu_time.as_secs_f64()),
        ),
        Ending::OverWallTime => MineError::Stopped(
            Exhausted::Time,
            format!("it was still running after {} s", job.wall_time().as_secs_f64()),
        ),
        Ending::OverMemory => MineError::Stopped(
            Exhausted::Memory,
            format!("it needed more than {}", size_text(job.memory)),
        ),
        Ending::OverThreads => {
            MineError::Crashed(format!("it had more than {MAX_THREADS} threads and processes"))
        }
        Ending::OverLog => {
            MineError::InvalidOutput(format!("it printed more than {}", size_text(MAX_LOG_BYTES)))
        }
        Ending::OverScratch => MineError::InvalidOutput(format!(
            "it wrote more than {} or {MAX_SCRATCH_FILES} files, with deleted ones that it still held",
            size_text(MAX_SCRATCH_BYTES)
        )),
        Ending::Cancelled | Ending::Exited(_) | Ending::Killed(_) => Exhausted::Cancelled.into(),
    }
}

/// A link is not followed, since it could lead to a file that the miner may not read.
fn read_output(path: &Path) -> Result<Vec<u8>, String> {
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_file() => {
            formats::load(path, MAX_SCRATCH_BYTES).map_err(|error| error.message)
        }
        Ok(_) => Err("its model is no plain file".to_owned()),
        Err(_) => Err("it wrote no model to the path that it was given".to_owned()),
    }
}

/// The text without what a terminal would obey, or a database refuse.
pub(super) fn printable(text: &str) -> String {
    text.replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}")
}
