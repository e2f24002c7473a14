//! What a fold does to the nodes that stay.

use super::node::Ends;
use crate::models::automata::StateId;

/// One step of a fold, with what it takes to undo it.
pub(super) enum Change {
    Ends(StateId, Ends),
    Traces { node: StateId, key: u32, branch: usize, added: u32 },
    Inserted { node: StateId, key: u32 },
}

/// A part of a node that a fold added traces to.
#[derive(Clone, Copy, Debug)]
pub(in crate::mining::miners) struct Touch {
    pub node: StateId,
    /// The key of a branch, or none for the ends of traces.
    pub key: Option<u32>,
    /// Whether more than a count changed: the node got its first end, or the branch a new target.
    pub is_new: bool,
}

impl Change {
    #[inline]
    pub fn touch(&self) -> Touch {
        match *self {
            Self::Ends(node, before) => {
                Touch { node, key: None, is_new: before.accepted + before.rejected == 0 }
            }
            Self::Traces { node, key, .. } => Touch { node, key: Some(key), is_new: false },
            Self::Inserted { node, key } => Touch { node, key: Some(key), is_new: true },
        }
    }
}
