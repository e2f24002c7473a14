//! The process of a learner or an oracle: its lines, and what became of it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::program::{Program, printable, seed_text, with_log};
use super::{Role, Run};
use crate::base::budget::{Budget, Exhausted};
use crate::base::diagnostic::{grouped, quoted};
use crate::base::random::Seed;
use crate::learning::LearnError;
use crate::mining::miners::MineError;
use crate::models::formats::size_text;
use crate::processes::sandbox::{Conversation, Folder, Interruption, Job, MAX_LINE_BYTES, Report};

/// How long a program has to end by itself, once it is told to.
const GRACE: Duration = Duration::from_secs(1);
const ENDED: &str = "it has ended";

/// What passed between a program and its teacher.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Record {
    /// What followed the program on its command line.
    pub arguments: Vec<String>,
    /// The first lines. Those of the program follow `> `, and those to it `< `.
    pub transcript: String,
    /// Whether there were more.
    pub is_cut: bool,
    /// The end of its standard error, once it has ended.
    pub log: String,
}

/// Keeps a [`Record`], whose log errors then leave out. Clones share it.
#[derive(Clone, Debug)]
pub struct Recorder {
    record: Arc<Mutex<Record>>,
    transcript_bytes: usize,
}

impl Recorder {
    pub fn new(transcript_bytes: usize) -> Self {
        Self { record: Arc::default(), transcript_bytes }
    }

    pub fn record(&self) -> Record {
        self.lock().clone()
    }

    fn lock(&self) -> MutexGuard<'_, Record> {
        self.record.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `mark` goes before the start of a line.
    fn note(&self, mark: &str, text: &str) {
        let Record { transcript, is_cut, .. } = &mut *self.lock();
        if *is_cut {
            return;
        } else if transcript.is_empty() || transcript.ends_with('\n') {
            *transcript += mark;
        }
        let room = self.transcript_bytes.saturating_sub(transcript.len());
        *transcript += &printable(&text[..text.floor_char_boundary(room)]);
        *is_cut = text.len() > room;
    }
}

/// When it is dropped, it has ended, and its budget knows what it used.
pub(super) struct Process<'a> {
    program: Arc<Program>,
    role: Role,
    job: Job,
    scratch: Folder,
    /// `None` once it has ended.
    conversation: Option<Box<dyn Conversation>>,
    budget: &'a Budget,
    recorder: Option<Recorder>,
    lines_received: u64,
}

impl<'a> Process<'a> {
    pub fn start(
        run: &Run,
        role: Role,
        seed: Option<Seed>,
        budget: &'a Budget,
        recorder: Option<Recorder>,
    ) -> Result<Self, LearnError> {
        let program = run.program(role).map_err(|cause| not_started(role, cause))?.clone();
        let scratch = program.sandbox.scratch().map_err(|cause| not_started(role, cause))?;
        let mut job = program.job(run.manifest(), &scratch, budget);
        // A program that is started again in one session goes on with the time that it has left.
        let earlier = if role == Role::Oracle { budget.assistants() } else { budget.stand_ins() };
        job.cpu_time = job.cpu_time.saturating_sub(earlier.unwrap_or_default().cpu_time);
        let seed = seed.map(seed_text).unwrap_or_default();
        let arguments = run.manifest().command_line(["", "", &seed], &run.arguments);
        job.command.extend(arguments.iter().cloned());
        if let Some(recorder) = &recorder {
            recorder.lock().arguments = arguments;
        }
        let opened = program.sandbox.converse(&job, budget.cancellation());
        let conversation = Some(opened.map_err(|cause| not_started(role, cause))?);
        Ok(Self { program, role, job, scratch, conversation, budget, recorder, lines_received: 0 })
    }

    /// Sends a line, or a part of one.
    pub fn send(&mut self, text: &str) -> Result<(), LearnError> {
        self.recorder.iter().for_each(|recorder| recorder.note("< ", text));
        self.talk(|conversation| conversation.send(text))
    }

    /// Reads the words of its next line, and ends it if `parse` gives a cause.
    pub fn read<T>(
        &mut self,
        parse: impl FnOnce(&[&str]) -> Result<T, String>,
    ) -> Result<T, LearnError> {
        let line = self.receive()?;
        let words: Vec<_> = line.split_ascii_whitespace().collect();
        parse(&words).map_err(|cause| self.refuse(&line, &cause))
    }

