//! `minerbench learn`

mod account;
mod method;

use std::path::PathBuf;

use clap::Args;

use super::options::{LimitFlags, ReadFlags, Role};
use super::output::{note, print, print_json, protect_input, warn, write_file};
use super::subjects::{
    DEFAULT_MEGABYTES, DEFAULT_SECONDS, LiveFlags, learning_spinner, methods_help,
};
use super::{Result, Stop};
use crate::base::diagnostic::Diagnostic;
use crate::learning::{LearnError, MachineKind};
use crate::models::automata::Mealy;
use crate::models::formats::{self, Applies, Target};
use crate::processes::live::{Meter, Subject};
use account::{Learned, progress};
use method::{Chosen, MethodFlags, Run, nondeterministic_help};

const EXIT_STATUS: &str = "0 learned; 2 bad input; 3 a limit was reached, or the system failed";

#[derive(Args)]
#[command(after_help = format!("{}\n\n{}", nondeterministic_help(), methods_help(EXIT_STATUS)))]
#[command(mut_arg("seconds", |arg| arg.default_value(DEFAULT_SECONDS)))]
#[command(mut_arg("megabytes", |arg| arg.default_value(DEFAULT_MEGABYTES)))]
pub(super) struct Learn {
    /// A file with a Mealy machine, a Moore machine or an automaton, or a live system:
    /// tcp://HOST:PORT or 'stdio:COMMAND'
    model: PathBuf,
    /// A model that the system may resemble, such as that of its last version; it saves queries
    #[arg(long, value_name = "MODEL")]
    reference: Option<PathBuf>,
    /// Learn only this input; may be repeated [default: all]
    #[arg(long, value_name = "LABEL")]
    input: Vec<String>,
    /// Write the learned machine, as DOT
    #[arg(long, value_name = "MODEL.dot")]
    out: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    method: MethodFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    live: LiveFlags,
    /// Keep the queries in this file, and go on from those that it has
    #[arg(long, value_name = "FILE")]
    cache: Option<PathBuf>,
    #[command(flatten)]
    reading: ReadFlags<Machine>,
    #[command(flatten)]
    reference_reading: ReadFlags<Previous>,
}

struct Machine;

impl Role for Machine {
    const NEVER: Option<Applies> = Some(Applies::ToTraces);
}

struct Previous;

impl Role for Previous {
    const PREFIX: &str = "reference-";
    const HEADING: &str = "Reading the reference";
    const NEVER: Option<Applies> = Some(Applies::ToTraces);
}

impl From<LearnError> for Stop {
    fn from(error: LearnError) -> Self {
        match error {
            LearnError::Exhausted(reason) => reason.into(),
            LearnError::System { .. }
            | LearnError::Nondeterministic { .. }
            | LearnError::Stopped(..) => Self::Unfinished(error.to_string()),
            other => Diagnostic::new(other.to_string()).into(),
        }
    }
}

impl Learn {
    pub fn execute(self) -> Result {
        let mut chosen = self.method.choose()?;
        let limits = self.limits.limits()?;
        if let Some(out) = &self.out {
            let mut inputs = self.method.files().chain(self.reference.clone());
            inputs.try_for_each(|file| protect_input(&file, out))?;
        }
        self.check_flags_suit(&chosen)?;
        let cache = self.cache.as_deref();
        let outputs = self.out.as_slice();
        let mut subject =
            self.live.open(&self.model, cache, &self.reading, outputs, Subject::any_model)?;
        if subject.is_nondeterministic() && self.method.is_default() {
            chosen = self.method.usual_for_nondeterministic()?;
            self.check_flags_suit(&chosen)?;
        }
        subject.check_inputs(&self.input).map_err(|error| error.in_field("--input"))?;
        let previous = self.previous_model(&subject)?;
        let budget = limits.start();
        let meter = subject.meter();
        let mut run = chosen.start(&mut subject, &self.input, previous, &budget)?;
        if let Err(error) = learn_with_progress(&mut run, meter.clone()) {
            self.explain_stop(&run, &error, meter.is_some());
            return Err(error.into());
        }
        let learned = Learned::new(&chosen, &run, meter.map(|meter| meter.read()));
        learned.warnings().into_iter().for_each(warn);
        let write =
            |out: &PathBuf| write_file(out, formats::write_model(&run.model(), Target::Dot)?);
        let written = self.out.iter().try_for_each(write);
        let printed = if self.json { print_json(&learned) } else { print(&learned) };
        Ok(written.and(printed)?)
    }

    /// Fails if a flag would have no effect.
    fn check_flags_suit(&self, chosen: &Chosen) -> std::result::Result<(), Diagnostic> {
        let (flag, cause) = if self.reference.is_some() && !chosen.is_adaptive() {
            ("--reference", "only `lsharp` learns from a model")
        } else if chosen.is_nondeterministic() && self.cache.is_some() {
            ("--cache", "the answers of a nondeterministic system cannot be cached")
        } else if chosen.is_nondeterministic() && self.live.options().instances > 1 {
            ("--instances", "`nondeterministic` asks one instance")
        } else {
            return Ok(());
        };
        Err(Diagnostic::new(cause).in_field(flag))
    }

    /// The model of `--reference`, in the form in which `subject` is queried.
    fn previous_model(&self, subject: &Subject) -> std::result::Result<Option<Mealy>, Diagnostic> {
        let Some(path) = &self.reference else { return Ok(None) };
        let reading = self.reference_reading.read(path, Ok)?;
        let previous = Subject::any_model(reading).map_err(|it| it.in_file(path.display()))?;
        let refuse = |cause: &str| Err(Diagnostic::new(cause).in_field("--reference"));
        let is_dfa = |subject: &Subject| subject.kind() == MachineKind::Dfa;
        let Some(known) = previous.reference() else {
            return refuse("it has several outputs for one input");
        };
        if is_dfa(&previous) != is_dfa(subject) {
            return refuse("one of it and the system has outputs, and the other has none");
        }
        let shared = known.inputs().translation_to(subject.inputs()).into_iter().flatten();
        // Two DFAs share at least the input that asks for their verdict.
        if shared.count() == usize::from(is_dfa(subject)) {
            return refuse("it has none of the system's inputs");
        }
        Ok(Some(known.to_mealy()))
    }

    fn explain_stop(&self, run: &Run, error: &LearnError, is_live: bool) {
        let report = run.report();
        let kept =
            self.cache.as_ref().map(|it| format!(" {} has the queries so far.", it.display()));
        note(format_args!("Stopped after {}.{}", progress(&report), kept.unwrap_or_default()));
        if let Some(flakiness) = report.flakiness.filter(|flakiness| flakiness.wrong > 0) {
            note(format_args!("Answers: {flakiness}."));
        }
        match error {
            LearnError::Exhausted(_) if is_live => note(
                "A system whose outputs hold counters, times or identifiers has no end of states.",
            ),
            LearnError::Nondeterministic { is_recalled: false, .. } => note(
                "The query was run many times, and its answers differ too often to be slips. If \
                 the system is meant to have this choice, use --learner nondeterministic.",
            ),
            _ => {}
        }
    }
}

fn learn_with_progress(run: &mut Run, meter: Option<Meter>) -> std::result::Result<(), LearnError> {
    let is_live = meter.is_some();
    let waiting = learning_spinner(meter);
    while run.round()?.is_none() {
        let line = format!("Learning: {}", progress(&run.report()));
        // Rounds on a live system are slow enough to be worth a line in a log.
        if is_live { waiting.suspend(|| note(line)) } else { waiting.set_message(line) }
    }
    Ok(())
}
