//! Every failed trial of a comparison, counted by where and how it failed.

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;

use super::Pool;
use crate::benchmark::experiment::Outcome;

#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct FailedTrials {
    pub miner: String,
    pub class: String,
    pub strategy: String,
    /// It is null for a learner.
    pub traces: Option<u32>,
    pub outcome: Outcome,
    /// How many trials failed in this way.
    pub trials: u64,
    /// The number of the first, in its own experiment. With hidden machines it is null.
    pub first_trial: Option<u64>,
    /// The page of the first, on a server.
    pub address: Option<String>,
}

impl FailedTrials {
    pub(super) fn all(pool: &Pool) -> Vec<Self> {
        let (plan, mut all) = (pool.plan(), Vec::new());
        for setting in pool.settings() {
            let mut found = BTreeMap::new();
            for program in pool.programs(setting.class) {
                let outcome = pool.observation(setting, program).map(|seen| seen.outcome);
                if let Some(outcome) = outcome.filter(|&outcome| outcome != Outcome::Scored) {
                    found.entry(outcome).or_insert((program, 0)).1 += 1;
                }
            }
            for (outcome, (program, trials)) in found {
                let is_hidden = plan.hidden_group().is_some() && plan.spec().has_learners();
                let (first_trial, address) =
                    (!is_hidden).then(|| pool.trial(setting, program)).unzip();
                let [miner, strategy] = pool.names_in(setting).map(String::from);
                all.push(Self {
                    miner,
                    class: plan.classes()[setting.class].label.clone(),
                    strategy,
                    traces: plan.traces_in(setting),
                    outcome,
                    trials,
                    first_trial,
                    address: address.flatten(),
                });
            }
        }
        all
    }
}
