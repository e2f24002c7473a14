//! The states that L# has found, and what it knows of each transition's target.

use super::frontier::Frontier;
use super::hub::{Hub, Word};
use super::separation::Suspect;
use crate::base::budget::{Budget, Exhausted};
use crate::learning::{Machine, Node, State, Tree};
use crate::models::automata::Symbol;

/// Shared among all states, against 1 for each like transition that leads to a state.
const UNSEEN_WEIGHT: f32 = 0.5;
/// What a target weighs more if an old model expects it.
const EXPECTED_WEIGHT: f32 = 100.0;

pub(super) struct Basis {
    /// One for each state.
    pub nodes: Vec<Node>,
    /// The transition that leads to each state's node, but for the first.
    entrances: Vec<usize>,
    /// Right for the transitions that have one candidate.
    pub machine: Machine,
    /// The frontier is ordered by state, and then by input.
    frontier: Vec<Frontier>,
    /// Transitions before this one have had a query.
    explored: usize,
    /// Those before this one have one candidate, or are being asked.
    confirmed: usize,
    /// Whether the transitions of a new state are trusted.
    is_trusting: bool,
    hub: Option<Hub>,
}

impl Basis {
    pub fn new(width: usize) -> Self {
        Self {
            nodes: vec![Node::ROOT],
            entrances: Vec::new(),
            machine: Machine::new(width, 1),
            frontier: vec![Frontier::default(); width],
            explored: 0,
            confirmed: 0,
            is_trusting: false,
            hub: None,
        }
    }

    /// A basis that hands out no transition until it is doubted.
    pub fn trusting(width: usize) -> Self {
        let trusted = Frontier { is_trusted: true, ..Frontier::default() };
        Self { frontier: vec![trusted; width], is_trusting: true, ..Self::new(width) }
    }

    pub fn bytes(&self) -> usize {
        (size_of::<Frontier>() + 24) * self.frontier.len()
    }

    /// Makes a transition's node a state.
    fn promote(&mut self, index: usize, node: Node) {
        let frontier = &mut self.frontier[index];
        frontier.candidates.push(self.machine.add_state() as u32);
        (frontier.is_state, frontier.is_trusted) = (true, false);
        self.nodes.push(node);
        self.entrances.push(index);
        let fresh = Frontier { is_trusted: self.is_trusting, ..Frontier::default() };
        self.frontier.resize(self.nodes.len() * self.machine.width(), fresh);
        self.confirmed = 0;
        let mut incoming = vec![0; self.nodes.len()];
        for frontier in &self.frontier {
            if let [target] = frontier.candidates[..] {
                incoming[target as usize] += 1;
            }
        }
        self.hub = Hub::elect(&incoming, self.hub.take());
    }

    pub fn has_hub(&self) -> bool {
        self.hub.is_some()
    }

    /// The transition by which a state was found. Its source is an earlier state.
    pub fn entrance(&self, state: State) -> Option<(State, Symbol)> {
        Some(self.transition(self.entrances[state.checked_sub(1)?]))
    }

    /// Where each state's word leads in another machine.
    pub fn places_in(&self, machine: &Machine) -> Vec<State> {
        let mut places = vec![0];
        for &index in &self.entrances {
            let (source, input) = self.transition(index);
            places.push(machine.step(places[source], input).0);
        }
        places
    }

    pub fn is_trusted(&self, index: usize) -> bool {
        self.frontier[index].is_trusted
    }

    /// Has a transition identified by queries from now on. They are chosen to suit `expected`.
    pub fn doubt(&mut self, index: usize, expected: Option<State>) {
        self.frontier[index].is_trusted = false;
        self.frontier[index].expected = expected.map(|state| state as u32);
        self.reopen(index);
    }

    /// Doubts all transitions, and those of the states to come.
    pub fn doubt_all(&mut self) {
        (0..self.frontier.len()).for_each(|index| self.doubt(index, None));
        (self.is_trusting, self.explored) = (false, 0);
    }

    /// What a reviewed transition must be asked next, if it looks like the hub so far.
    pub fn hub_word(&self, index: usize) -> Option<Word> {
        self.frontier[index].hub_word.clone()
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
        self.frontier[index].is_stale = true;
        self.release(index);
    }

    /// Notes that no query has a transition. Its only new answers are those to its hub word.
    pub fn release(&mut self, index: usize) {
        self.frontier[index].is_being_asked = false;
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
        let node = tree.child(self.nodes[state], input);
        let frontier = &mut self.frontier[index];
        let Some(node) = node.filter(|_| !frontier.is_state) else { return Ok(None) };
        frontier.hub_word = None;
        if let Some(hub) = &mut self.hub
            && frontier.compare_with_hub(node, hub, &self.nodes, tree, budget)?
        {
            self.machine.set(state, input, hub.state, tree.output(node));
            return Ok(None);
        }
        frontier.compare(node, &self.nodes, tree, budget)?;
        let is_new = frontier.candidates.is_empty();
        if is_new {
            self.promote(index, node);
        }
        let target = self.frontier[index].candidates[0] as State;
        self.machine.set(state, input, target, tree.output(node));
        Ok(is_new.then_some(target))
    }

    /// Claims a transition that needs a query. Those of new states come first: they may show
    /// more states, and one query can then tell an older transition from them all.
    pub fn next_open(&mut self, tree: &Tree, budget: &Budget) -> Result<Option<usize>, Exhausted> {
        while self.explored.min(self.confirmed) < self.frontier.len() {
            let is_exploring = self.explored < self.frontier.len();
            let cursor = if is_exploring { &mut self.explored } else { &mut self.confirmed };
            let index = std::mem::replace(cursor, *cursor + 1);
            if !self.frontier[index].is_being_asked && !self.frontier[index].is_trusted {
                self.review(index, tree, budget)?;
                let Frontier { candidates, hub_word, .. } = &self.frontier[index];
                if candidates.len() != 1 || hub_word.is_some() {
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
        if let Some(expected) = self.frontier[index].expected {
            weights[expected as usize] += EXPECTED_WEIGHT;
        }
        let candidates = self.frontier[index].candidates.iter().map(|&state| state as usize);
        candidates
            .map(|state| Suspect { node: self.nodes[state], weight: weights[state] })
            .collect()
    }
}
