//! Flags that name the user's own miners and learners, and their runtimes.

use std::path::{Path, PathBuf};

use clap::Args;

use super::output::files_of_command;
use super::output::warn;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::base::parameters::Notation;
use crate::processes::external::{External, Host, Package, Role, Runtime};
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
    /// A miner or learner of your own, such as 'mine=python3 mine.py'; a miner's paths of the traces
    /// and the model, seed=N and its parameters follow; a folder with a miner.toml serves too; may
    /// be repeated
    #[arg(long, value_name = "NAME=COMMAND")]
    command: Vec<String>,
    #[command(flatten)]
    runtimes: RuntimeFlags,
}

impl CommandFlags {
    pub fn runtimes(&self) -> Vec<Runtime> {
        self.runtimes.runtime.clone()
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
        self.resolve_as(Role::Miner, miners)
    }

    /// As [`CommandFlags::resolve`], for a list of miners or one of learners.
    pub fn resolve_as(
        &self,
        role: Role,
        miners: &mut Vec<String>,
    ) -> Result<Vec<External>, Diagnostic> {
        let (mut own, mut names) = (Vec::<External>::new(), Vec::new());
        if self.command.is_empty() {
            return Ok(own);
        }
        let refuse = |cause: String| Diagnostic::new(cause).in_field("--command");
        let host = Host::local(own_program(), self.runtimes()).map_err(refuse)?;
        for text in &self.command {
            let command =
                host.command_as(role, text, warn).map_err(|error| refuse(error.to_string()))?;
            let name = command.info.written.clone();
            if names.contains(&name) {
                return Err(refuse(format!("`{name}` is given twice")));
            }
            let written = miners
                .iter()
                .filter_map(|miner| Some(Notation::parse(miner).ok()?.name.to_owned()));
            let mut spellings: Vec<_> =
                written.filter(|written| written.split('@').next() == Some(&name)).collect();
            if spellings.is_empty() {
                miners.push(name.clone());
                spellings.push(name.clone());
            }
            spellings.sort();
            spellings.dedup();
            for spelling in spellings {
                own.push(command.called(&spelling).ok_or_else(|| {
                    let (asked, given) = (quoted(&spelling), command.info.version.full_name());
                    refuse(format!("{asked} is asked for, but this command is `{given}`; write `{name}` to run it anyway"))
                })?);
            }
            names.push(name);
        }
        Ok(own)
    }
}
