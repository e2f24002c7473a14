//! Taking shapes apart, and putting other parts into them.

use rustc_hash::FxHashSet;

use super::shape::{NOTHING, Shape, ShapeId, Shapes};

impl Shapes {
    /// A shape of the same kind as `id`, with other parts.
    pub fn with_parts(&mut self, id: ShapeId, parts: &[ShapeId]) -> ShapeId {
        match self[id] {
            Shape::Item(item, _) => self.item(item, parts.first().copied().unwrap_or(NOTHING)),
            Shape::List(_) => self.list(parts),
            Shape::Alt(_) => self.alt(parts),
            Shape::Opt(_) => self.optional(parts[0]),
            Shape::Loop(_) => self.looped(parts[0]),
        }
    }

    /// The different shapes in a program, each after its parts.
    pub fn within(&self, program: ShapeId) -> Vec<ShapeId> {
        let mut found = FxHashSet::from_iter([program]);
        let mut open = vec![program];
        while let Some(id) = open.pop() {
            open.extend(self[id].parts().iter().filter(|&&part| found.insert(part)));
        }
        let mut found = Vec::from_iter(found);
        found.sort_unstable();
        found
    }

    /// The shape inside an optional part or a loop, or else the shape itself.
    pub fn core(&self, id: ShapeId) -> ShapeId {
        if let Shape::Opt(inner) | Shape::Loop(inner) = self[id] { inner } else { id }
    }

    /// Another shape in place of the core, as optional or repeated as that is.
    pub fn with_core(&mut self, id: ShapeId, core: ShapeId) -> ShapeId {
        if self.core(id) == id { core } else { self.with_parts(id, &[core]) }
    }

    pub fn is_item(&self, id: ShapeId) -> bool {
        matches!(self[id], Shape::Item(..))
    }

    /// The branches of a choice, or else the shape alone.
    pub fn branches(&self, id: ShapeId) -> Vec<ShapeId> {
        if let Shape::Alt(parts) = &self[id] { parts.clone() } else { vec![id] }
    }

    /// The branches of a choice that may be optional. Skipping it is then the last.
    pub fn ways(&self, id: ShapeId) -> Vec<ShapeId> {
        match self[id] {
            Shape::Opt(inner) => [self.branches(inner), vec![NOTHING]].concat(),
            _ => self.branches(id),
        }
    }

    /// How many items two shapes share.
    pub fn overlap(&self, a: ShapeId, b: ShapeId) -> u32 {
        (self.items(a) & self.items(b)).count_ones()
    }
}
