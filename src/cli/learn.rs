//! `minerbench learn`

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use super::options::{LimitFlags, ReadFlags, Role, catalogue_help};
use super::output::{note, print, print_json, protect_input, spinner, warn, write_file};
use super::{Result, Stop};
use crate::diagnostic::{Diagnostic, counted};
use crate::formats::{Applies, Reading, dot};
use crate::learning::{
    Cost, DEFAULT_LEARNER, DEFAULT_ORACLE, LEARNERS, LearnError, ORACLES, Reference, Report,
    Session, choose_learner, choose_oracle,
};
use crate::parameters::descriptions;
use crate::random::Seed;

#[derive(Args)]
#[command(after_help = methods_help())]
#[command(mut_arg("seconds", |arg| arg.default_value(DEFAULT_SECONDS)))]
#[command(mut_arg("megabytes", |arg| arg.default_value(DEFAULT_MEGABYTES)))]
pub(super) struct Learn {
    /// A deterministic Mealy machine, which plays the system
    model: PathBuf,
    /// The learner with its parameters
    #[arg(long, default_value = DEFAULT_LEARNER)]
    learner: String,
    /// What tests each hypothesis, such as wp:extra_states=2
    #[arg(long, default_value = DEFAULT_ORACLE)]
    oracle: String,
    /// For the random tests
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Write the learned machine, as DOT
    #[arg(long, value_name = "MODEL.dot")]
    out: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    reading: ReadFlags<Machine>,
}

/// Learning a large system takes longer, and holds more, than one trial of a miner.
const DEFAULT_SECONDS: &str = "3600";
const DEFAULT_MEGABYTES: &str = "4096";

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
}

impl From<LearnError> for Stop {
    fn from(error: LearnError) -> Self {
        match error {
            LearnError::Exhausted(reason) => reason.into(),
            other => Diagnostic::new(other.to_string()).into(),
        }
    }
}

impl Learn {
    pub fn execute(self) -> Result {
        let learner = choose_learner(&self.learner).map_err(|error| error.in_field("--learner"))?;
        let oracle = choose_oracle(&self.oracle).map_err(|error| error.in_field("--oracle"))?;
        let limits = self.limits.limits()?;
        self.out.iter().try_for_each(|out| protect_input(&self.model, out))?;
        let mealy = self.reading.read(&self.model, Reading::into_mealy)?.content;
        let reference =
            Reference::new(&mealy).map_err(|error| error.in_file(self.model.display()))?;
        let (budget, seed) = (limits.start(), Seed::new(self.seed));
        let mut session =
            Session::simulated(&reference, learner.value, oracle.value, seed, &budget);
        if let Err(error) = learn_with_progress(&mut session) {
            note(format_args!("Stopped after {}.", progress(&session.report())));
            return Err(error.into());
        }
        let report = session.report();
        if report.correct == Some(false) {
            warn("the oracle accepted a wrong model; give it more tests, or choose another");
        }
        if let Some(out) = &self.out {
            write_file(out, dot::write_mealy(&session.model()))?;
        }
        let (learner, oracle) = (&learner.complete, &oracle.complete);
        let learned = Learned { report, learner, oracle, seed: self.seed };
        Ok(if self.json { print_json(&learned) } else { print(account(&learned)) }?)
    }
}

fn methods_help() -> String {
    let learners = catalogue_help("Learners", &descriptions(LEARNERS));
    let oracles = catalogue_help("Oracles", &descriptions(ORACLES));
    format!(
        "{learners}\n\n{oracles}\n\nExit status: 0 learned; 2 bad input; 3 a limit was reached."
    )
}

fn learn_with_progress(session: &mut Session) -> std::result::Result<(), LearnError> {
    let waiting = spinner("Learning");
    while session.round()?.is_none() {
        waiting.set_message(format!("Learning: {}", progress(&session.report())));
    }
    Ok(())
}

fn progress(report: &Report) -> String {
    let (rounds, states) = (counted(report.rounds, "round"), counted(report.states, "state"));
    format!("{rounds}, {states}, {}", spent(report.learning + report.testing))
}

fn spent(cost: Cost) -> String {
    format!("{} and {}", counted(cost.resets, "reset"), counted(cost.symbols, "symbol"))
}

fn account(Learned { report, learner, oracle, .. }: &Learned) -> String {
    let (rounds, states) = (counted(report.rounds, "round"), counted(report.states, "state"));
    let mut lines = vec![
        format!("{learner} with {oracle} learned {states} in {rounds}."),
        format!("Learning:  {}", spent(report.learning)),
        format!("Testing:   {}", spent(report.testing)),
    ];
    lines.extend(report.assurance.map(|assurance| format!("Assurance: {assurance}")));
    lines.extend(report.correct.map(|correct| match report.symbols_until_correct {
        Some(symbols) if correct => format!("Correct:   yes, after {}", counted(symbols, "symbol")),
        _ => "Correct:   no, it differs from the given machine".to_owned(),
    }));
    lines.join("\n")
}
