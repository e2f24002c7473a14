//! A subject whose traces are given: a log alone, or with a reference or test traces.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use crate::base::diagnostic::Diagnostic;
use crate::mining::scoring::{Grounds, HeldOut};
use crate::models::automata::{Dfa, Symbol, TraceSet, Words};

/// What reports need to know of a log besides its size. Of a plain log, all of it is false.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct LogInfo {
    pub has_reference: bool,
    pub has_test: bool,
    /// Whether the traces that models are tested on have negative ones.
    pub has_negatives: bool,
    /// Whether the traces that miners are given have negative ones.
    pub has_negatives_to_mine: bool,
    /// Whether the true chances of its test traces are known.
    pub has_chances: bool,
}

impl LogInfo {
    /// From the JSON of an [`Inspection`](crate::models::formats::Inspection).
    pub fn of_inspection(inspection: &Value) -> Self {
        let has_some = |field: &str| inspection[field].as_u64().is_some_and(|count| count > 0);
        let (has_reference, has_test) = (has_some("reference_states"), has_some("test_traces"));
        Self {
            has_reference,
            has_test,
            has_negatives: match has_test {
                true => has_some("negative_test_traces"),
                false => !has_reference && has_some("negative_traces"),
            },
            has_negatives_to_mine: has_some("negative_traces"),
            has_chances: inspection["solution"] == true,
        }
    }

    pub fn is_plain(&self) -> bool {
        *self == Self::default()
    }

    /// With nothing else to score a model on, a part of the log is held out in each round.
    pub fn is_cross_validated(self) -> bool {
        !self.has_reference && !self.has_test
    }

    pub(super) fn grounds(self) -> Grounds {
        Grounds {
            has_reference: self.has_reference,
            has_held_out: self.has_test || self.is_cross_validated(),
            has_negatives: self.has_negatives,
            has_chances: self.has_chances,
        }
    }
}

/// The automaton that models of a log are held against.
#[derive(Debug)]
pub(super) struct LogReference {
    pub dfa: Arc<Dfa>,
    /// Whether its labels are the steps of a machine.
    pub is_machine: bool,
    /// The labels that are left out of a model's traces first.
    pub ignored_labels: Vec<String>,
}

#[derive(Debug)]
pub(super) struct Log {
    pub traces: TraceSet,
    pub reference: Option<LogReference>,
    pub test: Option<Arc<HeldOut>>,
    /// These are the positive traces, in a form that every round can share.
    pub all_positive: Arc<Words>,
    /// These are the places of the traces that are mined or held out together. In a labelled log
    /// that is cross-validated they are the copies of one trace, and elsewhere single traces.
    pub positive_groups: Vec<Vec<usize>>,
    pub negative_groups: Vec<Vec<usize>>,
    /// This is the whole data set in our own JSON. A log alone has none.
    pub json: Option<Arc<str>>,
}

impl Log {
    /// `chances` are those of the test traces.
    pub fn new(
        traces: TraceSet,
        reference: Option<LogReference>,
        test: Option<TraceSet>,
        chances: Option<Vec<f64>>,
    ) -> Result<Self, Diagnostic> {
        let is_cross_validated = reference.is_none() && test.is_none();
        // A held-out copy of a mined trace would test nothing but a miner's memory.
        let joins_copies = is_cross_validated && !traces.negative.is_empty();
        let groups = |words: &Words| match joins_copies {
            true => copies(words),
            false => (0..words.len()).map(|place| vec![place]).collect(),
        };
        let positive_groups = groups(&traces.positive);
        if is_cross_validated && positive_groups.len() < 2 {
            let kind = if joins_copies { "different positive" } else { "positive" };
            let message = format!("a log needs two {kind} traces: one to mine, and one to test");
            return Err(Diagnostic::new(message));
        }
        Ok(Self {
            positive_groups,
            negative_groups: groups(&traces.negative),
            test: test.map(|test| Arc::new(held_out(&traces, &test, chances))),
            all_positive: Arc::new(traces.positive.clone()),
            reference,
            traces,
            json: None,
        })
    }

    pub fn info(&self) -> LogInfo {
        let has_reference = self.reference.is_some();
        let is_labelled = !has_reference && !self.traces.negative.is_empty();
        LogInfo {
            has_reference,
            has_test: self.test.is_some(),
            has_negatives: self.test.as_ref().map_or(is_labelled, |test| test.is_labelled),
            has_negatives_to_mine: !self.traces.negative.is_empty(),
            has_chances: self.test.as_ref().is_some_and(|test| test.chances.is_some()),
        }
    }
}

/// The places of each distinct trace, in the order of their first ones.
fn copies(words: &Words) -> Vec<Vec<usize>> {
    let mut group_of: HashMap<&[Symbol], usize> = HashMap::new();
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (place, word) in words.iter().enumerate() {
        let group = *group_of.entry(word).or_insert(groups.len());
        if group == groups.len() {
            groups.push(Vec::new());
        }
        groups[group].push(place);
    }
    groups
}

/// The test traces, over an alphabet that starts with that of the traces to mine.
fn held_out(mined: &TraceSet, test: &TraceSet, chances: Option<Vec<f64>>) -> HeldOut {
    let mut alphabet = (*mined.alphabet).clone();
    let translation = Vec::from_iter(test.alphabet.labels().map(|label| alphabet.intern(label)));
    let append = |mut all: Words, words: &Words| {
        for word in words.iter() {
            all.push(word.iter().map(|symbol| translation[symbol.index()]));
        }
        all
    };
    let traces = TraceSet {
        alphabet: Arc::new(alphabet),
        positive: append(Words::default(), &test.positive),
        negative: append(Words::default(), &test.negative),
    };
    let all_positive = Arc::new(append(mined.positive.clone(), &test.positive));
    HeldOut { is_labelled: !traces.negative.is_empty(), traces, chances, all_positive }
}
