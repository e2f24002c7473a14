//! Entering a challenge with a miner that the server runs.

use serde::{Deserialize, Serialize};

use super::{Entry, EntryStatus, Instance, Material, Rules};
use crate::base::budget::{Budget, Cancellation};
use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::Choice;
use crate::base::random::Seed;
use crate::benchmark::experiment::run_miner;
use crate::mining::miners::Miner;
use crate::mining::scoring::Measure;
use crate::models::automata::{Nfa, TraceSet};
use crate::processes::external::MinerInfo;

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

/// Runs a miner on one instance. If it is cancelled, the entry that it gives means nothing.
pub fn run_on_instance(
    rules: &Rules,
    instance: &Instance,
    material: &Material,
    miner: &dyn Miner,
    cancellation: &Cancellation,
) -> Result<Entry, Diagnostic> {
    let measure = Measure::choose(&rules.measure)?;
    let reference = material.read_reference()?;
    let traces = material.read_traces()?;
    let budget = rules.limits.start().cancelled_by(cancellation);
    Ok(mined_entry(miner, &budget, instance, &measure, &reference, &traces))
}
