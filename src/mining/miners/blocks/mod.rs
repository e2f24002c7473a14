//! Recovers a program of calls, choices and loops: the one that describes the traces in the
//! fewest bits. `docs/miners/blocks.md` has the method.
//!
//! `noise` leaves out spoilt traces, and `forest` reads the rest as trees of calls. `routines`
//! drafts a program, with a `search` for the shape of each body. `polishing` then tries `rewrites`
//! of the whole, and rates each by its `prices` and by the bits of the traces, which come from
//! `choices` (with their `readings`) or `lengths`.

mod bits;
mod census;
mod choices;
mod forest;
mod lattice;
mod layout;
mod lengths;
mod mending;
mod merging;
mod namesakes;
mod noise;
mod parts;
mod places;
mod polishing;
mod prices;
mod program;
mod pruning;
mod reader;
mod readings;
mod rewrites;
mod routines;
mod sample;
mod search;
mod shape;
mod splits;
mod tally;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use forest::{Forest, closers};
use noise::Nestings;

use super::{MineError, Miner};
use crate::base::budget::{Budget, Exhausted};
use crate::base::diagnostic::{counted, grouped};
use crate::base::parameters::{Description, Kind, Parameter};
use crate::base::random::Seed;
use crate::mining::findings::Findings;
use crate::models::automata::{Nfa, StateId, TraceSet, determinise, minimise};
use crate::models::grammar::{Structure, pseudocode, to_nfa};

pub(super) const KIND: Kind<Arc<dyn Miner>> = Kind {
    description: Description::new(
        "blocks",
        "Recovers the nested calls, choices and loops of the program",
    )
    .with(&[
        Parameter::text("call", DEFAULT_MARKS[0], "A label with this text in it opens a call"),
        Parameter::text(
            "return",
            DEFAULT_MARKS[1],
            "The same label with this text instead closes it",
        ),
    ])
    .in_version(2),
    build: |arguments| {
        Arc::new(Blocks { marks: ["call", "return"].map(|name| arguments.text(name).to_owned()) })
    },
};

const DEFAULT_MARKS: [&str; 2] = [">", "<"];
/// Walks over a program recurse.
const MAX_NESTING: usize = 500;

#[derive(Debug)]
pub(super) struct Blocks {
    /// The text in a label that opens a call, and the text in one that closes it.
    marks: [String; 2],
}

impl Default for Blocks {
    fn default() -> Self {
        Self { marks: DEFAULT_MARKS.map(str::to_owned) }
    }
}

/// Of the positive traces with events, the share that have a call under the default marks, and whose
/// calls and returns all pair up. Without traces it is 0.
pub(super) fn nested_share(traces: &TraceSet, budget: &Budget) -> Result<f64, Exhausted> {
    let closers = closers(&traces.alphabet, DEFAULT_MARKS);
    Ok(Nestings::new(&traces.positive, &closers, budget)?.nested_share())
}

impl Blocks {
    /// The program, and the number of traces that were taken for noise.
    fn program(&self, traces: &TraceSet, budget: &Budget) -> Result<(Structure, usize), MineError> {
        let closers = closers(&traces.alphabet, self.marks.each_ref().map(String::as_str));
        let honest = Nestings::new(&traces.positive, &closers, budget)?.honest();
        let mut forest = Forest::new(&honest, closers, budget)?;
        namesakes::separate(&mut forest, budget)?;
        let mut program = routines::learn(&forest, budget)?;
        forest.forget_namesakes();
        polishing::polish(&mut program, &forest, budget)?;
        if program.nesting() > MAX_NESTING {
            return Err(MineError::UnfitTraces(format!(
                "their blocks nest over {MAX_NESTING} deep"
            )));
        }
        Ok((program.structure(&forest), traces.positive.len() - honest.len()))
    }
}

/// The minimal DFA of a program, unless determinising would make it far larger.
fn automaton(program: &Structure, traces: &TraceSet, budget: &Budget) -> Result<Nfa, Exhausted> {
    if traces.positive.is_empty() {
        return Ok(Nfa::new(traces.alphabet.clone(), vec![StateId(0)], vec![false], &[]));
    }
    let nfa = to_nfa(program, &traces.alphabet, budget)?;
    match determinise(&nfa, 10 * nfa.state_count(), budget) {
        Err(Exhausted::States(_)) => Ok(nfa),
        dfa => Ok(Nfa::clone(&*minimise(&dfa?, budget)?)),
    }
}

impl Miner for Blocks {
    fn mine(&self, traces: &TraceSet, _: Seed, budget: &Budget) -> Result<Nfa, MineError> {
        let (program, _) = self.program(traces, budget)?;
        Ok(automaton(&program, traces, budget)?)
    }

    fn findings(&self, traces: &TraceSet, _: Seed, budget: &Budget) -> Result<Findings, MineError> {
        let (program, noisy_traces) = self.program(traces, budget)?;
        let mut findings = Findings::of(automaton(&program, traces, budget)?);
        findings.pseudocode = Some(pseudocode(&program, &traces.alphabet));
        if noisy_traces > 0 {
            findings.notes.push(format!(
                "It left out {} of the {} as noise, where calls and returns do not pair up as in \
                 the others.",
                grouped(noisy_traces),
                counted(traces.positive.len(), "trace")
            ));
        }
        Ok(findings)
    }

    fn pseudocode(&self, traces: &TraceSet, budget: &Budget) -> Result<Option<String>, MineError> {
        let (program, _) = self.program(traces, budget)?;
        Ok(Some(pseudocode(&program, &traces.alphabet)))
    }
}
