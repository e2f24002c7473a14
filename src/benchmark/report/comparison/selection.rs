//! What a user chooses to compare. Entries are named as the spec wrote them.

use std::fmt;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::base::diagnostic::{Diagnostic, quoted};
use crate::base::parameters::Choice;
use crate::benchmark::report::Failures;

/// What is ranked in results of learners. It displays as its name in addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Ranked {
    /// The learners, with one oracle
    Learners,
    /// The oracles, with one learner
    Oracles,
    /// Each learner with each oracle
    Pairings,
}

impl fmt::Display for Ranked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// What comparisons and advice are both told.
#[derive(Clone, Debug, Default, Deserialize, IntoParams, clap::Args)]
#[into_params(parameter_in = Query)]
pub struct Conditions {
    /// One class or system, by its name; without it, all that the measure applies to
    #[arg(long)]
    pub class: Option<String>,
    /// A strategy or oracle as the spec wrote it; without it, the first, or all of a challenge
    #[arg(long, visible_alias = "oracle")]
    pub strategy: Option<String>,
    /// What to rank in results of learners; without it, the oracles if only one learner ran or is
    /// named, and else the learners
    #[arg(long, value_enum)]
    #[param(inline)]
    pub rank: Option<Ranked>,
    /// The learner that is held fixed while oracles are ranked; without it, the first
    #[arg(long)]
    pub learner: Option<String>,
    /// The share of its runs in which a learner or oracle must be correct for its cost to count;
    /// without it, 0.95
    #[arg(long, value_name = "SHARE", allow_negative_numbers = true)]
    pub min_correct: Option<f64>,
    /// A measure as the spec wrote it; without it, the first
    #[arg(long)]
    pub measure: Option<String>,
    /// How a failed trial counts; without it, as the worst value
    #[arg(long, value_enum)]
    #[param(inline)]
    pub failures: Option<Failures>,
    /// Compare only one setting of each miner that ran with several, chosen on separate instances
    #[arg(long)]
    #[serde(default)]
    pub tune: bool,
    /// The share of the programs, or of many systems, that tuning sets aside; without it, 0.3
    #[arg(long, value_name = "SHARE", requires = "tune", allow_negative_numbers = true)]
    pub tuning_share: Option<f64>,
}

/// What only a comparison is told.
#[derive(Clone, Debug, Default, Deserialize, IntoParams, clap::Args)]
#[into_params(parameter_in = Query)]
pub struct Selection {
    /// One of the spec's numbers of traces; without it, the first, or all of a challenge
    #[arg(long, value_name = "N")]
    #[serde(default, deserialize_with = "number_or_empty")]
    pub traces: Option<u32>,
    /// The metric to compare by, such as f1, precision, recall or symbols; without it, the first
    /// of the results' metrics that is defined
    #[arg(long)]
    pub metric: Option<String>,
    /// The miner, learner or oracle that meets each other one head to head; without it, the best
    #[arg(long)]
    pub miner: Option<String>,
    /// The metric of the curves against swept values, such as recall, states or cpu_seconds;
    /// without it, the compared one and cpu_seconds
    #[arg(long, value_name = "METRIC")]
    pub plot: Option<String>,
    /// The swept value of the curves, such as traces, strategy.noise, class.max_depth or miner.k;
    /// without it, each
    #[arg(long, value_name = "SWEPT")]
    pub against: Option<String>,
}

/// A form sends an empty value for none.
fn number_or_empty<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u32>, D::Error> {
    let text = String::deserialize(deserializer)?;
    (!text.is_empty()).then(|| text.parse().map_err(D::Error::custom)).transpose()
}

pub(crate) fn labels<T>(choices: &[Choice<T>]) -> Vec<String> {
    choices.iter().map(|choice| choice.label.clone()).collect()
}

/// The place of the label that was asked for. A form sends an empty one for none.
pub(crate) fn find(
    field: &str,
    asked: Option<&str>,
    labels: &[String],
) -> Result<Option<usize>, Diagnostic> {
    let place = |asked: &str| {
        labels.iter().position(|label| label == asked).ok_or_else(|| {
            let (asked, known) = (quoted(asked), labels.join(", "));
            Diagnostic::new(format!("there are no results for {asked}; choose from {known}"))
                .in_field(field)
        })
    };
    asked.filter(|asked| !asked.is_empty()).map(place).transpose()
}
