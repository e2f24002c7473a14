//! `minerbench crosscheck`

use std::path::PathBuf;

use clap::Args;

use super::compare::{A, B};
use super::options::{LimitFlags, ReadFlags};
use super::out_folder::OutFolder;
use super::output::{note, print, print_json, warn};
use super::subjects::{
    DEFAULT_MEGABYTES, DEFAULT_SECONDS, LiveFlags, learning_spinner, methods_help,
};
use super::{Result, Stop};
use crate::base::diagnostic::{Diagnostic, counted};
use crate::benchmark::report::crosscheck::{crosscheck_text, name, outcome, warnings};
use crate::benchmark::report::equivalence::difference_dot;
use crate::learning::{DEFAULT_LEARNER, DEFAULT_ORACLE};
use crate::models::equivalence::CompareError;
use crate::processes::crosscheck::{Event, Findings, Inputs, Learned, Schedule, crosscheck};
use crate::processes::live::{Method, Subject};

const FILES: [&str; 3] = ["a.dot", "b.dot", "difference.dot"];

#[derive(Args)]
#[command(after_help = methods_help("0 no difference; 1 different; 2 bad input; 3 undecided"))]
#[command(mut_arg("seconds", |arg| arg.default_value(DEFAULT_SECONDS)))]
#[command(mut_arg("megabytes", |arg| arg.default_value(DEFAULT_MEGABYTES)))]
pub(super) struct Crosscheck {
    /// The old system: tcp://HOST:PORT, 'stdio:COMMAND', or a file with a Mealy or Moore machine
    a: PathBuf,
    /// The new system, likewise
    b: PathBuf,
    /// The learner with its parameters
    #[arg(long, default_value = DEFAULT_LEARNER)]
    learner: String,
    /// What tests each hypothesis, such as wp:extra_states=2
    #[arg(long, default_value = DEFAULT_ORACLE)]
    oracle: String,
    /// For the random tests
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// An input to learn; repeat it, in the order in which to add them [default: all]
    #[arg(long, value_name = "LABEL")]
    input: Vec<String>,
    /// Leave out the inputs that only one of them has
    #[arg(long)]
    shared_inputs: bool,
    /// How many inputs each stage has, such as 3,9, or `all` at once [default: doubling]
    #[arg(long, value_name = "NUMBERS")]
    stages: Option<String>,
    /// Write the models as a.dot and b.dot, and a diagram as difference.dot
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print JSON, which also has each stage
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    live: LiveFlags,
    /// Keep A's queries in this file, and go on from those that it has
    #[arg(long, value_name = "FILE")]
    a_cache: Option<PathBuf>,
    /// The same for B
    #[arg(long, value_name = "FILE")]
    b_cache: Option<PathBuf>,
    #[command(flatten)]
    a_reading: ReadFlags<A>,
    #[command(flatten)]
    b_reading: ReadFlags<B>,
}

impl Crosscheck {
    pub fn execute(self) -> Result {
        let method = Method::choose(&self.learner, &self.oracle, self.seed).map_err(as_flag)?;
        let limits = self.limits.limits()?;
        let outputs = Vec::from_iter(self.out.iter().flat_map(|out| FILES.map(|f| out.join(f))));
        let [a_cache, b_cache] = [&self.a_cache, &self.b_cache].map(Option::as_deref);
        let mut subjects = [
            self.live.open(&self.a, a_cache, &self.a_reading, &outputs, Subject::machine)?,
            self.live.open(&self.b, b_cache, &self.b_reading, &outputs, Subject::machine)?,
        ];
        let stages = self.stages.clone().unwrap_or_default();
        let wanted = Inputs { chosen: self.input.clone(), shared: self.shared_inputs, stages };
        let schedule = Schedule::new(&subjects, &wanted).map_err(as_flag)?;
        let folder = self.out.as_deref().map(OutFolder::open).transpose()?;
        let waiting = learning_spinner(subjects.iter().filter_map(Subject::meter));
        let tell = |event: Event| waiting.suspend(|| note(progress(&event)));
        let findings = crosscheck(&mut subjects, &schedule, &method, &limits.start(), tell);
        drop(waiting);
        let findings = findings.map_err(|error| match error {
            CompareError::Refused(diagnostic) => Stop::from(as_flag(diagnostic)),
            other => other.into(),
        })?;
        warnings(&findings).iter().for_each(warn);
        // The verdict may have taken hours, so it comes before anything that can fail.
        if self.json { print_json(&findings) } else { print(crosscheck_text(&findings)) }?;
        folder.map_or(Ok(()), |folder| write(folder, &findings))?;
        match (findings.failure, findings.equivalent) {
            (Some(failure), _) => Err(failure.limit.map_or(Stop::NoAnswer, Stop::from)),
            (None, Some(true)) => Ok(()),
            (None, _) => Err(Stop::Different),
        }
    }
}

/// A check that learned nothing leaves an earlier one's files as they are.
fn write(mut folder: OutFolder, findings: &Findings) -> Result {
    let [a, b] = findings.systems.each_ref().map(Learned::dot);
    let texts = [a, b, findings.comparison.as_ref().map(difference_dot)];
    if texts.iter().all(Option::is_none) {
        return Ok(());
    }
    for (file, text) in FILES.into_iter().zip(texts) {
        text.map_or(Ok(()), |text| folder.add(file, text))?;
    }
    let removed = folder.commit(FILES.map(String::from))?;
    folder.note_removed(&removed);
    Ok(())
}

/// Names the flag that stands for a field.
fn as_flag(mut error: Diagnostic) -> Diagnostic {
    error.field = error.field.map(|field| format!("--{}", field.replace('_', "-")));
    error
}

fn progress(event: &Event) -> String {
    match *event {
        Event::Learned { side, inputs, states } => {
            let (inputs, states) = (counted(inputs, "input"), counted(states, "state"));
            format!("Learned {} over {inputs}: {states}.", name(side))
        }
        Event::Compared(check) => format!("Compared: {}.", outcome(check)),
    }
}
