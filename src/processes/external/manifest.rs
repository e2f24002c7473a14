//! What a miner, learner or oracle says about itself, in `miner.toml`.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Setting, TraceFormat};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::base::parameters::Notation;
use crate::learning::CONDITIONS;
use crate::models::formats::{self, ModelKind, READ_OPTIONS, ReadOptions};
use crate::processes::sandbox::MAX_SCRATCH_BYTES;

pub const MANIFEST_FILE: &str = "miner.toml";
const MAX_MANIFEST_BYTES: usize = 16 * 1024;
const MAX_NAME_LENGTH: usize = 40;
/// The placeholders that every miner has.
const RESERVED: [&str; 3] = ["traces", "model", "seed"];

/// What a program does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ProgramKind)]
pub enum Role {
    /// It takes traces, and writes an automaton.
    #[default]
    Miner,
    /// It asks queries, and gives Mealy machines.
    Learner,
    /// It is given Mealy machines, and chooses tests for them.
    Oracle,
}

impl Role {
    /// Such as `an oracle`.
    pub fn with_article(self) -> &'static str {
        match self {
            Self::Miner => "a miner",
            Self::Learner => "a learner",
            Self::Oracle => "an oracle",
        }
    }

    fn is_miner(&self) -> bool {
        *self == Self::Miner
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Every key is optional.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Manifest {
    /// The version of the manifest and the contract. It is 1, also if it is left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format_version: Option<u32>,
    pub name: String,
    pub summary: String,
    /// Left out for a miner.
    #[serde(skip_serializing_if = "Role::is_miner")]
    pub kind: Role,
    /// The file that is run.
    pub entry: String,
    /// `python`, `java`, `native`, or one that the operator named.
    pub runtime: String,
    pub traces: TraceFormat,
    /// Replaces the usual arguments. `{traces}`, `{model}`, `{seed}` and parameters are filled in.
    pub args: Option<Vec<String>>,
    /// If it is null, any parameter is passed on as it was written.
    pub parameters: Option<BTreeMap<String, Setting>>,
    /// Options for reading the model, such as `accepting`.
    pub reading: BTreeMap<String, String>,
}

/// It is read first, since another version may have other fields.
#[derive(Deserialize)]
struct Heading {
    format_version: Option<u32>,
}

/// Names and values, in the order of the names.
pub(super) type Arguments = BTreeMap<String, String>;

impl Manifest {
    pub fn is_miner(&self) -> bool {
        self.kind.is_miner()
    }

    pub fn is_oracle(&self) -> bool {
        self.kind == Role::Oracle
    }

    pub(super) fn parse(bytes: &[u8], warn: impl FnOnce(String)) -> Result<Self, Diagnostic> {
        if bytes.len() > MAX_MANIFEST_BYTES {
            return Err(Diagnostic::new(format!(
                "it is larger than {}",
                formats::size_text(MAX_MANIFEST_BYTES)
            )));
        }
        let text = formats::decode(bytes)?.reporting(warn);
        let Heading { format_version } = formats::toml::parse(&text)?;
        if let Some(version) = format_version.filter(|&version| version != 1) {
            let cause = format!("this is version {version} of the format, and only 1 can be read");
            return Err(Diagnostic::new(cause).in_field("format_version"));
        }
        let manifest: Self = formats::toml::parse(&text)?;
        if !manifest.is_miner()
            && (manifest.traces != TraceFormat::default() || !manifest.reading.is_empty())
        {
            let kind = manifest.kind.with_article();
            let cause = format!("`traces` and `reading` are for miners, not for {kind}");
            return Err(Diagnostic::new(cause).in_field("kind"));
        }
        for (name, setting) in manifest.parameters.iter().flatten() {
            let checked = if manifest.is_oracle() && CONDITIONS.iter().any(|it| it.name == name) {
                Err(format!(
                    "every oracle takes `{name}` for its system, so it would not reach yours"
                ))
            } else {
                check_parameter_name(name).and_then(|()| setting.check(name))
            };
            checked
                .map_err(|cause| Diagnostic::new(cause).in_field(format!("parameters.{name}")))?;
        }
        if let Some(key) = manifest
            .reading
            .keys()
            .find(|key| !READ_OPTIONS.iter().any(|option| option.name == *key))
        {
            return Err(Diagnostic::new(format!("there is no reading option {}", quoted(key)))
                .in_field("reading"));
        }
        manifest
            .read_options()
            .map_err(|error| Diagnostic::new(error.to_string()).in_field("reading"))?;
        if let (Some(args), Some(parameters)) = (&manifest.args, &manifest.parameters) {
            check_placeholders(args, parameters.keys(), manifest.kind)
                .map_err(|cause| Diagnostic::new(cause).in_field("args"))?;
        }
        Ok(manifest)
    }

    /// A model is an automaton, so a label with a slash stays whole.
    pub(super) fn read_options(&self) -> Result<ReadOptions, Diagnostic> {
        let options =
            ReadOptions::from_fields(|name| self.reading.get(name).map_or("", String::as_str))?;
        Ok(ReadOptions {
            kind: options.kind.or(Some(ModelKind::Fsa)),
            // A miner's labels are those of its traces, to the letter.
            keeps_labels: true,
            max_bytes: Some(MAX_SCRATCH_BYTES),
            ..options
        })
    }

    /// Checks what a user set, and fills in the defaults.
    pub(super) fn arguments(&self, notation: &Notation) -> Result<Arguments, String> {
        let declared = self.parameters.iter().flatten();
        let mut arguments: Arguments =
            declared.map(|(name, setting)| (name.clone(), setting.default.to_string())).collect();
        for &(name, text) in &notation.settings {
            let value = match &self.parameters {
                None => check_parameter_name(name).map(|()| text.to_owned())?,
                Some(parameters) => (parameters.get(name))
                    .ok_or_else(|| {
                        notation
                            .unknown_parameter(name, parameters.keys().map(String::as_str))
                            .message
                    })?
                    .spell(name, text)?,
            };
            arguments.insert(name.to_owned(), value);
        }
        self.args
            .iter()
            .try_for_each(|args| check_placeholders(args, arguments.keys(), self.kind))?;
        Ok(arguments)
    }

    /// What follows the program on its command line. `given` are the values of [`RESERVED`],
    /// of which a learner gets only the seed, and an oracle none.
    pub(super) fn command_line(&self, given: [&str; 3], arguments: &Arguments) -> Vec<String> {
        let Some(args) = &self.args else {
            let [traces, model, seed] = given;
            let settings = arguments.iter().map(|(name, value)| format!("{name}={value}"));
            let paths = [traces, model].into_iter().filter(|_| self.is_miner());
            let seed = (!self.is_oracle()).then(|| format!("seed={seed}"));
            return paths.map(String::from).chain(seed).chain(settings).collect();
        };
        let value = |name: &str| match RESERVED.iter().position(|&reserved| reserved == name) {
            Some(index) => given[index],
            None => arguments.get(name).map_or("", String::as_str),
        };
        args.iter()
            .map(|arg| {
                pieces(arg).flat_map(|(text, name)| [text, name.map_or("", value)]).collect()
            })
            .collect()
    }
}

/// Stretches of plain text, each with the name of the placeholder that follows it, if any.
/// `${name}` is left for a shell.
pub(super) fn pieces(arg: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    arg.split_inclusive('}').map(|piece| {
        let placeholder = piece.strip_suffix('}').and_then(|open| open.rsplit_once('{'));
        placeholder
            .filter(|(text, name)| is_word(name) && !text.ends_with('$'))
            .map_or((piece, None), |(text, name)| (text, Some(name)))
    })
}

/// Each placeholder must get a value, and each parameter must reach the program.
fn check_placeholders<'a>(
    args: &[String],
    parameters: impl Iterator<Item = &'a String> + Clone,
    role: Role,
) -> Result<(), String> {
    let used: Vec<_> =
        args.iter().flat_map(|arg| pieces(arg)).filter_map(|(_, name)| name).collect();
    let is_known =
        |name: &str| RESERVED.contains(&name) || parameters.clone().any(|known| known == name);
    if let Some(name) = used.iter().find(|name| !is_known(name)) {
        return Err(format!("the arguments have `{{{name}}}`, but no parameter `{name}` is set"));
    }
    if role == Role::Oracle && used.contains(&"seed") {
        return Err("the arguments have `{seed}`, but an oracle reads a seed with each hypothesis"
            .to_owned());
    } else if !role.is_miner() {
        if let Some(name) = used.iter().find(|name| ["traces", "model"].contains(name)) {
            return Err(format!(
                "the arguments have `{{{name}}}`, but {} is given no files",
                role.with_article()
            ));
        }
    } else if !used.contains(&"model") {
        return Err("the arguments have no `{model}`, so the miner would not know where to write"
            .to_owned());
    } else if args.iter().any(|arg| arg.contains("{traces:")) {
        return Err("in a manifest, write `{traces}` and choose the format with the key `traces`"
            .to_owned());
    }
    match parameters.clone().find(|name| !used.contains(&name.as_str())) {
        Some(name) => Err(format!(
            "the arguments have no `{{{name}}}`, so `{name}` would not reach the {role}"
        )),
        None => Ok(()),
    }
}

