//! All that can be said of one model against one reference.

use serde::Serialize;
use utoipa::ToSchema;

use super::{
    Comparison, Language, LengthScore, MAX_LENGTH_BOUND, Measure, SCORER_VERSION, Score,
    WrongTraces,
};
use crate::automata::{Nfa, TraceSet};
use crate::budget::{Budget, Exhausted};
use crate::diagnostic::{counted, grouped, quoted};
use crate::parameters::Choice;
use crate::random::Seed;

const WRONG_TRACES: usize = 5;

/// A score, with what explains it.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Assessment {
    /// Precision, recall and F1.
    #[serde(flatten)]
    pub score: Score,
    pub(crate) measure: String,
    pub(crate) max_length: usize,
    /// Of the model.
    pub(crate) states: usize,
    pub(crate) transitions: usize,
    /// Null if only estimates were possible.
    pub by_length: Option<Vec<LengthScore>>,
    /// Traces on which the two differ.
    pub wrong_traces: WrongTraces,
    /// What may have made the score misleading.
    pub warnings: Vec<String>,
    pub(crate) scorer_version: u32,
    #[serde(skip)]
    is_bounded: bool,
}

impl Assessment {
    /// How the score was found, as a sentence.
    pub(crate) fn method(&self) -> String {
        let how = if self.score.exact { "Exact" } else { "Estimated, with 95% intervals," };
        let bound = format!(", for traces of up to {} labels", self.max_length);
        let bound = if self.is_bounded { &*bound } else { "" };
        format!("{how} under the {} measure{bound}.", self.measure)
    }

    /// A warning if a model rejects most of the positive traces that it was mined from, which
    /// more often means a misread file than a bad miner.
    pub(crate) fn training_warning(
        model: &Nfa,
        traces: &TraceSet,
        budget: &Budget,
    ) -> Result<Option<String>, Exhausted> {
        let total = traces.positive.len();
        let rejected = total - model.count_accepted(&traces.positive, &traces.alphabet, budget)?;
        Ok((2 * rejected > total).then(|| {
            format!(
                "the model rejects {} of its {}; check its labels and its initial and accepting states",
                grouped(rejected),
                counted(total, "training trace")
            )
        }))
    }
}

/// Scores a model over traces of up to `max_length` labels, which may be at most 10,000.
/// The seed matters only to estimates.
///
/// ```
/// use minerbench::{Budget, Measure, Seed, TraceSet, assess, choose_miner};
///
/// let (seed, budget, tree) = (Seed::new(1), Budget::unlimited(), choose_miner("pta")?.value);
/// let reference = tree.mine(&TraceSet::from_labels([["a"], ["b"]]), seed, &budget)?;
/// let model = tree.mine(&TraceSet::from_labels([["a"]]), seed, &budget)?;
/// let found = assess(&reference, &model, &Measure::choose("length")?, 100, seed, &budget)?;
/// assert_eq!((found.score.precision, found.score.recall), (Some(1.0), Some(0.5)));
/// assert_eq!(found.wrong_traces.rejected[0].labels, ["b"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn assess(
    reference: &Nfa,
    model: &Nfa,
    measure: &Choice<Measure>,
    max_length: usize,
    seed: Seed,
    budget: &Budget,
) -> Result<Assessment, Exhausted> {
    if max_length > MAX_LENGTH_BOUND {
        return Err(Exhausted::Length(MAX_LENGTH_BOUND));
    }
    let languages = [Language::new(reference, budget)?, Language::new(model, budget)?];
    let comparison = Comparison::new(&languages[0], &languages[1], max_length, budget)?;
    let score = comparison.score(measure.value, seed)?;
    let wrong_traces = comparison.wrong_traces(WRONG_TRACES, seed)?;
    let mut warnings = Vec::new();
    if let (Some(theirs), Some(ours)) =
        (reference.alphabet().labels().next(), model.alphabet().labels().next())
        && model.alphabet().translation_to(reference.alphabet()).iter().all(Option::is_none)
    {
        let (theirs, ours) = (quoted(theirs), quoted(ours));
        warnings.push(format!("the model shares no label with the reference: it has {ours}, and the reference has {theirs}"));
    }
    for (share, side, name) in
        [(score.precision, "model", "precision"), (score.recall, "reference", "recall")]
    {
        let is_by_traces = matches!(
            measure.value,
            Measure::Length | Measure::Trace | Measure::Walk | Measure::Sampled { .. }
        );
        if share.is_none() && is_by_traces {
            warnings.push(format!(
                "the {side} accepts no trace of up to {max_length} labels, so {name} is undefined"
            ));
        }
    }
    warnings.extend(measure.value.note().map(|note| format!("under this measure, {note}")));
    if !wrong_traces.exact {
        warnings.push(
            "the automata are too large to compare exactly, so the scores are estimates".to_owned(),
        );
    }
    Ok(Assessment {
        score,
        measure: measure.complete.clone(),
        max_length,
        states: model.state_count(),
        transitions: model.transition_count(),
        by_length: comparison.by_length()?,
        wrong_traces,
        warnings,
        scorer_version: SCORER_VERSION,
        is_bounded: measure.value.is_bounded(),
    })
}
