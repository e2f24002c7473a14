//! A complete table of transitions, and where a sample falls in it.

use super::sample::Sample;

/// A set of states, with a bit for each.
pub(super) type States = u64;

pub(super) const MAX_STATES: usize = States::BITS as usize;

pub(super) fn contains(states: States, state: usize) -> bool {
    (states >> state) & 1 == 1
}

pub(super) fn count(states: States) -> usize {
    states.count_ones() as usize
}

pub(super) fn members(mut states: States) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let state = (states != 0).then(|| states.trailing_zeros() as usize);
        states &= states.wrapping_sub(1);
        state
    })
}

/// A target for every state and label, so that any trace can be replayed. State 0 is the start.
#[derive(Clone, Debug)]
pub(super) struct Table {
    /// The number of labels, with the ending.
    pub width: usize,
    /// A row for each state.
    pub targets: Vec<u8>,
}

impl Table {
    /// Every label loops in every state.
    pub fn of_loops(states: usize, width: usize) -> Self {
        Self { width, targets: (0..states * width).map(|cell| (cell / width) as u8).collect() }
    }

    pub fn states(&self) -> usize {
        self.targets.len() / self.width
    }

    pub fn target(&self, state: usize, label: usize) -> usize {
        self.targets[state * self.width + label].into()
    }

    pub fn set(&mut self, state: usize, label: usize, target: usize) {
        self.targets[state * self.width + label] = target as u8;
    }
}

/// Where the branches of a sample fall in a table.
#[derive(Debug, Default)]
pub(super) struct Visits {
    /// The weight on each cell of the table.
    pub cells: Vec<f64>,
    /// For each label and the ending, the states in which it occurs.
    pub seen: Vec<States>,
    /// The weight of the events and endings in each state.
    pub totals: Vec<f64>,
    /// The states that some trace reaches.
    pub reached: States,
    /// The state of each node of the sample.
    nodes: Vec<u8>,
}

impl Visits {
    /// Forgets the last replay, but keeps its memory.
    pub fn replay(&mut self, table: &Table, sample: &Sample) {
        self.cells.clear();
        self.cells.resize(table.targets.len(), 0.0);
        self.nodes.resize(sample.branches.len() + 1, 0);
        let nodes = &mut self.nodes[..];
        let cells = &mut self.cells[..];
        for (number, branch) in sample.branches.iter().enumerate() {
            let state = usize::from(nodes[branch.source as usize]);
            let cell = state * table.width + branch.label as usize;
            cells[cell] += branch.weight;
            nodes[number + 1] = table.targets[cell];
        }
        self.seen.clear();
        self.seen.resize(table.width, 0);
        self.totals.clear();
        self.reached = 0;
        for (state, row) in self.cells.chunks(table.width).enumerate() {
            for (seen, &weight) in self.seen.iter_mut().zip(row) {
                *seen |= States::from(weight > 0.0) << state;
            }
            let total = row.iter().sum();
            self.totals.push(total);
            self.reached |= States::from(total > 0.0) << state;
        }
    }
}
