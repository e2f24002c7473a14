//! Everything that a system has answered, as a prefix tree.

use super::{Machine, Output};
use crate::models::automata::Symbol;

/// An input word that has been tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(u32);

impl Node {
    /// The empty word.
    pub const ROOT: Self = Self(0);
}

/// The root is nobody's child, so its number can end a list.
const END: u32 = 0;
/// Marks `children` as the number of a table.
const TABLE: u32 = 1 << 31;
/// Most nodes have one child. The few that have more than this get a table by input.
const LONGEST_LIST: usize = 3;

#[derive(Clone, Copy, Debug)]
struct Entry {
    parent: u32,
    input: Symbol,
    output: Output,
    children: u32,
    sibling: u32,
}

/// Parents come before their children.
#[derive(Debug)]
pub struct Tree {
    entries: Vec<Entry>,
    /// Each has a child for each input, and then the head of their list.
    tables: Vec<u32>,
    inputs: usize,
    /// Inputs from this one on are hidden from searches.
    pub(super) width: usize,
}

impl Tree {
    pub(super) const MAX_NODES: usize = TABLE as usize - 1;

    pub(super) fn new(inputs: usize) -> Self {
        let root = Entry {
            parent: 0,
            input: Symbol(0),
            output: Output::NONE,
            children: END,
            sibling: END,
        };
        Self { entries: vec![root], tables: Vec::new(), inputs, width: inputs }
    }

    pub fn node_count(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Entry>() * self.entries.len() + 4 * self.tables.len()
    }

    #[inline]
    fn entry(&self, node: Node) -> &Entry {
        &self.entries[node.0 as usize]
    }

    #[inline]
    fn table(&self, node: Node) -> Option<usize> {
        let children = self.entry(node).children;
        (children >= TABLE).then(|| (children - TABLE) as usize * (self.inputs + 1))
    }

    #[inline]
    fn all_children(&self, node: Node) -> impl Iterator<Item = Node> {
        let link = |index: u32| (index != END).then_some(Node(index));
        let head = self
            .table(node)
            .map_or(self.entry(node).children, |table| self.tables[table + self.inputs]);
        std::iter::successors(link(head), move |&child| link(self.entry(child).sibling))
    }

    /// The latest first.
    #[inline]
    pub fn children(&self, node: Node) -> impl Iterator<Item = Node> {
        self.all_children(node).filter(|&child| self.input(child).index() < self.width)
    }

    #[inline]
    pub fn child(&self, node: Node, input: Symbol) -> Option<Node> {
        match self.table(node) {
            Some(table) => Some(Node(self.tables[table + input.index()])).filter(|n| n.0 != END),
            None => self.all_children(node).find(|&child| self.input(child) == input),
        }
    }

    /// The last input of a node other than the root.
    #[inline]
    pub fn input(&self, node: Node) -> Symbol {
        self.entry(node).input
    }

    /// The answer to that input.
    #[inline]
    pub fn output(&self, node: Node) -> Output {
        self.entry(node).output
    }

    /// The node and those above it, without the root.
    #[inline]
    pub fn upwards(&self, node: Node) -> impl Iterator<Item = Node> {
        std::iter::successors(Some(node), |&node| Some(Node(self.entry(node).parent)))
            .take_while(|&node| node != Node::ROOT)
    }

    /// The last `count` answers on the way to a node, last first.
    #[inline]
    pub(super) fn last_outputs(&self, node: Node, count: usize) -> impl Iterator<Item = Output> {
        self.upwards(node).take(count).map(|node| self.output(node))
    }

    /// The nodes from the root's child down to `node`.
    pub fn path(&self, node: Node) -> Vec<Node> {
        let mut path: Vec<_> = self.upwards(node).collect();
        path.reverse();
        path
    }

    pub fn word(&self, node: Node) -> Vec<Symbol> {
        self.path(node).into_iter().map(|node| self.input(node)).collect()
    }

    pub fn outputs(&self, node: Node) -> Vec<Output> {
        self.path(node).into_iter().map(|node| self.output(node)).collect()
    }

    /// The child for `input`, which is added with `output` if it is new.
    pub(super) fn extend(&mut self, parent: Node, input: Symbol, output: Output) -> Node {
        if let Some(child) = self.child(parent, input) {
            return child;
        }
        if self.table(parent).is_none() && self.all_children(parent).count() == LONGEST_LIST {
            self.tabulate(parent);
        }
        let child = self.entries.len() as u32;
        let head = match self.table(parent) {
            Some(table) => {
                self.tables[table + input.index()] = child;
                &mut self.tables[table + self.inputs]
            }
            None => &mut self.entries[parent.0 as usize].children,
        };
        let sibling = std::mem::replace(head, child);
        self.entries.push(Entry { parent: parent.0, input, output, children: END, sibling });
        Node(child)
    }

    fn tabulate(&mut self, node: Node) {
        let mut table = vec![END; self.inputs + 1];
        self.all_children(node).for_each(|child| table[self.input(child).index()] = child.0);
        table[self.inputs] = self.entry(node).children;
        self.entries[node.0 as usize].children = TABLE + (self.tables.len() / table.len()) as u32;
        self.tables.append(&mut table);
    }

    /// Whether some word has been answered differently after the two. `steps` counts the work.
    pub(super) fn are_apart(&self, first: Node, second: Node, steps: &mut usize) -> bool {
        let mut open = Vec::new();
        let mut next = Some((first, second));
        while let Some((first, second)) = next.take().or_else(|| open.pop()) {
            for ours in self.children(first) {
                *steps += 1;
                let Some(theirs) = self.child(second, self.input(ours)) else { continue };
                if self.output(ours) != self.output(theirs) {
                    return true;
                }
                open.extend(next.replace((ours, theirs)));
            }
        }
        false
    }

    /// A shortest word whose last answer here is not the machine's.
    pub(super) fn contradiction(&self, machine: &Machine) -> Option<Node> {
        // The machine's state and the depth, for each node that it agrees with.
        let mut reached = Vec::with_capacity(self.entries.len());
        reached.push((0, 0));
        let lost = (u32::MAX, 0);
        let mut best = None::<(u32, Node)>;
        for (index, entry) in self.entries.iter().enumerate().skip(1) {
            let (state, depth) = reached[entry.parent as usize];
            if state == lost.0 || entry.input.index() >= machine.width() {
                reached.push(lost);
                continue;
            }
            let (target, output) = machine.step(state as usize, entry.input);
            if output != entry.output && best.is_none_or(|(least, _)| depth < least) {
                best = Some((depth, Node(index as u32)));
            }
            reached.push(if output == entry.output { (target as u32, depth + 1) } else { lost });
        }
        best.map(|(_, node)| node)
    }
}
