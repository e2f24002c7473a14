//! The protocol by which an object is used: few states, and many labels of which many act alike.
//!
//! `sharing` tells whether the traces copy each other, and `sample` weighs their prefix tree
//! accordingly. `search` then looks for the `table` of transitions with the shortest description:
//! `fit` gives the cost of the sample, and `classes` that of the table. `habits` finds states that
//! describe the caller and not the object. `suitability` tells `auto` when to take the result.
//! `docs/miners/usage.md` has the method.

mod candidate;
mod classes;
mod fit;
mod habits;
mod moves;
mod sample;
mod search;
mod sharing;
mod suitability;
mod table;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::Arc;

use self::sample::{Sample, Selection};
use self::search::search;
use self::sharing::Sharing;
pub(super) use self::suitability::Suitability;
use self::table::{States, Table, members};
use super::miner::with_frequencies;
use super::{MineError, Miner};
use crate::base::budget::{Budget, Exhausted};
use crate::base::diagnostic::quoted;
use crate::base::parameters::{Description, Kind};
use crate::base::random::Seed;
use crate::mining::findings::Findings;
use crate::models::automata::{Nfa, StateId, Symbol, TraceSet};

pub(super) const KIND: Kind<Arc<dyn Miner>> = Kind {
    description: Description::new(
        "usage",
        "Finds the few states of an object from which labels they allow",
    ),
    build: |_| Arc::new(Usage),
};

#[derive(Debug)]
struct Usage;

impl Miner for Usage {
    fn mine(&self, traces: &TraceSet, seed: Seed, budget: &Budget) -> Result<Nfa, MineError> {
        let are_copied = Sharing::measure(traces, budget)?.shows_copying();
        Ok(infer(traces, are_copied, seed, budget)?.model)
    }

    fn findings(
        &self,
        traces: &TraceSet,
        seed: Seed,
        budget: &Budget,
    ) -> Result<Findings, MineError> {
        let are_copied = Sharing::measure(traces, budget)?.shows_copying();
        with_weights(infer(traces, are_copied, seed, budget)?, traces, budget)
    }
}

/// Whether `usage` suits the traces better than a miner that reads frequencies, and if it does,
/// its findings.
pub(super) fn try_on(
    traces: &TraceSet,
    seed: Seed,
    budget: &Budget,
) -> Result<(Suitability, Option<Findings>), MineError> {
    let known = Suitability::before_mining(traces, budget)?;
    if let Some(plentiful @ Suitability::Plentiful { .. }) = known {
        return Ok((plentiful, None));
    }
    let are_copied = matches!(known, Some(Suitability::Copied { .. }));
    let found = infer(traces, are_copied, seed, budget)?;
    let suitability = match known {
        Some(suitability) => suitability,
        None => Suitability::of_model(&found.model, traces, budget)?,
    };
    Ok(match suitability {
        Suitability::Large | Suitability::Unexplained { .. } => (suitability, None),
        _ => (suitability, Some(with_weights(found, traces, budget)?)),
    })
}

fn with_weights(
    found: Findings,
    traces: &TraceSet,
    budget: &Budget,
) -> Result<Findings, MineError> {
    Ok(Findings { notes: found.notes, ..with_frequencies(found.model, traces, budget)? })
}

/// The automaton, and notes on what was discounted.
fn infer(
    traces: &TraceSet,
    are_copied: bool,
    seed: Seed,
    budget: &Budget,
) -> Result<Findings, Exhausted> {
    if traces.positive.is_empty() {
        return Ok(Findings::of(automaton(&Table::of_loops(1, 1), traces, budget)?));
    }
    let mut stream = seed.stream();
    let selection = Selection::draw(traces, are_copied, &mut stream, budget)?;
    let sample = Sample::new(&selection, &[], budget)?;
    let mut best = search(&sample, &mut stream, budget)?;
    let mut notes = Vec::new();
    if are_copied {
        notes.push(
            "The traces seem to copy each other, so their frequencies count for little.".into(),
        );
        let habits = habits::find(&best, &sample, budget)?;
        if !habits.is_empty() {
            best = search(&Sample::new(&selection, &habits, budget)?, &mut stream, budget)?;
        }
        notes.extend(habits.iter().map(|&label| {
            let label = quoted(traces.alphabet.label(Symbol(label as u32)));
            format!("The label {label} affects only the next event, so it was made a loop.")
        }));
    }
    Ok(Findings { notes, ..Findings::of(automaton(&best.table, traces, budget)?) })
}

/// The transitions of `table` that the traces take, also those outside the sample.
fn automaton(table: &Table, traces: &TraceSet, budget: &Budget) -> Result<Nfa, Exhausted> {
    let mut allowed: Vec<States> = vec![0; traces.alphabet.len()];
    let mut accepting = vec![false; table.states()];
    for trace in traces.positive.iter() {
        budget.spend(1 + trace.len())?;
        let mut state = 0;
        for symbol in trace {
            allowed[symbol.index()] |= 1 << state;
            state = table.target(state, symbol.index());
        }
        accepting[state] = true;
    }
    let mut transitions = Vec::new();
    for (label, &states) in allowed.iter().enumerate() {
        transitions.extend(members(states).map(|state| {
            let target = table.target(state, label);
            (StateId::new(state), Symbol(label as u32), StateId::new(target))
        }));
        budget.hold(2 * size_of_val(&transitions[..]))?;
    }
    Ok(Nfa::new(traces.alphabet.clone(), vec![StateId(0)], accepting, &transitions))
}
