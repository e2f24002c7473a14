//! Reading the machines, and learning them.

use std::fs;
use std::path::{Path, PathBuf};

use minerbench::internals::budget::{Budget, MEGABYTE};
use minerbench::internals::learning::{
    DEFAULT_LEARNER, DEFAULT_ORACLE, Reference, Report, Session, choose_learner, choose_oracle,
};
use minerbench::{ReadOptions, Seed, read};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub const DEFAULT: [&str; 2] = [DEFAULT_LEARNER, DEFAULT_ORACLE];
pub const SEEDS: u64 = 50;

pub struct Run {
    pub report: Report,
    pub seconds: f64,
    pub megabytes: usize,
}

/// The runs on seeds 1 to some number.
pub struct Runs(Vec<Report>);

pub fn reference(path: &Path) -> Result<Reference> {
    let reading = read(&fs::read(path)?, &ReadOptions::default())?;
    Ok(Reference::new(&reading.into_mealy()?.content)?)
}

pub fn name(path: &Path) -> impl std::fmt::Display {
    path.file_stem().unwrap_or_default().display()
}

/// The DOT files of a folder, by name.
pub fn models_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|it| it == "dot"));
    paths.sort();
    Ok(paths)
}

/// `method` is the learner and the oracle. The learner starts from `previous`, if there is one.
pub fn learn(
    reference: &Reference,
    previous: Option<&Reference>,
    method: [&str; 2],
    seed: u64,
) -> Result<Run> {
    let learner = choose_learner(method[0])?.value;
    let oracle = choose_oracle(method[1])?.value;
    let budget = Budget::unlimited();
    let mut session = Session::simulated(reference, learner, oracle, Seed::new(seed), &budget);
    if let Some(previous) = previous {
        session.start_from(previous.to_mealy());
    }
    session.learn()?;
    let seconds = budget.cpu_time().as_secs_f64();
    Ok(Run { report: session.report(), seconds, megabytes: budget.peak_memory() / MEGABYTE })
}

impl Runs {
    pub fn of_default(
        reference: &Reference,
        previous: Option<&Reference>,
        seeds: u64,
    ) -> Result<Self> {
        let reports = (1..=seeds).map(|seed| Ok(learn(reference, previous, DEFAULT, seed)?.report));
        reports.collect::<Result<_>>().map(Self)
    }

    pub fn correct(&self) -> usize {
        self.0.iter().filter(|report| report.correct == Some(true)).count()
    }

    /// The mean of learning and testing together.
    pub fn symbols(&self) -> f64 {
        let total = self.0.iter().map(|report| (report.learning + report.testing).symbols);
        total.sum::<u64>() as f64 / self.0.len() as f64
    }

    /// The mean over the correct runs.
    pub fn until_correct(&self) -> f64 {
        let total: u64 = self.0.iter().filter_map(|report| report.symbols_until_correct).sum();
        total as f64 / self.correct() as f64
    }
}
