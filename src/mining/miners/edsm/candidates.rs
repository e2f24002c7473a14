//! What is known about the merges of one blue state.
//!
//! A merge that contradicts the traces does so after any other merge too. The evidence for one that
//! does not stays the same until another merge alters a part of the tree that its fold touches.
//! So few folds are tried again.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use crate::base::budget::Exhausted;
use crate::mining::miners::merging::{Blue, Merger, Touch};
use crate::models::automata::StateId;

/// After a merge that alters more parts, it is quicker to try every fold again than to ask which.
const MAX_ALTERED_PARTS: usize = 16;

const FILTER_BITS: usize = 512;

/// A branch of a node or its ends, as the numbers of three bits in a filter.
#[derive(Clone, Copy)]
struct Part([usize; 3]);

impl Part {
    #[inline]
    fn of(Touch { node, key, .. }: Touch) -> Self {
        /// An odd number whose bits have no pattern, so that a product with it mixes well.
        const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
        let part = u64::from(node.0) << 32 | u64::from(key.unwrap_or(u32::MAX));
        let mixed = part.wrapping_mul(MIXER);
        let hash = (mixed ^ mixed >> 32).wrapping_mul(MIXER);
        Self([hash >> 52, hash >> 40, hash >> 28].map(|bits| bits as usize % FILTER_BITS))
    }
}

/// A set of parts, as a Bloom filter: it may seem to have parts that it lacks.
#[derive(Clone, Copy, Default)]
struct Parts([u64; FILTER_BITS / 64]);

impl Parts {
    #[inline]
    fn insert(&mut self, part: Part) {
        part.0.iter().for_each(|bit| self.0[bit / 64] |= 1 << (bit % 64));
    }

    #[inline]
    fn may_have(&self, part: &Part) -> bool {
        part.0.iter().fold(1, |all, bit| all & self.0[bit / 64] >> (bit % 64)) == 1
    }
}

/// What a merge did to the tree.
pub(super) struct Alteration {
    nodes: FxHashSet<StateId>,
    /// Each part that is new. Counts have no bearing on evidence.
    parts: Vec<Part>,
}

impl Alteration {
    pub fn new(touches: impl Iterator<Item = Touch> + Clone) -> Self {
        Self {
            nodes: touches.clone().map(|touch| touch.node).collect(),
            parts: touches.filter(|touch| touch.is_new).map(Part::of).collect(),
        }
    }
}

/// A merge that is not ruled out.
#[derive(Clone, Copy)]
struct Candidate {
    red: StateId,
    /// There is none until the fold has been tried on the present tree.
    evidence: Option<u32>,
    touched: Parts,
}

impl Candidate {
    fn untried(red: StateId) -> Self {
        Self { red, evidence: None, touched: Parts::default() }
    }

    /// Brings its evidence up to date, and says whether it agrees with the traces.
    fn is_possible(&mut self, merger: &mut Merger, blue: Blue) -> Result<bool, Exhausted> {
        if self.evidence.is_none() {
            self.touched = Parts::default();
            let note = |touch| self.touched.insert(Part::of(touch));
            self.evidence = merger.evidence(self.red, blue, note)?;
        }
        Ok(self.evidence.is_some())
    }
}

#[derive(Default)]
pub(super) struct Candidates {
    /// How many red states have been considered.
    considered: usize,
    /// They are in the order of their red states.
    open: Vec<Candidate>,
    /// The most evidence and the first red state with it, if that is up to date.
    best: Option<(u32, StateId)>,
}

impl Candidates {
    pub fn len(&self) -> usize {
        self.open.len()
    }

    pub fn bytes(&self) -> usize {
        size_of::<(Blue, Self)>() + size_of_val(&self.open[..])
    }

    /// Whether the blue state can be folded into some red one.
    pub fn has_any(&mut self, merger: &mut Merger, blue: Blue) -> Result<bool, Exhausted> {
        self.try_until(1, merger, blue)?;
        Ok(!self.open.is_empty())
    }

    /// The most evidence for any merge, and the first red state that gives it.
    pub fn best(
        &mut self,
        merger: &mut Merger,
        blue: Blue,
    ) -> Result<Option<(u32, StateId)>, Exhausted> {
        if self.best.is_none() || self.considered < merger.red().len() {
            self.try_until(usize::MAX, merger, blue)?;
            let merges = self.open.iter().filter_map(|it| Some((it.evidence?, it.red)));
            self.best = merges.min_by_key(|&(evidence, _)| Reverse(evidence));
        }
        Ok(self.best)
    }

    /// Forgets the evidence that the merge of another blue state may have changed.
    pub fn forget(&mut self, alteration: &Alteration, blue: Blue) {
        // A fold reaches the tree below a blue state only through that state.
        let is_all_stale =
            alteration.nodes.contains(&blue.node) || alteration.parts.len() > MAX_ALTERED_PARTS;
        for candidate in &mut self.open {
            if is_all_stale || alteration.parts.iter().any(|it| candidate.touched.may_have(it)) {
                candidate.evidence = None;
                self.best = None;
            }
        }
    }

    /// Drops impossible merges from the front, until it has found so many possible ones.
    fn try_until(
        &mut self,
        wanted: usize,
        merger: &mut Merger,
        blue: Blue,
    ) -> Result<(), Exhausted> {
        let mut kept = 0;
        let mut next = 0;
        while next < self.open.len() && kept < wanted {
            if self.open[next].is_possible(merger, blue)? {
                if kept < next {
                    self.open[kept] = self.open[next];
                }
                kept += 1;
            }
            next += 1;
        }
        self.open.drain(kept..next);
        while self.considered < merger.red().len() && self.open.len() < wanted {
            let mut candidate = Candidate::untried(merger.red()[self.considered]);
            self.considered += 1;
            if candidate.is_possible(merger, blue)? {
                self.open.push(candidate);
                self.best = None;
            }
        }
        Ok(())
    }
}
