//! Which words an instance keeps a checkpoint after.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use crate::learning::Output;
use crate::models::automata::Symbol;

const MAX_SLOTS: usize = 1000;
/// Saving costs too, and most words are walked only once or twice.
const WALKS_BEFORE_SAVING: u8 = 3;
/// The counts of walks are forgotten when there are this many.
const MAX_COUNTED: usize = 1 << 16;

pub(super) struct Checkpoint {
    pub slot: usize,
    pub outputs: Vec<Output>,
    last_use: u64,
}

pub(super) struct Checkpoints {
    slots: usize,
    saved: FxHashMap<Vec<Symbol>, Checkpoint>,
    /// The slots of checkpoints that were forgotten.
    freed: Vec<usize>,
    /// The walks of each word are counted by its hash. A collision only saves a word early.
    walks: FxHashMap<u64, u8>,
    clock: u64,
}

impl Checkpoints {
    pub fn new(slots: usize) -> Self {
        let (saved, walks) = Default::default();
        Self { slots: slots.min(MAX_SLOTS), saved, freed: Vec::new(), walks, clock: 0 }
    }

    /// The checkpoint of the longest prefix of `word` that has one.
    pub fn nearest(&mut self, word: &[Symbol]) -> Option<&Checkpoint> {
        let mut prefixes = (1..=word.len()).rev().map(|length| &word[..length]);
        let checkpoint = self.saved.get_mut(prefixes.find(|&p| self.saved.contains_key(p))?)?;
        self.clock += 1;
        checkpoint.last_use = self.clock;
        Some(checkpoint)
    }

    /// Notes a walk along `word`. Gives the length of its longest prefix that is worth saving.
    pub fn note_walk(&mut self, word: &[Symbol]) -> Option<usize> {
        if self.slots == 0 {
            return None;
        } else if self.walks.len() >= MAX_COUNTED {
            self.walks.clear();
        }
        let mut hasher = FxHasher::default();
        let mut longest = None;
        for (length, input) in (1..).zip(word) {
            (length, input).hash(&mut hasher);
            let walks = self.walks.entry(hasher.finish()).or_default();
            *walks = walks.saturating_add(1);
            if *walks >= WALKS_BEFORE_SAVING {
                longest = Some(length);
            }
        }
        longest
    }

    /// Drops those of `word` and its prefixes.
    pub fn forget(&mut self, word: &[Symbol]) {
        let forgotten = (1..=word.len()).filter_map(|length| self.saved.remove(&word[..length]));
        self.freed.extend(forgotten.map(|checkpoint| checkpoint.slot));
    }

    /// The slot for a word that has none: a free one, or the one that was used least lately.
    pub fn add(&mut self, word: &[Symbol], outputs: &[Output]) -> usize {
        let mut slot = self.freed.pop().unwrap_or(self.saved.len());
        if slot == self.slots
            && let Some(oldest) = self.saved.values().min_by_key(|saved| saved.last_use)
        {
            slot = oldest.slot;
            self.saved.retain(|_, saved| saved.slot != slot);
        }
        self.clock += 1;
        let checkpoint = Checkpoint { slot, outputs: outputs.to_vec(), last_use: self.clock };
        self.saved.insert(word.to_vec(), checkpoint);
        slot
    }
}
