//! `minerbench compare`

use std::path::PathBuf;

use clap::Args;

use super::options::{LimitFlags, ReadFlags, Role, label_map, propose_map};
use super::output::{print, print_json, protect_input, refuse_picture, spinner, warn, write_file};
use super::{Result, Stop};
use crate::benchmark::report::equivalence::{comparison_text, difference_dot};
use crate::models::equivalence::{CompareError, Options};
use crate::models::formats::{Applies, Compared, LabelMap, Reading, compare_readings};

#[derive(Args)]
#[command(after_help = "Exit status: 0 equivalent; 1 different; 2 bad input; 3 undecided.")]
pub(super) struct Compare {
    /// A Mealy machine, a Moore machine or an automaton
    a: PathBuf,
    /// Another of the same kind
    b: PathBuf,
    /// Leave out the inputs that only one of them has
    #[arg(long)]
    shared_inputs: bool,
    /// Go on after different outputs, to find the differences behind them
    #[arg(long)]
    past_differences: bool,
    /// Renames B's inputs and outputs first, with one `from => to` a line
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Write a diagram of the difference, as DOT
    #[arg(long, value_name = "FILE")]
    diagram: Option<PathBuf>,
    /// Print JSON, which also has each witness step by step
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    a_reading: ReadFlags<A>,
    #[command(flatten)]
    b_reading: ReadFlags<B>,
}

pub(super) struct A;
pub(super) struct B;

impl Role for A {
    const PREFIX: &str = "a-";
    const HEADING: &str = "Reading A";
    const NEVER: Option<Applies> = Some(Applies::ToTraces);
}

impl Role for B {
    const PREFIX: &str = "b-";
    const HEADING: &str = "Reading B";
    const NEVER: Option<Applies> = Some(Applies::ToTraces);
}

impl From<CompareError> for Stop {
    fn from(error: CompareError) -> Self {
        match error {
            CompareError::Refused(diagnostic) => diagnostic.into(),
            CompareError::Exhausted(reason) => reason.into(),
        }
    }
}

impl Compare {
    pub fn execute(self) -> Result {
        let limits = self.limits.limits()?;
        if let Some(out) = &self.diagram {
            let mut inputs = [&self.a, &self.b].into_iter().chain(&self.map);
            inputs.try_for_each(|input| protect_input(input, out))?;
            refuse_picture(out)?;
        }
        let readings = [
            self.a_reading.read(&self.a, Reading::into_model)?,
            self.b_reading.read(&self.b, Reading::into_model)?,
        ];
        let mut doubts = Vec::new();
        let map = match &self.map {
            Some(path) => label_map(path, &mut doubts)?,
            None => LabelMap::default(),
        };
        let Self { shared_inputs, past_differences, .. } = self;
        let options = Options { shared_inputs, past_differences, ..Options::default() };
        let waiting = spinner("Comparing");
        let mut compared = compare_readings(readings.each_ref(), &map, &options, &limits.start())?;
        drop(waiting);
        compared.comparison.warnings.extend(doubts);
        compared.comparison.warnings.iter().for_each(warn);
        // Those of the files were printed as they were read.
        compared.add_warnings_of(readings.each_ref());
        let Compared { comparison, suggested_map } = &compared;
        propose_map(suggested_map);
        if let Some(out) = &self.diagram {
            write_file(out, difference_dot(comparison))?;
        }
        if self.json { print_json(&compared) } else { print(comparison_text(comparison)) }?;
        if comparison.equivalent { Ok(()) } else { Err(Stop::Different) }
    }
}
