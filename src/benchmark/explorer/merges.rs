//! KTail as a series of merges. The miner makes them all in one pass, with the same result.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::departures::departures;
use super::playground::scored;
use super::{Result, Specimen};
use crate::base::budget::Budget;
use crate::benchmark::report::Marks;
use crate::mining::scoring::Assessment;
use crate::models::automata::{Alphabet, Nfa, StateId, TraceSet, Transition};

/// A position joins the first one that has the same labels ahead.
pub struct Merge {
    pub kept: StateId,
    pub dropped: StateId,
    /// Fewer than k at the end of a trace.
    pub ahead: Vec<String>,
}

/// It starts from a chain of states for each distinct trace.
pub struct Merges {
    pub list: Vec<Merge>,
    pub chains: usize,
    alphabet: Arc<Alphabet>,
    starts: Vec<StateId>,
    is_end: Vec<bool>,
    transitions: Vec<Transition>,
}

/// The automaton after some merges.
pub struct Stage {
    pub model: Nfa,
    /// Where it accepts too much. Each state keeps the number that it had in the chains.
    pub marks: Marks,
}

impl Stage {
    pub fn is_wrong(&self) -> bool {
        !self.marks.is_empty()
    }

    pub fn assessment(&self, specimen: &Specimen, budget: &Budget) -> Result<Assessment> {
        scored(specimen, &self.model, budget)
    }
}

impl Merges {
    pub fn new(traces: &TraceSet, k: usize) -> Self {
        let (mut list, mut starts, mut is_end, mut transitions) = (vec![], vec![], vec![], vec![]);
        let (mut seen, mut firsts) = (BTreeSet::new(), HashMap::new());
        for trace in traces.positive.iter().filter(|&trace| seen.insert(trace)) {
            starts.push(StateId::new(is_end.len()));
            for position in 0..=trace.len() {
                let state = StateId::new(is_end.len());
                let ahead = &trace[position..trace.len().min(position + k)];
                is_end.push(position == trace.len());
                transitions.extend(
                    trace.get(position).map(|&symbol| (state, symbol, StateId(state.0 + 1))),
                );
                let kept = *firsts.entry(ahead).or_insert(state);
                if kept != state {
                    list.push(Merge { kept, dropped: state, ahead: traces.alphabet.spell(ahead) });
                }
            }
        }
        Self {
            list,
            chains: starts.len(),
            alphabet: traces.alphabet.clone(),
            starts,
            is_end,
            transitions,
        }
    }

    pub fn after(&self, merges: usize, specimen: &Specimen, budget: &Budget) -> Result<Stage> {
        let mut made = self.list[..merges].iter().peekable();
        let mut places = Vec::<StateId>::new();
        let (mut numbers, mut accepting) = (Vec::new(), Vec::new());
        for (state, &is_end) in (0..).map(StateId).zip(&self.is_end) {
            let place = match made.next_if(|merge| merge.dropped == state) {
                Some(merge) => places[merge.kept.index()],
                None => {
                    numbers.push(state);
                    accepting.push(false);
                    StateId::new(numbers.len() - 1)
                }
            };
            accepting[place.index()] |= is_end;
            places.push(place);
        }
        let moved = |&(source, symbol, target): &Transition| {
            (places[source.index()], symbol, places[target.index()])
        };
        let transitions: Vec<_> = self.transitions.iter().map(moved).collect();
        let starts = self.starts.iter().map(|start| places[start.index()]).collect();
        let model = Nfa::new(self.alphabet.clone(), starts, accepting, &transitions);
        let marks = Marks { numbers, ..departures(&model, &specimen.system.reference, budget)? };
        Ok(Stage { model, marks })
    }

    /// The number, from 1, of the first merge after which a wrong trace is accepted. A merge only
    /// adds traces, so it can be found by halving.
    pub fn first_wrong(&self, specimen: &Specimen, budget: &Budget) -> Result<Option<usize>> {
        let mut right = 0;
        let mut wrong = self.list.len() + 1;
        while wrong - right > 1 {
            let middle = (right + wrong) / 2;
            *if self.after(middle, specimen, budget)?.is_wrong() {
                &mut wrong
            } else {
                &mut right
            } = middle;
        }
        Ok((wrong <= self.list.len()).then_some(wrong))
    }
}
