//! The words around a chart that come from its experiment.

use super::axis::Axis;
use crate::base::wording::capitalised;
use crate::benchmark::experiment::Plan;

/// What a reader must know if a chart of a summary travels alone.
pub(super) struct Caption {
    /// A sentence on what was run.
    pub setting: String,
    pub caveats: Vec<String>,
}

/// These words follow `Mean F1`, unless the classes are all logs and so have no intervals.
pub(super) fn with_intervals(plan: &Plan, classes: &[usize]) -> &'static str {
    if classes.iter().all(|&class| plan.is_log(class)) { "" } else { ", with 95% intervals" }
}

/// A panel's heading. Letters alone would read like the parts of a figure.
pub(super) fn class_title(plan: &Plan, class: usize) -> String {
    let label = &plan.classes()[class].label;
    if label.len() == 1 { format!("Class {label}") } else { label.clone() }
}

pub(super) fn class_titles(plan: &Plan, classes: &[usize]) -> Vec<String> {
    classes.iter().map(|&class| class_title(plan, class)).collect()
}

/// An axis with a number for each kind of evidence. One kind needs neither number nor title.
pub(super) fn evidence_axis(plan: &Plan) -> Axis {
    if plan.evidence().len() == 1 {
        return Axis::hidden();
    }
    let ticks = (1..=plan.evidence().len()).map(|number| (number as f64 - 0.5, number.to_string()));
    Axis::of_categories(&capitalised(plan.vocabulary().evidence), ticks.collect())
}

/// What the numbers of [`evidence_axis`] stand for.
pub(super) fn evidence_keys(plan: &Plan) -> Vec<String> {
    let numbered = (1..).zip(plan.evidence()).filter(|_| plan.evidence().len() > 1);
    numbered.map(|(number, kind)| format!("{number} = {}", kind.label)).collect()
}
