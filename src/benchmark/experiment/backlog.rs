//! The trials that remain, handed out in chunks that take about equally long.
//!
//! A trial may take microseconds or minutes. Chunks sized by time keep progress moving and let
//! experiments share threads either way. Results do not depend on where chunks are cut.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use super::Plan;

pub(crate) const CHUNK_TIME: Duration = Duration::from_millis(250);
const MAX_CHUNK_TRIALS: u64 = 2000;

#[derive(Debug)]
pub struct Backlog {
    /// The start and end of each stretch of trials.
    pending: BTreeMap<u64, u64>,
    chunk_size: u64,
    trials_per_program: u64,
}

impl Backlog {
    /// All of a plan's trials but those that are `done`.
    pub fn new(plan: &Plan, done: Vec<Range<u64>>) -> Self {
        let trials_per_program =
            plan.evidence().len() * plan.trace_counts().len() * plan.entrants().len();
        let trials = Self::of_units_but(plan.trial_count(), done);
        Self { trials_per_program: trials_per_program as u64, ..trials }
    }

    /// Units of other work than trials, numbered from 0. There is at least one.
    pub fn of_units(count: u64) -> Self {
        Self::of_units_but(count, Vec::new())
    }

    /// As [`Backlog::of_units`], without those that are `done`.
    pub fn of_units_but(count: u64, mut done: Vec<Range<u64>>) -> Self {
        done.push(count..u64::MAX);
        done.sort_unstable_by_key(|range| range.start);
        let mut pending = BTreeMap::new();
        let mut reached = 0;
        for range in done {
            if reached < range.start {
                pending.insert(reached, range.start);
            }
            reached = reached.max(range.end);
        }
        Self { pending, chunk_size: 1, trials_per_program: 1 }
    }

    pub fn is_empty(&self) -> bool {
        self.pending.is_empty()
    }

    /// The earliest chunk that has not been handed out.
    pub fn take(&mut self) -> Option<Range<u64>> {
        let (start, last) = self.pending.pop_first()?;
        let wanted = start + self.chunk_size;
        // A chunk that ended amid a program's trials would leave the next to generate it again.
        let aligned = wanted - wanted % self.trials_per_program;
        let end = last.min(if aligned > start { aligned } else { wanted });
        if end < last {
            self.pending.insert(end, last);
        }
        Some(start..end)
    }

    /// Records that a chunk ran up to `reached` in some time, and takes back the rest of it.
    pub fn settle(&mut self, chunk: Range<u64>, reached: u64, time: Duration) {
        if reached < chunk.end {
            self.pending.insert(reached, chunk.end);
        }
        let fitting =
            (reached - chunk.start) as f64 * CHUNK_TIME.as_secs_f64() / time.as_secs_f64();
        self.chunk_size = (fitting as u64).clamp(1, MAX_CHUNK_TRIALS.min(2 * self.chunk_size));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::benchmark::experiment::Spec;

    fn backlog(done: Vec<Range<u64>>) -> Backlog {
        let spec = Spec::parse("classes=['A']\nprograms=5000\nminers=['pta','ktail']").unwrap();
        Backlog::new(&Plan::new(spec).unwrap(), done)
    }

    #[test]
    fn each_missing_trial_is_run_once_however_chunks_end() {
        let (mut backlog, mut run) =
            (backlog(vec![50..70, 0..3, 60..65, 9000..10_000]), Vec::new());
        while let Some(chunk) = backlog.take() {
            let reached = chunk.start + (chunk.end - chunk.start).div_ceil(1 + chunk.start % 3);
            run.extend(chunk.start..reached);
            backlog.settle(chunk, reached, Duration::ZERO);
        }
        assert_eq!(run, (3..50).chain(70..9000).collect::<Vec<_>>());
    }

    #[test]
    fn chunks_follow_the_cost_of_trials() {
        let mut backlog = backlog(Vec::new());
        let mut settled_size = |per_trial: Duration| {
            let mut size = 0;
            for _ in 0..12 {
                let chunk = backlog.take().unwrap();
                size = chunk.end - chunk.start;
                backlog.settle(chunk.clone(), chunk.end, per_trial * size as u32);
            }
            size
        };
        assert_eq!(settled_size(Duration::from_micros(1249)), 200);
        assert_eq!(settled_size(Duration::from_secs(5)), 1);
    }
}
