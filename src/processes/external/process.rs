//! The process of a learner: its lines, and what became of it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::manifest::Arguments;
use super::program::{Program, printable, seed_text, with_log};
use super::{Manifest, Role};
use crate::base::budget::{Budget, Exhausted};
use crate::base::diagnostic::{grouped, quoted};
use crate::base::random::Seed;
use crate::learning::LearnError;
use crate::mining::miners::MineError;
use crate::models::formats::size_text;
use crate::processes::sandbox::{Conversation, Folder, Interruption, Job, MAX_LINE_BYTES, Report};

/// How long a learner has to end by itself, once it is told to.
const GRACE: Duration = Duration::from_secs(1);
const ENDED: &str = "it has ended";

/// What passed between a learner and its teacher.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Record {
    /// What followed the program on its command line.
    pub arguments: Vec<String>,
    /// The first lines. Those of the learner follow `> `, and those to it `< `.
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
        program: Arc<Program>,
        manifest: &Manifest,
        arguments: &Arguments,
        seed: Seed,
        budget: &'a Budget,
        recorder: Option<Recorder>,
    ) -> Result<Self, LearnError> {
        let scratch = program.sandbox.scratch().map_err(not_started)?;
        let mut job = program.job(manifest, &scratch, budget);
        let arguments = manifest.command_line(["", "", &seed_text(seed)], arguments);
        job.command.extend(arguments.iter().cloned());
        if let Some(recorder) = &recorder {
            recorder.lock().arguments = arguments;
        }
        let conversation =
            Some(program.sandbox.converse(&job, budget.cancellation()).map_err(not_started)?);
        Ok(Self { program, job, scratch, conversation, budget, recorder, lines_received: 0 })
    }

    /// Sends a line, or a part of one.
    pub fn send(&mut self, text: &str) -> Result<(), LearnError> {
        self.recorder.iter().for_each(|recorder| recorder.note("< ", text));
        self.talk(|conversation| conversation.send(text))
    }

    pub fn receive(&mut self) -> Result<String, LearnError> {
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
        let Some(conversation) = &mut self.conversation else { return Err(not_started(ENDED)) };
        turn(&mut **conversation).map_err(|interruption| self.explain(interruption))
    }

    /// Ends it for breaking the protocol in `line`, which is the last that it wrote.
    pub fn refuse(&mut self, line: &str, cause: &str) -> LearnError {
        let number = grouped(self.lines_received);
        let line = quoted(line);
        let cause = format!("the learner broke the protocol in its line {number}, {line}: {cause}");
        let log = self.end(Duration::ZERO).map(|report| report.log).unwrap_or_default();
        LearnError::InvalidOutput(self.told(cause, &log))
    }

    /// Lets it end by itself, if it is quick.
    pub fn dismiss(&mut self) {
        _ = self.end(GRACE);
    }

    fn explain(&mut self, interruption: Interruption) -> LearnError {
        if let Interruption::LongLine(start) = &interruption {
            return self.refuse(start, &format!("it is longer than {}", size_text(MAX_LINE_BYTES)));
        }
        let report = match self.end(Duration::ZERO) {
            Ok(report) => report,
            Err(error) => return error,
        };
        let fault = match interruption {
            Interruption::Ended => {
                self.program.check_ending(&report, &self.job, Role::Learner).err()
            }
            Interruption::Silence => Some(MineError::Stopped(
                Exhausted::Time,
                format!(
                    "it was waited for {} s in all; a learner must flush its lines, and read the answers",
                    self.job.wall_time().as_secs_f64()
                ),
            )),
            Interruption::Cancelled | Interruption::LongLine(_) => {
                Some(Exhausted::Cancelled.into())
            }
        };
        let told = |cause| self.told(cause, &report.log);
        match fault {
            None => LearnError::InvalidOutput(told(
                "the learner ended before a hypothesis was accepted".to_owned(),
            )),
            Some(MineError::Exhausted(reason)) => reason.into(),
            Some(MineError::Stopped(reason, cause)) => LearnError::Stopped(reason, told(cause)),
            Some(MineError::InvalidOutput(cause)) => {
                LearnError::InvalidOutput(told(format!("the learner was stopped: {cause}")))
            }
            Some(
                MineError::Crashed(cause)
                | MineError::NotStarted(cause)
                | MineError::UnfitTraces(cause),
            ) => LearnError::Crashed(told(cause)),
            Some(other @ MineError::Contradiction(_)) => LearnError::Crashed(other.to_string()),
        }
    }

    /// Whoever has a recorder has the log already.
    fn told(&self, cause: String, log: &str) -> String {
        if self.recorder.is_some() { cause } else { with_log(cause, log) }
    }

    fn end(&mut self, grace: Duration) -> Result<Report, LearnError> {
        let conversation = self.conversation.take().ok_or_else(|| not_started(ENDED))?;
        let mut report = conversation.end(grace).map_err(not_started)?;
        self.budget.stand_for_process(report.cpu_time, report.peak_memory);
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

pub(super) fn not_started(cause: impl std::fmt::Display) -> LearnError {
    LearnError::Unavailable(format!("the learner could not be run: {cause}"))
}
