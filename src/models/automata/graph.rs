//! The transition table that every automaton shares.

use std::cmp::Ordering;
use std::ops::Range;

use super::Symbol;

/// A state's number in one automaton.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StateId(pub u32);

impl StateId {
    /// The state of this number, counted from 0.
    #[inline]
    pub fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// Its number.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A transition, seen from its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub symbol: Symbol,
    pub target: StateId,
}

/// Edges are ordered by symbol and then target. As one number they compare without a branch.
impl Ord for Edge {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |edge: &Self| u64::from(edge.symbol.0) << 32 | u64::from(edge.target.0);
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Edge {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Source, symbol and target.
pub type Transition = (StateId, Symbol, StateId);

/// Each state's outgoing edges, sorted by symbol and then target, without repeats.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    starts: Vec<u32>,
    edges: Vec<Edge>,
}

impl Default for Graph {
    fn default() -> Self {
        Self::with_capacity(0, 0)
    }
}

impl Graph {
    pub fn with_capacity(states: usize, edges: usize) -> Self {
        let mut starts = Vec::with_capacity(states + 1);
        starts.push(0);
        let edges = Vec::with_capacity(edges);
        Self { starts, edges }
    }

    /// # Panics
    /// If a source is not below `states`.
    pub fn from_transitions(
        states: usize,
        transitions: impl Iterator<Item = Transition> + Clone,
    ) -> Self {
        let mut starts = vec![0u32; states + 1];
        transitions.clone().for_each(|(source, ..)| starts[source.index()] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let blank = Edge { symbol: Symbol(0), target: StateId(0) };
        let mut edges = vec![blank; total as usize];
        // Rows fill from their ends, which leaves each entry of `starts` at its row's start.
        transitions.for_each(|(source, symbol, target)| {
            starts[source.index()] -= 1;
            edges[starts[source.index()] as usize] = Edge { symbol, target };
        });
        let mut kept = 0;
        for state in 0..states {
            let row = starts[state] as usize..starts[state + 1] as usize;
            edges[row.clone()].sort_unstable();
            starts[state] = kept as u32;
            for index in row.clone() {
                if index == row.start || edges[index] != edges[kept - 1] {
                    edges[kept] = edges[index];
                    kept += 1;
                }
            }
        }
        starts[states] = kept as u32;
        edges.truncate(kept);
        Self { starts, edges }
    }

    /// Adds the next state. Its edges must be in order already.
    #[inline]
    pub(super) fn push_state(&mut self, edges: impl IntoIterator<Item = Edge>) {
        // Most states have one edge, for which `extend` would cost more than the edge does.
        for edge in edges {
            self.edges.push(edge);
        }
        self.starts.push(self.edges.len() as u32);
    }

    #[inline]
    pub fn state_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    pub fn states(&self) -> impl ExactSizeIterator<Item = StateId> + Clone + use<> {
        (0..self.state_count()).map(StateId::new)
    }

    #[inline]
    pub fn edges(&self, state: StateId) -> &[Edge] {
        &self.edges[self.edge_numbers(state)]
    }

    /// The places of a state's edges in [`Graph::transitions`].
    #[inline]
    pub fn edge_numbers(&self, state: StateId) -> Range<usize> {
        self.starts[state.index()] as usize..self.starts[state.index() + 1] as usize
    }

    /// As [`Graph::successors`], each after its edge's place in [`Graph::transitions`].
    #[inline]
    pub fn numbered_on(
        &self,
        state: StateId,
        symbol: Symbol,
    ) -> impl Iterator<Item = (usize, StateId)> {
        let numbers = self.edge_numbers(state);
        let first = numbers.start + self.edges(state).partition_point(|edge| edge.symbol < symbol);
        (first..numbers.end)
            .take_while(move |&number| self.edges[number].symbol == symbol)
            .map(|number| (number, self.edges[number].target))
    }

    #[inline]
    pub fn successors(&self, state: StateId, symbol: Symbol) -> impl Iterator<Item = StateId> {
        let edges = self.edges(state);
        edges[edges.partition_point(|edge| edge.symbol < symbol)..]
            .iter()
            .take_while(move |edge| edge.symbol == symbol)
            .map(|edge| edge.target)
    }

    /// Replaces `edges` with those that leave any of `states`, in order and without repeats.
    #[inline]
    pub fn collect_edges(&self, states: &[StateId], edges: &mut Vec<Edge>) {
        edges.clear();
        for &state in states {
            edges.extend_from_slice(self.edges(state));
        }
        if states.len() > 1 {
            edges.sort_unstable();
            edges.dedup();
        }
    }

    pub fn transitions(&self) -> impl Iterator<Item = Transition> + Clone {
        self.states().flat_map(|source| {
            self.edges(source).iter().map(move |edge| (source, edge.symbol, edge.target))
        })
    }

    /// Replaces each symbol with its entry in `symbols`, which are all different.
    #[must_use]
    pub fn renamed(&self, symbols: &[Symbol]) -> Self {
        let mut renamed = self.clone();
        for edge in &mut renamed.edges {
            edge.symbol = symbols[edge.symbol.index()];
        }
        for state in self.states().filter(|&state| self.edges(state).len() > 1) {
            renamed.edges[self.edge_numbers(state)].sort_unstable();
        }
        renamed
    }

    #[must_use]
    pub fn reversed(&self) -> Self {
        let reversed = self.transitions().map(|(source, symbol, target)| (target, symbol, source));
        Self::from_transitions(self.state_count(), reversed)
    }

    /// The length of a shortest path to each state from any of `sources`, where there is one.
    pub fn distances_from(&self, sources: impl IntoIterator<Item = StateId>) -> Vec<Option<u32>> {
        let mut distances = vec![None; self.state_count()];
        let mut queue: Vec<_> = sources.into_iter().map(|source| (source, 0)).collect();
        queue.iter().for_each(|&(source, _)| distances[source.index()] = Some(0));
        let mut next = 0;
        while let Some(&(state, distance)) = queue.get(next) {
            next += 1;
            for edge in self.edges(state) {
                if distances[edge.target.index()].is_none() {
                    distances[edge.target.index()] = Some(distance + 1);
                    queue.push((edge.target, distance + 1));
                }
            }
        }
        distances
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        size_of_val(&self.starts[..]) + size_of_val(&self.edges[..])
    }
}

/// Sorted edges, split into runs that share a symbol.
#[inline]
pub(crate) fn by_symbol(edges: &[Edge]) -> impl Iterator<Item = (Symbol, &[Edge])> {
    edges.chunk_by(|a, b| a.symbol == b.symbol).map(|run| (run[0].symbol, run))
}
