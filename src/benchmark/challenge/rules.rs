//! What may be told about a challenge.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::benchmark::experiment::{Limits, LogInfo};

/// One set of traces to mine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Instance {
    /// Names its traces, and the model that is submitted for it.
    pub name: String,
    pub class: String,
    pub strategy: String,
    pub traces: u32,
    /// The longest trace that counts in its score. It is 0 without a reference automaton.
    pub max_length: usize,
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
    /// What a miner may use for an instance, when the server runs it.
    pub limits: Limits,
    pub instances: Vec<Instance>,
}

fn first_generator_version() -> u32 {
    1
}

impl Rules {
    /// About the most that a miner's results take to store, with a log for each instance.
    pub fn bytes_of_a_report(&self) -> u64 {
        2000 * self.instances.len() as u64
    }
}
