//! What the miners of Mealy machines share. They read each label as `input/output`.

use std::borrow::Cow;
use std::collections::HashMap;

use super::MineError;
use super::merging::{Reading, Tree};
use crate::base::budget::Budget;
use crate::base::diagnostic::{counted, grouped, quoted};
use crate::base::parameters::{Arguments, Parameter};
use crate::mining::findings::Findings;
use crate::models::automata::{
    Mealy, Nfa, Symbol, TraceSet, Words, is_unclear_split, split_answer,
};

pub(super) const MEALY: Parameter = Parameter::whole(
    "mealy",
    [0, 0, 1],
    "1 reads each label as input/output, and gives a Mealy machine",
);

/// What the parameter [`MEALY`] asks for.
pub(super) fn reading(arguments: &Arguments) -> Reading {
    [Reading::Labels, Reading::Inputs][arguments.count(MEALY.name)]
}

/// Whether traces look like a log of inputs and outputs. Paths have slashes too, so some label
/// must leave no doubt where its input ends.
pub(super) fn is_log_of_steps(traces: &TraceSet) -> bool {
    traces.negative.is_empty()
        && traces.alphabet.labels().all(|label| split_answer(label).is_some())
        && !traces.alphabet.labels().all(is_unclear_split)
}

/// Fails if no deterministic Mealy machine gives all the traces.
pub(super) fn check(traces: &TraceSet, budget: &Budget) -> Result<(), MineError> {
    Tree::new(&with_one_spelling(traces), Reading::Inputs, budget).map(drop)
}

/// Mines an automaton or a machine. `merge` folds the prefix tree of the traces that it is given,
/// which spell each step in one way.
pub(super) fn mine_as(
    reading: Reading,
    traces: &TraceSet,
    budget: &Budget,
    merge: impl FnOnce(Tree, &TraceSet) -> Result<Nfa, MineError>,
) -> Result<Findings, MineError> {
    if reading == Reading::Labels {
        return merge(Tree::new(traces, reading, budget)?, traces).map(Findings::of);
    } else if !traces.negative.is_empty() {
        return Err(MineError::UnfitTraces("a Mealy machine has no negative traces".to_owned()));
    }
    let steps = with_one_spelling(traces);
    let merged = merge(Tree::new(&steps, reading, budget)?, &steps)?;
    let machine = Mealy::of_steps(&merged).expect("the tree has one root, and only steps");
    let notes = note_on_split(traces).into_iter().chain(note_on_gaps(&machine)).collect();
    Ok(Findings { notes, ..Findings::of_machine(machine, &traces.alphabet) })
}

/// Gives a step that is spelled in several ways, as `a/x` and `a / x` are, its first symbol.
fn with_one_spelling(traces: &TraceSet) -> Cow<'_, TraceSet> {
    let mut firsts = HashMap::new();
    let mut symbols = Vec::new();
    for (symbol, label) in (0..).map(Symbol).zip(traces.alphabet.labels()) {
        let step = split_answer(label);
        symbols.push(step.map_or(symbol, |step| *firsts.entry(step).or_insert(symbol)));
    }
    if firsts.len() == symbols.len() {
        return Cow::Borrowed(traces);
    }
    let mut positive = Words::default();
    for trace in traces.positive.iter() {
        positive.push(trace.iter().map(|symbol| symbols[symbol.index()]));
    }
    Cow::Owned(TraceSet { alphabet: traces.alphabet.clone(), positive, negative: Words::default() })
}

fn note_on_split(traces: &TraceSet) -> Option<String> {
    let label = traces.alphabet.labels().find(|label| is_unclear_split(label))?;
    let (input, output) = split_answer(label)?;
    Some(format!(
        "{} was split into the input {} and the output {}; write ` / ` once to split elsewhere.",
        quoted(label),
        quoted(input),
        quoted(output)
    ))
}

fn note_on_gaps(machine: &Mealy) -> Option<String> {
    let all = machine.state_count() * machine.inputs().len();
    let unseen = all - machine.transition_count();
    (unseen > 0).then(|| {
        format!(
            "The machine is partial: the log says nothing of {} of its {} of a state and an input.",
            grouped(unseen),
            counted(all, "pair")
        )
    })
}
