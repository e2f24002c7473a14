//! The rows of an unfinished `run` on disk, from which it goes on after any interruption.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::output::cannot_write;
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::bundle::leading_rows;
use crate::benchmark::experiment::{Outcome, Plan, Row};
use crate::benchmark::report::{Summary, results_csv};

/// A written row survives a kill at once. To survive a power cut it must also be synced.
const SYNC_EVERY: Duration = Duration::from_secs(5);
/// What stopped a run, such as a full disk, may first have made a user's program fail.
/// If the run ended on such failures, up to this many trials are run again.
const MAX_DOUBTED_TRIALS: usize = 100;

/// The start of `results.csv`, with the summary of its trials.
pub(super) struct PartialResults {
    path: PathBuf,
    file: File,
    summary: Summary,
    synced: Instant,
}

impl PartialResults {
    /// Keeps the trials that the file has whole, and cuts off the rest. `summary` is empty.
    pub fn open(path: &Path, summary: Summary) -> Result<Self, Diagnostic> {
        let file = File::options().append(true).open(path).map_err(cannot_write(path))?;
        let plan = summary.plan().clone();
        let mut results = Self { path: path.to_owned(), file, summary, synced: Instant::now() };
        results.recall(&plan).map_err(cannot_write(path))?;
        Ok(results)
    }

    fn recall(&mut self, plan: &Plan) -> io::Result<()> {
        let mut rows = leading_rows(plan, File::open(&self.path)?);
        let mut stored = BufReader::new(File::open(&self.path)?);
        let mut kept_bytes = 0;
        let mut doubted = VecDeque::new();
        for trial in 0..plan.trial_count() {
            let setting = plan.trial(trial).setting;
            let places = Vec::from_iter(plan.measures_of(setting.class).map(|it| (trial, it)));
            let of_trial = Vec::from_iter(rows.by_ref().take(places.len()));
            // A row that was cut short may still parse, so it must also have all of its bytes.
            let text = results_csv(plan, &of_trial, trial == 0);
            let is_whole = of_trial.iter().map(|row| (row.trial, row.measure)).eq(places)
                && comes_next(&mut stored, &text)?;
            if !is_whole {
                break;
            }
            let is_of_program = plan.programs_in(setting).next().is_some();
            let is_doubted = match is_of_program {
                true => of_trial.iter().any(may_be_the_machines_fault),
                false => !doubted.is_empty(),
            };
            doubted.push_back((of_trial, text.len()));
            let still_doubted = if is_doubted { MAX_DOUBTED_TRIALS } else { 0 };
            for (rows, bytes) in doubted.drain(..doubted.len().saturating_sub(still_doubted)) {
                rows.iter().for_each(|row| self.summary.add(row));
                kept_bytes += bytes as u64;
            }
        }
        self.file.set_len(kept_bytes)
    }

    /// How many trials have rows so far. They are the first trials of the plan.
    pub fn trials(&self) -> u64 {
        self.summary.trials()
    }

    pub fn append(&mut self, rows: &[Row]) -> Result<(), Diagnostic> {
        let text = results_csv(self.summary.plan(), rows, self.trials() == 0);
        self.file.write_all(&text).map_err(cannot_write(&self.path))?;
        rows.iter().for_each(|row| self.summary.add(row));
        if self.synced.elapsed() >= SYNC_EVERY {
            self.file.sync_data().map_err(cannot_write(&self.path))?;
            self.synced = Instant::now();
        }
        Ok(())
    }

    pub fn close(self) -> Result<Summary, Diagnostic> {
        self.file.sync_data().map_err(cannot_write(&self.path))?;
        Ok(self.summary)
    }
}

fn comes_next(file: &mut impl Read, expected: &[u8]) -> io::Result<bool> {
    let mut found = Vec::with_capacity(expected.len());
    file.take(expected.len() as u64).read_to_end(&mut found)?;
    Ok(found == expected)
}

fn may_be_the_machines_fault(row: &Row) -> bool {
    matches!(row.outcome(), Outcome::Crashed | Outcome::NoInput | Outcome::InvalidOutput)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::benchmark::experiment::{Failure, Spec, all_rows};
    use crate::processes::external::{External, Manifest, MinerInfo, Version};
    use crate::processes::sandbox::Confinement;

    /// How many trials are kept of a file with this text, and the file's text afterwards.
    fn recalled(plan: &Arc<Plan>, text: &[u8]) -> (u64, Vec<u8>) {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        let results = PartialResults::open(file.path(), Summary::new(plan.clone())).unwrap();
        (results.trials(), std::fs::read(&file).unwrap())
    }

    fn crash(row: &mut Row) {
        let detail = "its log ends:\n\"quoted\", and\r\nmore\n".to_owned();
        *row = Row::failed(row.trial, row.measure, Failure { outcome: Outcome::Crashed, detail });
    }

    #[test]
    fn a_file_that_is_cut_at_any_byte_keeps_exactly_its_whole_trials() {
        for entrants in [
            "classes = ['A']\nminers = ['ktail']\nmeasures = ['length', 'sampled:samples=9']",
            "classes = ['vending-machine']\nlearners = ['kv']\noracles = ['perfect']",
        ] {
            let spec = Spec::parse(&format!("programs = 3\n{entrants}")).unwrap();
            let plan = Arc::new(Plan::new(spec).unwrap());
            let mut rows = all_rows(&plan, 1);
            rows.iter_mut().filter(|row| row.trial == 1).for_each(crash);
            let text = results_csv(&plan, &rows, true);
            let ends = [1, 2, 3].map(|trials| {
                let first = &rows[..rows.partition_point(|row| row.trial < trials)];
                results_csv(&plan, first, true).len()
            });
            for cut in 0..=text.len() {
                let whole = ends.partition_point(|&end| end <= cut);
                let kept = &text[..ends[..whole].last().copied().unwrap_or(0)];
                assert_eq!(recalled(&plan, &text[..cut]), (whole as u64, kept.to_vec()), "{cut}");
            }
        }
    }

    #[test]
    fn a_programs_failures_just_before_the_interruption_are_run_again() {
        let manifest = Manifest { name: "mine".to_owned(), ..Manifest::default() };
        let miner = External::described(MinerInfo {
            written: "mine".to_owned(),
            version: Version { hash: "0".repeat(64), manifest },
            confinement: Confinement::Local,
        });
        let spec = |miner| {
            Spec::parse(&format!("classes = ['A']\nprograms = 4\nminers = ['{miner}']")).unwrap()
        };
        let mut rows = all_rows(&Plan::new(spec("pta")).unwrap(), 1);
        let plan = Plan::with_own_miners(spec("mine"), Vec::new(), vec![miner]).unwrap();
        [0, 2, 3].into_iter().for_each(|trial| crash(&mut rows[trial]));
        let text = results_csv(&plan, &rows, true);
        assert_eq!(recalled(&Arc::new(plan), &text).0, 2);
    }
}
