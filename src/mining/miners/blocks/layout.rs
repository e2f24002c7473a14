//! The shape of one body, laid out to read runs quickly.

use super::forest::Item;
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
}

/// Glushkov's automaton of a shape, with the tree that it comes from.
#[derive(Default)]
pub(super) struct Layout {
    pub places: Vec<Place>,
    /// The whole shape comes first.
    pub nodes: Vec<Node>,
}

impl Layout {
    /// There is none for a shape with more places than a set can hold.
    pub fn new(shapes: &Shapes, shape: ShapeId) -> Option<Self> {
        let mut layout = Self::default();
        layout.add(shapes, shape)?;
        Some(layout)
    }

    /// The indices of the nodes directly inside one.
    pub fn parts(&self, node: usize) -> impl Iterator<Item = usize> {
        let inside = move |part: usize| (part < self.nodes[node].end).then_some(part);
        std::iter::successors(inside(node + 1), move |&part| inside(self.nodes[part].end))
    }

    fn connect(&mut self, sources: Set, targets: Set) {
        members(targets).for_each(|target| self.places[target].before |= sources);
    }

    fn add(&mut self, shapes: &Shapes, shape: ShapeId) -> Option<Node> {
        let index = self.nodes.len();
        let mut node = Node { shape, first: 0, last: 0, end: 0 };
        self.nodes.push(node);
        match &shapes[shape] {
            &Shape::Item(item, body) => {
                node.first = Set::checked_shl(1, self.places.len() as u32)?;
                node.last = node.first;
                self.places.push(Place { item, body, before: 0 });
            }
            Shape::List(steps) => {
                let mut may_be_empty = true;
                for &step in steps {
                    let part = self.add(shapes, step)?;
                    self.connect(node.last, part.first);
                    node.first |= if may_be_empty { part.first } else { 0 };
                    node.last = part.last | if shapes.may_be_empty(step) { node.last } else { 0 };
                    may_be_empty &= shapes.may_be_empty(step);
                }
            }
            choice => {
                for &branch in choice.parts() {
                    let part = self.add(shapes, branch)?;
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
