//! An observation table as it is saved, so that a later run goes on from it.

use serde::{Deserialize, Serialize};

use super::{FORMAT_VERSION, Word, read_json};
use crate::base::diagnostic::Diagnostic;
use crate::formal::eventb::Scope;
use crate::models::automata::{Alphabet, Nfa, StateId, Symbol};

pub(super) const MAX_BOUND: usize = 100;

const FORMAT: &str = "minerbench-cover-table";

/// Events are given by their place in `events`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Table {
    format: String,
    version: u32,
    pub machine: String,
    /// The scope as the request gave it.
    pub scope: Scope,
    pub bound: usize,
    pub(super) fingerprint: String,
    pub(super) events: Vec<String>,
    pub(super) prefixes: Vec<Vec<u32>>,
    pub(super) suffixes: Vec<Vec<u32>>,
    /// The longest sequences that were asked, each with how many of its events are feasible.
    pub(super) answers: Vec<(Vec<u32>, usize)>,
    /// For each state of the automaton, the target of each event; null is the rejecting sink.
    pub(super) states: Vec<Vec<Option<u32>>>,
    /// Whether the automaton is right up to the bound.
    pub(super) is_exact: bool,
}

pub(super) fn numbers(word: &[Symbol]) -> Vec<u32> {
    word.iter().map(|event| event.0).collect()
}

pub(super) fn symbols(word: &[u32]) -> Word {
    word.iter().copied().map(Symbol).collect()
}

impl Table {
    /// A table that has no rows yet.
    pub(super) fn blank(
        machine: &str,
        scope: &Scope,
        fingerprint: String,
        automaton: &Nfa,
    ) -> Self {
        let events = || (0..automaton.alphabet().len() as u32).map(Symbol);
        let targets = |state| {
            events()
                .map(|it| automaton.graph().successors(state, it).next().map(|to| to.0))
                .collect()
        };
        Self {
            format: FORMAT.to_owned(),
            version: FORMAT_VERSION,
            machine: machine.to_owned(),
            scope: scope.clone(),
            bound: 0,
            fingerprint,
            events: automaton.alphabet().labels().map(String::from).collect(),
            prefixes: Vec::new(),
            suffixes: Vec::new(),
            answers: Vec::new(),
            states: automaton.graph().states().map(targets).collect(),
            is_exact: false,
        }
    }

    pub fn read(json: &str) -> Result<Self, Diagnostic> {
        let table: Self = read_json(json, FORMAT)?;
        let mut words = table
            .prefixes
            .iter()
            .chain(&table.suffixes)
            .chain(table.answers.iter().map(|(word, _)| word));
        let is_row = |row: &Vec<Option<u32>>| {
            row.len() == table.events.len()
                && row.iter().flatten().all(|&to| (to as usize) < table.states.len())
        };
        let is_sound = table.bound <= MAX_BOUND
            && Alphabet::from_iter(&table.events).len() == table.events.len()
            && !table.states.is_empty()
            && table.states.iter().all(is_row)
            && words.all(|word| {
                word.len() <= table.bound
                    && word.iter().all(|&it| (it as usize) < table.events.len())
            });
        if is_sound {
            Ok(table)
        } else {
            Err(Diagnostic::new("the table is damaged: its parts do not fit together"))
        }
    }

    /// The cover automaton without its rejecting sink.
    pub fn automaton(&self) -> Nfa {
        let mut transitions = Vec::new();
        for (source, targets) in (0..).map(StateId).zip(&self.states) {
            transitions.extend(
                (0..)
                    .zip(targets)
                    .filter_map(|(event, to)| Some((source, Symbol(event), StateId((*to)?)))),
            );
        }
        Nfa::new(
            Alphabet::from_iter(&self.events).into(),
            vec![StateId(0)],
            vec![true; self.states.len()],
            &transitions,
        )
    }
}
