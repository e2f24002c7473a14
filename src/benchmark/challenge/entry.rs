//! The report on one instance of a submission.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::benchmark::experiment::{Explained, Learned, Outcome, UploadedModel};
use crate::mining::scoring::{F1, Figure, Metric, PRECISION, RECALL, USUAL_METRICS, WrongTrace};

/// What became of an instance in a submission. All but `scored` and `sealed` count as the worst value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum EntryStatus {
    Scored,
    Missing,
    Unreadable,
    /// The miner or learner ran, and gave no model.
    Failed,
    /// Scoring it passed a limit.
    Unscored,
    /// It is a final instance that has a model, in a competition that is not yet closed.
    Sealed,
}

impl EntryStatus {
    pub(super) fn has_model(self) -> bool {
        matches!(self, Self::Scored | Self::Unscored | Self::Sealed)
    }

    fn of(outcome: Outcome, is_uploaded: bool) -> Self {
        match outcome {
            Outcome::Scored => Self::Scored,
            Outcome::Missing => Self::Missing,
            Outcome::Unscored => Self::Unscored,
            Outcome::InvalidOutput if is_uploaded => Self::Unreadable,
            Outcome::NoInput if is_uploaded => Self::Unscored,
            Outcome::InvalidOutput
            | Outcome::NoInput
            | Outcome::TimedOut
            | Outcome::OutOfMemory
            | Outcome::OverBudget
            | Outcome::Crashed
            | Outcome::Abandoned => Self::Failed,
        }
    }
}

/// The report on one instance. If the references are hidden, it has no scores or wrong traces.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Entry {
    pub instance: String,
    pub status: EntryStatus,
    pub file: Option<String>,
    /// What was wrong with the file, or had to be assumed.
    pub notes: Vec<String>,
    /// The labels that only the model or only the reference has, in words. If the references are
    /// hidden, the model is held against its traces instead.
    #[serde(default)]
    pub label_notes: Vec<String>,
    pub states: Option<usize>,
    pub precision: Option<f64>,
    pub recall: Option<f64>,
    pub f1: Option<f64>,
    /// The values of the measure's other metrics.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(value_type = Vec<Object>)]
    pub further_metrics: Vec<Figure>,
    /// False for an estimate.
    pub exact: Option<bool>,
    /// A shortest trace that the model wrongly accepts.
    pub wrongly_accepted: Option<Vec<String>>,
    /// A shortest trace that the model wrongly rejects.
    pub wrongly_rejected: Option<Vec<String>>,
    /// Whether a learner's model is correct, and what it cost, as in an experiment's results.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Object>)]
    pub run: Option<Box<Learned>>,
}

impl Entry {
    /// It has only what the submitter could have worked out from the traces, and how the trial ended.
    pub(super) fn discreet(name: &str, trial: &Explained, upload: Option<&UploadedModel>) -> Self {
        let status = EntryStatus::of(trial.row.outcome(), upload.is_some());
        let mut notes = upload.map(|upload| upload.notes.clone()).unwrap_or_default();
        notes.extend(trial.doubt.clone().filter(|_| status.has_model()));
        notes.extend(match &trial.row.result {
            Ok(_) => None,
            // Which limit it was depends on the size of the reference.
            Err(_) if status == EntryStatus::Unscored => Some("scoring it passed a limit".into()),
            Err(failure) => Some(failure.detail.clone()),
        });
        Self {
            instance: name.to_owned(),
            status,
            file: upload.and_then(|upload| upload.file.clone()),
            notes,
            label_notes: trial.unlike_traces.warnings("the file of traces"),
            states: trial.row.states.map(|states| states as usize),
            precision: None,
            recall: None,
            f1: None,
            further_metrics: Vec::new(),
            exact: None,
            wrongly_accepted: None,
            wrongly_rejected: None,
            run: None,
        }
    }

    /// Whether scoring passed a limit depends on the reference, so a sealed report does not say.
    pub fn seal(&mut self) {
        if self.status == EntryStatus::Unscored {
            self.notes.pop();
        }
        if self.status.has_model() {
            self.status = EntryStatus::Sealed;
        }
    }

    /// Gives `None` if the metric is undefined, or the references are hidden.
    pub fn value(&self, metric: &Metric) -> Option<f64> {
        let usual = [(&F1, self.f1), (&PRECISION, self.precision), (&RECALL, self.recall)];
        let further = self.further_metrics.iter().map(|it| (it.metric, Some(it.value)));
        usual.into_iter().chain(further).find(|(known, _)| *known == metric)?.1
    }

    /// Adds what the reference says of the model.
    pub(super) fn with_scores(mut self, trial: &Explained) -> Self {
        let scores = match &trial.row.result {
            Ok(scores) => scores,
            Err(failure) => {
                self.notes.pop();
                self.notes.push(failure.detail.clone());
                return self;
            }
        };
        let is_further = |it: &Figure| !USUAL_METRICS.contains(&it.metric);
        let wrong = trial.wrong_traces.as_ref();
        let first = |traces: &[WrongTrace]| Some(traces.first()?.labels.clone());
        Self {
            label_notes: trial.unlike_reference.warnings(match trial.row.reference_states {
                Some(_) => "the reference",
                None => "the file of test traces",
            }),
            precision: scores.value(&PRECISION),
            recall: scores.value(&RECALL),
            f1: scores.value(&F1),
            further_metrics: scores.figures.iter().copied().filter(is_further).collect(),
            exact: Some(scores.exact),
            wrongly_accepted: wrong.and_then(|wrong| first(&wrong.accepted)),
            wrongly_rejected: wrong.and_then(|wrong| first(&wrong.rejected)),
            run: trial.row.learned.clone(),
            ..self
        }
    }
}
