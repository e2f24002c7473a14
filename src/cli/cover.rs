//! `minerbench cover`

use std::path::{Path, PathBuf};

use clap::Args;

use super::options::LimitFlags;
use super::options::text_of;
use super::out_folder::OutFolder;
use super::output::{check_writable, print, print_json, protect_input, spinner, warn};
use super::systems::write_system;
use super::{Result, Stop};
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::report::charts::Size;
use crate::benchmark::report::charts::pareto;
use crate::formal::cover::wording::{cautions, cover_text};
use crate::formal::cover::{self, Coverage, Request, SuiteName, Table};
use crate::formal::eventb::{ModelError, Project, Scope};
use crate::models::formats::{self, MAX_FILE_BYTES, dot};

const TABLE_FILE: &str = "table.json";

#[derive(Args)]
#[command(mut_arg("seconds", |arg| arg.default_value("600")))]
#[command(mut_arg("megabytes", |arg| arg.default_value("4096")))]
pub(super) struct Cover {
    /// A .bum file or one in the text notation, with what it needs beside it; or a Rodin folder or zip
    #[arg(value_name = "MACHINE")]
    path: PathBuf,
    /// Which of several machines [default: the last refinement]
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
    /// The automaton is right on sequences of up to so many events [default: 4, or that of --from]
    #[arg(long, value_name = "LENGTH")]
    bound: Option<usize>,
    /// Go on from the table that --out wrote, for this machine or one that it refines
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
    /// Events on which the automaton is wrong, with spaces between them and "such names" in quotes; may be repeated
    #[arg(long, value_name = "EVENTS")]
    counterexample: Vec<String>,
    /// Look for no counterexamples besides those
    #[arg(long)]
    manual: bool,
    /// How many more states than the automaton's the conformance suite allows for
    #[arg(long, value_name = "N", default_value_t = 0)]
    extra_states: usize,
    /// For optimising the suites
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Write the automaton, its table, the Pareto charts, and a suite as tests.json and tests.csv
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// That suite: conformance, state, transition, event, or one that the output names
    #[arg(long, value_name = "NAME", default_value = "conformance", requires = "out")]
    suite: SuiteName,
    /// Write the automaton of all feasible sequences, for the `systems` of an experiment
    #[arg(long, value_name = "FILE")]
    system_out: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    scope: ScopeFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Scope (added to that of --from)")]
struct ScopeFlags {
    /// Fix a constant, in Event-B's notation; may be repeated [default: all that the axioms allow]
    #[arg(long, value_name = "NAME=VALUE")]
    constant: Vec<String>,
    /// Size a carrier set; may be repeated [default: from the axioms, or 3]
    #[arg(long, value_name = "NAME=SIZE")]
    set: Vec<String>,
    /// What an integer without bounds ranges over [default: -1..3, and the numbers that it is compared with]
    #[arg(long, value_name = "LOW..HIGH", allow_hyphen_values = true)]
    integers: Option<String>,
    /// The most choices of constants to follow [default: 1000]
    #[arg(long, value_name = "N")]
    choices: Option<usize>,
}

impl ScopeFlags {
    fn over(&self, mut scope: Scope) -> std::result::Result<Scope, Diagnostic> {
        scope.add(self.set.iter().map(String::as_str), self.constant.iter().map(String::as_str))?;
        self.integers.iter().try_for_each(|text| scope.set_integers(text))?;
        scope.choices = self.choices.unwrap_or(scope.choices);
        Ok(scope)
    }
}

impl From<ModelError> for Stop {
    fn from(error: ModelError) -> Self {
        match error {
            ModelError::Refused(mut diagnostic) => {
                diagnostic.field =
                    diagnostic.field.map(|field| format!("--{}", field.replace('_', "-")));
                diagnostic.into()
            }
            stopped => {
                Self::Unfinished(format!("{stopped}; --seconds and --megabytes set the limits"))
            }
        }
    }
}

impl Cover {
    pub fn execute(self) -> Result {
        let earlier = self.from.as_deref().map(read_table).transpose()?;
        let (project, machine) =
            Project::at(&self.path, self.machine.as_deref()).map_err(ModelError::from)?;
        let mut request = Request {
            machine: Some(machine),
            manual: self.manual,
            extra_states: self.extra_states,
            seed: self.seed,
            ..Request::default()
        };
        request.bound =
            self.bound.or(earlier.as_ref().map(|table| table.bound)).unwrap_or(request.bound);
        let scope = earlier.as_ref().map(|table| table.scope.clone()).unwrap_or_default();
        request.scope = self.scope.over(scope).map_err(ModelError::from)?;
        for text in &self.counterexample {
            request.add_counterexample(text).map_err(ModelError::from)?;
        }
        for output in self.out.iter().map(|out| out.join(TABLE_FILE)).chain(self.system_out.clone())
        {
            check_writable(&output).and(protect_input(&self.path, &output))?;
        }
        if let Some(output) = &self.system_out {
            let components = project.files().into_iter().map(|file| PathBuf::from(file.path));
            let mut inputs = components.chain(self.from.as_deref().map(table_path));
            inputs.try_for_each(|input| protect_input(&input, output))?;
        }
        let folder = self.out.as_deref().map(OutFolder::open).transpose()?;
        let limits = self.limits.limits()?;
        let waiting = spinner("Learning");
        let result = cover::cover(&project, &request, earlier.as_ref(), &limits.start())?;
        drop(waiting);
        cautions(&result.summary).iter().for_each(warn);
        if self.json {
            result
                .summary
                .findings
                .iter()
                .for_each(|it| warn(format_args!("{}: {}", it.place, it.message)));
        }
        if self.json { print_json(&result.summary) } else { print(cover_text(&result.summary)) }?;
        folder.map_or(Ok(()), |folder| self.write(&result, folder))?;
        request.bound = result.summary.bound;
        self.system_out.iter().try_for_each(|path| {
            Ok(write_system(path, cover::system(&project, &request, &limits.start())?)?)
        })
    }

    fn write(&self, result: &cover::Cover, mut folder: OutFolder) -> Result {
        let suite = result.suite(&self.suite).map_err(|error| error.in_field("--suite"))?;
        let unwritable = |error: serde_json::Error| Diagnostic::new(error.to_string());
        folder.add(TABLE_FILE, serde_json::to_string(&result.table).map_err(unwritable)?)?;
        folder.add("model.dot", dot::write(&result.table.automaton()))?;
        let chart_file = |coverage: Coverage| format!("pareto-{coverage}.svg");
        for front in &result.summary.coverage {
            let chart = pareto(Size::Screen, &result.summary, front, |_| None);
            folder.add(&chart_file(front.coverage), chart)?;
        }
        folder.add("tests.json", serde_json::to_string_pretty(&suite).map_err(unwritable)?)?;
        folder.add("tests.csv", suite.csv())?;
        let removed = folder.commit(Coverage::ALL.map(chart_file))?;
        folder.note_removed(&removed);
        Ok(())
    }
}

fn table_path(path: &Path) -> PathBuf {
    if path.is_dir() { path.join(TABLE_FILE) } else { path.to_owned() }
}

fn read_table(path: &Path) -> std::result::Result<Table, Diagnostic> {
    let path = table_path(path);
    let bytes = formats::load(&path, MAX_FILE_BYTES)?;
    Table::read(&text_of(&path, &bytes)?).map_err(|error| error.in_file(path.display()))
}