fn is_word(text: &str) -> bool {
    text.len() <= MAX_NAME_LENGTH
        && text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
}

/// Checks the name of a miner, a parameter or a runtime.
pub(super) fn check_word(text: &str) -> Result<(), String> {
    is_word(text).then_some(()).ok_or_else(|| {
        format!("the name {} must start with a letter, and have at most {MAX_NAME_LENGTH} letters, digits, hyphens or underscores", quoted(text))
    })
}

fn check_parameter_name(name: &str) -> Result<(), String> {
    if RESERVED.contains(&name) {
        return Err(format!("`{name}` is given to every miner, so it cannot be a parameter"));
    }
    check_word(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    const DECLARED: &str = "[parameters]\nk = { default = 3, min = 0, max = 9 }\nx = { default = 0.5 }\n\
                            fast = { default = false }\nway = { default = 'up', choices = ['up', 'down'] }";

    fn line(manifest: &str, text: &str) -> Result<String, String> {
        let manifest = Manifest::parse(manifest.as_bytes(), |warning| panic!("{warning}"))
            .map_err(|error| error.to_string())?;
        let arguments = manifest.arguments(&Notation::parse(text).unwrap())?;
        Ok(manifest.command_line(["T", "M", "7"], &arguments).join("|"))
    }

    #[test]
    fn parameters_reach_the_command_line() {
        for (manifest, text, expected) in [
            (DECLARED, "m:x=1.50,k=+4", "T|M|seed=7|fast=false|k=4|way=up|x=1.5"),
            ("kind = 'learner'", "m:k=1", "seed=7|k=1"),
            ("kind = 'learner'\nargs = ['-s{seed}']", "m", "-s7"),
            ("kind = 'oracle'", "m:k=1", "k=1"),
            ("", "m:z=a b;c,a=1", "T|M|seed=7|a=1|z=a b;c"),
            (
                "args = ['-i={traces}', '{}${x}{model}', '{k}{seed}']",
                "m:k={model}",
                "-i=T|{}${x}M|{model}7",
            ),
        ] {
            assert_eq!(line(manifest, text).unwrap(), expected);
        }
    }

    #[test]
    fn mistakes_are_named() {
        for (manifest, text, message) in [
            (DECLARED, "m:k=10", "`k` must be a whole number from 0 to 9, not `10`"),
            (DECLARED, "m:x=inf", "`x` must be a number, not `inf`"),
            (DECLARED, "m:way=left", "must be one of up, down"),
            (DECLARED, "m:j=1", "`m` has no parameter `j`; it takes fast, k, way, x"),
            ("", "m:seed=1", "is given to every miner"),
            ("args = ['{traces}']", "m", "have no `{model}`"),
            ("args = ['{k}']", "m", "no parameter `k` is set"),
            ("args = ['{model}']", "m:k=1", "`k` would not reach the miner"),
            ("\nentyr = 'a.py'", "m", "line 2, column 1: entyr: unknown field `entyr`"),
            ("format_version = 2", "m", "only 1 can be read"),
            ("kind = 'lerner'", "m", "one of `miner`, `learner`, `oracle`"),
            ("kind = 'learner'\nargs = ['{model}']", "m", "a learner is given no files"),
            ("kind = 'learner'\ntraces = 'json'", "m", "are for miners"),
            ("kind = 'oracle'\nargs = ['{traces}']", "m", "an oracle is given no files"),
            ("kind = 'oracle'\nargs = ['{seed}']", "m", "a seed with each hypothesis"),
            ("kind = 'oracle'\nparameters.noise.default = 0.5", "m", "would not reach yours"),
            ("parameters.k = 3", "m", "a table with a `default`"),
            ("parameters.k = { default = 3, max = 2 }", "m", "parameters.k: `k` must be"),
            ("parameters.k = { default = 'a,b' }", "m", "without commas"),
            ("reading.acepting = 'all'", "m", "no reading option `acepting`"),
        ] {
            let error = line(manifest, text).unwrap_err();
            assert!(error.contains(message), "{manifest} {text}: {error}");
        }
    }
}
