//! Flags that several commands share.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::num::NonZero;
use std::path::Path;

use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser, ValueParser};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use super::output::{note, warn};
use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::{Description, Parameter};
use crate::benchmark::experiment::Limits;
use crate::models::formats::{
    self, Applies, LabelMap, MAX_FILE_BYTES, OptionField, READ_OPTIONS, ReadOptions, Reading,
};

#[derive(Args)]
pub(super) struct Threads {
    /// Threads that run trials [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    pub fn count(&self) -> NonZero<usize> {
        let asked = self.threads.and_then(|threads| NonZero::new(threads.into()));
        asked.or_else(|| std::thread::available_parallelism().ok()).unwrap_or(NonZero::<usize>::MIN)
    }
}

#[derive(Args)]
pub(super) struct LimitFlags {
    /// Limit on CPU time
    #[arg(long, default_value_t = Limits::default().seconds)]
    seconds: f64,
    /// Limit on the size of tables
    #[arg(long, default_value_t = Limits::default().megabytes)]
    megabytes: u32,
}

impl LimitFlags {
    pub fn limits(&self) -> Result<Limits, Diagnostic> {
        let Self { seconds, megabytes } = *self;
        Limits { seconds, megabytes }.check().map_err(|mut error| {
            error.field = error.field.map(|field| field.replace("limits.", "--"));
            error
        })
    }
}

/// The part that a file plays in a command.
pub(super) trait Role {
    /// Tells its flags from those of the command's other files.
    const PREFIX: &str = "";
    const HEADING: &str = "Reading the file";
    const NEVER: Option<Applies> = None;
}

pub(super) struct AnyFile;

impl Role for AnyFile {}

/// A flag for each of [`READ_OPTIONS`].
pub(super) struct ReadFlags<R = AnyFile> {
    values: BTreeMap<&'static str, String>,
    role: PhantomData<R>,
}

/// The options that a role has, each with the name of its flag.
fn flags<R: Role>() -> impl Iterator<Item = (&'static OptionField, String)> {
    (READ_OPTIONS.iter().filter(|field| Some(field.applies) != R::NEVER))
        .map(|field| (field, format!("{}{}", R::PREFIX, field.name)))
}

impl<R: Role> Args for ReadFlags<R> {
    fn augment_args(command: Command) -> Command {
        command.args(flags::<R>().map(|(field, flag)| {
            let flag: &str = flag.leak();
            let (value_name, parser): (_, ValueParser) = match field.choices {
                [] => ("TEXT", NonEmptyStringValueParser::new().into()),
                choices => ("CHOICE", PossibleValuesParser::new(choices).into()),
            };
            let hyphenated: &str = flag.replace('_', "-").leak();
            let arg = Arg::new(flag).long(hyphenated).alias((hyphenated != flag).then_some(flag));
            let arg = arg.help(field.help).help_heading(R::HEADING);
            // Separators such as `--` are common.
            arg.value_name(value_name)
                .value_parser(parser)
                .allow_hyphen_values(field.choices.is_empty())
                .action(if field.name == "pattern" { ArgAction::Append } else { ArgAction::Set })
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<R: Role> FromArgMatches for ReadFlags<R> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let values = flags::<R>().filter_map(|(field, flag)| {
            Some((
                field.name,
                Vec::from_iter(matches.get_many::<String>(&flag)?.cloned()).join("\n"),
            ))
        });
        Ok(Self { values: values.collect(), role: PhantomData })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.values.extend(Self::from_arg_matches(matches)?.values);
        Ok(())
    }
}

impl<R: Role> ReadFlags<R> {
    pub fn options(&self) -> Result<ReadOptions, Diagnostic> {
        ReadOptions::from_fields(|name| self.values.get(name).map_or("", |value| value))
    }

    /// Reads a file, prints its warnings, and narrows it to the expected kind of content.
    pub fn read<T>(
        &self,
        path: &Path,
        expect: fn(Reading) -> Result<Reading<T>, Diagnostic>,
    ) -> Result<Reading<T>, Diagnostic> {
        let options = self.options()?;
        let bytes = formats::load(path, MAX_FILE_BYTES)?;
        let as_flag = |text: &str| text.replace("option `", &format!("option `--{}", R::PREFIX));
        let reading = formats::read(&bytes, &options).and_then(expect).map_err(|mut error| {
            error.message = as_flag(&error.message);
            error.in_file(path.display())
        })?;
        reading
            .warnings
            .iter()
            .for_each(|warning| warn(format_args!("{}: {}", path.display(), as_flag(warning))));
        Ok(reading)
    }
}

/// The text of a file that was loaded from `path`. An assumed encoding is printed as a warning.
pub(super) fn text_of<'a>(path: &Path, bytes: &'a [u8]) -> Result<Cow<'a, str>, Diagnostic> {
    let decoded = formats::decode(bytes).map_err(|error| error.in_file(path.display()))?;
    Ok(decoded.reporting(|warning| warn(format_args!("{}: {warning}", path.display()))))
}

/// Reads the file of `--map`.
pub(super) fn label_map(path: &Path, warnings: &mut Vec<String>) -> Result<LabelMap, Diagnostic> {
    let in_file = |error: Diagnostic| error.in_file(path.display());
    let bytes = formats::load(path, MAX_FILE_BYTES)?;
    let decoded = formats::decode(&bytes).map_err(in_file)?;
    let text = decoded.reporting(|warning| warnings.push(format!("{}: {warning}", path.display())));
    LabelMap::parse(&text).map_err(in_file)
}

pub(super) fn propose_map(lines: &str) {
    if !lines.is_empty() {
        note(format_args!(
            "These labels may mean the same. If so, put the lines in a file for --map:\n{}",
            lines.trim_end()
        ));
    }
}

/// A catalogue as a section of a command's help.
pub(super) fn catalogue_help(title: &str, descriptions: &[Description]) -> String {
    let mut help = format!("{title}:");
    for Description { name, summary, parameters, .. } in descriptions {
        help += &format!("\n  {name:14} {summary}{}", parameter_help(parameters));
    }
    help
}

pub(super) fn parameter_help(parameters: &[Parameter]) -> String {
    let line = |p: &Parameter| {
        let range = if p.default_text.is_some() {
            String::new()
        } else {
            format!("{} to {}, ", p.min, p.max)
        };
        format!("\n      {}: {} ({range}default {})", p.name, p.help, p.spelled_default())
    };
    parameters.iter().map(line).collect()
}
