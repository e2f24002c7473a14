//! Running a plan, one chunk of trials at a time.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::ops::Range;
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};

use super::trial::{Finished, Steps};
use super::{Backlog, Keep, KeptModel, Plan, Row};
use crate::base::budget::{Cancellation, MEGABYTE};

/// A chunk that turns out slow stops after the trial in which this much time has passed.
const PATIENCE: Duration = Duration::from_secs(1);
/// A chunk also stops once its kept models take this much, since it is held and sent whole.
const MODEL_BYTES_PER_CHUNK: usize = 4 * MEGABYTE;

/// The outcome of running a chunk.
#[derive(Debug, serde::Serialize, serde::Deserialize)]
pub struct Progress {
    /// The trials that were run: the first of the chunk, and as many more as there was time for.
    pub trials: Range<u64>,
    /// Their rows, in order.
    pub rows: Vec<Row>,
    /// The models that are to be stored with the rows, in order.
    pub models: Vec<KeptModel>,
    pub time: Duration,
}

impl Progress {
    /// No trial has been run yet, and this one is next.
    pub fn before(trial: u64) -> Self {
        Self { trials: trial..trial, rows: Vec::new(), models: Vec::new(), time: Duration::ZERO }
    }
}

/// Gives `None` if the work was cancelled.
pub fn run_chunk(plan: &Plan, chunk: Range<u64>, cancellation: &Cancellation) -> Option<Progress> {
    run_keeping(plan, chunk, Keep::Irreplaceable, cancellation)
}

fn run_keeping(
    plan: &Plan,
    chunk: Range<u64>,
    keep: Keep,
    cancellation: &Cancellation,
) -> Option<Progress> {
    let steps = Steps::new(plan, cancellation);
    let started = Instant::now();
    // Neighbouring trials mostly share these.
    let mut latest_instance = None;
    let mut latest_evidence = None;
    let mut progress = Progress::before(chunk.start);
    let mut model_bytes = 0;
    while progress.trials.end < chunk.end
        && progress.time < PATIENCE
        && model_bytes < MODEL_BYTES_PER_CHUNK
    {
        let trial = plan.trial(progress.trials.end);
        let instance_key = (trial.program, trial.setting.class);
        let evidence_key = (instance_key, trial.setting.evidence, trial.setting.traces);
        let instance = cached(&mut latest_instance, instance_key, || steps.instance(trial));
        let input = instance.as_ref().and_then(|instance| {
            let evidence =
                cached(&mut latest_evidence, evidence_key, || steps.evidence(instance, trial));
            Ok((instance, evidence.as_ref()?))
        });
        let Finished { rows, attempt, .. } = steps.run(progress.trials.end, input, None);
        if let Some(attempt) = attempt
            && keep.takes(plan, &rows[0])
        {
            let kept = KeptModel::new(progress.trials.end, attempt);
            model_bytes += kept.bytes();
            progress.models.push(kept);
        }
        progress.rows.extend(rows);
        progress.trials.end += 1;
        progress.time = started.elapsed();
        if cancellation.is_cancelled() {
            return None;
        }
    }
    Some(progress)
}

/// The value in `slot` if it was made for `key`. Otherwise a new value takes its place.
pub(super) fn cached<K: PartialEq, V>(
    slot: &mut Option<(K, V)>,
    key: K,
    make: impl FnOnce() -> V,
) -> &V {
    // The old value goes first, so that the two are never in memory together.
    slot.take_if(|(old, _)| *old != key);
    &slot.get_or_insert_with(|| (key, make())).1
}

/// Runs a whole plan on several threads, and hands its rows to `sink` in the order of trials.
/// It stops at the sink's first error.
pub fn run<E>(
    plan: &Plan,
    threads: NonZero<usize>,
    mut sink: impl FnMut(Vec<Row>) -> Result<(), E>,
) -> Result<(), E> {
    run_from(plan, 0, Keep::Nothing, threads, |progress| sink(progress.rows))
}

/// As [`run`], without the trials before `first`, and with the models that `keep` takes.
pub fn run_from<E>(
    plan: &Plan,
    first: u64,
    keep: Keep,
    threads: NonZero<usize>,
    sink: impl FnMut(Progress) -> Result<(), E>,
) -> Result<(), E> {
    let done = 0..first;
    run_without(plan, vec![done], keep, threads, sink)
}

/// As [`run_from`], but leaves out the `skipped` stretches, which must not touch each other.
pub fn run_without<E>(
    plan: &Plan,
    skipped: Vec<Range<u64>>,
    keep: Keep,
    threads: NonZero<usize>,
    mut sink: impl FnMut(Progress) -> Result<(), E>,
) -> Result<(), E> {
    let jumps = BTreeMap::from_iter(skipped.iter().map(|range| (range.start, range.end)));
    let first_from = |trial: u64| jumps.get(&trial).copied().unwrap_or(trial);
    let backlog = Mutex::new(Backlog::new(plan, skipped));
    let cancellation = Cancellation::default();
    let backlog = || backlog.lock().unwrap_or_else(PoisonError::into_inner);
    let run_next = &|| {
        let chunk = backlog().take()?;
        let progress = run_keeping(plan, chunk.clone(), keep, &cancellation)?;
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
        let mut due = first_from(0);
        for progress in finished {
            early.insert(progress.trials.start, progress);
            while let Some(progress) = early.remove(&due) {
                due = first_from(progress.trials.end);
                sink(progress).inspect_err(|_| cancellation.cancel())?;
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
