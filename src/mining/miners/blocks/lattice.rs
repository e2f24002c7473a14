//! All the ways in which a shape can make some bodies, as a graph of its choices.

use std::ops::Range;

use super::layout::{Layout, Set};
use super::reader::Reader;
use super::shape::{Shape, ShapeId, Shapes};
use super::tally::Bodies;

/// The most items of a body times nodes of a layout, since building may recurse through them all.
const MAX_CELLS: usize = 2000;

/// What can happen to a node of a layout.
#[derive(Clone, Copy)]
pub(super) enum Way {
    /// A choice takes this branch.
    Chosen,
    /// An optional part or a loop does not run.
    Skipped,
    /// An optional part runs, or a loop starts.
    Entered,
    /// A loop goes round again.
    Repeated,
    /// A loop ends after a round.
    Left,
}

pub(super) const WAYS: usize = 5;

pub(super) struct Edge {
    pub node: usize,
    pub way: Way,
    /// The fork that comes next.
    pub target: usize,
}

/// The fork at which every reading ends. It has no edges.
const END: usize = 0;

pub(super) struct Lattice {
    /// The edges of each fork. They lead to earlier forks, and none to a dead end.
    pub forks: Vec<Range<usize>>,
    pub edges: Vec<Edge>,
    /// The first fork of each body, and how often the body came.
    pub starts: Vec<(usize, u32)>,
}

impl Lattice {
    /// There is none if each body has only one reading, or one is too long. There is none either if
    /// two readings give a call different bodies, since their chances depend on more than the layout.
    pub fn new(
        reader: &mut Reader,
        shapes: &Shapes,
        layout: &Layout,
        bodies: &Bodies,
    ) -> Option<Self> {
        if !may_be_ambiguous(shapes, layout) {
            return None;
        }
        let mut builder = Builder::new(shapes, layout);
        for &(body, weight) in bodies {
            let start = builder.add_body(reader, body)?;
            builder.lattice.starts.push((start, weight));
        }
        Some(builder.lattice).filter(|lattice| lattice.forks.iter().any(|edges| edges.len() > 1))
    }
}

/// That takes an item with two places, or a choice with two branches that may be empty.
fn may_be_ambiguous(shapes: &Shapes, layout: &Layout) -> bool {
    let mut items = Vec::from_iter(layout.places.iter().map(|place| (place.item, place.body)));
    items.sort_unstable();
    let has_two_empty_branches = |shape: ShapeId| match &shapes[shape] {
        Shape::Alt(branches) => branches.iter().filter(|&&it| shapes.may_be_empty(it)).count() > 1,
        _ => false,
    };
    items.windows(2).any(|pair| pair[0] == pair[1])
        || layout.nodes.iter().any(|node| has_two_empty_branches(node.shape))
}

/// Its walks take a node and the number of items that are left, and give the next fork. They give
/// `None` at a dead end.
struct Builder<'a> {
    shapes: &'a Shapes,
    layout: &'a Layout,
    lattice: Lattice,
    /// The node that each node is directly inside.
    parents: Vec<usize>,
    /// The places at which each item of the present body can be, from the last item to the first.
    ahead: Vec<Set>,
    /// The shape that each of those items was first read as.
    read_as: Vec<Option<ShapeId>>,
    /// Whether an item was also read as another shape.
    has_clash: bool,
    /// The results of [`Self::fork`] for the present body, before a round and after one.
    known: Vec<[Option<Option<u32>>; 2]>,
}

impl<'a> Builder<'a> {
    fn new(shapes: &'a Shapes, layout: &'a Layout) -> Self {
        let mut parents = vec![0; layout.nodes.len()];
        for node in 0..layout.nodes.len() {
            layout.parts(node).for_each(|part| parents[part] = node);
        }
        let forks = vec![Range::default()];
        Self {
            shapes,
            layout,
            lattice: Lattice { forks, edges: Vec::new(), starts: Vec::new() },
            parents,
            ahead: Vec::new(),
            read_as: Vec::new(),
            has_clash: false,
            known: Vec::new(),
        }
    }

    fn add_body(&mut self, reader: &mut Reader, body: usize) -> Option<usize> {
        let items = reader.forest.bodies[body].items.len();
        let cells = (items + 1) * self.layout.nodes.len();
        if cells > MAX_CELLS {
            return None;
        }
        self.ahead.clear();
        reader.read(self.shapes, self.layout, body, |places| self.ahead.push(places));
        self.read_as = vec![None; items];
        self.known = vec![[None; 2]; cells];
        let edges_before = self.lattice.edges.len();
        let start = self.enter(0, items);
        reader.work += items + self.lattice.edges.len() - edges_before;
        start.filter(|_| !self.has_clash)
    }

    fn enter(&mut self, node: usize, left: usize) -> Option<usize> {
        let shape = self.layout.nodes[node].shape;
        let can_start = left > 0 && self.ahead[left - 1] & self.layout.nodes[node].first != 0;
        match self.shapes[shape] {
            _ if !can_start && !self.shapes.may_be_empty(shape) => None,
            Shape::Item(..) => {
                self.has_clash |= *self.read_as[left - 1].get_or_insert(shape) != shape;
                self.leave(node, left - 1)
            }
            Shape::List(ref steps) if steps.is_empty() => self.leave(node, left),
            Shape::List(_) => self.enter(node + 1, left),
            Shape::Alt(_) | Shape::Opt(_) | Shape::Loop(_) => self.fork(node, left, false),
        }
    }

    fn leave(&mut self, node: usize, left: usize) -> Option<usize> {
        if node == 0 {
            return (left == 0).then_some(END);
        }
        let parent = self.parents[node];
        let next = self.layout.nodes[node].end;
        match self.shapes[self.layout.nodes[parent].shape] {
            Shape::List(_) if next < self.layout.nodes[parent].end => self.enter(next, left),
            // The body of a loop is never empty, so this comes back with fewer items left.
            Shape::Loop(_) => self.fork(parent, left, true),
            _ => self.leave(parent, left),
        }
    }

    fn fork(&mut self, node: usize, left: usize, has_run: bool) -> Option<usize> {
        let layout = self.layout;
        let cell = left * layout.nodes.len() + node;
        if let Some(fork) = self.known[cell][usize::from(has_run)] {
            return fork.map(|fork| fork as usize);
        }
        let mut edges = Vec::new();
        let mut add = |node, way, target: Option<usize>| {
            edges.extend(target.map(|target| Edge { node, way, target }));
        };
        if let Shape::Alt(_) = self.shapes[layout.nodes[node].shape] {
            layout.parts(node).for_each(|part| add(part, Way::Chosen, self.enter(part, left)));
        } else {
            add(
                node,
                if has_run { Way::Repeated } else { Way::Entered },
                self.enter(node + 1, left),
            );
            add(node, if has_run { Way::Left } else { Way::Skipped }, self.leave(node, left));
        }
        let fork = (!edges.is_empty()).then(|| {
            let first = self.lattice.edges.len();
            self.lattice.edges.extend(edges);
            self.lattice.forks.push(first..self.lattice.edges.len());
            self.lattice.forks.len() - 1
        });
        self.known[cell][usize::from(has_run)] = Some(fork.map(|fork| fork as u32));
        fork
    }
}
