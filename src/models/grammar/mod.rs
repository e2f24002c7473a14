//! The block grammar, in which programs are generated and the `blocks` miner states its models.

mod automaton;
mod parser;
mod pseudocode;
#[cfg(test)]
mod tests;
mod tokens;

use std::ops::Range;

pub use automaton::{to_minimal_dfa, to_nfa};
pub use parser::Written;
pub use pseudocode::{Line, lines, pseudocode};
pub use tokens::{parse_trace, spell_trace};

use crate::models::automata::Symbol;

/// The most blocks of a program, with its reused blocks written out.
pub(crate) const MAX_BLOCKS: usize = 50_000;
/// Walks over a program recurse, and reuse can nest deeply in few lines.
const MAX_NESTING: usize = 200;

/// A block's number in its program. A reused block has one number and several parents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlockId(pub(crate) u32);

impl BlockId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A part of a program.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Block {
    /// Runs each child in turn.
    List(Vec<BlockId>),
    /// Runs one child.
    Alt(Vec<BlockId>),
    /// Runs its child or skips it.
    Opt(BlockId),
    /// Runs its child zero or more times.
    Loop(BlockId),
    /// Emits `open`, runs its body, and emits `close`.
    Call { open: Symbol, body: Option<BlockId>, close: Symbol },
    /// As a call, which opens with any one of some symbols: one for each value of its argument.
    CallWith { opens: Range<u32>, body: Option<BlockId>, close: Symbol },
    /// Emits a label that is neither a call nor a return.
    Event(Symbol),
}

impl Block {
    pub fn children(&self) -> &[BlockId] {
        match self {
            Self::List(children) | Self::Alt(children) => children,
            Self::Opt(child) | Self::Loop(child) => std::slice::from_ref(child),
            Self::Call { body, .. } | Self::CallWith { body, .. } => body.as_slice(),
            Self::Event(_) => &[],
        }
    }
}

/// The size and nesting of a block, with reused blocks written out.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    size: usize,
    nesting: usize,
}

impl Extent {
    /// `earlier` has the extent of each block before it.
    pub fn of(block: &Block, earlier: &[Self]) -> Self {
        let children = block.children().iter().map(|child| earlier[child.index()]);
        children.fold(Self { size: 1, nesting: 1 }, |whole, child| Self {
            size: whole.size + child.size,
            nesting: whole.nesting.max(child.nesting + 1),
        })
    }

    pub fn is_allowed(self) -> bool {
        self.size <= MAX_BLOCKS && self.nesting <= MAX_NESTING
    }
}

/// Blocks, each after its children, so the last is the root.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Structure {
    pub(crate) blocks: Vec<Block>,
    pub(crate) symbols: usize,
}

impl Structure {
    pub fn root(&self) -> BlockId {
        BlockId(self.blocks.len() as u32 - 1)
    }

    pub fn block(&self, id: BlockId) -> &Block {
        &self.blocks[id.index()]
    }

    pub(crate) fn push(&mut self, block: Block) -> BlockId {
        self.blocks.push(block);
        self.root()
    }

    /// How often each block is a child of one that can run.
    pub fn uses(&self) -> Vec<usize> {
        let mut uses = vec![0; self.blocks.len()];
        for (index, block) in self.blocks.iter().enumerate().rev() {
            if uses[index] > 0 || index == self.root().index() {
                block.children().iter().for_each(|child| uses[child.index()] += 1);
            }
        }
        uses
    }

    /// The lengths of the shortest and the longest trace. A loop makes the latter `usize::MAX`.
    pub fn length_range(&self) -> (usize, usize) {
        self.lengths_within(None)
    }

    /// The same, if no loop goes round more than `rounds` times.
    pub(crate) fn lengths_within(&self, rounds: Option<usize>) -> (usize, usize) {
        let mut ranges: Vec<(usize, usize)> = Vec::with_capacity(self.blocks.len());
        for block in &self.blocks {
            let children = block.children().iter().map(|child| ranges[child.index()]);
            let add = |a: (usize, usize), b: (usize, usize)| (a.0 + b.0, a.1.saturating_add(b.1));
            let either = |a: (usize, usize), b: (usize, usize)| (a.0.min(b.0), a.1.max(b.1));
            ranges.push(match block {
                Block::List(_) => children.fold((0, 0), add),
                Block::Call { .. } | Block::CallWith { .. } => children.fold((2, 2), add),
                Block::Alt(_) => children.fold((usize::MAX, 0), either),
                Block::Opt(_) => children.fold((0, 0), either),
                Block::Loop(child) => {
                    (0, rounds.map_or(usize::MAX, |it| it.saturating_mul(ranges[child.index()].1)))
                }
                Block::Event(_) => (1, 1),
            });
        }
        ranges[self.root().index()]
    }
}
