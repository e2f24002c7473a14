//! An automaton in the making: some settled states, and the parts of the prefix tree that hang on them.

mod folding;

use super::model::{Edge, Model};
use super::tree::{Node, Tally, Tree};

/// Where a label leads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Place {
    #[default]
    Nowhere,
    State(u32),
    Node(u32),
}

/// One label of one state.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slot {
    pub place: Place,
    /// How often positive traces take it.
    pub count: u32,
}

/// What was there before a change.
enum Undo {
    State(u32, Tally),
    Slot(usize, Slot),
    Node(u32, Node),
}

/// A positive and a negative trace would end in one place.
#[derive(Debug)]
pub(super) struct Conflict;

pub(super) struct Draft<'a> {
    tree: &'a Tree,
    pub nodes: Vec<Node>,
    pub states: Vec<Tally>,
    /// For each state, the edges that lead to it from other states.
    pub entries: Vec<u32>,
    pub all_entries: u32,
    /// It has a row for each state, with a slot for each label.
    pub slots: Vec<Slot>,
    /// The slots that are not empty.
    filled: Vec<usize>,
    /// The slots where positive traces leave the settled states. Folding adds to the end.
    pub open: Vec<usize>,
    undo: Vec<Undo>,
    /// The nodes that a fold has yet to add, each with the place that it meets.
    pending: Vec<(Place, u32)>,
    /// How many nodes have been worked on, as a measure of effort.
    pub steps: usize,
}

impl<'a> Draft<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self {
            tree,
            nodes: Vec::new(),
            states: Vec::new(),
            entries: Vec::new(),
            all_entries: 0,
            slots: Vec::new(),
            filled: Vec::new(),
            open: Vec::new(),
            undo: Vec::new(),
            pending: Vec::new(),
            steps: 0,
        }
    }

    #[inline]
    pub fn labels(&self) -> usize {
        self.tree.labels
    }

    #[inline]
    pub fn slot_number(&self, state: u32, label: u32) -> usize {
        state as usize * self.labels() + label as usize
    }

    /// What it and its tree hold, with room for one more state.
    pub fn bytes(&self) -> usize {
        let slots = size_of::<Slot>() * (self.slots.capacity() + self.labels());
        2 * self.tree.bytes() + slots + size_of::<Undo>() * self.undo.capacity()
    }

    /// Starts again from these states and edges, and runs all traces through them. They must be part
    /// of a model that rejects the negative traces, though an edge may lead to a new state instead.
    pub fn restart(&mut self, states: usize, edges: &[Edge]) {
        self.nodes.clone_from(&self.tree.nodes);
        self.filled.drain(..).for_each(|slot| self.slots[slot] = Slot::default());
        self.open.clear();
        self.states.clear();
        self.entries.clear();
        (0..states).for_each(|_| self.add_state());
        self.entries[0] = 1;
        self.all_entries = 1;
        for edge in edges {
            let slot = self.slot_number(edge.source, edge.label);
            self.slots[slot].place = Place::State(edge.target);
            self.filled.push(slot);
            self.count_entry(slot, edge.target);
        }
        self.steps += edges.len();
        self.fold::<false>(0, 0).expect("fewer edges join no more traces");
    }

    fn add_state(&mut self) {
        self.states.push(Tally::default());
        self.entries.push(0);
        let slots = self.slots.len().max(self.states.len() * self.labels());
        self.slots.resize(slots, Slot::default());
    }

    fn count_entry(&mut self, slot: usize, target: u32) {
        let entry = u32::from(self.source_of(slot) != target);
        self.entries[target as usize] += entry;
        self.all_entries += entry;
    }

    pub fn source_of(&self, slot: usize) -> u32 {
        (slot / self.labels()) as u32
    }

    /// The node that hangs in an open slot.
    #[inline]
    pub fn node_in(&self, slot: usize) -> u32 {
        match self.slots[slot].place {
            Place::Node(node) => node,
            Place::State(_) | Place::Nowhere => unreachable!("an open slot leads to a node"),
        }
    }

    #[inline]
    pub fn tally(&self, place: Place) -> Tally {
        match place {
            Place::State(state) => self.states[state as usize],
            Place::Node(node) => self.nodes[node as usize].tally,
            Place::Nowhere => Tally::default(),
        }
    }

    /// Makes a state of the node that hangs in a slot.
    pub fn promote(&mut self, slot: usize) {
        let state = self.states.len() as u32;
        self.add_state();
        self.merge(slot, state).expect("a new state contradicts nothing");
    }

    /// Leads a slot to `state` in place of its node. After a conflict, all is as it was.
    pub fn merge(&mut self, slot: usize, state: u32) -> Result<(), Conflict> {
        let node = self.node_in(slot);
        let (filled, open) = (self.filled.len(), self.open.len());
        self.undo.clear();
        self.undo.push(Undo::Slot(slot, self.slots[slot]));
        self.slots[slot].place = Place::State(state);
        if self.fold::<true>(state, node).is_ok() {
            self.count_entry(slot, state);
            return Ok(());
        }
        for undo in self.undo.drain(..).rev() {
            match undo {
                Undo::State(state, tally) => self.states[state as usize] = tally,
                Undo::Slot(number, slot) => self.slots[number] = slot,
                Undo::Node(number, node) => self.nodes[number as usize] = node,
            }
        }
        self.filled.truncate(filled);
        self.open.truncate(open);
        Err(Conflict)
    }

    /// The states and edges that positive traces use, once no slot is open.
    pub fn model(&self) -> Model {
        let mut model = Model::default();
        let mut renumbered = Vec::with_capacity(self.states.len());
        for (state, &tally) in self.states.iter().enumerate() {
            renumbered.push(model.states.len() as u32);
            if state == 0 || tally.visits > 0 {
                model.states.push(Tally { rejects: false, ..tally });
            }
        }
        for &slot in &self.filled {
            if let Slot { place: Place::State(target), count: count @ 1.. } = self.slots[slot] {
                let [source, target] =
                    [self.source_of(slot), target].map(|it| renumbered[it as usize]);
                let label = (slot % self.labels()) as u32;
                model.edges.push(Edge { source, label, target, count });
            }
        }
        model
    }
}
