//! A node of the prefix tree.

use std::ops::{Deref, DerefMut};

use crate::models::automata::{StateId, Symbol};

#[derive(Clone, Copy, Debug)]
pub(in crate::mining::miners) struct Branch {
    /// The place of its label, or of its input, in alphabetical order.
    pub key: u32,
    pub symbol: Symbol,
    pub target: StateId,
    /// How many positive traces take it.
    pub traces: u32,
    /// How many branches the node had before it got this one. It settles ties.
    pub turn: u32,
}

/// How many traces end in a node.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::mining::miners) struct Ends {
    pub accepted: u32,
    pub rejected: u32,
}

/// Most nodes have one branch. Keeping that in the node saves an allocation and a cache miss.
#[derive(Debug)]
pub(in crate::mining::miners) enum Branches {
    One(Branch),
    Any(Vec<Branch>),
}

impl Branches {
    #[inline]
    pub fn insert(&mut self, index: usize, branch: Branch) {
        match self {
            Self::Any(branches) if branches.is_empty() => *self = Self::One(branch),
            Self::Any(branches) => branches.insert(index, branch),
            Self::One(old) => {
                *self = Self::Any(if index == 0 { vec![branch, *old] } else { vec![*old, branch] })
            }
        }
    }

    pub fn remove(&mut self, key: u32) {
        match self {
            Self::One(branch) if branch.key == key => *self = Self::Any(Vec::new()),
            Self::One(_) => {}
            Self::Any(branches) => branches.retain(|branch| branch.key != key),
        }
    }
}

impl Deref for Branches {
    type Target = [Branch];

    #[inline]
    fn deref(&self) -> &[Branch] {
        match self {
            Self::One(branch) => std::slice::from_ref(branch),
            Self::Any(branches) => branches,
        }
    }
}

impl DerefMut for Branches {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Branch] {
        match self {
            Self::One(branch) => std::slice::from_mut(branch),
            Self::Any(branches) => branches,
        }
    }
}

#[derive(Debug)]
pub(in crate::mining::miners) struct Node {
    /// Sorted by key.
    pub branches: Branches,
    pub ends: Ends,
    /// The length of its prefix.
    pub depth: u32,
    /// The key of its prefix's last label, or `u32::MAX` at the root.
    pub last_key: u32,
}

impl Node {
    /// The index of the branch with this key, or else where it would go.
    #[inline]
    pub fn find(&self, key: u32) -> Result<usize, usize> {
        self.branches.binary_search_by_key(&key, |branch| branch.key)
    }

    #[inline]
    pub fn branch(&self, key: u32) -> Option<&Branch> {
        self.find(key).ok().map(|index| &self.branches[index])
    }

    /// How often positive traces come here.
    pub fn visits(&self) -> u32 {
        self.ends.accepted + self.branches.iter().map(|branch| branch.traces).sum::<u32>()
    }
}
