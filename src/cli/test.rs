//! `minerbench test`

use std::path::PathBuf;

use clap::Args;

use super::options::LimitFlags;
use super::options::text_of;
use super::output::{print, print_json, spinner, warn};
use super::subjects::{DEFAULT_SECONDS, LiveFlags};
use super::{Result, Stop};
use crate::formal::cover::wording::replay_text;
use crate::formal::cover::{DEFAULT_REFUSAL, Suite, SuiteReport, replay_live, replay_on_machine};
use crate::formal::eventb::{ModelError, Project};
use crate::learning::LearnError;
use crate::models::formats::{self, MAX_FILE_BYTES};
use crate::processes::live::{Address, LiveSystem};

#[derive(Args)]
#[command(
    after_help = "Exit status: 0 all passed; 1 some failed; 2 bad input; 3 the system failed, or a limit was reached."
)]
#[command(mut_arg("seconds", |arg| arg.default_value(DEFAULT_SECONDS)))]
pub(super) struct Test {
    /// The tests.json that `cover --out` wrote
    suite: PathBuf,
    /// Event-B as `cover` takes it, tcp://HOST:PORT, or 'stdio:COMMAND'
    system: PathBuf,
    /// Which of several machines [default: the suite's, if the system has it]
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
    /// The output with which a live system refuses an event, besides `none`
    #[arg(long, value_name = "OUTPUT", default_value = DEFAULT_REFUSAL)]
    refusal: String,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    live: LiveFlags,
}

impl Test {
    pub fn execute(self) -> Result {
        let bytes = formats::load(&self.suite, MAX_FILE_BYTES)?;
        let suite = Suite::read(&text_of(&self.suite, &bytes)?);
        let suite = suite.map_err(|error| error.in_file(self.suite.display()))?;
        let budget = self.limits.limits()?.start();
        let waiting = spinner("Testing");
        let mut warnings = Vec::new();
        let (system, failures) = match self.system.to_str().filter(|text| Address::is_meant(text)) {
            Some(address) => {
                let system = LiveSystem::connect(&address.parse()?, &self.live.options())
                    .map_err(|error| error.in_file(address))?;
                warnings.extend(suite.caution_for(&system));
                warnings.iter().for_each(warn);
                let name = system.name().to_owned();
                (
                    name,
                    replay_live(&suite, system, &self.refusal, &budget).map_err(
                        |error| match error {
                            LearnError::Unavailable(cause) => Stop::from(
                                crate::base::diagnostic::Diagnostic::new(cause).in_file(address),
                            ),
                            other => Stop::Unfinished(other.to_string()),
                        },
                    )?,
                )
            }
            None => {
                let is_machine = self.system.extension().is_some_and(|it| it == "bum");
                let own = || {
                    Project::at(&self.system, Some(&suite.machine))
                        .ok()
                        .filter(|_| self.machine.is_none() && !is_machine)
                };
                let found =
                    own().map_or_else(|| Project::at(&self.system, self.machine.as_deref()), Ok);
                let (project, machine) = found.map_err(ModelError::from)?;
                warnings.extend(project.assumptions());
                warnings.iter().for_each(warn);
                let failed = replay_on_machine(&suite, &project, Some(&machine), &budget)?;
                (machine, failed)
            }
        };
        drop(waiting);
        let report = SuiteReport { system, tests: suite.tests.len(), failures, warnings };
        let SuiteReport { system, tests, failures, .. } = &report;
        match self.json {
            true => print_json(&report),
            false => print(format_args!("On {system}:\n{}", replay_text(*tests, failures))),
        }?;
        if failures.is_empty() { Ok(()) } else { Err(Stop::Different) }
    }
}
