//! `minerbench learn`

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use serde::Serialize;

use super::options::{LimitFlags, ReadFlags, Role};
use super::output::{note, print, print_json, protect_input, warn, write_file};
use super::own_miners::CommandFlags;
use super::subjects::{
    DEFAULT_MEGABYTES, DEFAULT_SECONDS, LiveFlags, learning_spinner, methods_help,
};
use super::{Result, Stop};
use crate::base::diagnostic::{Diagnostic, counted};
use crate::base::parameters::Choice;
use crate::base::random::Seed;
use crate::learning::{
    Algorithm, DEFAULT_LEARNER, DEFAULT_ORACLE, LearnError, Oracle, Report, Session,
};
use crate::models::formats::{Applies, dot};
use crate::processes::external::External;
use crate::processes::live::{Meter, Method, Traffic};

#[derive(Args)]
#[command(after_help = methods_help("0 learned; 2 bad input; 3 a limit was reached, or the system failed"))]
#[command(mut_arg("seconds", |arg| arg.default_value(DEFAULT_SECONDS)))]
#[command(mut_arg("megabytes", |arg| arg.default_value(DEFAULT_MEGABYTES)))]
pub(super) struct Learn {
    /// A file with a Mealy machine, or a live system: tcp://HOST:PORT or 'stdio:COMMAND'
    model: PathBuf,
    /// The learner with its parameters [default: that of --command, or else lsharp]
    #[arg(long)]
    learner: Option<String>,
    /// What tests each hypothesis, such as wp:extra_states=2 [default: that of --command, or else guided]
    #[arg(long)]
    oracle: Option<String>,
    /// For the random tests
    #[arg(long, default_value_t = 1)]
    seed: u64,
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
    limits: LimitFlags,
    #[command(flatten)]
    commands: CommandFlags,
    #[command(flatten)]
    live: LiveFlags,
    /// Keep the queries in this file, and go on from those that it has
    #[arg(long, value_name = "FILE")]
    cache: Option<PathBuf>,
    #[command(flatten)]
    reading: ReadFlags<Machine>,
}

struct Machine;

impl Role for Machine {
    const NEVER: Option<Applies> = Some(Applies::ToTraces);
}

#[derive(Serialize)]
struct Learned<'a> {
    #[serde(flatten)]
    report: Report,
    learner: &'a str,
    oracle: &'a str,
    seed: u64,
    /// `None` unless the system is a live one.
    traffic: Option<Traffic>,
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
    /// The learner and the oracle, either of which may be a command.
    fn choices(
        &self,
    ) -> std::result::Result<(Choice<Arc<dyn Algorithm>>, Choice<Oracle>), Diagnostic> {
        let mut learners = Vec::from_iter(self.learner.clone());
        let mut oracles = Vec::from_iter(self.oracle.clone());
        let own = self.commands.resolve_for_learning(&mut learners, &mut oracles)?;
        let learner = the_one("learner", &learners)?.unwrap_or(DEFAULT_LEARNER);
        let oracle = the_one("oracle", &oracles)?.unwrap_or(DEFAULT_ORACLE);
        Ok((
            External::choose_learner_among(&own, learner).map_err(|it| it.in_field("--learner"))?,
            External::choose_oracle_among(&own, oracle).map_err(|it| it.in_field("--oracle"))?,
        ))
    }

    pub fn execute(self) -> Result {
        let (learner, oracle) = self.choices()?;
        let limits = self.limits.limits()?;
        if let Some(out) = &self.out {
            self.commands.files().try_for_each(|file| protect_input(&file, out))?;
        }
        let (cache, outputs) = (self.cache.as_deref(), self.out.as_slice());
        let mut subject = self.live.open(&self.model, cache, &self.reading, outputs)?;
        subject.check_inputs(&self.input).map_err(|error| error.in_field("--input"))?;
        let (budget, seed, meter) = (limits.start(), Seed::new(self.seed), subject.meter());
        let method = Method { learner: learner.value, oracle: oracle.value, seed };
        let mut session = subject.session(&self.input, &method, &budget)?;
        if let Err(error) = learn_with_progress(&mut session, meter.clone()) {
            let kept = cache.map(|cache| format!(" {} has the queries so far.", cache.display()));
            let progress = progress(&session.report());
            note(format_args!("Stopped after {progress}.{}", kept.unwrap_or_default()));
            if meter.is_some() && matches!(error, LearnError::Exhausted(_)) {
                note(
                    "A system whose outputs hold counters, times or identifiers has no end of states.",
                );
            }
            return Err(error.into());
        }
        let traffic = meter.map(|meter| meter.read());
        if traffic.is_some_and(|traffic| traffic.is_all_recalled()) {
            warn("the system was asked nothing: all answers are from its cache");
        }
        let report = session.report();
        if report.correct == Some(false) {
            warn("the oracle accepted a wrong model; give it more tests, or choose another");
        }
        let model = |out: &PathBuf| write_file(out, dot::write_mealy(&session.model()));
        let written = self.out.iter().try_for_each(model);
        let (learner, oracle) = (&learner.complete, &oracle.complete);
        let learned = Learned { report, learner, oracle, seed: self.seed, traffic };
        let printed = if self.json { print_json(&learned) } else { print(account(&learned)) };
        Ok(written.and(printed)?)
    }
}

fn the_one<'a>(
    noun: &str,
    named: &'a [String],
) -> std::result::Result<Option<&'a str>, Diagnostic> {
    if let [first, second, ..] = named {
        let cause =
            format!("one {noun} runs at a time, and both `{first}` and `{second}` are named");
        return Err(Diagnostic::new(cause).in_field("--command"));
    }
    Ok(named.first().map(String::as_str))
}

fn learn_with_progress(
    session: &mut Session,
    meter: Option<Meter>,
) -> std::result::Result<(), LearnError> {
    let is_live = meter.is_some();
    let waiting = learning_spinner(meter);
    while session.round()?.is_none() {
        let line = format!("Learning: {}", progress(&session.report()));
        // Rounds on a live system are slow enough to be worth a line in a log.
        if is_live { waiting.suspend(|| note(line)) } else { waiting.set_message(line) }
    }
    Ok(())
}

fn progress(report: &Report) -> String {
    let (rounds, states) = (counted(report.rounds, "round"), counted(report.states, "state"));
    format!("{rounds}, {states}, {}", report.learning + report.testing)
}

fn account(Learned { report, learner, oracle, traffic, .. }: &Learned) -> String {
    let (rounds, states) = (counted(report.rounds, "round"), counted(report.states, "state"));
    let mut lines = vec![
        format!("{learner} with {oracle} learned {states} in {rounds}."),
        format!("Learning:  {}", report.learning),
        format!("Testing:   {}", report.testing),
    ];
    lines.extend(traffic.map(|traffic| format!("Sent:      {traffic}")));
    lines.extend(report.assurance.map(|assurance| format!("Assurance: {assurance}")));
    lines.extend(report.correct.map(|correct| match report.symbols_until_correct {
        Some(symbols) if correct => format!("Correct:   yes, after {}", counted(symbols, "symbol")),
        _ => "Correct:   no, it differs from the given machine".to_owned(),
    }));
    lines.join("\n")
}
