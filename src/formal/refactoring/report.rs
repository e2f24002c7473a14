//! What a check has found.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Names with their values, as Z prints them.
pub type Values = BTreeMap<String, String>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = RefactoringReport)]
#[non_exhaustive]
pub struct Report {
    /// Within the scope. Null if nothing differs, but something is undecided.
    pub preserved: Option<bool>,
    pub scope: usize,
    /// The size of each given set.
    pub sets: BTreeMap<String, usize>,
    /// The whole scope, in words.
    pub within: String,
    /// The names of the documents, before and after.
    pub files: [String; 2],
    /// The state schemas, before and after.
    pub states: [String; 2],
    /// How those are related, in words.
    pub relation: String,
    /// Each name before the refactoring, with what it became. The report uses the former.
    pub renames: BTreeMap<String, String>,
    pub method: Method,
    /// Whether the axioms allow the same values. Null if there are none.
    pub constants: Option<Verdict>,
    pub initialisation: Verdict,
    pub operations: Vec<Verdict>,
    /// What could not be read or compared, or lies beyond the scope. Any of it rules out "preserved".
    #[serde(default)]
    pub unchecked: Vec<String>,
    pub warnings: Vec<String>,
}

impl Report {
    pub fn verdicts(&self) -> impl Iterator<Item = &Verdict> {
        self.constants.iter().chain([&self.initialisation]).chain(&self.operations)
    }

    /// Sets the verdict on the whole from those on its parts.
    pub(super) fn conclude(&mut self) {
        let has = |preserved| self.verdicts().any(|it| it.preserved == preserved);
        let is_complete = !has(None) && self.unchecked.is_empty();
        self.preserved = if has(Some(false)) { Some(false) } else { is_complete.then_some(true) };
    }
}

/// Which conditions were checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = RefactoringMethod)]
#[non_exhaustive]
pub enum Method {
    /// The states have the same components, so Init and Correctness are equivalences.
    Identity,
    /// The same, through a relation that was shown to be total and bijective.
    Bijection,
    /// Downward simulation in both directions.
    Simulation,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = RefactoringVerdict)]
#[non_exhaustive]
pub struct Verdict {
    pub name: String,
    /// Null if it is undecided.
    pub preserved: Option<bool>,
    pub counterexample: Option<Counterexample>,
    /// Why it is undecided, differs without a counterexample, or is preserved under another name.
    pub reason: Option<String>,
}

/// Something that one side allows and the other does not. A direct evaluator has confirmed it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = RefactoringCounterexample)]
#[non_exhaustive]
pub struct Counterexample {
    pub condition: Condition,
    pub allowed_by: Side,
    #[schema(value_type = BTreeMap<String, String>)]
    pub constants: Values,
    #[schema(value_type = BTreeMap<String, String>)]
    pub inputs: Values,
    pub allowed: Step,
    /// The other side's corresponding state, and one thing that it does there instead, if any.
    pub other: Step,
}

/// An initialisation has only an after-state.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = RefactoringStep)]
#[non_exhaustive]
pub struct Step {
    #[schema(value_type = BTreeMap<String, String>)]
    pub before_state: Values,
    #[schema(value_type = BTreeMap<String, String>)]
    pub outputs: Values,
    #[schema(value_type = BTreeMap<String, String>)]
    pub after_state: Values,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = RefactoringCondition)]
#[non_exhaustive]
pub enum Condition {
    Axioms,
    Init,
    Applicability,
    Correctness,
}

/// One of the two specifications.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = RefactoringSide)]
pub enum Side {
    Before,
    After,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Before, Self::After];

    #[must_use]
    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:?}")
    }
}
