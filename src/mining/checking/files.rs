//! Checking what was read from two files, whose labels may be spelled differently.

use serde::Serialize;
use utoipa::ToSchema;

use super::logs::LogDifference;
use super::replay::Replay;
use crate::base::budget::Budget;
use crate::base::diagnostic::{Diagnostic, counted, grouped};
use crate::mining::scoring::{UnsharedLabels, first_labels, perplexity};
use crate::models::automata::{Nfa, TraceSet, Words};
use crate::models::equivalence::CompareError;
use crate::models::formats::{Content, LabelMap, Reading};

/// The result of a check.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Checked {
    #[serde(flatten)]
    pub finding: Finding,
    /// A `map` for labels that look alike but are not matched; empty if there are none.
    pub suggested_map: String,
    pub warnings: Vec<String>,
}

/// It depends on what the traces were checked against.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(tag = "against", rename_all = "snake_case")]
#[schema(as = CheckFinding)]
pub enum Finding {
    Model(Box<Replay>),
    Log(Box<LogDifference>),
}

impl Checked {
    /// The warnings of the two readings, each after the part that its file plays.
    pub fn warnings_of(against: &Reading, traces: &Reading<TraceSet>) -> Vec<String> {
        let parts = match against.content {
            Content::Traces(_) => ["first log", "second log"],
            _ => ["model", "traces"],
        };
        let lists = parts.into_iter().zip([&against.warnings, &traces.warnings]);
        lists.flat_map(|(part, list)| list.iter().map(move |it| format!("{part}: {it}"))).collect()
    }

    /// Whether no trace is judged wrongly. Against a log, each must be one that the log has.
    pub fn conforms(&self) -> bool {
        match &self.finding {
            Finding::Model(replay) => replay.positive_rejected() + replay.negative_accepted == 0,
            Finding::Log(logs) => logs.second.own_trace_count == 0,
        }
    }
}

impl Reading {
    /// Fails unless traces can be checked against what the file holds.
    pub(crate) fn into_checkable(self) -> Result<Self, Diagnostic> {
        self.require_no_data_set()?;
        self.content.as_mealy().map_or(Ok(()), |machine| machine.check_steps())?;
        Ok(self)
    }
}

/// Checks `traces` against a model or another log, whose labels `map` renames. A `solution` has
/// the true chance of each positive trace. The warnings of the two readings are not repeated.
pub fn check(
    against: Reading,
    traces: &Reading<TraceSet>,
    map: &LabelMap,
    solution: Option<&[f64]>,
    budget: &Budget,
) -> Result<Checked, CompareError> {
    if solution.is_some() && against.weights.is_none() {
        return Err(of_solution("it needs a model with weights, and this has none".into()).into());
    }
    match against.content {
        Content::Traces(_) => against_log(against.into_traces()?, traces, map, budget),
        _ => against_model(&against.into_language()?, traces, map, solution, budget),
    }
}

fn of_solution(message: String) -> Diagnostic {
    Diagnostic::new(message).in_field("solution")
}

fn against_model(
    model: &Reading<Nfa>,
    Reading { content: traces, origins, .. }: &Reading<TraceSet>,
    map: &LabelMap,
    solution: Option<&[f64]>,
    budget: &Budget,
) -> Result<Checked, CompareError> {
    let mut warnings = Vec::new();
    let mapped = model.mapped_for_traces(&traces.alphabet, map, &mut warnings);
    let mut log2_chances = None;
    if let Some((chances, weights)) = solution.zip(model.weights.as_ref()) {
        if chances.len() != traces.positive.len() {
            let chances = counted(chances.len(), "chance");
            let traces = counted(traces.positive.len(), "positive trace");
            return Err(of_solution(format!("it has {chances}, for {traces}")).into());
        }
        let weights = map.rename_weighted(weights);
        log2_chances =
            Some(weights.smoothed_log2_chances(&traces.positive, &traces.alphabet, budget)?);
    }
    let unshared = UnsharedLabels::against_traces(&traces.positive, &traces.alphabet, &mapped);
    if !unshared.only_in_reference.is_empty() {
        warnings.push(format!(
            "the traces have {} that the model lacks: {}",
            counted(unshared.only_in_reference.len(), "label"),
            first_labels(&unshared.only_in_reference)
        ));
    }
    let mut replay = Replay::new(&mapped, traces, origins, &mut warnings, budget)?;
    replay.only_in_traces = unshared.only_in_reference;
    replay.only_in_model = unshared.only_in_model;
    if let Some((chances, log2_chances)) = solution.zip(log2_chances) {
        let own = Vec::from_iter(chances.iter().map(|&chance| libm::log2(chance)));
        replay.minimal_perplexity = Some(perplexity(chances, &own));
        replay.perplexity = Some(perplexity(chances, &log2_chances));
        if replay.perplexity == Some(f64::INFINITY) {
            let impossible = log2_chances.iter().filter(|log2| log2.is_infinite()).count();
            warnings.push(format!(
                "the perplexity is infinite, since the model gives no chance to {} of the traces",
                grouped(impossible)
            ));
        }
    }
    let suggested_map = suggestion(&replay.only_in_model, &replay.only_in_traces);
    Ok(Checked { finding: Finding::Model(Box::new(replay)), suggested_map, warnings })
}

fn against_log(
    mut first: Reading<TraceSet>,
    second: &Reading<TraceSet>,
    map: &LabelMap,
    budget: &Budget,
) -> Result<Checked, CompareError> {
    let mut warnings = Vec::new();
    if let negative @ 1.. = first.content.negative.len() + second.content.negative.len() {
        warnings.push(format!("left out {}", counted(negative, "negative trace")));
    }
    map.apply_to_traces(vec![&mut first.content], &mut warnings);
    let mut labels = (*second.content.alphabet).clone();
    let symbols = Vec::from_iter(first.content.alphabet.labels().map(|it| labels.intern(it)));
    let mut words = Words::default();
    for word in first.content.positive.iter() {
        words.push(word.iter().map(|symbol| symbols[symbol.index()]));
    }
    let sides =
        [(&words, &first.origins.positive), (&second.content.positive, &second.origins.positive)];
    let logs = LogDifference::new(sides, &labels, &mut warnings, budget)?;
    let [only_first, only_second] = [&logs.first, &logs.second]
        .map(|side| Vec::from_iter(side.own_labels.iter().map(|own| own.label.clone())));
    let suggested_map = suggestion(&only_first, &only_second);
    Ok(Checked { finding: Finding::Log(Box::new(logs)), suggested_map, warnings })
}

/// A label that both sides have needs no other name, so only the others are paired.
fn suggestion(from: &[String], to: &[String]) -> String {
    LabelMap::suggest(&from.iter().collect(), &to.iter().collect())
}
