//! What may be told about a challenge.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Competition, Stage};
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::experiment::{Limits, LogInfo};

/// One set of traces to mine, or one machine to learn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Instance {
    /// Names its traces, and the model that is submitted for it.
    pub name: String,
    pub class: String,
    /// For learners, it is the oracle.
    pub strategy: String,
    /// For learners, it is 0.
    pub traces: u32,
    /// The longest trace that counts in its score. It is 0 without a reference automaton.
    pub max_length: usize,
    /// Only the instances of a competition have one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stage: Option<Stage>,
}

/// What may be told of a data set in a challenge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = ChallengeDataSet)]
pub struct FrozenLog {
    /// The number of positive traces that its instances are taken from.
    pub traces: usize,
    /// If not, each instance has a sample of them.
    pub is_handed_out_whole: bool,
    #[serde(flatten)]
    pub info: LogInfo,
}

/// What only a challenge for learners has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = ChallengeForLearners)]
pub struct Learning {
    /// It tests every entry's hypotheses.
    pub oracle: String,
    /// What learning and testing may spend together on one instance.
    pub symbols: u64,
    /// Whether a learner may take part from elsewhere, through the API.
    pub clients: bool,
    /// The settings of each class whose machines are generated, by its name.
    pub generated_classes: BTreeMap<String, String>,
}

/// All that may be told about a challenge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Rules {
    pub name: String,
    pub description: String,
    /// Whether the references, and the test traces of data sets, are kept from everyone.
    pub hidden: bool,
    /// Null if the references are hidden.
    pub seed: Option<u64>,
    /// A seed gives the same instances again only under this version of the generator.
    #[serde(default = "first_generator_version")]
    pub generator_version: u32,
    pub measure: String,
    /// Whether several instances have one reference, so that entrants can pool their traces.
    pub shares_references: bool,
    /// The classes that are one system with several instances.
    #[serde(default)]
    pub repeated_systems: Vec<String>,
    /// If its classes are data sets, it has an entry for each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub data_sets: Vec<FrozenLog>,
    /// It is there if the challenge is for learners.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub learning: Option<Learning>,
    /// It is there if the challenge is a competition.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub competition: Option<Competition>,
    /// What a miner or learner may use for an instance, when the server runs it.
    pub limits: Limits,
    pub instances: Vec<Instance>,
}

fn first_generator_version() -> u32 {
    1
}

impl Rules {
    /// Fails if the challenge is for miners.
    pub fn for_learners(&self) -> Result<&Learning, Diagnostic> {
        let cause = "this challenge hands out traces, so it is for miners and their models";
        self.learning.as_ref().ok_or_else(|| Diagnostic::new(cause))
    }

    /// Whether entrants may let the server run a built-in miner or learner.
    pub fn takes_built_in(&self) -> bool {
        self.competition.as_ref().is_none_or(|competition| competition.built_in)
    }

    /// What its entrants are called.
    pub fn entrant_noun(&self) -> &'static str {
        if self.learning.is_some() { "learner" } else { "miner" }
    }

    /// What the part is called that has the [version](Rules::scorer_version) of its scores.
    pub fn scorer_noun(&self) -> &'static str {
        if self.learning.is_some() { "oracle" } else { "measure" }
    }

    /// About the most that a miner's results take to store, with a log for each instance.
    pub fn bytes_of_a_report(&self) -> u64 {
        2000 * self.instances.len() as u64
    }
}
