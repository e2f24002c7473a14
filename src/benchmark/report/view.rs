//! The slice of an experiment that one table or chart shows.

use crate::base::parameters::Choice;
use crate::benchmark::experiment::{EvidenceKind, Plan, Setting};

/// A strategy, a number of traces and a measure, as indices into the spec's lists.
/// That leaves classes and miners to compare.
///
/// A table of costs lists every kind of evidence, and a chart of costs shows one class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct View {
    pub strategy: usize,
    pub traces: usize,
    pub measure: usize,
    pub class: usize,
}

impl View {
    /// Every view of a plan, with the strategy changing fastest.
    pub fn all(plan: &Plan) -> impl Iterator<Item = Self> {
        let strategies = Self::strategies(plan).len().max(1);
        (0..plan.measures().len()).flat_map(move |measure| {
            (0..plan.trace_counts().len()).flat_map(move |traces| {
                (0..strategies).map(move |strategy| Self { strategy, traces, measure, class: 0 })
            })
        })
    }

    /// The kinds of evidence that views choose from. A table that has room for costs lists them all.
    pub fn strategies(plan: &Plan) -> &[Choice<EvidenceKind>] {
        if plan.cost_metrics().is_empty() { plan.evidence() } else { &[] }
    }

    pub fn setting(self, class: usize, entrant: usize) -> Setting {
        Setting { class, evidence: self.strategy, traces: self.traces, entrant }
    }

    /// Such as `100 traces, uniform strategy, length measure`.
    pub fn describe(self, plan: &Plan) -> String {
        let traces = plan.traces_in(self.setting(0, 0)).map(|_| self.traces_text(plan));
        let evidence = &plan.evidence()[self.strategy].label;
        let evidence = format!("{evidence} {}", plan.vocabulary().evidence);
        let evidence = (!plan.has_only_logs()).then_some(evidence);
        let measure = measure_text(plan, self.measure);
        Vec::from_iter(traces.into_iter().chain(evidence).chain([measure])).join(", ")
    }

    /// What tells its files from those of the plan's other views.
    pub fn file_suffix(self, plan: &Plan, names_strategy: bool) -> String {
        let strategy = if names_strategy { self.strategy_suffix(plan) } else { String::new() };
        strategy + &self.traces_suffix(plan) + &self.measure_suffix(plan)
    }

    pub(super) fn strategy_suffix(self, plan: &Plan) -> String {
        suffix(Self::strategies(plan).len(), &plan.evidence()[self.strategy].complete)
    }

    pub(super) fn traces_suffix(self, plan: &Plan) -> String {
        let counts = plan.trace_counts();
        suffix(counts.len(), &format!("{}-traces", counts[self.traces]))
    }

    pub(super) fn measure_suffix(self, plan: &Plan) -> String {
        suffix(plan.measures().len(), &plan.measures()[self.measure].complete)
    }

    pub(super) fn traces_text(self, plan: &Plan) -> String {
        plan.describe_traces(self.traces)
    }
}

/// A part of a file's name. It is empty unless there are several choices.
fn suffix(choices: usize, chosen: &str) -> String {
    if choices > 1 { format!("_{}", chosen.replace([':', ',', '='], "-")) } else { String::new() }
}

/// The same note as a sentence, for a chart in print, whose axes have the misleading names.
pub(super) fn measure_caveat(plan: &Plan, measure: usize) -> Option<String> {
    let label = &plan.measure_shown(measure).label;
    note(plan, measure).map(|note| format!("Under {label}, {note}."))
}

/// The note of a measure is about its usual metrics, which given negative traces do not get.
fn note(plan: &Plan, measure: usize) -> Option<&'static str> {
    let shown = plan.measure_shown(measure).value;
    let has_usual = |class: usize| plan.scores_in(class, measure) == shown.metrics();
    shown.note().filter(|_| (0..plan.classes().len()).any(has_usual))
}

/// Such as `length measure`, with what its figures mean if their names mislead.
pub(super) fn measure_text(plan: &Plan, measure: usize) -> String {
    let note = note(plan, measure).map(|note| format!(" ({note})"));
    format!("{} measure{}", plan.measure_shown(measure).label, note.unwrap_or_default())
}
