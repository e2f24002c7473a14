//! Labels that only one side has. No trace with such a label can match, so they often explain a
//! low score, and often come from a misspelling or a gap in a label map.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::base::diagnostic::{counted, grouped, quoted};
use crate::models::automata::{Alphabet, Nfa, Symbol, Words, trim};

const LABELS_NAMED: usize = 10;

/// The labels that are on an accepted trace of one side, and that the other does not have at all.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct UnsharedLabels {
    /// They lower recall.
    pub only_in_reference: Vec<String>,
    /// They lower precision.
    pub only_in_model: Vec<String>,
}

/// How many [`UnsharedLabels`] each side has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LabelCounts {
    pub only_in_reference: u64,
    pub only_in_model: u64,
}

impl LabelCounts {
    /// From two columns, which are empty in results that did not count labels.
    pub fn from_columns(
        only_in_reference: Option<u64>,
        only_in_model: Option<u64>,
    ) -> Option<Self> {
        Some(Self { only_in_reference: only_in_reference?, only_in_model: only_in_model? })
    }
}

impl UnsharedLabels {
    pub(crate) fn counts(&self) -> LabelCounts {
        LabelCounts {
            only_in_reference: self.only_in_reference.len() as u64,
            only_in_model: self.only_in_model.len() as u64,
        }
    }

    /// For automata that have no useless state.
    pub(super) fn between_trimmed(reference: &Nfa, model: &Nfa) -> Self {
        Self {
            only_in_reference: lacking(symbols(reference), reference.alphabet(), model.alphabet()),
            only_in_model: lacking(symbols(model), model.alphabet(), reference.alphabet()),
        }
    }

    /// Some traces, whose labels are among `known`, stand in for the reference.
    pub(crate) fn against_traces(traces: &Words, known: &Alphabet, model: &Nfa) -> Self {
        Self {
            only_in_reference: lacking(traces.iter().flatten().copied(), known, model.alphabet()),
            only_in_model: lacking(symbols(&trim(model)), model.alphabet(), known),
        }
    }

    /// A sentence for each side that has such labels. `reference` is what to call that side.
    pub(crate) fn warnings(&self, reference: &str) -> Vec<String> {
        let sides = [
            (&self.only_in_model, "the model", reference),
            (&self.only_in_reference, reference, "the model"),
        ];
        let sides = sides.into_iter().filter(|(labels, ..)| !labels.is_empty());
        sides
            .map(|(labels, owner, other)| {
                let count = counted(labels.len(), "label");
                format!("{owner} has {count} that {other} lacks: {}", first_labels(labels))
            })
            .collect()
    }
}

/// Such as `` `a`, `b` and 3 more ``.
pub fn first_labels(labels: &[String]) -> String {
    let named = Vec::from_iter(labels.iter().take(LABELS_NAMED).map(|label| quoted(label)));
    match labels.len() - named.len() {
        0 => named.join(", "),
        more => format!("{} and {} more", named.join(", "), grouped(more)),
    }
}

fn symbols(nfa: &Nfa) -> impl Iterator<Item = Symbol> {
    nfa.transitions().map(|(_, symbol, _)| symbol)
}

/// The labels of `used`, which are symbols of `own`, that `other` does not have.
fn lacking(used: impl Iterator<Item = Symbol>, own: &Alphabet, other: &Alphabet) -> Vec<String> {
    let mut is_used = vec![false; own.len()];
    used.for_each(|symbol| is_used[symbol.index()] = true);
    let labels = own.labels().zip(is_used).filter_map(|(label, is_used)| is_used.then_some(label));
    labels.filter(|label| other.symbol(label).is_none()).map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::automata::testing::nfa;

    #[test]
    fn only_labels_that_can_change_a_score_are_named() {
        let reference = nfa(&[(0, "open", 1), (1, "close", 0), (1, "trap", 2)], &[0]);
        let model = nfa(&[(0, "open", 1), (1, "shut", 0), (2, "unreached", 0)], &[0]);
        assert_eq!(
            UnsharedLabels::between_trimmed(&trim(&reference), &trim(&model))
                .warnings("the reference"),
            [
                "the model has 1 label that the reference lacks: `shut`",
                "the reference has 1 label that the model lacks: `close`"
            ]
        );
        let many = Vec::from_iter((0..12).map(|number| number.to_string()));
        assert!(first_labels(&many).ends_with("`8`, `9` and 2 more"));
    }
}
