//! Flags that name the user's own miners, learners and oracles, and their runtimes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::Args;

use super::output::files_of_command;
use super::output::warn;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::base::parameters::Notation;
use crate::benchmark::experiment::Spec;
use crate::processes::external::{External, Host, Package, Role, Runtime, is_built_in_oracle};
use crate::processes::sandbox::own_program;

#[derive(Args)]
pub(super) struct RuntimeFlags {
    /// An interpreter that a manifest's `runtime` can name, such as aalpy=/opt/aalpy/bin/python;
    /// further paths that it may read follow after commas; may be repeated
    #[arg(long, value_name = "NAME=PROGRAM")]
    pub runtime: Vec<Runtime>,
}

#[derive(Args)]
pub(super) struct CommandFlags {
    /// A miner, learner or oracle of your own, such as 'mine=python3 mine.py'; a miner's paths of
    /// the traces and the model, seed=N and its parameters follow; a folder with a miner.toml serves
    /// too; may be repeated
    #[arg(long, value_name = "NAME=COMMAND")]
    command: Vec<String>,
    #[command(flatten)]
    runtimes: RuntimeFlags,
}

impl CommandFlags {
    pub fn runtimes(&self) -> Vec<Runtime> {
        self.runtimes.runtime.clone()
    }

    pub fn is_empty(&self) -> bool {
        self.command.is_empty()
    }

    /// The files that the commands name, which no output may replace.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let commands = self.command.iter().filter_map(|text| text.split_once('='));
        commands.flat_map(|(_, command)| files_of_command(command))
    }

    /// The files of a miner that was given as a package, such as a folder. A command line has none of its own.
    pub fn zip_of(&self, miner: &External) -> Option<Vec<u8>> {
        let version = &miner.info.version;
        let mut commands = self.command.iter().filter_map(|text| text.split_once('='));
        let (name, path) = commands.find(|&(name, _)| name == version.manifest.name)?;
        let package = Package::at(Path::new(path), name).ok()?;
        (package.version.hash == version.hash).then(|| package.to_zip().ok())?
    }

    /// The commands, as `miners` name them. One that they do not name is added to them.
    pub fn resolve(&self, miners: &mut Vec<String>) -> Result<Vec<External>, Diagnostic> {
        let mut own = Vec::new();
        for command in self.load(|_| Role::Miner)? {
            own.extend(as_named_in(miners, &command)?);
        }
        Ok(own)
    }

    /// As [`CommandFlags::resolve`], for learners and oracles. A command is an oracle if its
    /// manifest says so, or if it has none and only `oracles` name it.
    pub fn resolve_for_learning(
        &self,
        learners: &mut Vec<String>,
        oracles: &mut Vec<String>,
    ) -> Result<Vec<External>, Diagnostic> {
        let role_of = |name: &str| {
            let is_in = |entries: &[String]| !spellings(name, entries).is_empty();
            let is_oracle = is_in(oracles) && !is_in(learners) && !is_built_in_oracle(name);
            if is_oracle { Role::Oracle } else { Role::Learner }
        };
        let mut own = Vec::new();
        for command in self.load(role_of)? {
            let entries =
                if command.role() == Role::Oracle { &mut *oracles } else { &mut *learners };
            own.extend(as_named_in(entries, &command)?);
        }
        Ok(own)
    }

    /// As [`CommandFlags::resolve`], for the lists of a spec.
    pub fn resolve_in(&self, spec: &mut Spec) -> Result<Vec<External>, Diagnostic> {
        if spec.role() == Role::Miner {
            self.resolve(&mut spec.miners)
        } else {
            self.resolve_for_learning(&mut spec.learners, &mut spec.oracles)
        }
    }

    /// `role_of` says by its name what a command without a manifest is.
    fn load(&self, role_of: impl Fn(&str) -> Role) -> Result<Vec<External>, Diagnostic> {
        let mut commands = Vec::<External>::new();
        if self.command.is_empty() {
            return Ok(commands);
        }
        let host = Host::local(own_program(), self.runtimes()).map_err(refuse)?;
        for text in &self.command {
            let name = text.split('=').next().unwrap_or_default();
            let command = host.command_as(role_of(name), text, warn);
            let command = command.map_err(|error| refuse(error.to_string()))?;
            if commands.iter().any(|earlier| earlier.info.written == name) {
                return Err(refuse(format!("`{name}` is given twice")));
            }
            commands.push(command);
        }
        Ok(commands)
    }
}

fn refuse(cause: String) -> Diagnostic {
    Diagnostic::new(cause).in_field("--command")
}

/// The ways in which `entries` write a name: bare, or with a version.
fn spellings(name: &str, entries: &[String]) -> BTreeSet<String> {
    let written = entries.iter().filter_map(|entry| Some(Notation::parse(entry).ok()?.name));
    written.filter(|written| written.split('@').next() == Some(name)).map(String::from).collect()
}

/// A command under each of its spellings in `entries`. If they lack it, it is added to them.
fn as_named_in(entries: &mut Vec<String>, command: &External) -> Result<Vec<External>, Diagnostic> {
    let name = &command.info.written;
    if spellings(name, entries).is_empty() {
        entries.push(name.clone());
    }
    let called = |spelling: String| {
        command.called(&spelling).ok_or_else(|| {
            let asked = quoted(&spelling);
            let given = command.info.version.full_name();
            refuse(format!("{asked} is asked for, but this command is `{given}`; write `{name}` to run it anyway"))
        })
    };
    spellings(name, entries).into_iter().map(called).collect()
}
