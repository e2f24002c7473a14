//! The shape of one body, laid out to read runs quickly.

use super::forest::{Item, symbol_of};
use super::shape::{Shape, ShapeId, Shapes};

/// A set of places, as a bit for each.
pub(super) type Set = u128;

pub(super) fn members(mut set: Set) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        place
    })
}

/// One use of an item in the shape.
pub(super) struct Place {
    pub item: Item,
    pub body: ShapeId,
    /// The places that can come just before it.
    pub before: Set,
    /// The index of its node.
    node: u32,
}

/// One use of a part of the shape. Its own parts follow it directly.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub shape: ShapeId,
    /// The places at which it can start.
    pub first: Set,
    /// The places at which it can end.
    pub last: Set,
    /// The index of the first node that is not inside it.
    pub end: usize,
    /// The index of the node that it is directly inside.
    parent: u32,
}

/// Glushkov's automaton of a shape, with the tree that it comes from.
#[derive(Default)]
pub(super) struct Layout {
    pub places: Vec<Place>,
    /// The whole shape comes first.
    pub nodes: Vec<Node>,
    /// The places of each item, in the slot that its number picks. Items may share a slot.
    slots: Vec<Set>,
}

impl Layout {
    /// There is none for a shape with more places than a set can hold.
    pub fn new(shapes: &Shapes, shape: ShapeId) -> Option<Self> {
        let mut layout = Self::default();
        layout.add(shapes, shape, 0)?;
        layout.slots = vec![0; layout.places.len().next_power_of_two()];
        for index in 0..layout.places.len() {
            let slot = layout.slot(layout.places[index].item);
            layout.slots[slot] |= 1 << index;
        }
        Some(layout)
    }

    /// All places that have this item, and perhaps a few others.
    #[inline]
    pub fn places_like(&self, item: Item) -> Set {
        self.slots[self.slot(item)]
    }

    #[inline]
    fn slot(&self, item: Item) -> usize {
        symbol_of(item).index() & (self.slots.len() - 1)
    }

    /// The node directly inside `node` that has the first of some of its places.
    pub fn part_with(&self, node: usize, places: Set) -> Option<usize> {
        let mut part = self.places[members(places).next()?].node as usize;
        while self.nodes[part].parent as usize != node {
            part = self.nodes[part].parent as usize;
        }
        Some(part)
    }

    /// The indices of the nodes directly inside one.
    pub fn parts(&self, node: usize) -> impl Iterator<Item = usize> {
        let inside = move |part: usize| (part < self.nodes[node].end).then_some(part);
        std::iter::successors(inside(node + 1), move |&part| inside(self.nodes[part].end))
    }

    fn connect(&mut self, sources: Set, targets: Set) {
        members(targets).for_each(|target| self.places[target].before |= sources);
    }

    fn add(&mut self, shapes: &Shapes, shape: ShapeId, parent: usize) -> Option<Node> {
        let index = self.nodes.len();
        let mut node = Node { shape, first: 0, last: 0, end: 0, parent: parent as u32 };
        self.nodes.push(node);
        match &shapes[shape] {
            &Shape::Item(item, body) => {
                node.first = Set::checked_shl(1, self.places.len() as u32)?;
                node.last = node.first;
                self.places.push(Place { item, body, before: 0, node: index as u32 });
            }
            Shape::List(steps) => {
                let mut may_be_empty = true;
                for &step in steps {
                    let part = self.add(shapes, step, index)?;
                    self.connect(node.last, part.first);
                    node.first |= if may_be_empty { part.first } else { 0 };
                    node.last = part.last | if shapes.may_be_empty(step) { node.last } else { 0 };
                    may_be_empty &= shapes.may_be_empty(step);
                }
            }
            choice => {
                for &branch in choice.parts() {
                    let part = self.add(shapes, branch, index)?;
                    node.first |= part.first;
                    node.last |= part.last;
                }
                if let Shape::Loop(_) = choice {
                    self.connect(node.last, node.first);
                }
            }
        }
        node.end = self.nodes.len();
        self.nodes[index] = node;
        Some(node)
    }
}
