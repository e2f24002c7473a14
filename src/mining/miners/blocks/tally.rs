//! How often each part of a shape runs, when it makes some bodies.

use super::layout::{Layout, Node, Set};
use super::reader::Reader;
use super::shape::{Shape, ShapeId, Shapes};

/// Numbers of bodies in the forest, each with how often it came.
pub(super) type Bodies = Vec<(usize, u32)>;

/// The counts of one node of a layout.
#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    /// How often it ran.
    pub runs: u32,
    /// How often an optional part or a loop chose not to run what is inside it.
    pub skips: u32,
    /// Whether it was ever skipped only because the same block had just been.
    pub is_shadowed: bool,
    /// How many rounds of a loop were not the first.
    pub repeats: u32,
    /// How often a branch directly inside a loop followed itself.
    pub stays: u32,
}

/// Calls `visit` for the program and for each use of a call whose body has a choice, with the
/// layout, the bodies that ran there and the counts of its nodes. It stops with `None` at a shape
/// that is too large to lay out. The program must have all the traces.
pub(super) fn for_each_body(
    reader: &mut Reader,
    shapes: &Shapes,
    program: ShapeId,
    mut visit: impl FnMut(&mut Reader, &Layout, &Bodies, &[Counts]),
) -> Option<()> {
    let mut waiting = vec![(program, reader.forest.traces.clone())];
    while let Some((shape, bodies)) = waiting.pop() {
        let layout = reader.layout(shapes, shape)?;
        let bodies = distinct(bodies);
        let Tally { counts, called } = Tally::new(reader, shapes, &layout, &bodies);
        visit(reader, &layout, &bodies, &counts);
        let calls = layout.places.iter().map(|place| place.body).zip(called);
        waiting.extend(calls.filter(|(_, bodies)| !bodies.is_empty()));
    }
    Some(())
}

fn distinct(mut bodies: Bodies) -> Bodies {
    bodies.sort_unstable();
    let total = |same: &[(usize, u32)]| (same[0].0, same.iter().map(|&(_, weight)| weight).sum());
    bodies.chunk_by(|a, b| a.0 == b.0).map(total).collect()
}

struct Tally {
    /// It has an entry for each node.
    counts: Vec<Counts>,
    /// For each place whose body has a choice, the bodies that ran there.
    called: Vec<Bodies>,
}

impl Tally {
    /// The layout must have all the bodies. Where it has several ways to one, the earliest counts.
    fn new(reader: &mut Reader, shapes: &Shapes, layout: &Layout, bodies: &Bodies) -> Self {
        let tally = Self {
            counts: vec![Counts::default(); layout.nodes.len()],
            called: vec![Vec::new(); layout.places.len()],
        };
        let mut walk = Walk {
            shapes,
            layout,
            tally,
            ahead: Vec::new(),
            declined: Vec::new(),
            inner: &[],
            weight: 0,
        };
        for &(body, weight) in bodies {
            walk.weight = weight;
            walk.inner = &reader.forest.bodies[body].inner;
            walk.declined.clear();
            reader.read(shapes, layout, body, |places| walk.ahead.push(places));
            reader.work += 2 * walk.inner.len();
            walk.enter(0);
        }
        walk.tally
    }
}

/// Follows one body after another through a layout.
struct Walk<'a> {
    shapes: &'a Shapes,
    layout: &'a Layout,
    tally: Tally,
    /// The places at which each remaining item can be. The next item is the last.
    ahead: Vec<Set>,
    /// The blocks that did not start with the next item. To skip one of them again is no choice,
    /// since the earliest way would have run it the first time.
    declined: Vec<ShapeId>,
    /// For each item of the present body, the number of its own body.
    inner: &'a [usize],
    /// How often the present body came.
    weight: u32,
}

impl Walk<'_> {
    fn can_start(&self, node: usize) -> bool {
        self.ahead.last().is_some_and(|places| places & self.layout.nodes[node].first != 0)
    }

    /// The first branch that can start, if the node is a choice.
    fn starting_branch(&self, node: usize) -> Option<usize> {
        let Node { shape, first, .. } = self.layout.nodes[node];
        let Shape::Alt(_) = self.shapes[shape] else { return None };
        self.layout.part_with(node, self.ahead.last()? & first)
    }

    fn enter(&mut self, node: usize) {
        let layout = self.layout;
        self.tally.counts[node].runs += self.weight;
        match self.shapes[layout.nodes[node].shape] {
            Shape::Item(_, body) => {
                if !self.shapes.is_fixed(body) {
                    let place = layout.nodes[node].first.trailing_zeros() as usize;
                    let inner = self.inner[self.inner.len() - self.ahead.len()];
                    self.tally.called[place].push((inner, self.weight));
                }
                self.ahead.pop();
                self.declined.clear();
            }
            Shape::List(_) => layout.parts(node).for_each(|step| self.enter(step)),
            Shape::Alt(_) => {
                let may_be_empty =
                    |&part: &usize| self.shapes.may_be_empty(layout.nodes[part].shape);
                let empty_part = || layout.parts(node).find(may_be_empty);
                if let Some(branch) = self.starting_branch(node).or_else(empty_part) {
                    self.enter(branch);
                }
            }
            Shape::Opt(inner) | Shape::Loop(inner) if !self.can_start(node) => {
                if self.declined.contains(&inner) {
                    self.tally.counts[node].is_shadowed = true;
                } else {
                    self.tally.counts[node].skips += self.weight;
                    self.declined.push(inner);
                }
            }
            Shape::Opt(_) => self.enter(node + 1),
            Shape::Loop(inner) => {
                self.go_round(node);
                self.declined.push(inner);
            }
        }
    }

    fn go_round(&mut self, node: usize) {
        let body = node + 1;
        let mut branch = self.starting_branch(body);
        self.enter(body);
        while self.can_start(body) {
            self.tally.counts[node].repeats += self.weight;
            let last = std::mem::replace(&mut branch, self.starting_branch(body));
            if let Some(same) = branch.filter(|_| branch == last) {
                self.tally.counts[same].stays += self.weight;
            }
            self.enter(body);
        }
    }
}