    fn receive(&mut self) -> Result<String, LearnError> {
        self.lines_received += 1;
        let line = self.talk(|conversation| conversation.receive())?;
        self.recorder.iter().for_each(|recorder| recorder.note("> ", &format!("{line}\n")));
        self.budget.spend(1 + line.len())?;
        Ok(line)
    }

    fn talk<T>(
        &mut self,
        turn: impl FnOnce(&mut dyn Conversation) -> Result<T, Interruption>,
    ) -> Result<T, LearnError> {
        let Some(conversation) = &mut self.conversation else {
            return Err(not_started(self.role, ENDED));
        };
        turn(&mut **conversation).map_err(|interruption| self.explain(interruption))
    }

    /// Ends it for breaking the protocol in `line`, which is the last that it wrote.
    fn refuse(&mut self, line: &str, cause: &str) -> LearnError {
        let number = grouped(self.lines_received);
        let line = quoted(line);
        let role = self.role;
        let cause = format!("the {role} broke the protocol in its line {number}, {line}: {cause}");
        let log = self.end(Duration::ZERO).map(|report| report.log).unwrap_or_default();
        LearnError::InvalidOutput(self.told(cause, &log))
    }

    /// Tells it to stop, and lets it end by itself if it is quick.
    pub fn dismiss(&mut self) {
        if self.send("stop\n").is_ok() {
            _ = self.end(GRACE);
        }
    }

    fn explain(&mut self, interruption: Interruption) -> LearnError {
        if let Interruption::LongLine(start) = &interruption {
            return self.refuse(start, &format!("it is longer than {}", size_text(MAX_LINE_BYTES)));
        }
        let report = match self.end(Duration::ZERO) {
            Ok(report) => report,
            Err(error) => return error,
        };
        let role = self.role;
        let fault = match interruption {
            Interruption::Ended => {
                let whole = Job { cpu_time: self.budget.time_limit(), ..self.job.clone() };
                self.program.check_ending(&report, &whole, role).err()
            }
            Interruption::Silence => Some(MineError::Stopped(
                Exhausted::Time,
                format!(
                    "it was waited for {} s in all; it must flush its lines, and read the answers",
                    self.job.wall_time().as_secs_f64()
                ),
            )),
            Interruption::Cancelled | Interruption::LongLine(_) => {
                Some(Exhausted::Cancelled.into())
            }
        };
        let told = |cause| self.told(cause, &report.log);
        match fault {
            None => LearnError::InvalidOutput(told(format!(
                "the {role} ended before a hypothesis was accepted"
            ))),
            Some(MineError::Exhausted(reason)) => reason.into(),
            Some(MineError::Stopped(reason, cause)) => {
                LearnError::Stopped(reason, told(format!("the {role} was stopped, as {cause}")))
            }
            Some(MineError::InvalidOutput(cause)) => {
                LearnError::InvalidOutput(told(format!("the {role} was stopped: {cause}")))
            }
            Some(
                MineError::Crashed(cause)
                | MineError::NotStarted(cause)
                | MineError::UnfitTraces(cause),
            ) => match role {
                Role::Oracle => LearnError::OracleCrashed(told(cause)),
                Role::Miner | Role::Learner => LearnError::Crashed(told(cause)),
            },
            Some(other @ MineError::Contradiction(_)) => LearnError::Crashed(other.to_string()),
        }
    }

    /// Whoever has a recorder has the log already.
    fn told(&self, cause: String, log: &str) -> String {
        if self.recorder.is_some() { cause } else { with_log(cause, log) }
    }

    fn end(&mut self, grace: Duration) -> Result<Report, LearnError> {
        let role = self.role;
        let conversation = self.conversation.take().ok_or_else(|| not_started(role, ENDED))?;
        let mut report = conversation.end(grace).map_err(|cause| not_started(role, cause))?;
        if role == Role::Oracle {
            self.budget.add_assistant(report.cpu_time, report.peak_memory);
        } else {
            self.budget.stand_for_process(report.cpu_time, report.peak_memory);
        }
        report.log = self.program.portable(&report.log, &[&self.scratch]);
        if let Some(recorder) = &self.recorder {
            recorder.lock().log.clone_from(&report.log);
        }
        Ok(report)
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        _ = self.end(Duration::ZERO);
    }
}

fn not_started(role: Role, cause: impl std::fmt::Display) -> LearnError {
    LearnError::Unavailable(format!("the {role} could not be run: {cause}"))
}
