//! The partitions of the events: how they start, how one is split, and the automaton that they give.

use std::sync::Arc;

use super::graph::{Graph, Partition, Position};
use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{Alphabet, Nfa, StateId, Symbol, TraceSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Event {
    Start,
    Label(Symbol),
    End,
}

pub(super) struct Partitions<'a> {
    /// It has the events of the distinct traces, each trace between a start and an end.
    graph: Graph,
    /// What each partition stands for.
    events: Vec<Event>,
    other_bytes: usize,
    budget: &'a Budget,
}

const START: Partition = 0;
const END: Partition = 1;

fn bytes(positions: usize, partitions: usize) -> usize {
    32 * positions + 192 * partitions
}

impl<'a> Partitions<'a> {
    /// One partition for each label. They are in alphabetical order, so that no result depends on
    /// the order of the traces.
    pub fn new(
        traces: &TraceSet,
        other_bytes: usize,
        budget: &'a Budget,
    ) -> Result<Self, Exhausted> {
        let mut symbols: Vec<_> = (0..traces.alphabet.len() as u32).map(Symbol).collect();
        symbols.sort_unstable_by_key(|&symbol| traces.alphabet.label(symbol));
        let mut distinct: Vec<_> = traces.positive.iter().collect();
        budget.spend(traces.positive.events())?;
        distinct.sort_unstable();
        distinct.dedup();
        let mut numbers = vec![None; symbols.len()];
        distinct.iter().copied().flatten().for_each(|symbol| numbers[symbol.index()] = Some(0));
        symbols.retain(|symbol| numbers[symbol.index()].is_some());
        for (place, symbol) in symbols.iter().enumerate() {
            numbers[symbol.index()] = Some(END + 1 + place as Partition);
        }
        let mut events = vec![Event::Start, Event::End];
        events.extend(symbols.into_iter().map(Event::Label));
        let positions = distinct.iter().map(|trace| trace.len() + 2).sum();
        budget.hold(other_bytes + bytes(positions, events.len()))?;
        let mut owners = Vec::with_capacity(positions);
        for trace in distinct {
            let labelled = trace.iter().filter_map(|symbol| numbers[symbol.index()]);
            owners.extend([START].into_iter().chain(labelled).chain([END]));
        }
        let mut graph = Graph::new(owners, events.len());
        for position in 0..positions as Position {
            budget.spend(1)?;
            if graph.owner(position) != END {
                graph.connect(position);
            }
        }
        Ok(Self { graph, events, other_bytes, budget })
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    pub fn events(&self) -> &[Event] {
        &self.events
    }

    fn event(&self, partition: Partition) -> Event {
        self.events[partition as usize]
    }

    /// The label of each partition that has one.
    pub fn labels(&self) -> Vec<Symbol> {
        let label = |event: &Event| match *event {
            Event::Label(symbol) => Some(symbol),
            Event::Start | Event::End => None,
        };
        self.events.iter().filter_map(label).collect()
    }

    /// Follows the traces along a path that none of them takes to its end. Where the last ones
    /// leave it, the events that do lead on get a partition of their own. It gives the one that they left.
    pub fn split_along(&mut self, path: &[Partition]) -> Result<Partition, Exhausted> {
        let mut longest = 0;
        for first in self.graph.takers(path[0], path[1]) {
            let steps = path.iter().zip(first..);
            let length = steps.take_while(|&(&owner, at)| self.graph.owner(at) == owner).count();
            self.budget.spend(length)?;
            longest = longest.max(length);
        }
        assert!(longest < path.len(), "a trace cannot break a rule that was mined from it");
        let old = path[longest - 1];
        self.split(old, path[longest])?;
        Ok(old)
    }

    fn split(&mut self, old: Partition, next: Partition) -> Result<(), Exhausted> {
        let moved = Vec::from_iter(self.graph.takers(old, next));
        let new = self.graph.add_partition();
        self.events.push(self.event(old));
        self.budget.spend(moved.len())?;
        moved.into_iter().for_each(|position| self.graph.move_to(position, new));
        self.budget.hold(self.other_bytes + bytes(self.graph.positions(), self.events.len()))
    }

    /// The automaton that is in a partition's state after reading its label, and each state's event.
    pub fn into_nfa(self, alphabet: &Arc<Alphabet>) -> (Nfa, Vec<Event>) {
        // Nothing leads to a start, so all of them can be one state.
        let mut events = vec![Event::Start];
        let mut states = vec![StateId(0); self.events.len()];
        for (state, &event) in states.iter_mut().zip(&self.events) {
            if let Event::Label(_) = event {
                *state = StateId::new(events.len());
                events.push(event);
            }
        }
        let mut accepting = vec![false; events.len()];
        let mut transitions = Vec::new();
        for (&source, partition) in states.iter().zip(0..) {
            for next in self.graph.successors(partition) {
                match self.event(next) {
                    Event::Label(symbol) => {
                        transitions.push((source, symbol, states[next as usize]))
                    }
                    Event::Start | Event::End => accepting[source.index()] = true,
                }
            }
        }
        (Nfa::new(alphabet.clone(), vec![StateId(0)], accepting, &transitions), events)
    }
}
