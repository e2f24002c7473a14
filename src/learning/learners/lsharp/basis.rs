//! The states that L# has found, and what it knows of each transition's target.

use super::separation::Suspect;
use crate::base::budget::{Budget, Exhausted};
use crate::learning::{Machine, Node, State, Tree};
use crate::models::automata::Symbol;

/// Shared among all states, against 1 for each like transition that leads to a state.
const UNSEEN_WEIGHT: f32 = 0.5;

/// A transition out of the basis.
#[derive(Clone, Default)]
struct Frontier {
    /// The states that it is not known to be apart from, among the first `compared`.
    candidates: Vec<u32>,
    compared: usize,
    /// Whether its node is in the basis.
    is_state: bool,
    is_being_asked: bool,
    /// Whether it has new answers that its candidates have not been compared with.
    is_stale: bool,
}

pub(super) struct Basis {
    /// One for each state.
    pub nodes: Vec<Node>,
    /// Right for the transitions that have one candidate.
    pub machine: Machine,
    /// The frontier is ordered by state, and then by input.
    frontier: Vec<Frontier>,
    /// Transitions before this one have had a query.
    explored: usize,
    /// Those before this one have one candidate, or are being asked.
    confirmed: usize,
}

impl Basis {
    pub fn new(width: usize) -> Self {
        let machine = Machine::new(width, 0);
        let mut basis =
            Self { nodes: Vec::new(), machine, frontier: Vec::new(), explored: 0, confirmed: 0 };
        basis.promote(Node::ROOT);
        basis
    }

    pub fn bytes(&self) -> usize {
        (size_of::<Frontier>() + 24) * self.frontier.len()
    }

    fn promote(&mut self, node: Node) {
        self.nodes.push(node);
        self.frontier.resize(self.nodes.len() * self.machine.width(), Frontier::default());
        self.machine.add_state();
        self.confirmed = 0;
    }

    pub fn index(&self, state: State, input: Symbol) -> usize {
        state * self.machine.width() + input.index()
    }

    pub fn transition(&self, index: usize) -> (State, Symbol) {
        (index / self.machine.width(), Symbol((index % self.machine.width()) as u32))
    }

    /// Keeps a transition from being handed out.
    pub fn claim(&mut self, index: usize) {
        self.frontier[index].is_being_asked = true;
    }

    /// Notes that a transition has new answers, and that no query has it.
    pub fn reopen(&mut self, index: usize) {
        (self.frontier[index].is_being_asked, self.frontier[index].is_stale) = (false, true);
        self.confirmed = self.confirmed.min(index);
    }

    /// Brings a transition's candidates up to date. If none is left, its node becomes a state.
    /// Gives that state.
    pub fn review(
        &mut self,
        index: usize,
        tree: &Tree,
        budget: &Budget,
    ) -> Result<Option<State>, Exhausted> {
        let (state, input) = self.transition(index);
        let count = self.nodes.len();
        let frontier = &mut self.frontier[index];
        let mut steps = 1;
        let Some(node) = tree.child(self.nodes[state], input).filter(|_| !frontier.is_state) else {
            return Ok(None);
        };
        let mut is_like =
            |state: &u32| !tree.are_apart(node, self.nodes[*state as usize], &mut steps);
        let new: Vec<_> = (frontier.compared as u32..count as u32).filter(&mut is_like).collect();
        if frontier.is_stale || frontier.candidates.len() + new.len() > 1 {
            frontier.candidates.retain(is_like);
        }
        frontier.candidates.extend(new);
        frontier.candidates.shrink_to(4);
        (frontier.compared, frontier.is_stale) = (count, false);
        frontier.is_state = frontier.candidates.is_empty();
        if frontier.is_state {
            frontier.candidates.push(count as u32);
            self.promote(node);
        }
        let target = self.frontier[index].candidates[0] as State;
        self.machine.set(state, input, target, tree.output(node));
        budget.spend(steps)?;
        Ok((target == count).then_some(target))
    }

    /// Claims a transition that needs a query. Those of new states come first: they may show
    /// more states, and one query can then tell an older transition from them all.
    pub fn next_open(&mut self, tree: &Tree, budget: &Budget) -> Result<Option<usize>, Exhausted> {
        while self.explored.min(self.confirmed) < self.frontier.len() {
            let is_exploring = self.explored < self.frontier.len();
            let cursor = if is_exploring { &mut self.explored } else { &mut self.confirmed };
            let index = std::mem::replace(cursor, *cursor + 1);
            if !self.frontier[index].is_being_asked {
                self.review(index, tree, budget)?;
                if self.frontier[index].candidates.len() != 1 {
                    self.claim(index);
                    return Ok(Some(index));
                }
            }
        }
        Ok(None)
    }

    /// A reviewed transition's candidates. Each weighs more for every transition with the same
    /// output, and the same input or source, that leads to it. Loops count for its own source.
    pub fn suspects(&self, index: usize) -> Vec<Suspect> {
        let (source, input) = self.transition(index);
        let count = self.nodes.len();
        let mut weights = vec![UNSEEN_WEIGHT / count as f32; count];
        let column = (0..count).map(|state| (state, input));
        for (state, other) in column.chain(self.machine.inputs().map(|other| (source, other))) {
            let (target, output) = self.machine.step(state, other);
            let is_identified = self.frontier[self.index(state, other)].candidates.len() == 1;
            if is_identified && output == self.machine.step(source, input).1 {
                weights[if target == state { source } else { target }] += 1.0;
            }
        }
        let candidates = self.frontier[index].candidates.iter().map(|&state| state as usize);
        candidates
            .map(|state| Suspect { node: self.nodes[state], weight: weights[state] })
            .collect()
    }
}
