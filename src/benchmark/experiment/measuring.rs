//! Which measure scores each class in the place of each of the spec's measures.
//!
//! A class has a row for each of the spec's measures, which is empty if the measure does not apply
//! to it. But a class without a reference is scored on held-out traces in the place of the default
//! measure, and in the place of all if none applies. It has only one such row.

use super::{EvidenceKind, Subject};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::base::parameters::Choice;
use crate::mining::scoring::{Grounds, Measure, Metric, RECALL};

/// Results of release 0.1 have only the recall of a log, under any measure.
static RECALL_ALONE: [&Metric; 1] = [&RECALL];

/// How one class is scored in the place of one of the spec's measures.
#[derive(Clone, Debug)]
pub(super) struct Measuring {
    /// The first place of the spec that has the same rows.
    pub place: usize,
    pub measure: Choice<Measure>,
    /// There are none if the measure does not apply.
    pub metrics: &'static [&'static Metric],
}

impl Subject {
    /// Whether it is a machine that is queried, so that its learner's run says if a model is right.
    fn is_queried_machine(&self, evidence: &EvidenceKind) -> bool {
        self.is_machine() && !matches!(evidence, EvidenceKind::Traces(_))
    }

    /// Whether a strategy can draw fresh traces from it. A challenge keeps only those that were drawn.
    pub(super) fn is_drawn_from(&self) -> bool {
        self.log().is_none() && !matches!(self, Self::Frozen(_))
    }

    /// Its grounds in an experiment with such evidence, if some strategy defines the chances of its
    /// traces, or none does.
    pub(super) fn grounds_under(&self, evidence: &EvidenceKind, defines_chances: bool) -> Grounds {
        let mut grounds = self.grounds();
        if !self.is_queried_machine(evidence) {
            grounds.has_reference |= self.is_machine();
            grounds.has_chances |= defines_chances && self.is_drawn_from();
        }
        grounds
    }
}

impl Measuring {
    /// There is one for each of `measures`. `held_out_version` is that of the results.
    pub fn all(
        subject: &Subject,
        evidence: &EvidenceKind,
        measures: &[Choice<Measure>],
        held_out_version: u32,
    ) -> Vec<Self> {
        let grounds = subject.grounds_under(evidence, true);
        let applies = |choice: &Choice<Measure>| !choice.value.metrics_on(grounds).is_empty();
        let has_only_recall = subject.log().is_some() && held_out_version == 1;
        let takes_none = has_only_recall || !measures.iter().any(applies);
        let mut all: Vec<Self> = Vec::new();
        for (place, choice) in measures.iter().enumerate() {
            let is_replaced = takes_none || (choice.value == Measure::Length && !applies(choice));
            let measure = match is_replaced {
                true if subject.is_queried_machine(evidence) => {
                    Choice { label: "equivalence".to_owned(), ..choice.clone() }
                }
                true if grounds.has_held_out => Measure::held_out(),
                _ => choice.clone(),
            };
            let first = all.iter().position(|earlier| earlier.measure.label == measure.label);
            let metrics = match has_only_recall {
                true => &RECALL_ALONE,
                false => measure.value.metrics_on(grounds),
            };
            all.push(Self { place: first.unwrap_or(place), measure, metrics });
        }
        all
    }
}

/// Fails if a measure applies to none of the subjects. The default measure is never refused, and
/// neither are those of learners on machines, since nobody need have asked for them.
pub(super) fn check_given(
    subjects: &[Choice<Subject>],
    evidence: &[Choice<EvidenceKind>],
    measures: &[Choice<Measure>],
) -> Result<(), Diagnostic> {
    let kind = &evidence[0].value;
    if subjects.iter().all(|subject| subject.value.is_queried_machine(kind)) {
        return Ok(());
    }
    let draws_with_chances = evidence.iter().any(|kind| kind.value.defines_chances());
    for (index, Choice { label, value: measure, .. }) in measures.iter().enumerate() {
        let applies = |subject: &Choice<Subject>| {
            !measure.metrics_on(subject.value.grounds_under(kind, draws_with_chances)).is_empty()
        };
        if *measure != Measure::Length && !subjects.iter().any(applies) {
            let message = format!("{} needs {}, and there is none", quoted(label), measure.needs());
            return Err(Diagnostic::new(message).in_field(format!("measures[{index}]")));
        }
    }
    Ok(())
}
