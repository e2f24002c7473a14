//! `minerbench generate`

use std::path::PathBuf;

use clap::{Args, ValueEnum, value_parser};

use super::options::{LimitFlags, catalogue_help, parameter_help};
use super::out_folder::OutFolder;
use super::output::{print, progress_bar, warn};
use super::{Result, Stop};
use crate::base::diagnostic::{Diagnostic, counted, quoted};
use crate::base::parameters::{Choice, Description, descriptions};
use crate::base::random::Seed;
use crate::benchmark::experiment::Machines;
use crate::mining::programs::{
    CLASS_PARAMETERS, Class, GenerateError, PRESETS, SAMPLING_PARAMETERS, STAMINA, STRATEGIES,
    Sampling, System, pseudocode,
};
use crate::models::formats::dot;
use crate::models::formats::traces::{abbadingo, lines};

const FILES: [&str; 3] = ["program.txt", "reference.dot", "traces.txt"];

#[derive(Args)]
#[command(after_help = help())]
pub(super) struct Generate {
    /// A to G, stamina, or a class of your own such as shallow:like=G,max_depth=5
    #[arg(long)]
    class: String,
    /// How many programs
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u32).range(1..=1_000_000))]
    programs: u32,
    /// How traces are drawn
    #[arg(long, default_value = "uniform")]
    strategy: String,
    /// How many traces of each program
    #[arg(long, default_value_t = 100, value_parser = value_parser!(u32).range(1..=100_000))]
    traces: u32,
    /// An experiment with the same seed has the same programs and traces
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The format of the traces
    #[arg(long, default_value = "lines")]
    format: TraceFormat,
    /// Gets a folder for each program, with program.txt, reference.dot and traces.txt
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Also remove those three files wherever this command does not write them, as in the folders of further programs
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    limits: LimitFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum TraceFormat {
    Lines,
    Abbadingo,
}

fn help() -> String {
    let classes: Vec<_> = PRESETS
        .iter()
        .map(|preset| Description::new(preset.name, preset.summary))
        .chain([STAMINA])
        .collect();
    format!(
        "{}\n  A class of your own can set:{}\n\n{}\n  Each also takes:{}",
        catalogue_help("Classes", &classes),
        parameter_help(CLASS_PARAMETERS),
        catalogue_help("Strategies", &descriptions(STRATEGIES)),
        parameter_help(SAMPLING_PARAMETERS)
    )
}

impl Generate {
    pub fn execute(self) -> Result {
        let class = choose_class(&self.class).map_err(|error| error.in_field("--class"))?;
        let strategy =
            Sampling::choose(&self.strategy).map_err(|error| error.in_field("--strategy"))?;
        if strategy.value.negatives > 0.0 && matches!(self.format, TraceFormat::Lines) {
            return Err(Diagnostic::new("`lines` cannot hold negative traces; choose abbadingo")
                .in_field("--format")
                .into());
        }
        let limits = self.limits.limits()?;
        let stop = |error| match error {
            GenerateError::Exhausted(reason) => Stop::from(reason),
            other => Diagnostic::new(other.to_string()).in_field("--class").into(),
        };
        let mut out = OutFolder::open(&self.out)?;
        let mut leftovers = Vec::new();
        for index in progress_bar(self.programs.into(), "programs").wrap_iter(0..self.programs) {
            let budget = limits.start();
            let system = System::generate(&class.value, Seed::new(self.seed), index, &budget)
                .map_err(stop)?;
            let traces =
                system.traces(strategy.value, self.traces as usize, &budget).map_err(stop)?;
            let [program_file, reference_file, traces_file] = files_of_program(index);
            if let Some(program) = &system.program {
                out.add(&program_file, pseudocode(program))?;
            }
            out.add(&reference_file, dot::write(&system.reference))?;
            let text = match self.format {
                TraceFormat::Lines => lines::write(&traces),
                TraceFormat::Abbadingo => abbadingo::write(&traces),
            };
            out.add(&traces_file, text)?;
            if self.overwrite && index == 0 {
                self.remove_later_programs(&out)?;
            }
            if !self.overwrite && system.program.is_none() && out.has(&program_file) {
                leftovers.push(program_file.clone());
            }
            out.commit(self.overwrite.then_some(program_file))?;
        }
        self.warn_of_leftovers(&out, leftovers);
        let (programs, traces) = (counted(self.programs, "program"), counted(self.traces, "trace"));
        Ok(print(format_args!(
            "Wrote {programs} of class {}, each with {traces}, to {}",
            class.label,
            self.out.display()
        ))?)
    }

    /// The folders of further programs are added to `leftovers`.
    fn warn_of_leftovers(&self, out: &OutFolder, mut leftovers: Vec<String>) {
        let has_files = |index| files_of_program(index).iter().any(|file| out.has(file));
        let surplus = programs_in(out).filter(|&index| index >= self.programs && has_files(index));
        leftovers.extend(surplus.map(folder_of_program));
        if let Some(first) = leftovers.iter().min() {
            warn(format_args!(
                "{} also has output of an earlier command: {first} ({} in all); \
                 do not mix the two, or add --overwrite to remove it",
                self.out.display(),
                leftovers.len()
            ));
        }
    }

    /// Clears all but the first of an earlier command's programs, so that not even an interrupted
    /// command leaves the two mixed. Other files in their folders stay.
    fn remove_later_programs(&self, out: &OutFolder) -> Result {
        let mut surplus = Vec::new();
        for index in Vec::from_iter(programs_in(out).filter(|&index| index > 0)) {
            let mut had_files = false;
            for file in files_of_program(index) {
                had_files |= out.remove(&file)?;
            }
            if had_files && index >= self.programs {
                // This fails, as it should, if the folder has other files.
                _ = std::fs::remove_dir(out.path().join(folder_of_program(index)));
                surplus.push(folder_of_program(index));
            }
        }
        out.note_removed(&surplus);
        Ok(())
    }
}

/// A spec's classes may also be machines, so naming one is an easy mistake.
fn choose_class(text: &str) -> std::result::Result<Choice<Class>, Diagnostic> {
    if Machines::choose(text)?.is_some() {
        return Err(Diagnostic::new(format!(
            "{} is a class of machines, which have no programs; \
             name it in a spec's `classes`, and `minerbench traces` writes its traces",
            quoted(text)
        )));
    }
    Class::choose(text)
}

/// The indices of the programs that have a folder.
fn programs_in(out: &OutFolder) -> impl Iterator<Item = u32> {
    out.names().filter_map(|name| {
        let index = name.strip_prefix("program-")?.parse().ok()?;
        (name == folder_of_program(index)).then_some(index)
    })
}

fn folder_of_program(index: u32) -> String {
    format!("program-{index:04}")
}

fn files_of_program(index: u32) -> [String; 3] {
    FILES.map(|file| format!("{}/{file}", folder_of_program(index)))
}
