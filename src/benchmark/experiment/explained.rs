//! One trial that is run for a report on it, and so explains its scores at once.

use super::model_set::fit_warning;
use super::trial::{Finished, Steps};
use super::{Keep, KeptModel, Plan, Row};
use crate::base::budget::Cancellation;
use crate::mining::scoring::{UnsharedLabels, WrongTraces};

/// A trial under its plan's first measure.
#[derive(Debug)]
pub struct Explained {
    pub row: Row,
    /// It is here if it was to be kept.
    pub model: Option<KeptModel>,
    /// How the model fits its traces. That says nothing of the reference.
    pub doubt: Option<String>,
    pub unlike_traces: UnsharedLabels,
    pub unlike_reference: UnsharedLabels,
    /// It has a shortest of each kind. Finding them may pass a limit, and the score still stands.
    pub wrong_traces: Option<WrongTraces>,
}

impl Explained {
    /// Nothing but a row.
    pub fn of_row(row: Row) -> Self {
        Self {
            row,
            model: None,
            doubt: None,
            unlike_traces: UnsharedLabels::default(),
            unlike_reference: UnsharedLabels::default(),
            wrong_traces: None,
        }
    }

    /// After a cancellation, what it gives means nothing.
    pub fn run(
        plan: &Plan,
        number: u64,
        scoring_seconds: f64,
        keep: Keep,
        cancellation: &Cancellation,
    ) -> Self {
        let steps = Steps::new(plan, cancellation).with_own_time_limit(scoring_seconds);
        let trial = plan.trial(number);
        let input = steps.instance(trial).and_then(|instance| {
            let evidence = steps.evidence(&instance, trial)?;
            Ok((instance, evidence))
        });
        let input = input.as_ref().map(|(instance, evidence)| (instance, evidence));
        let Finished { mut rows, attempt, evaluation } = steps.run(number, input, Some(1));
        let mut explained = Self::of_row(rows.swap_remove(0));
        if let Some(evaluation) = evaluation {
            let explanation = evaluation.explanation.and_then(Result::ok);
            explained.wrong_traces = explanation.map(|found| found.wrong_traces);
            explained.unlike_reference = evaluation.unshared_labels.unwrap_or_default();
        }
        let (Some(attempt), Ok((_, evidence))) = (attempt, input) else { return explained };
        if let Some(traces) = evidence.traces() {
            let model = attempt.model.against_log(&traces.alphabet);
            let model = &model.automaton();
            explained.doubt = fit_warning(traces, model, &steps.own_budget());
            explained.unlike_traces =
                UnsharedLabels::against_traces(&traces.positive, &traces.alphabet, model);
        }
        if keep.takes(plan, &explained.row) {
            explained.model = Some(KeptModel::new(number, attempt));
        }
        explained
    }
}
