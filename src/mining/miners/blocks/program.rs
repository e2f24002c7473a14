//! A whole program as one shape, in which each call has its body.

use rustc_hash::FxHashMap;

use super::forest::Forest;
use super::shape::{Shape, ShapeId, Shapes};
use crate::models::grammar::{Block, BlockId, Structure};

pub(super) struct Program {
    pub shapes: Shapes,
    pub root: ShapeId,
}

impl Program {
    /// How deep its blocks are inside each other.
    pub fn nesting(&self) -> usize {
        let mut depths = FxHashMap::default();
        for id in self.shapes.within(self.root) {
            let deepest = self.shapes[id].parts().iter().map(|part| depths[part]).max();
            depths.insert(id, 1 + deepest.unwrap_or(0));
        }
        depths[&self.root]
    }

    pub fn structure(&self, forest: &Forest) -> Structure {
        let mut structure = Structure::default();
        let mut blocks: FxHashMap<ShapeId, BlockId> = FxHashMap::default();
        for id in self.shapes.within(self.root) {
            let parts = Vec::from_iter(self.shapes[id].parts().iter().map(|part| blocks[part]));
            let block = match self.shapes[id] {
                Shape::Item(item, _) => match forest.labels(item) {
                    (open, Some(close)) => {
                        Block::Call { open, body: parts.first().copied(), close }
                    }
                    (label, None) => Block::Event(label),
                },
                Shape::List(_) => Block::List(parts),
                Shape::Alt(_) => Block::Alt(parts),
                Shape::Opt(_) => Block::Opt(parts[0]),
                Shape::Loop(_) => Block::Loop(parts[0]),
            };
            blocks.insert(id, structure.push(block));
        }
        structure
    }
}
