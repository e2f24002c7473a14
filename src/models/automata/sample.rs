//! Drawing accepted words uniformly.

use super::{Dfa, SuffixCounts, Symbol, Weight};
use crate::base::budget::{Budget, Exhausted};
use crate::base::random::Stream;

/// How the length of a drawn word is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lengths {
    /// Each length that has a word is equally likely.
    Even,
    /// In proportion to its number of words, so that each word is equally likely.
    ByCount,
}

/// Draws words of a DFA up to a length. Words of one length are equally likely.
#[derive(Debug)]
pub struct WordSampler<'a> {
    dfa: &'a Dfa,
    counts: SuffixCounts,
    feasible: Vec<(usize, Weight)>,
    total: Weight,
}

impl<'a> WordSampler<'a> {
    /// `None` if the DFA has no word within the bound.
    pub fn new(
        dfa: &'a Dfa,
        max_length: usize,
        budget: &Budget,
    ) -> Result<Option<Self>, Exhausted> {
        let counts = SuffixCounts::new(dfa, max_length, budget)?;
        let feasible = counts.feasible_lengths(dfa.initial());
        Ok((!feasible.is_empty()).then(|| Self {
            dfa,
            counts,
            total: feasible.iter().map(|&(_, count)| count).sum(),
            feasible,
        }))
    }

    /// The inverse of the chance of drawing a given word of this length, which is within the bound.
    pub fn one_in(&self, lengths: Lengths, length: usize) -> Weight {
        match lengths {
            Lengths::Even => {
                self.counts.of_state(Dfa::START, length).times(self.feasible.len() as f64)
            }
            Lengths::ByCount => self.total,
        }
    }

    /// Replaces `word` with a fresh draw.
    pub fn draw(&self, lengths: Lengths, stream: &mut Stream, word: &mut Vec<Symbol>) {
        let share = |part: Weight, whole| part.share_of(whole).unwrap_or(0.0);
        let chosen = match lengths {
            Lengths::Even => stream.below(self.feasible.len()),
            Lengths::ByCount => {
                stream.weighted(self.feasible.iter().map(|&(_, count)| share(count, self.total)))
            }
        };
        word.clear();
        let mut state = Dfa::START;
        for rest in (0..self.feasible[chosen].0).rev() {
            let edge = match self.dfa.graph().edges(state) {
                [only] => only,
                edges => {
                    let whole = self.counts.of_state(state, rest + 1);
                    let parts = edges.iter().map(|edge| self.counts.of_state(edge.target, rest));
                    &edges[stream.weighted(parts.map(|part| share(part, whole)))]
                }
            };
            word.push(edge.symbol);
            state = edge.target;
        }
    }
}
