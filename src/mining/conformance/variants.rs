//! The distinct traces of a log.

use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{Symbol, Words};

/// A distinct trace, with every place where the log has it.
#[derive(Clone, Copy)]
pub struct Variant<'a> {
    pub word: &'a [Symbol],
    /// The indices of the traces that equal it, in order.
    pub traces: &'a [usize],
}

impl Variant<'_> {
    pub fn count(&self) -> usize {
        self.traces.len()
    }
}

pub struct Variants<'a> {
    words: Vec<&'a [Symbol]>,
    /// The indices of `words`, in the dictionary order of those.
    order: Vec<usize>,
    /// Where each variant starts in `order`, and where the last one ends.
    starts: Vec<usize>,
}

impl<'a> Variants<'a> {
    pub fn of(traces: &'a Words, budget: &Budget) -> Result<Self, Exhausted> {
        budget.hold(traces.len() * (size_of::<&[Symbol]>() + 2 * size_of::<usize>()))?;
        let words = Vec::from_iter(traces.iter());
        let mut order = Vec::from_iter(0..words.len());
        order.sort_by_key(|&index| words[index]);
        let mut starts = vec![0];
        for equals in order.chunk_by(|&one, &other| words[one] == words[other]) {
            starts.push(starts[starts.len() - 1] + equals.len());
        }
        budget.spend(traces.len() + traces.events())?;
        Ok(Self { words, order, starts })
    }

    /// In dictionary order, so those that share a prefix are neighbours.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Variant<'_>> {
        self.starts.windows(2).map(|bounds| {
            let traces = &self.order[bounds[0]..bounds[1]];
            Variant { word: self.words[traces[0]], traces }
        })
    }
}
