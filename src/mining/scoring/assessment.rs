//! All that can be said of one model against one reference.

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;

use super::{
    Bound, Evaluation, Explanation, Figure, Language, LengthScore, MAX_LENGTH_BOUND, Measure,
    Request, Score, Truth, USUAL_METRICS, UnsharedLabels, WrongTraces, evaluate, reach,
};
use crate::base::budget::{Budget, Exhausted};
use crate::base::diagnostic::{counted, grouped, quoted};
use crate::base::parameters::Choice;
use crate::base::random::Seed;
use crate::models::automata::{Model, Nfa, TraceSet};

const WRONG_TRACES: usize = 5;
const REFERENCE: &str = "the reference";

/// A score, with what explains it.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Assessment {
    /// Precision, recall and F1.
    #[serde(flatten)]
    pub score: Score,
    /// The measure's further metrics, by their names.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[schema(value_type = Option<BTreeMap<String, f64>>)]
    pub(crate) metrics: BTreeMap<&'static str, f64>,
    pub(crate) measure: String,
    /// The longest trace that counted.
    pub max_length: usize,
    /// The size of the model.
    pub(crate) states: usize,
    pub(crate) transitions: usize,
    /// Null if only estimates were possible.
    pub by_length: Option<Vec<LengthScore>>,
    /// Traces on which the two differ.
    pub wrong_traces: WrongTraces,
    /// Labels that only one of the two has. The warnings name them too.
    pub unshared_labels: UnsharedLabels,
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

    /// The warnings about unshared labels, which pages show with the figures, and then the others.
    pub(crate) fn split_warnings(&self) -> (Vec<String>, Vec<String>) {
        let of_labels = self.unshared_labels.warnings(REFERENCE);
        self.warnings.iter().cloned().partition(|warning| of_labels.contains(warning))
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
/// With `None`, the bound is 100, or as much more as it takes to reach every transition of the
/// reference and every mistake of the model. If that is over 10,000, it gives [`Exhausted::Reach`].
///
/// ```
/// use minerbench::{Budget, Measure, Seed, TraceSet, assess, choose_miner};
///
/// let (seed, budget, tree) = (Seed::new(1), Budget::unlimited(), choose_miner("pta")?.value);
/// let reference = tree.mine(&TraceSet::from_labels([["a"], ["b"]]), seed, &budget)?;
/// let model = tree.mine(&TraceSet::from_labels([["a"]]), seed, &budget)?;
/// let found = assess(&reference, &model, &Measure::choose("length")?, None, seed, &budget)?;
/// assert_eq!((found.score.precision, found.score.recall), (Some(1.0), Some(0.5)));
/// assert_eq!(found.wrong_traces.rejected[0].labels, ["b"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn assess(
    reference: &Nfa,
    model: &Nfa,
    measure: &Choice<Measure>,
    max_length: impl Into<Option<usize>>,
    seed: Seed,
    budget: &Budget,
) -> Result<Assessment, Exhausted> {
    let given_length = max_length.into();
    if given_length > Some(MAX_LENGTH_BOUND) {
        return Err(Exhausted::Length(MAX_LENGTH_BOUND));
    }
    let bound = given_length.map_or_else(|| Bound::Fitted(reach(reference)), Bound::Given);
    let language = Language::new(reference, budget)?;
    let request = Request {
        test_source: None,
        measures: &[measure.value],
        seed,
        wrong_traces: Some(WRONG_TRACES),
    };
    let Evaluation { mut by_measure, unshared_labels, explanation } = evaluate(
        Truth { reference: Some((&language, bound)), ..Truth::default() },
        &Model::Automaton(model.clone()),
        request,
        budget,
    )?;
    let scores = by_measure.remove(0)?;
    let score = scores.usual();
    let Explanation { max_length, by_length, wrong_traces } =
        explanation.expect("an automaton explains its scores when it is asked to")?;
    let mut warnings = Vec::new();
    if let (Some(theirs), Some(ours)) =
        (reference.alphabet().labels().next(), model.alphabet().labels().next())
        && model.alphabet().translation_to(reference.alphabet()).iter().all(Option::is_none)
    {
        let (theirs, ours) = (quoted(theirs), quoted(ours));
        warnings.push(format!("the model shares no label with the reference: it has {ours}, and the reference has {theirs}"));
    }
    let unshared_labels = unshared_labels.unwrap_or_default();
    warnings.extend(unshared_labels.warnings(REFERENCE));
    if measure.value.draws_traces() {
        warnings.extend(overlooked(&score, &wrong_traces, max_length));
    }
    for (share, side, name) in
        [(score.precision, "model", "precision"), (score.recall, "reference", "recall")]
    {
        if share.is_none() && measure.value.draws_traces() {
            warnings.push(format!(
                "the {side} accepts no trace of up to {max_length} labels, so {name} is undefined"
            ));
        }
    }
    warnings.extend(measure.value.note().map(|note| format!("under this measure, {note}")));
    if !score.exact && by_length.is_none() {
        warnings.push(
            "the automata are too large to compare exactly, so the scores are estimates".to_owned(),
        );
    }
    let is_further = |figure: &&Figure| !USUAL_METRICS.contains(&figure.metric);
    let further = scores.figures.iter().filter(is_further);
    Ok(Assessment {
        score,
        metrics: further.map(|figure| (figure.metric.name, figure.value)).collect(),
        measure: measure.complete.clone(),
        max_length,
        states: model.state_count(),
        transitions: model.transition_count(),
        by_length,
        wrong_traces,
        unshared_labels,
        warnings,
        scorer_version: measure.value.version(),
        is_bounded: measure.value.is_bounded(),
    })
}

/// A warning for each figure that is perfect although the model is known to be wrong.
fn overlooked(score: &Score, wrong: &WrongTraces, max_length: usize) -> Vec<String> {
    let figures = [
        ("precision", score.precision, "accepts", &wrong.accepted),
        ("recall", score.recall, "rejects", &wrong.rejected),
    ];
    let warnings = figures.into_iter().filter_map(|(name, share, verb, traces)| {
        let length = traces.first().filter(|_| share == Some(1.0))?.labels.len();
        let why = match length > max_length {
            true => "that is longer than the bound",
            false => "such traces weigh too little under this measure to show",
        };
        let labels = counted(length, "label");
        Some(format!("{name} is 1 although the model wrongly {verb} a trace of {labels}; {why}"))
    });
    warnings.collect()
}
