//! The events of the traces in groups, and the graph of which group follows which.

use std::sync::Arc;

use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{Alphabet, Nfa, StateId, Symbol, TraceSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Event {
    Start,
    Label(Symbol),
    End,
}

struct Partition {
    event: Event,
    /// Places in `Partitions::owners`.
    members: Vec<usize>,
    /// Sorted, without repeats.
    successors: Vec<usize>,
}

pub(super) struct Partitions<'a> {
    /// The partition of each event of the distinct traces, each between a start and an end.
    owners: Vec<usize>,
    partitions: Vec<Partition>,
    other_bytes: usize,
    budget: &'a Budget,
}

const START: usize = 0;
const END: usize = 1;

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
            numbers[symbol.index()] = Some(END + 1 + place);
        }
        let events =
            [Event::Start, Event::End].into_iter().chain(symbols.into_iter().map(Event::Label));
        let partitions =
            events.map(|event| Partition { event, members: Vec::new(), successors: Vec::new() });
        let mut this =
            Self { owners: Vec::new(), partitions: partitions.collect(), other_bytes, budget };
        for trace in distinct {
            let labelled = trace.iter().filter_map(|symbol| numbers[symbol.index()]);
            for owner in [START].into_iter().chain(labelled).chain([END]) {
                this.partitions[owner].members.push(this.owners.len());
                this.owners.push(owner);
                this.hold()?;
            }
        }
        (0..this.partitions.len())
            .filter(|&owner| owner != END)
            .try_for_each(|owner| this.connect(owner))?;
        Ok(this)
    }

    fn hold(&self) -> Result<(), Exhausted> {
        self.budget.hold(self.other_bytes + 32 * self.owners.len() + 128 * self.partitions.len())
    }

    fn connect(&mut self, partition: usize) -> Result<(), Exhausted> {
        let Partition { members, successors, .. } = &mut self.partitions[partition];
        *successors = members.iter().map(|member| self.owners[member + 1]).collect();
        successors.sort_unstable();
        successors.dedup();
        successors.shrink_to_fit();
        self.budget.spend(1 + members.len())
    }

    /// The label of each partition that has one.
    pub fn labels(&self) -> Vec<Symbol> {
        let label = |partition: &Partition| match partition.event {
            Event::Label(symbol) => Some(symbol),
            Event::Start | Event::End => None,
        };
        self.partitions.iter().filter_map(label).collect()
    }

    /// A shortest path of at least one step from a source to a goal, with nothing to avoid on it.
    pub fn path(
        &self,
        is_source: impl Fn(Event) -> bool,
        avoid: impl Fn(Event) -> bool,
        is_goal: impl Fn(Event) -> bool,
    ) -> Result<Option<Vec<usize>>, Exhausted> {
        self.budget.spend(self.partitions.len())?;
        let mut seen: Vec<_> =
            self.partitions.iter().map(|partition| is_source(partition.event)).collect();
        // Each partition with the place in the queue of the one before it.
        let mut queue: Vec<_> =
            (0..seen.len()).filter(|&source| seen[source]).map(|source| (source, None)).collect();
        let mut place = 0;
        while let Some(&(partition, _)) = queue.get(place) {
            self.budget.spend(self.partitions[partition].successors.len())?;
            for &next in &self.partitions[partition].successors {
                let event = self.partitions[next].event;
                if is_goal(event) {
                    let back = std::iter::successors(Some(place), |&place| queue[place].1);
                    let mut path: Vec<_> = back.map(|place| queue[place].0).collect();
                    path.reverse();
                    path.push(next);
                    return Ok(Some(path));
                }
                if !avoid(event) && !std::mem::replace(&mut seen[next], true) {
                    queue.push((next, Some(place)));
                }
            }
            place += 1;
        }
        Ok(None)
    }

    /// Follows the traces along a path that none of them takes to its end. Where the last ones
    /// leave it, the events that do lead on get a partition of their own.
    pub fn split_along(&mut self, path: &[usize]) -> Result<(), Exhausted> {
        let mut followers = self.partitions[path[0]].members.clone();
        for step in path.windows(2) {
            self.budget.spend(followers.len())?;
            followers.retain_mut(|member| {
                *member += 1;
                self.owners[*member] == step[1]
            });
            if followers.is_empty() {
                return self.split(step[0], step[1]);
            }
        }
        unreachable!("a trace cannot break a rule that was mined from it")
    }

    fn split(&mut self, old: usize, next: usize) -> Result<(), Exhausted> {
        let new = self.partitions.len();
        let Partition { event, ref mut members, .. } = self.partitions[old];
        let moved: Vec<_> =
            members.extract_if(.., |member| self.owners[*member + 1] == next).collect();
        members.shrink_to_fit();
        moved.iter().for_each(|&member| self.owners[member] = new);
        let mut affected = vec![old, new];
        if event != Event::Start {
            affected.extend(moved.iter().map(|member| self.owners[member - 1]));
        }
        affected.sort_unstable();
        affected.dedup();
        self.partitions.push(Partition { event, members: moved, successors: Vec::new() });
        self.hold()?;
        affected.into_iter().try_for_each(|partition| self.connect(partition))
    }

    /// The automaton that is in a partition's state after reading its label, and each state's event.
    pub fn into_nfa(self, alphabet: &Arc<Alphabet>) -> (Nfa, Vec<Event>) {
        // Nothing leads to a start, so all of them can be one state.
        let mut events = vec![Event::Start];
        let mut states = vec![StateId(0); self.partitions.len()];
        for (state, partition) in states.iter_mut().zip(&self.partitions) {
            if let Event::Label(_) = partition.event {
                *state = StateId::new(events.len());
                events.push(partition.event);
            }
        }
        let mut accepting = vec![false; events.len()];
        let mut transitions = Vec::new();
        for (&source, partition) in states.iter().zip(&self.partitions) {
            for &next in &partition.successors {
                match self.partitions[next].event {
                    Event::Label(symbol) => transitions.push((source, symbol, states[next])),
                    Event::Start | Event::End => accepting[source.index()] = true,
                }
            }
        }
        (Nfa::new(alphabet.clone(), vec![StateId(0)], accepting, &transitions), events)
    }
}
