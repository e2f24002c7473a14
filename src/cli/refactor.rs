//! `minerbench refactor`

use std::path::{Path, PathBuf};

use clap::Args;

use super::options::LimitFlags;
use super::output::{check_writable, print, print_json, protect_input, spinner, warn, write_file};
use super::systems::{read_source, write_system};
use super::{Result, Stop};
use crate::base::diagnostic::Diagnostic;
use crate::formal::refactoring::wording::report_text;
use crate::formal::refactoring::{Options, Request, check, system, to_alloy};

#[derive(Args)]
#[command(
    after_help = "Exit status: 0 preserved within the scope; 1 different; 2 bad input; 3 undecided."
)]
#[command(mut_arg("seconds", |arg| arg.default_value("600")))]
#[command(mut_arg("megabytes", |arg| arg.default_value("4096")))]
pub(super) struct Refactor {
    /// A Z specification in LaTeX; the files that it includes are read from its folder
    before: PathBuf,
    /// The same after its refactoring
    after: PathBuf,
    /// The size of each given set, and the greatest length of a sequence [default: 3, or past the sizes that the documents state]
    #[arg(long, value_name = "N")]
    scope: Option<usize>,
    /// Give one set another size; may be repeated
    #[arg(long, value_name = "NAME=SIZE")]
    set: Vec<String>,
    /// What an integer without bounds ranges over, besides the numbers in the documents [default: -1..N]
    #[arg(long, value_name = "LOW..HIGH", allow_hyphen_values = true)]
    integers: Option<String>,
    /// Compare only this operation, and the initialisation; may be repeated
    #[arg(long, value_name = "NAME")]
    operation: Vec<String>,
    /// A schema that is only a part of others, and is not compared by itself; may be repeated
    #[arg(long, value_name = "NAME")]
    helper: Vec<String>,
    /// A schema, variable or set that has a new name; may be repeated
    #[arg(long, value_name = "OLD=NEW")]
    rename: Vec<String>,
    /// The state schema, or OLD=NEW [default: found by convention]
    #[arg(long, value_name = "NAME")]
    state: Option<String>,
    /// The initialisation, or OLD=NEW [default: found by convention]
    #[arg(long, value_name = "NAME")]
    init: Option<String>,
    /// Has a schema that relates the two states [default: components of the same name are equal]
    #[arg(long, value_name = "FILE")]
    retrieve: Option<PathBuf>,
    /// Write the conditions as a model for the Alloy Analyzer
    #[arg(long, value_name = "FILE")]
    alloy: Option<PathBuf>,
    /// Write the automaton of BEFORE's operations, for the `systems` of an experiment
    #[arg(long, value_name = "FILE")]
    system_out: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitFlags,
}

fn as_flag(mut error: Diagnostic) -> Diagnostic {
    error.field =
        error.field.map(|field| if field == "machine" { field } else { format!("--{field}") });
    error
}

impl Refactor {
    fn request(&self) -> std::result::Result<Request, Diagnostic> {
        let whole = |path: &Path| read_source(path)?.including_files_beside(path);
        let mut request = Request::new(whole(&self.before)?, whole(&self.after)?);
        request.retrieve = self.retrieve.as_deref().map(read_source).transpose()?;
        request.options.scope = self.scope;
        let given = [
            &self.set,
            self.integers.as_slice(),
            &self.operation,
            &self.helper,
            &self.rename,
            self.state.as_slice(),
            self.init.as_slice(),
        ];
        for (field, texts) in Options::FIELDS.into_iter().zip(given) {
            texts.iter().try_for_each(|text| request.options.add(field, text))?;
        }
        Ok(request)
    }

    pub fn execute(self) -> Result {
        let limits = self.limits.limits()?;
        let request = self.request().map_err(as_flag)?;
        for output in self.alloy.iter().chain(&self.system_out) {
            check_writable(output)?;
            [&self.before, &self.after]
                .into_iter()
                .chain(&self.retrieve)
                .map(PathBuf::as_path)
                .chain(request.before.included().chain(request.after.included()).map(Path::new))
                .try_for_each(|input| protect_input(input, output))?;
        }
        let waiting = spinner("Checking");
        let report = check(&request, &limits.start()).map_err(as_flag)?;
        drop(waiting);
        report.warnings.iter().for_each(warn);
        if self.json { print_json(&report) } else { print(report_text(&report)) }?;
        if let Some(path) = &self.alloy {
            write_file(path, to_alloy(&request, &report)?)?;
        }
        if let Some(path) = &self.system_out {
            write_system(
                path,
                system(&request.before, &request.options, &limits.start()).map_err(as_flag)?,
            )?;
        }
        report.preserved.ok_or(Stop::NoAnswer)?.then_some(()).ok_or(Stop::Different)
    }
}
