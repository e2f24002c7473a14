//! Which names may bound each other, because a chain of comparisons leads from one to the other.

use std::collections::BTreeMap;

use super::shapes::{Node, Shape, Shapes};
use crate::formal::logic::Slot;

#[derive(Default)]
pub(super) struct Ties {
    groups: Shapes,
    nodes: BTreeMap<Slot, Node>,
}

impl Ties {
    /// It is the same for names that are tied, once all ties are made.
    pub fn group(&mut self, slot: Slot) -> Node {
        let node = *self.nodes.entry(slot).or_insert_with(|| self.groups.add(Shape::Unknown));
        self.groups.class(node)
    }

    pub fn tie(&mut self, slots: &[Slot]) {
        for pair in slots.windows(2) {
            let ours = self.group(pair[0]);
            let theirs = self.group(pair[1]);
            self.groups.join(ours, theirs);
        }
    }
}
