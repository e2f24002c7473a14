//! Entering a challenge with a miner that the server runs.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::{Entry, EntryStatus, Grades, Instance, Material, Rules};
use crate::base::budget::{Budget, Cancellation, Exhausted};
use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::Choice;
use crate::base::random::Seed;
use crate::benchmark::experiment::run_miner;
use crate::mining::miners::Miner;
use crate::mining::scoring::Measure;
use crate::models::automata::{Nfa, TraceSet};
use crate::processes::external::MinerInfo;

/// Entrants run one after another, so none may take for ever.
const MAX_HOURS: u64 = 2;

/// A miner that is entered in a challenge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    /// With its version and every parameter.
    pub miner: String,
    /// `None` for a built-in one.
    pub own: Option<MinerInfo>,
}

impl Entrant {
    pub fn new(choice: &Choice<impl Sized>, own: Option<&MinerInfo>) -> Self {
        let pinned =
            |own: &MinerInfo| MinerInfo { written: own.version.full_name(), ..own.clone() };
        Self { miner: choice.complete.clone(), own: own.map(pinned) }
    }
}

pub(super) fn mined_entry(
    miner: &dyn Miner,
    budget: &Budget,
    instance: &Instance,
    measure: &Choice<Measure>,
    reference: &Nfa,
    traces: &TraceSet,
) -> Entry {
    // Not from the challenge's seed, which may be secret.
    match run_miner(miner, traces, Seed::new(1).named(&instance.name), budget) {
        Ok(model) => Entry::scored(instance, measure, reference, traces, &model),
        Err(failure) => Entry::failed(instance, EntryStatus::Failed, failure.detail),
    }
}

/// Runs a miner on every instance, and counts them in `completed`.
pub fn run_on_all(
    rules: &Rules,
    materials: &[Material],
    miner: &dyn Miner,
    cancellation: &Cancellation,
    completed: &AtomicU64,
) -> Result<Grades, Diagnostic> {
    let (measure, started, mut entries) =
        (Measure::choose(&rules.measure)?, Instant::now(), Vec::new());
    for (instance, material) in rules.instances.iter().zip(materials) {
        entries.push(if started.elapsed() > Duration::from_hours(MAX_HOURS) {
            Entry::failed(
                instance,
                EntryStatus::Failed,
                format!("the earlier instances took all {MAX_HOURS} hours that a miner has"),
            )
        } else {
            let (reference, traces) = (material.read_reference()?, material.read_traces()?);
            mined_entry(
                miner,
                &rules.limits.start().cancelled_by(cancellation),
                instance,
                &measure,
                &reference,
                &traces,
            )
        });
        // A miner that was cancelled has failed on this instance through no fault of its own.
        if cancellation.is_cancelled() {
            return Err(Diagnostic::new(Exhausted::Cancelled.to_string()));
        }
        completed.fetch_add(1, Ordering::Relaxed);
    }
    Ok(Grades::new(rules, entries, Vec::new()))
}
