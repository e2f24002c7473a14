//! Exactly uniform words from an NFA in which a word may have many paths, by rejection.
//!
//! A try follows the bounds on what can come after each prefix, and is kept with the chance that
//! their slack leaves. So each word comes out with the same chance: one in the first bound.
//! Every try also tightens the bounds along its way, which makes later tries likelier to be kept.

use rustc_hash::FxHashMap;

use super::prospects::{Prospect, Prospects, ROUNDING};
use crate::base::budget::{Budget, Exhausted, MEGABYTE};
use crate::base::random::Stream;
use crate::models::automata::{Lengths, Symbol, Weight};

/// So many tries cost about as much as one draw by particles.
const TRIES: usize = 32;
/// Beyond this, no further bounds are remembered.
const MAX_BYTES: usize = 64 * MEGABYTE;
const BYTES_PER_ENTRY: usize = 128;

#[derive(Default)]
pub(super) struct RejectionSampler {
    tightened: FxHashMap<Prospect, Weight>,
    bytes: usize,
}

impl RejectionSampler {
    /// Replaces `word` with a fresh draw, and says whether any try was kept.
    pub fn draw(
        &mut self,
        prospects: &Prospects,
        lengths: Lengths,
        stream: &mut Stream,
        word: &mut Vec<Symbol>,
        budget: &Budget,
    ) -> Result<bool, Exhausted> {
        let starts = prospects.at_start(lengths, stream);
        for _ in 0..TRIES {
            let bounds = Vec::from_iter(starts.iter().map(|start| self.bound(prospects, start)));
            let start = starts[choose(&bounds, stream)].clone();
            let chance_to_keep = self.propose(prospects, start, stream, word, budget)?;
            if stream.chance(chance_to_keep) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Replaces `word` with one try, and gives the chance with which it must be kept.
    fn propose(
        &mut self,
        prospects: &Prospects,
        mut prospect: Prospect,
        stream: &mut Stream,
        word: &mut Vec<Symbol>,
        budget: &Budget,
    ) -> Result<f64, Exhausted> {
        word.clear();
        let mut chance_to_keep = 1.0;
        // Each prospect on the way has the sum of the bounds of the steps that were not taken.
        let mut way = Vec::new();
        while prospect.rest > 0 {
            let mut steps = prospects.after(&prospect, budget)?;
            let mut bounds = Vec::from_iter(steps.iter().map(|it| self.bound(prospects, &it.1)));
            let total: Weight = bounds.iter().copied().sum();
            chance_to_keep *= total.share_of(self.bound(prospects, &prospect)).unwrap_or(0.0);
            let chosen = choose(&bounds, stream);
            bounds.swap_remove(chosen);
            way.push((prospect, bounds.into_iter().sum::<Weight>()));
            let (symbol, next) = steps.swap_remove(chosen);
            word.push(symbol);
            prospect = next;
        }
        let mut of_next = Weight::ONE;
        for (prospect, of_others) in way.into_iter().rev() {
            of_next = self.tighten(prospects, prospect, of_next + of_others, budget);
        }
        Ok(chance_to_keep)
    }

    fn bound(&self, prospects: &Prospects, prospect: &Prospect) -> Weight {
        self.tightened.get(prospect).copied().unwrap_or_else(|| prospects.bound(prospect))
    }

    /// Gives the bound that holds from now on. It is the old one if there is no room for another.
    fn tighten(
        &mut self,
        prospects: &Prospects,
        prospect: Prospect,
        tighter: Weight,
        budget: &Budget,
    ) -> Weight {
        if let Some(remembered) = self.tightened.get_mut(&prospect) {
            *remembered = tighter;
            return tighter;
        }
        let old = prospects.bound(&prospect);
        let bytes = self.bytes + BYTES_PER_ENTRY + size_of_val(&prospect.states[..]);
        let is_gain = tighter < old.times(1.0 - ROUNDING);
        if !is_gain || bytes > MAX_BYTES || budget.hold(bytes).is_err() {
            return old;
        }
        self.bytes = bytes;
        self.tightened.insert(prospect, tighter);
        tighter
    }
}

/// An index, with a chance in proportion to its bound.
fn choose(bounds: &[Weight], stream: &mut Stream) -> usize {
    let total = bounds.iter().copied().sum();
    stream.weighted(bounds.iter().map(|bound| bound.share_of(total).unwrap_or(0.0)))
}
