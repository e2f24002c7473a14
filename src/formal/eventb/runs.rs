//! Runs of a machine with all their data, as users see them.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Why a claim is undecided when it cannot be computed.
pub(super) const BEYOND: &str =
    "undecided: it needs a set or a number that is too large to compute";

/// Names with their values in Event-B's notation.
pub type Bindings = BTreeMap<String, String>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub event: String,
    #[serde(default)]
    #[schema(value_type = BTreeMap<String, String>)]
    pub parameters: Bindings,
}

/// Events from INITIALISATION on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Run {
    /// The values of the constants, except those that name the elements of a set, and unused ones
    /// that cannot be computed.
    #[serde(default)]
    #[schema(value_type = BTreeMap<String, String>)]
    pub constants: Bindings,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FindingKind {
    ViolatedInvariant,
    /// A convergent event does not decrease the variant, or an anticipated one increases it.
    ViolatedVariant,
    FalseTheorem,
    IllDefined,
    /// A nondeterministic action allows no new value.
    NoOutcome,
    /// An invariant, variant, theorem or axiom that may well be true, but cannot be shown so within the scope.
    Undecided,
}

/// A fault of the model, with a shortest run that reaches it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Finding {
    pub kind: FindingKind,
    /// Such as `M0.inv2`.
    pub place: String,
    pub message: String,
    pub run: Run,
    /// The variables after the run.
    #[schema(value_type = BTreeMap<String, String>)]
    pub state: Bindings,
}

impl Step {
    /// Such as `a = 1, b = TRUE`.
    pub fn listed(bindings: &Bindings) -> String {
        Vec::from_iter(bindings.iter().map(|(name, value)| format!("{name} = {value}"))).join(", ")
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.parameters.is_empty() {
            true => f.write_str(&self.event),
            false => write!(f, "{}({})", self.event, Self::listed(&self.parameters)),
        }
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("INITIALISATION")?;
        self.steps.iter().try_for_each(|step| write!(f, ", {step}"))
    }
}
