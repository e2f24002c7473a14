//! Running a plan, one chunk of trials at a time.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::ops::Range;
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};

use super::trial::Steps;
use super::{Backlog, Plan, Row};
use crate::base::budget::Cancellation;

/// A chunk that turns out slow stops after the trial in which this much time has passed.
const PATIENCE: Duration = Duration::from_secs(1);

/// The outcome of running a chunk.
#[derive(Debug, serde::Serialize, serde::Deserialize)]
pub struct Progress {
    /// The trials that were run: the first of the chunk, and as many more as there was time for.
    pub trials: Range<u64>,
    /// Their rows, in order.
    pub rows: Vec<Row>,
    pub time: Duration,
}

/// `None` if the work was cancelled.
pub fn run_chunk(plan: &Plan, chunk: Range<u64>, cancellation: &Cancellation) -> Option<Progress> {
    let steps = Steps::new(plan, cancellation);
    let started = Instant::now();
    // Neighbouring trials mostly share these.
    let mut latest_instance = None;
    let mut latest_evidence = None;
    let mut progress =
        Progress { trials: chunk.start..chunk.start, rows: Vec::new(), time: Duration::ZERO };
    while progress.trials.end < chunk.end && progress.time < PATIENCE {
        let trial = plan.trial(progress.trials.end);
        let program = (trial.program, trial.setting.class);
        let sample = (program, trial.setting.evidence, trial.setting.traces);
        let instance = cached(&mut latest_instance, program, || steps.instance(trial));
        let input = instance.as_ref().and_then(|instance| {
            let evidence = cached(&mut latest_evidence, sample, || steps.evidence(instance, trial));
            Ok((instance, evidence.as_ref()?))
        });
        progress.rows.extend(steps.rows(progress.trials.end, input));
        progress.trials.end += 1;
        progress.time = started.elapsed();
        if cancellation.is_cancelled() {
            return None;
        }
    }
    Some(progress)
}

fn cached<K: PartialEq, V>(slot: &mut Option<(K, V)>, key: K, make: impl FnOnce() -> V) -> &V {
    slot.take_if(|(old, _)| *old != key);
    &slot.get_or_insert_with(|| (key, make())).1
}

/// Runs a whole plan on several threads, and hands its rows to `sink` in the order of trials.
/// It stops at the sink's first error.
pub fn run<E>(
    plan: &Plan,
    threads: NonZero<usize>,
    sink: impl FnMut(Vec<Row>) -> Result<(), E>,
) -> Result<(), E> {
    run_from(plan, 0, threads, sink)
}

/// As [`run`], without the trials before `first`.
pub fn run_from<E>(
    plan: &Plan,
    first: u64,
    threads: NonZero<usize>,
    mut sink: impl FnMut(Vec<Row>) -> Result<(), E>,
) -> Result<(), E> {
    let done = 0..first;
    let backlog = Mutex::new(Backlog::new(plan, vec![done]));
    let cancellation = Cancellation::default();
    let backlog = || backlog.lock().unwrap_or_else(PoisonError::into_inner);
    let run_next = &|| {
        let chunk = backlog().take()?;
        let progress = run_chunk(plan, chunk.clone(), &cancellation)?;
        backlog().settle(chunk, progress.trials.end, progress.time);
        Some(progress)
    };
    std::thread::scope(|scope| {
        let (sender, finished) = mpsc::sync_channel(threads.get());
        for sender in std::iter::repeat_n(sender, threads.get()) {
            scope.spawn(move || {
                std::iter::from_fn(run_next).try_for_each(|progress| sender.send(progress).ok())
            });
        }
        let mut early = BTreeMap::new();
        let mut due = first;
        for progress in finished {
            early.insert(progress.trials.start, progress);
            while let Some(progress) = early.remove(&due) {
                due = progress.trials.end;
                sink(progress.rows).inspect_err(|_| cancellation.cancel())?;
            }
        }
        Ok(())
    })
}

/// Every row of a plan.
#[cfg(test)]
pub(crate) fn all_rows(plan: &Plan, threads: usize) -> Vec<Row> {
    let mut all = Vec::new();
    let Ok(()) = run(plan, NonZero::new(threads).unwrap(), |rows| {
        all.extend(rows);
        Ok::<_, std::convert::Infallible>(())
    });
    all
}
