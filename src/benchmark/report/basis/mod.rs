//! What a table's scores rest on besides the miners: the length bounds, and labels that cannot match.

pub(super) mod logs;

use super::cell::LabelGaps;
use super::{Summary, View};
use crate::base::diagnostic::{counted, grouped};
use crate::benchmark::experiment::{Plan, Subject};
use crate::benchmark::suite::result_notes;
use crate::mining::scoring::USUAL_MAX_LENGTH;

/// One sentence names at most this many systems or miners.
const MOST_NAMED: usize = 10;

/// Whole sentences for the caption of a view's scores. Often there are none.
pub fn basis_notes(summary: &Summary, view: View) -> Vec<String> {
    let lacking = gap_note(summary, view, |gaps| gaps.only_in_reference).map(|trials| {
        format!(
            "In {trials} the model lacks labels that it was scored on, usually \
             because no mined trace had them; that lowers recall."
        )
    });
    let foreign = gap_note(summary, view, |gaps| gaps.only_in_model).map(|trials| {
        let plan = summary.plan();
        let may_be_given = |class: usize| plan.is_log(class) && plan.has_language(class);
        let cause = match (0..plan.classes().len()).any(may_be_given) {
            true => "as given traces may",
            false => "so the miner may have respelled them",
        };
        format!(
            "In {trials} the model has labels that the system lacks, {cause}; that lowers precision."
        )
    });
    [bounds_note(summary.plan()), short_bound_note(summary.plan()), lacking, foreign]
        .into_iter()
        .flatten()
        .chain(result_notes(summary.plan().spec()))
        .collect()
}

/// Names the automata whose bound is not the usual one.
fn bounds_note(plan: &Plan) -> Option<String> {
    let own = plan.classes().iter().enumerate();
    let own = own.filter(|(_, class)| matches!(class.value, Subject::Supplied(_)));
    let unusual = Vec::from_iter(own.filter_map(|(index, class)| {
        let bound = plan.max_length(index).filter(|&bound| bound != USUAL_MAX_LENGTH)?;
        Some(format!("{} for {}", grouped(bound), class.label))
    }));
    (!unusual.is_empty()).then(|| format!("The longest trace that counts is {}.", first(&unusual)))
}

/// Names the automata of which the spec's own bound leaves transitions out.
fn short_bound_note(plan: &Plan) -> Option<String> {
    let bound = plan.spec().max_length? as usize;
    let cut = plan.systems().filter(|system| system.reach.is_some_and(|reach| reach > bound));
    let names = Vec::from_iter(cut.map(|system| system.name.clone()));
    (!names.is_empty())
        .then(|| format!("The spec's max_length does not reach all of {}.", first(&names)))
}

/// Such as `12 trials of pta, ktail`. It names the miners unless that is all of them.
fn gap_note(summary: &Summary, view: View, count: fn(LabelGaps) -> u64) -> Option<String> {
    let plan = summary.plan();
    let mut total = 0;
    let mut miners = Vec::new();
    for (miner, choice) in plan.entrants().iter().enumerate() {
        let cells = (0..plan.classes().len())
            .map(|class| summary.cell(view.setting(class, miner), view.measure));
        let trials: u64 = cells.map(|cell| count(cell.label_gaps)).sum();
        total += trials;
        miners.extend((trials > 0).then(|| choice.label.clone()));
    }
    let trials = counted(total, "trial");
    match miners.len() {
        0 => None,
        all if all == plan.entrants().len() => Some(trials),
        _ => Some(format!("{trials} of {}", first(&miners))),
    }
}

fn first(names: &[String]) -> String {
    match names.split_at_checked(MOST_NAMED) {
        Some((named, rest @ [_, ..])) => format!("{} and {} more", named.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
