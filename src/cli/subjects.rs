//! Flags that say what is learned, and how.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use indicatif::{ProgressBar, ProgressState, ProgressStyle};

use super::options::{ReadFlags, Role, catalogue_help, parameter_help};
use super::output::{check_writable, files_of_command, protect_input, spinner};
use crate::base::diagnostic::{Diagnostic, DiagnosticKind, quoted};
use crate::base::parameters::descriptions;
use crate::learning::{CONDITIONS, LEARNERS, ORACLES};
use crate::models::formats::Reading;
use crate::processes::live::{Address, LiveSystem, Meter, Options, Subject};
use crate::server::app::NamedSystem;

/// Learning a large system takes longer, and holds more, than one trial of a miner.
pub(super) const DEFAULT_SECONDS: &str = "3600";
pub(super) const DEFAULT_MEGABYTES: &str = "4096";

#[derive(Args)]
#[command(next_help_heading = "Live systems")]
pub(super) struct LiveFlags {
    /// Connections to each port, or copies of the command, to ask side by side
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=256))]
    instances: u16,
    /// How long an adapter may take for one answer
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = timeout)]
    timeout: Duration,
    /// Always reset, even if the adapter offers checkpoints
    #[arg(long)]
    no_checkpoints: bool,
}

fn timeout(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected seconds from 0.001 to 86,400")
}

impl LiveFlags {
    pub fn options(&self) -> Options {
        let instances = self.instances.into();
        let checkpoints = !self.no_checkpoints;
        Options { instances, timeout: self.timeout, checkpoints, end: None }
    }

    /// The system at an address, or the model in a file. None of `outputs` may replace its files.
    pub fn open<R: Role>(
        &self,
        system: &Path,
        cache: Option<&Path>,
        reading: &ReadFlags<R>,
        outputs: &[PathBuf],
        of_file: fn(Reading) -> Result<Subject, Diagnostic>,
    ) -> Result<Subject, Diagnostic> {
        outputs.iter().try_for_each(|out| check_writable(out))?;
        let protect = |path: &Path| outputs.iter().try_for_each(|out| protect_input(path, out));
        let placed = |error: Diagnostic| error.in_file(system.display());
        let Some(address) = system.to_str().filter(|text| Address::is_meant(text)) else {
            if !system.exists() {
                let message = "there is no such file; a live system is written tcp://HOST:PORT or 'stdio:COMMAND'";
                return Err(placed(Diagnostic::new(message)));
            } else if cache.is_some() {
                let message = "only a live system has a cache, and this is a file";
                return Err(placed(Diagnostic::new(message)));
            }
            protect(system)?;
            return of_file(reading.read(system, Ok)?).map_err(|mut error| {
                if error.kind == DiagnosticKind::TracesInsteadOfModel {
                    error.message += "; a program is given as 'stdio:COMMAND'";
                }
                placed(error)
            });
        };
        let command = address.strip_prefix("stdio:").unwrap_or_default();
        files_of_command(command).try_for_each(|file| protect(&file))?;
        let _waiting = spinner("Connecting");
        let live = LiveSystem::connect(&address.parse()?, &self.options()).map_err(placed)?;
        let Some(cache) = cache else { return Ok(live.into()) };
        let live = live.cached_in(cache)?;
        protect(cache)?;
        Ok(live.into())
    }
}

/// The live systems that a server offers, or that a spec names.
#[derive(Args)]
pub(super) struct NamedFlags {
    /// A live system that live:NAME stands for, such as old=tcp://127.0.0.1:7000 or
    /// 'new=stdio:python3 adapter.py'; may be repeated
    #[arg(long, value_name = "NAME=ADDRESS")]
    live: Vec<String>,
    /// Connections to each port of a live system, or copies of its command
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=256))]
    live_instances: u16,
    /// How long a live system may take for one answer
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = timeout)]
    live_timeout: Duration,
}

impl NamedFlags {
    pub fn systems(&self) -> Result<Vec<NamedSystem>, Diagnostic> {
        let instances = self.live_instances.into();
        let timeout = self.live_timeout;
        let options = Options { instances, timeout, ..Options::default() };
        let is_plain = |c: char| c.is_alphanumeric() || "-_.".contains(c);
        let mut systems = Vec::<NamedSystem>::new();
        for text in &self.live {
            let refuse = |cause: &str| {
                Diagnostic::new(format!("{}: {cause}", quoted(text))).in_field("--live")
            };
            let (name, address) = (text.split_once('='))
                .filter(|(name, _)| !name.is_empty() && name.chars().all(is_plain))
                .ok_or_else(|| {
                    refuse("expected a name of letters and digits, `=` and an address")
                })?;
            if systems.iter().any(|system| system.name == name) {
                return Err(refuse("the name is given twice"));
            }
            let address = address.parse().map_err(|error: Diagnostic| refuse(&error.message))?;
            systems.push(NamedSystem { name: name.to_owned(), address, options });
        }
        Ok(systems)
    }
}

pub(super) fn methods_help(exit_status: &str) -> String {
    let learners = catalogue_help("Learners", &descriptions(LEARNERS));
    let oracles = catalogue_help("Oracles", &descriptions(ORACLES));
    let oracles =
        format!("{oracles}\n  On a model, each also takes:{}", parameter_help(CONDITIONS));
    format!("{learners}\n\n{oracles}\n\nExit status: {exit_status}.")
}

/// A spinner that also shows what live systems have been sent, since one round can take hours.
pub(super) fn learning_spinner(meters: impl IntoIterator<Item = Meter>) -> ProgressBar {
    let meters = Vec::from_iter(meters);
    let sent = move |_: &ProgressState, text: &mut dyn Write| {
        meters.iter().for_each(|meter| _ = write!(text, "; sent {}", meter.read()));
    };
    let bar = spinner("Learning");
    if let Ok(style) = ProgressStyle::with_template("{spinner} {msg}{sent}; {elapsed}") {
        bar.set_style(style.with_key("sent", sent));
    }
    bar
}
