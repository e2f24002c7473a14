//! Folding a part of the tree into a draft, so that the draft stays deterministic.
//!
//! With `CAN_UNDO`, each change is noted first. A restart needs no such notes, and is faster without.

use super::super::tree::{NO_NODE, Node};
use super::{Conflict, Draft, Place, Undo};

impl Draft<'_> {
    /// Adds the traces below `node` to those from `state` on.
    pub(super) fn fold<const CAN_UNDO: bool>(
        &mut self,
        state: u32,
        node: u32,
    ) -> Result<(), Conflict> {
        self.pending.clear();
        self.pending.push((Place::State(state), node));
        while let Some((place, node)) = self.pending.pop() {
            self.steps += 1;
            match place {
                Place::State(state) => self.fold_into_state::<CAN_UNDO>(state, node)?,
                Place::Node(host) => self.fold_into_node::<CAN_UNDO>(host, node)?,
                Place::Nowhere => unreachable!("a node that meets nothing is adopted"),
            }
        }
        Ok(())
    }

    #[inline]
    fn fold_into_state<const CAN_UNDO: bool>(
        &mut self,
        state: u32,
        node: u32,
    ) -> Result<(), Conflict> {
        let Node { tally, first_child: mut child, .. } = self.nodes[node as usize];
        let mut shared_labels = 0;
        while child != NO_NODE {
            let Node { label, count, next_sibling, .. } = self.nodes[child as usize];
            let number = self.slot_number(state, label);
            let slot = &mut self.slots[number];
            if CAN_UNDO {
                self.undo.push(Undo::Slot(number, *slot));
            }
            shared_labels += u32::from(count > 0 && slot.count > 0);
            if count > 0 && slot.count == 0 && !matches!(slot.place, Place::State(_)) {
                self.open.push(number);
            }
            slot.count += count;
            if slot.place == Place::Nowhere {
                slot.place = Place::Node(child);
                self.filled.push(number);
            } else {
                self.pending.push((slot.place, child));
            }
            child = next_sibling;
        }
        let own = &mut self.states[state as usize];
        if CAN_UNDO {
            self.undo.push(Undo::State(state, *own));
        }
        *own = own.joined(tally, shared_labels).ok_or(Conflict)?;
        Ok(())
    }

    #[inline]
    fn fold_into_node<const CAN_UNDO: bool>(
        &mut self,
        host: u32,
        node: u32,
    ) -> Result<(), Conflict> {
        let Node { tally, first_child: mut child, .. } = self.nodes[node as usize];
        let mut shared_labels = 0;
        let (mut elder, mut own) = (NO_NODE, self.nodes[host as usize].first_child);
        while child != NO_NODE {
            let Node { label, count, next_sibling, .. } = self.nodes[child as usize];
            while own != NO_NODE && self.nodes[own as usize].label < label {
                self.steps += 1;
                (elder, own) = (own, self.nodes[own as usize].next_sibling);
            }
            if own != NO_NODE && self.nodes[own as usize].label == label {
                let twin = self.change::<CAN_UNDO>(own);
                shared_labels += u32::from(count > 0 && twin.count > 0);
                twin.count += count;
                self.pending.push((Place::Node(own), child));
            } else {
                self.change::<CAN_UNDO>(child).next_sibling = own;
                match elder {
                    NO_NODE => self.change::<CAN_UNDO>(host).first_child = child,
                    _ => self.change::<CAN_UNDO>(elder).next_sibling = child,
                }
                elder = child;
            }
            child = next_sibling;
        }
        let host = self.change::<CAN_UNDO>(host);
        host.tally = host.tally.joined(tally, shared_labels).ok_or(Conflict)?;
        Ok(())
    }

    #[inline]
    fn change<const CAN_UNDO: bool>(&mut self, number: u32) -> &mut Node {
        let node = &mut self.nodes[number as usize];
        if CAN_UNDO {
            self.undo.push(Undo::Node(number, *node));
        }
        node
    }
}
