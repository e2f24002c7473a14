//! Two automata run side by side.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::{Dfa, Edge, Graph, StateId, Symbol};
use crate::base::budget::{Budget, Exhausted};

/// Where each automaton is after some word. One that has no transition for it is at `None`.
pub type Pair = [Option<StateId>; 2];

/// The product of two DFAs, which goes on as long as either does. So it holds the intersection
/// and both differences. It starts in [`Dfa::START`].
#[derive(Debug)]
pub struct Product {
    graph: Graph,
    pairs: Vec<Pair>,
    accepting: Vec<[bool; 2]>,
}

impl Product {
    pub fn new(sides: [&Dfa; 2], max_states: usize, budget: &Budget) -> Result<Self, Exhausted> {
        let [left, right] = sides;
        // The product's symbols are the left's, followed by the right's for labels only it has.
        let joint: Vec<Symbol> = (right.alphabet().translation_to(left.alphabet()).iter())
            .zip(left.alphabet().len() as u32..)
            .map(|(shared, own)| shared.unwrap_or(Symbol(own)))
            .collect();
        let mut pairs = Pairs::new(sides);
        pairs.intern([Some(Dfa::START); 2]);
        let mut graph = Graph::with_capacity(right.state_count(), right.transition_count());
        let renamed = right.graph().renamed(&joint);
        while let Some(&[at_left, at_right]) = pairs.list.get(graph.state_count()) {
            let left_edges = at_left.map_or(&[][..], |state| left.graph().edges(state));
            let right_edges = at_right.map_or(&[][..], |state| renamed.edges(state));
            // Neighbouring edges often lead to the same pair.
            let mut last = None;
            graph.push_state(moves([left_edges, right_edges]).map(|(symbol, pair)| {
                last.take_if(|(before, _)| *before != pair);
                Edge { symbol, target: last.get_or_insert_with(|| (pair, pairs.intern(pair))).1 }
            }));
            if pairs.list.len() > max_states {
                return Err(Exhausted::States(max_states));
            }
            budget.spend(1 + left_edges.len().max(right_edges.len()))?;
            budget.hold(left.bytes() + 2 * right.bytes() + graph.bytes() + pairs.bytes())?;
        }
        let accepts =
            |side: usize, pair: &Pair| pair[side].is_some_and(|s| sides[side].is_accepting(s));
        Ok(Self {
            graph,
            accepting: pairs.list.iter().map(|pair| [accepts(0, pair), accepts(1, pair)]).collect(),
            pairs: pairs.list,
        })
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    pub fn pair(&self, state: StateId) -> Pair {
        self.pairs[state.index()]
    }

    /// Whether each side accepts the words that lead to `state`.
    #[inline]
    pub fn accepting(&self, state: StateId) -> [bool; 2] {
        self.accepting[state.index()]
    }

    /// Whether `side` accepts the words that lead to `state`, and the other side rejects them.
    pub fn is_accepted_only_by(&self, side: usize, state: StateId) -> bool {
        self.accepting(state) == [side == 0, side == 1]
    }

    /// The `count` shortest words that one side accepts and the other rejects, shortest first.
    /// `sides` are the automata that the product was made of.
    pub fn shortest_only_in(
        &self,
        side: usize,
        sides: [&Dfa; 2],
        count: usize,
        budget: &Budget,
    ) -> Result<Vec<Vec<String>>, Exhausted> {
        let is_goal = |state: StateId| self.is_accepted_only_by(side, state);
        let goals = self.graph.states().filter(|&state| is_goal(state));
        let to_goal = self.graph.reversed().distances_from(goals);
        let label = |symbol: Symbol| match symbol.0.checked_sub(sides[0].alphabet().len() as u32) {
            None => sides[0].alphabet().label(symbol).to_owned(),
            Some(own) => sides[1].alphabet().label(Symbol(own)).to_owned(),
        };
        // A* over prefixes with the exact distance left. Ties go to the longer prefix, so each
        // word costs one descent, however many words share its length.
        let mut prefixes: Vec<(StateId, Option<(usize, Symbol)>)> = vec![(Dfa::START, None)];
        let mut queue: BinaryHeap<_> =
            to_goal[0].iter().map(|&total| (Reverse(total), 0, Reverse(0))).collect();
        let mut words = Vec::new();
        while words.len() < count
            && let Some((_, length, Reverse(prefix))) = queue.pop()
        {
            let (state, last_step) = prefixes[prefix];
            if is_goal(state) {
                let steps = std::iter::successors(last_step, |&(before, _)| prefixes[before].1);
                let mut word: Vec<_> = steps.map(|(_, symbol)| label(symbol)).collect();
                word.reverse();
                words.push(word);
            }
            for edge in self.graph.edges(state) {
                if let Some(rest) = to_goal[edge.target.index()] {
                    queue.push((Reverse(length + 1 + rest), length + 1, Reverse(prefixes.len())));
                    prefixes.push((edge.target, Some((prefix, edge.symbol))));
                }
            }
            budget.spend(1 + self.graph.edges(state).len())?;
            budget.hold(2 * self.graph.bytes() + 48 * prefixes.len())?;
        }
        Ok(words)
    }
}

/// Each symbol on which either of two states has an edge, in order, with where it leads them.
#[inline]
fn moves(mut edges: [&[Edge]; 2]) -> impl Iterator<Item = (Symbol, Pair)> {
    std::iter::from_fn(move || {
        let symbol = match edges {
            [[], []] => return None,
            [[only, ..], []] | [[], [only, ..]] => only.symbol,
            [[left, ..], [right, ..]] => left.symbol.min(right.symbol),
        };
        let mut step = |side: usize| {
            let (first, rest) = edges[side].split_first().filter(|it| it.0.symbol == symbol)?;
            edges[side] = rest;
            Some(first.target)
        };
        Some((symbol, [step(0), step(1)]))
    })
}

/// Pairs, numbered in the order they were first seen.
struct Pairs {
    list: Vec<Pair>,
    /// For each side, the first pair that each state was seen in. Most are in no other.
    first: [Vec<Option<StateId>>; 2],
    others: FxHashMap<Pair, StateId>,
}

impl Pairs {
    fn new(sides: [&Dfa; 2]) -> Self {
        Self {
            list: Vec::with_capacity(sides[1].state_count()),
            first: sides.map(|dfa| vec![None; dfa.state_count()]),
            others: FxHashMap::default(),
        }
    }

    #[inline]
    fn intern(&mut self, pair: Pair) -> StateId {
        let fresh = StateId::new(self.list.len());
        let first = match pair {
            [_, Some(right)] => Some(*self.first[1][right.index()].get_or_insert(fresh)),
            [Some(left), None] => Some(*self.first[0][left.index()].get_or_insert(fresh)),
            [None, None] => None,
        };
        let found = first
            .filter(|&first| first == fresh || self.list[first.index()] == pair)
            .unwrap_or_else(|| *self.others.entry(pair).or_insert(fresh));
        if found == fresh {
            self.list.push(pair);
        }
        found
    }

    fn bytes(&self) -> usize {
        18 * self.list.len()
            + 8 * (self.first[0].len() + self.first[1].len())
            + 40 * self.others.len()
    }
}
