//! The words that the terminal, the page and the diagram share.

use crate::base::diagnostic::{counted, grouped};
use crate::models::equivalence::{
    Cause, Comparison, Difference, Kind, NamedStates, Observation, Run,
};

/// A longer run or word shows this many steps: half from its start, and half from its end.
const STEPS_SHOWN: usize = 100;
/// So many states of a set are named. The rest are only counted.
const STATES_SHOWN: usize = 3;
const NO_TRANSITION: &str = "(no transition)";

/// A line of a step table.
pub(crate) struct Row<'a> {
    /// Steps count from 1. The line before any input has 0.
    pub number: usize,
    /// How many steps before it are left out.
    pub skipped: usize,
    pub input: &'a str,
    pub outputs: [String; 2],
    /// Where each is then, unless it had no transition.
    pub states: [Option<String>; 2],
    /// Whether those are the states of files.
    pub is_named: bool,
    pub differs: bool,
}

pub(crate) fn rows(run: &Run) -> Vec<Row<'_>> {
    let row = |number, skipped, input, seen: &Observation| {
        let outputs = [0, 1].map(|side| {
            let is_stuck = seen.states[side].is_none() && seen.states[1 - side].is_some();
            let is_trapped = seen.named.as_ref().is_some_and(|it| it.state_counts[side] > 0);
            match seen.outputs[side].as_deref() {
                Some(verdict) if is_stuck && is_trapped => format!("{verdict} (for good)"),
                Some(verdict) if is_stuck => format!("{verdict} {NO_TRANSITION}"),
                output => answer(output).to_owned(),
            }
        });
        let states = match &seen.named {
            Some(named) => in_files(named),
            None => seen.states.map(|state| Some(format!("state {}", state?))),
        };
        Row {
            number,
            skipped,
            input,
            outputs,
            states,
            is_named: seen.named.is_some(),
            differs: seen.differs,
        }
    };
    let start = run.start.iter().map(|seen| row(0, 0, "(at the start)", seen));
    let steps = shown(&run.steps)
        .map(|(index, skipped, step)| row(index + 1, skipped, &step.input, &step.seen));
    start.chain(steps).collect()
}

fn in_files(named: &NamedStates) -> [Option<String>; 2] {
    [0, 1].map(|side| {
        let count = named.state_counts[side];
        (count > 0).then(|| state_set(&named.state_names[side], count))
    })
}

/// One state by its name, or several in braces.
pub(super) fn state_set(names: &[String], count: usize) -> String {
    if count == 1 { state_list(names, count) } else { format!("{{{}}}", state_list(names, count)) }
}

/// `names` are the first of `count`.
pub(super) fn state_list(names: &[String], count: usize) -> String {
    let shown = &names[..names.len().min(STATES_SHOWN)];
    match count - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {} more", shown.join(", "), grouped(more)),
    }
}

/// Such as `idle | s3`.
pub(super) fn state_pair(states: &[Option<String>; 2]) -> String {
    states.each_ref().map(|state| state.as_deref().unwrap_or("(none)")).join(" | ")
}

/// The states of the two files in which a witness shows its difference.
pub(crate) fn place(difference: &Difference) -> Option<String> {
    difference.named.as_ref().map(|named| state_pair(&in_files(named)))
}

/// Each item that is shown, with its index and the number left out just before it.
fn shown<T>(items: &[T]) -> impl Iterator<Item = (usize, usize, &T)> {
    let gap = STEPS_SHOWN / 2..STEPS_SHOWN / 2 + items.len().saturating_sub(STEPS_SHOWN);
    let indices = (0..gap.start.min(items.len())).chain(gap.end..items.len());
    indices.map(move |index| (index, if index == gap.end { gap.len() } else { 0 }, &items[index]))
}

/// The inputs of a word, with a note in place of the middle of a long one.
pub(crate) fn word(inputs: &[String]) -> Vec<String> {
    let mut parts = Vec::new();
    for (_, skipped, input) in shown(inputs) {
        parts.extend((skipped > 0).then(|| format!("({} more)", grouped(skipped))));
        parts.push(input.clone());
    }
    if parts.is_empty() { vec!["(the empty word)".to_owned()] } else { parts }
}

fn answer(output: Option<&str>) -> &str {
    match output {
        None => NO_TRANSITION,
        Some("") => "(empty output)",
        Some(output) => output,
    }
}

/// What each model does where the two part.
pub(crate) fn answers<'a>(comparison: &Comparison, difference: &'a Difference) -> [&'a str; 2] {
    // Whether an automaton accepts just there is beside the point.
    let goes_on = comparison.kind == Kind::Fsa && difference.lacking.is_some();
    difference.outputs.each_ref().map(|output| match output {
        Some(_) if goes_on => "(has a transition)",
        output => answer(output.as_deref()),
    })
}

pub(crate) fn cause(comparison: &Comparison, difference: &Difference) -> String {
    let lacking = difference.lacking.map_or("", |side| &comparison.names[side.index()]);
    match (difference.cause, comparison.kind) {
        (Cause::Start, Kind::Fsa) => "only one accepts the empty word".to_owned(),
        (Cause::Start, _) => "different first outputs".to_owned(),
        (Cause::Output, Kind::Fsa) => "only one accepts".to_owned(),
        (Cause::Output, _) => "different outputs".to_owned(),
        (Cause::MissingTransition, _) => format!("no transition in {lacking}"),
        (Cause::UnknownInput, _) => format!("input unknown to {lacking}"),
    }
}

pub(crate) fn verdict(comparison: &Comparison) -> String {
    let [a, b] = &comparison.names;
    let scope = if comparison.shared_inputs { " on the inputs that they share" } else { "" };
    match (&comparison.counterexample, comparison.kind) {
        (None, Kind::Fsa) => {
            format!("{a} and {b} are equivalent{scope}: they accept the same words.")
        }
        (None, _) => {
            format!("{a} and {b} are equivalent{scope}: they answer every sequence alike.")
        }
        (Some(word), _) if word.is_empty() => format!("{a} and {b} differ before any input."),
        (Some(word), _) => {
            let inputs = counted(word.len(), "input");
            format!("{a} and {b} differ{scope}. A shortest counterexample has {inputs}.")
        }
    }
}

/// How many differences there are, and what the list leaves out.
pub(crate) fn extent(comparison: &Comparison) -> String {
    let mut text = format!(
        "{}{} in {} of states",
        if comparison.complete { "" } else { "At least " },
        counted(comparison.causes, "cause"),
        counted(comparison.pairs, "pair"),
    );
    if comparison.differences.len() < comparison.causes {
        text += &format!("; listed are the {} shortest", comparison.differences.len());
    }
    text + if comparison.past_differences {
        ". The search went on past differences, so some may only follow from others."
    } else {
        ". The search stops at each difference, so more may lie behind these."
    }
}
