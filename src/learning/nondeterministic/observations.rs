//! A tree of traces that counts how often each was seen.

use crate::learning::Output;
use crate::models::automata::Symbol;

/// The number of a node, and of the step that leads to it.
pub(super) type Node = u32;

pub(super) const ROOT: Node = 0;

/// Ends a list of steps. No step leads to the root, so its number is free.
const END: Node = ROOT;

/// A step, together with the node that it leads to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub input: Symbol,
    pub output: Output,
    pub count: u32,
    /// The step's own node, until that is merged into another.
    pub target: Node,
    /// The next step from the same source.
    pub sibling: Node,
    /// The first step from the node.
    pub first: Node,
}

#[derive(Clone, Debug)]
pub(super) struct Observations {
    pub entries: Vec<Entry>,
}

impl Observations {
    pub fn new() -> Self {
        let (input, output) = (Symbol(0), Output::NONE);
        let root = Entry { input, output, count: 0, target: ROOT, sibling: END, first: END };
        Self { entries: vec![root] }
    }

    pub fn bytes(&self) -> usize {
        self.entries.len() * size_of::<Entry>()
    }

    pub fn entry(&self, node: Node) -> Entry {
        self.entries[node as usize]
    }

    pub fn steps(&self, source: Node) -> impl Iterator<Item = Node> + Clone {
        let listed = |step: Node| (step != END).then_some(step);
        let first = listed(self.entry(source).first);
        std::iter::successors(first, move |&step| listed(self.entry(step).sibling))
    }

    /// The steps from `source` that read `input`.
    pub fn answers(&self, source: Node, input: Symbol) -> impl Iterator<Item = Node> + Clone {
        self.steps(source).filter(move |&step| self.entry(step).input == input)
    }

    pub fn find(&self, source: Node, input: Symbol, output: Output) -> Option<Node> {
        self.answers(source, input).find(|&step| self.entry(step).output == output)
    }

    /// How often `input` was sent at `source`.
    pub fn tries(&self, source: Node, input: Symbol) -> u64 {
        self.answers(source, input).map(|step| u64::from(self.entry(step).count)).sum()
    }

    /// Counts a step, and gives the node that it leads to.
    pub fn observe(&mut self, source: Node, input: Symbol, output: Output) -> Node {
        let step = self.find(source, input, output).unwrap_or_else(|| {
            let target = self.entries.len() as Node;
            let sibling = std::mem::replace(&mut self.entries[source as usize].first, target);
            self.entries.push(Entry { input, output, count: 0, target, sibling, first: END });
            target
        });
        self.entries[step as usize].count += 1;
        step
    }
}
