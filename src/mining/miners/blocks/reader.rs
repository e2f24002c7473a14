//! Whether a program has the traces.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::forest::Forest;
use super::layout::{Layout, Set, members};
use super::shape::{NOTHING, ShapeId, Shapes};

/// Reads bodies with the shapes of many programs, and remembers what those have in common.
pub(super) struct Reader<'a> {
    pub forest: &'a Forest,
    /// The steps of work so far, of about 20 ns each. Those who use the reader add their own.
    pub work: usize,
    /// The number of nodes in `layouts`.
    nodes: usize,
    layouts: FxHashMap<ShapeId, Option<Rc<Layout>>>,
    /// Whether a shape has the body of this number.
    verdicts: FxHashMap<(ShapeId, usize), bool>,
    /// The bodies of the traces. Those that a program lacked come first, as the next may too.
    order: Vec<usize>,
}

impl<'a> Reader<'a> {
    pub fn new(forest: &'a Forest) -> Self {
        let order = forest.traces.iter().map(|&(body, _)| body).collect();
        Self { forest, work: 0, nodes: 0, layouts: <_>::default(), verdicts: <_>::default(), order }
    }

    pub fn bytes(&self) -> usize {
        self.forest.bytes + 100 * self.nodes + 40 * self.verdicts.len()
    }

    pub fn layout(&mut self, shapes: &Shapes, shape: ShapeId) -> Option<Rc<Layout>> {
        let lay_out = || {
            let layout = Layout::new(shapes, shape)?;
            self.work += 2 * layout.nodes.len();
            self.nodes += layout.nodes.len();
            Some(Rc::new(layout))
        };
        self.layouts.entry(shape).or_insert_with(lay_out).clone()
    }

    /// It is false too for a program that is too large to lay out.
    pub fn has_all_traces(&mut self, shapes: &Shapes, program: ShapeId) -> bool {
        let Some(layout) = Layout::new(shapes, program) else { return false };
        self.work += 2 * layout.nodes.len();
        for index in 0..self.order.len() {
            if !self.read(shapes, &layout, self.order[index], |_| {}) {
                self.order[..=index].rotate_right(1);
                return false;
            }
        }
        true
    }

    fn has(&mut self, shapes: &Shapes, shape: ShapeId, body: usize) -> bool {
        let is_empty = self.forest.bodies[body].items.is_empty();
        if is_empty || shape == NOTHING {
            return is_empty && shapes.may_be_empty(shape);
        }
        if let Some(&verdict) = self.verdicts.get(&(shape, body)) {
            return verdict;
        }
        let layout = self.layout(shapes, shape);
        let verdict = layout.is_some_and(|layout| self.read(shapes, &layout, body, |_| {}));
        self.verdicts.insert((shape, body), verdict);
        verdict
    }

    /// Whether a layout has a body. For each item from the last to the first, `note` gets the
    /// places at which it can be so that the rest of the body can follow.
    pub fn read(
        &mut self,
        shapes: &Shapes,
        layout: &Layout,
        body: usize,
        mut note: impl FnMut(Set),
    ) -> bool {
        let body = &self.forest.bodies[body];
        let whole = layout.nodes[0];
        let mut candidates = whole.last;
        let mut fitting = 0;
        for (&item, &inner) in body.items.iter().zip(&body.inner).rev() {
            self.work += 1 + candidates.count_ones() as usize / 4;
            fitting = 0;
            for index in members(std::mem::take(&mut candidates) & layout.places_like(item)) {
                let place = &layout.places[index];
                if place.item == item && self.has(shapes, place.body, inner) {
                    fitting |= 1 << index;
                    candidates |= place.before;
                }
            }
            if fitting == 0 {
                return false;
            }
            note(fitting);
        }
        fitting & whole.first != 0 || (body.items.is_empty() && shapes.may_be_empty(whole.shape))
    }
}
