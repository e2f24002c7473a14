//! Comparing the models of two files, whose labels may be spelled differently.

use serde::Serialize;
use utoipa::ToSchema;

use super::reading::traces_instead_of;
use super::{Content, LabelMap, Reading};
use crate::base::budget::Budget;
use crate::base::diagnostic::Diagnostic;
use crate::models::automata::StateNames;
use crate::models::equivalence::{CompareError, Comparison, Model, Options, compare};

#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = ComparedModels)]
pub struct Compared {
    #[serde(flatten)]
    pub comparison: Comparison,
    /// A `map` for labels that look alike but are not matched; empty if there are none.
    pub suggested_map: String,
}

impl Compared {
    pub fn add_warnings_of(&mut self, readings: [&Reading; 2]) {
        let Comparison { names, warnings, .. } = &mut self.comparison;
        for (name, reading) in names.iter().zip(readings) {
            warnings.extend(reading.warnings.iter().map(|warning| format!("{name}: {warning}")));
        }
    }
}

impl Content {
    /// Gives what [`compare`](crate::models::equivalence::compare) takes. Fails for traces.
    pub fn as_model(&self) -> Result<Model<'_>, Diagnostic> {
        match self {
            Self::Fsa(nfa) => Ok(Model::Fsa(nfa)),
            Self::Mealy(mealy) => Ok(Model::Mealy(mealy)),
            Self::Moore(moore) => Ok(Model::Moore(moore)),
            Self::Traces(_) => Err(traces_instead_of("a machine or an automaton")),
        }
    }
}

impl Reading {
    pub(crate) fn into_model(self) -> Result<Self, Diagnostic> {
        self.require_no_data_set()?;
        self.content.as_model()?;
        Ok(self)
    }
}

/// Compares the first with the second, whose labels `map` renames.
pub fn compare_readings(
    [a, b]: [&Reading; 2],
    map: &LabelMap,
    options: &Options,
    budget: &Budget,
) -> Result<Compared, CompareError> {
    let mut warnings = Vec::new();
    let renamed = match (&a.content, &b.content) {
        (Content::Fsa(_), Content::Fsa(_)) => {
            let [a, b] = [a.clone().into_fsa()?, b.clone().into_fsa()?];
            Content::Fsa(b.for_reference(&a, map, &mut warnings))
        }
        _ => map.apply_to_model(b.content.as_model()?, &mut warnings),
    };
    let state_names = Some([a, b].map(|reading| StateNames::clone(&reading.state_names)));
    let options = Options { state_names, ..options.clone() };
    let mut comparison = compare([a.content.as_model()?, renamed.as_model()?], &options, budget)?;
    comparison.warnings.extend(warnings);
    // Outputs are left alone: two that look alike, such as `Dev(On)` and `Dev(Off)`, are just
    // what a comparison is meant to find. So is an input that stands beside its look-alike.
    let [only_a, only_b] = comparison.own_inputs.each_ref().map(FromIterator::from_iter);
    Ok(Compared { suggested_map: LabelMap::suggest(&only_b, &only_a), comparison })
}
