//! A miner, learner or oracle that is named on the command line.

use std::path::Path;

use serde::Deserialize;
use serde::de::IntoDeserializer;

use super::manifest::pieces;
use super::package::{check_name, hash};
use super::program::{Program, Start};
use super::{External, Host, Manifest, MinerInfo, Package, Role, TraceFormat, Version};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::models::formats::{self, MAX_FILE_BYTES};

const PACKAGE_ENDINGS: [&str; 3] = [".jar", ".java", ".zip"];

impl Host {
    /// Reads `NAME=COMMAND`. Instead of a command there may be the path of anything that could be
    /// uploaded. A command has this role, and a package that of its manifest, about
    /// which `warn` may be given a warning.
    pub fn command_as(
        &self,
        role: Role,
        text: &str,
        warn: impl FnOnce(String),
    ) -> Result<External, Diagnostic> {
        let (name, command) = text.split_once('=').ok_or_else(|| {
            Diagnostic::new("expected NAME=COMMAND, as in 'mine=python3 mine.py'")
        })?;
        check_name(name, role).map_err(Diagnostic::new)?;
        let sandbox = self.sandbox().map_err(Diagnostic::new)?.clone();
        let info = |version| MinerInfo {
            written: name.to_owned(),
            version,
            confinement: sandbox.confinement(),
        };
        let path = Path::new(command);
        if path.is_dir()
            || (path.is_file() && PACKAGE_ENDINGS.iter().any(|end| command.ends_with(end)))
        {
            let package = Package::at(path, name)?;
            if let Some(warning) = &package.warning {
                warn(format!("{command}: {warning}"));
            }
            let miner = self.load(info(package.version.clone()), &package);
            return miner.obstacle().map_or(Ok(miner), |cause| Err(Diagnostic::new(cause)));
        }
        let mut words =
            (shlex::split(command).filter(|words| !words.is_empty())).ok_or_else(|| {
                Diagnostic::new(format!("{} is empty, or has an open quote", quoted(command)))
            })?;
        if words[0].ends_with(".py") && Path::new(&words[0]).is_file() {
            words.insert(0, "python3".to_owned());
        } else if let Some(word) =
            words.iter().find(|word| [">", "<", "|", "&&"].contains(&word.as_str()))
        {
            return Err(Diagnostic::new(format!(
                "no shell reads the command, so `{word}` does nothing; use sh -c"
            )));
        }
        check_exists(&words[0])?;
        let files = words.iter().map(Path::new).filter(|path| path.is_file());
        let contents =
            files.map(|path| formats::load(path, MAX_FILE_BYTES)).collect::<Result<Vec<_>, _>>()?;
        let hash =
            hash(words.iter().map(String::as_bytes).chain(contents.iter().map(Vec::as_slice)));
        let traces = take_format(&mut words)?;
        let is_template =
            words[1..].iter().flat_map(|word| pieces(word)).any(|(_, name)| name.is_some());
        let args = is_template.then(|| words.split_off(1));
        let manifest =
            Manifest { name: name.to_owned(), kind: role, traces, args, ..Manifest::default() };
        Ok(External::new(
            info(Version { hash, manifest }),
            Ok(Program { sandbox: sandbox.clone(), start: Start::Command(words) }),
        ))
    }
}

/// Saves the user an experiment in which every trial fails.
fn check_exists(program: &str) -> Result<(), Diagnostic> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let exists = match program.contains('/') {
        true => Path::new(program).is_file(),
        false => std::env::split_paths(&path).any(|folder| folder.join(program).is_file()),
    };
    let hint = if Path::new(program).is_file() { " on the PATH; put ./ before it" } else { "" };
    exists
        .then_some(())
        .ok_or_else(|| Diagnostic::new(format!("there is no program {}{hint}", quoted(program))))
}

/// Turns `{traces:json}` into `{traces}`, and gives the format.
fn take_format(words: &mut [String]) -> Result<TraceFormat, Diagnostic> {
    for word in words {
        if let Some((before, rest)) = word.split_once("{traces:")
            && let Some((format, after)) = rest.split_once('}')
        {
            let format = TraceFormat::deserialize(format.into_deserializer());
            *word = format!("{before}{{traces}}{after}");
            return format.map_err(|error: serde::de::value::Error| {
                Diagnostic::new(format!("the format of the traces: {error}"))
            });
        }
    }
    Ok(TraceFormat::default())
}
