//! What a reader must know of the scores on logs, whose traces are given and not drawn.

use crate::base::diagnostic::counted;
use crate::benchmark::experiment::{Plan, Trial};
use crate::benchmark::report::View;
use crate::mining::scoring::{
    BCR, COMPRESSION, ESCAPING_PRECISION, FITNESS, Metric, PERPLEXITY, RECALL, SENSITIVITY,
    SPECIFICITY, UNSEEN_RECALL,
};

/// One sentence names at most this many logs.
const MOST_NAMED: usize = 10;

/// Whole sentences for a view's table. There are none unless it has logs.
pub(crate) fn log_notes(plan: &Plan, view: View) -> Vec<String> {
    let is_scored =
        |&class: &usize| plan.is_log(class) && !plan.scores_in(class, view.measure).is_empty();
    let logs = Vec::from_iter((0..plan.classes().len()).filter(is_scored));
    let (cut, whole): (Vec<usize>, Vec<usize>) =
        logs.iter().partition(|&&class| plan.is_cross_validated(class));
    let mut notes = Vec::new();
    if !cut.is_empty() {
        let folds = plan.spec().folds;
        notes.push(format!("Cross-validated in up to {folds} folds: {}.", named(plan, view, &cut)));
    }
    if cut.iter().any(|&class| plan.is_unevenly_folded(class)) {
        let uneven = "The rounds are no multiple of the folds, so some traces were held out more \
                      often than others, and the means may be off.";
        notes.push(uneven.to_owned());
    }
    if !whole.is_empty() {
        notes.push(format!("The traces are given: {}.", named(plan, view, &whole)));
    }
    if !logs.is_empty() {
        notes.push("No strategy applies to given traces, and they have no intervals.".to_owned());
    }
    let mut explained = Vec::new();
    for &class in &logs {
        let sentence = plan.scores_in(class, view.measure).last().and_then(|lead| meaning(lead));
        explained.extend(sentence.filter(|it| !explained.contains(it)));
    }
    notes.extend(explained.into_iter().map(String::from));
    notes
}

/// What the metric that ranks on a log stands for, where its name does not say.
pub(crate) fn meaning(lead: &Metric) -> Option<&'static str> {
    let meanings = [
        (
            &COMPRESSION,
            "Without a reference there is no F1, and compression ranks: the share of bits that a \
             model saves on held-out traces, less a little for its size. It is low both for a model that only remembers and \
             for one that accepts everything.",
        ),
        (
            &BCR,
            "BCR is the harmonic mean of the positive held-out traces accepted and the negative \
             ones rejected.",
        ),
        (
            &PERPLEXITY,
            "Perplexity is on the test traces, and its gap is to that of the true chances.",
        ),
        (
            &RECALL,
            "These results on a log have only recall, the share of held-out traces accepted. It is \
             highest for the model that accepts everything, so run them again for a fair score.",
        ),
    ];
    meanings.into_iter().find(|(metric, _)| *metric == lead).map(|(_, sentence)| sentence)
}

/// A sentence on the useless model that is best by a metric on held-out traces, if one is.
pub(crate) fn one_sidedness(metric: &Metric) -> Option<String> {
    let winner = if [&RECALL, &UNSEEN_RECALL, &SENSITIVITY, &FITNESS].contains(&metric) {
        "the model that accepts everything"
    } else if [&ESCAPING_PRECISION, &SPECIFICITY].contains(&metric) {
        "a model that only remembers its traces"
    } else {
        return None;
    };
    Some(format!("{} alone is highest for {winner}.", metric.heading()))
}

/// Such as `orders.csv (mined from 405 traces)`.
fn named(plan: &Plan, view: View, logs: &[usize]) -> String {
    let describe = |&class: &usize| {
        let mined = plan.mined_traces(Trial { program: 0, setting: view.setting(class, 0) });
        let is_cut = plan.is_cross_validated(class);
        let is_grouped = is_cut && plan.classes()[class].value.grounds().has_negatives;
        let traces = counted(mined, if is_grouped { "distinct positive trace" } else { "trace" });
        let about = if is_cut { "about " } else { "" };
        format!("{} (mined from {about}{traces})", plan.classes()[class].label)
    };
    let first = Vec::from_iter(logs.iter().take(MOST_NAMED).map(describe)).join(", ");
    match logs.len().saturating_sub(MOST_NAMED) {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}
