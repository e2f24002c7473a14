//! A log with what it is scored on fixed for all rounds, as a challenge needs it.

use std::sync::Arc;

use crate::base::archive::NamedFile;
use crate::base::diagnostic::Diagnostic;
use crate::base::random::Seed;
use crate::benchmark::experiment::folds::{Fold, Split};
use crate::benchmark::experiment::log::Log;
use crate::benchmark::experiment::supplied::SuppliedMaterial;
use crate::benchmark::experiment::{LogInfo, Plan, Subject, Supplied};
use crate::models::automata::TraceSet;
use crate::models::formats::{self, Content, DataSetFiles, Target};

/// A data set that has a reference or test traces.
pub struct FixedLog {
    /// The whole of it, in our own JSON.
    pub json: Arc<str>,
    log: Arc<Log>,
    seed: Seed,
}

impl Plan {
    /// A log alone gets one fold as its test traces. If each round held out another, the traces of
    /// one round would give away those that the next is tested on.
    pub fn fixed_log(&self, class: usize, seed: Seed) -> Result<FixedLog, Diagnostic> {
        let subject = &self.classes()[class].value;
        let log = loaded_log(subject)?;
        let seed = subject.seed(seed, 0);
        if let Some(json) = log.json.clone() {
            return Ok(FixedLog { json, log, seed });
        }
        // Of very few negative traces, only the last fold is sure to have one.
        let traces = log.positive_groups.len();
        let folds = self.spec().folds.min(traces as u32);
        let fold = Fold::new(traces, folds, folds - 1);
        let split = Split::of_fold(log, &fold, seed);
        let file = |traces: TraceSet| {
            formats::write(&Content::Traces(traces), Target::Json).map(|it| NamedFile::new("", it))
        };
        let files = DataSetFiles {
            traces: Some(file(split.training(usize::MAX))?),
            test: split.held_out.map(|held_out| file(held_out.traces.clone())).transpose()?,
            ..DataSetFiles::default()
        };
        let json = files.read()?.write(Target::Json)?;
        let log = loaded_log(&Subject::Supplied(Supplied::from_json("", &json)?))?;
        Ok(FixedLog { json: json.into(), log, seed })
    }
}

impl FixedLog {
    pub fn info(&self) -> LogInfo {
        self.log.info()
    }

    /// The number of its positive traces that can be mined.
    pub fn trace_count(&self) -> usize {
        self.log.traces.positive.len()
    }

    /// The traces of one round: a sample of `count`, or else all.
    pub fn traces(&self, round: u32, count: Option<u32>) -> TraceSet {
        let seed = count.map(|_| self.seed.numbered(round.into()));
        Split::of_whole(self.log.clone(), seed).training(count.map_or(usize::MAX, |it| it as usize))
    }
}

fn loaded_log(subject: &Subject) -> Result<Arc<Log>, Diagnostic> {
    match subject {
        Subject::Supplied(Supplied { material: Some(SuppliedMaterial::Log(log)), .. }) => {
            Ok(log.clone())
        }
        _ => Err(Diagnostic::new("it is no log, or has not been loaded")),
    }
}
