//! The evidence that tables are judged on: a weighted prefix tree of some of the traces.

use rustc_hash::FxHashSet;

use super::tree::{Branch, first_events, prefix_tree};
use crate::base::budget::{Budget, Exhausted};
use crate::base::random::Stream;
use crate::models::automata::{Symbol, TraceSet};

/// Every table is replayed on the whole sample, so it has at most this many events and endings.
pub(super) const MAX_EVENTS: usize = 30_000;

/// What an independent trace weighs. It is above 1 because the code for tables wastes some length,
/// and because a missing state harms a model more than a spare one.
const INDEPENDENT_WEIGHT: f64 = 1.5;

/// What a branch of copied traces weighs, times the square root of its distinct traces. Such traces
/// show mostly which labels can occur, and their frequencies are those of the generator.
const COPIED_WEIGHT: f64 = 0.45;

/// The traces that the search sees.
#[derive(Debug)]
pub(super) struct Selection<'a> {
    /// The last may be cut short.
    traces: Vec<&'a [Symbol]>,
    /// The size of their alphabet.
    symbols: usize,
    /// Whether they were copied from each other.
    are_copied: bool,
}

impl<'a> Selection<'a> {
    /// All traces if there is room. Else those that show a new pair of neighbouring labels come
    /// first, so that rare behaviour is kept, and the rest are drawn at random.
    pub fn draw(
        all: &'a TraceSet,
        are_copied: bool,
        stream: &mut Stream,
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        budget.hold(3 * size_of::<&[Symbol]>() * all.positive.len())?;
        let mut shuffled: Vec<_> = all.positive.iter().collect();
        if are_copied {
            shuffled.sort_unstable();
            shuffled.dedup();
        }
        stream.shuffle(&mut shuffled);
        let mut pairs = FxHashSet::default();
        let mut novel = Vec::new();
        let mut usual = Vec::new();
        for trace in shuffled {
            budget.spend(1 + trace.len())?;
            let known = pairs.len();
            pairs.extend(trace.windows(2).take(MAX_EVENTS.saturating_sub(known)));
            if pairs.len() > known { novel.push(trace) } else { usual.push(trace) }
        }
        let traces = first_events(novel.into_iter().chain(usual), MAX_EVENTS);
        Ok(Self { traces, symbols: all.alphabet.len(), are_copied })
    }
}

#[derive(Debug)]
pub(super) struct Sample {
    /// Shallow branches come first, so that a step of a replay seldom waits for the one before.
    pub branches: Vec<Branch>,
    /// The weight of each label, and last that of the ending.
    pub totals: Vec<f64>,
    /// The labels that occur, the heaviest first, without the ending.
    pub labels: Vec<usize>,
    /// The number of events and endings in its traces.
    pub events: usize,
}

impl Sample {
    /// The labels in `hidden`, which is sorted, are left out of the traces.
    pub fn new(
        selection: &Selection,
        hidden: &[usize],
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        let is_shown = |symbol: &Symbol| hidden.binary_search(&symbol.index()).is_err();
        let traces: Vec<Vec<Symbol>> = (selection.traces.iter())
            .map(|trace| trace.iter().copied().filter(is_shown).collect())
            .collect();
        let end = selection.symbols;
        let mut branches = prefix_tree(traces.iter().map(Vec::as_slice).collect(), end, budget)?;
        budget.hold(size_of::<f64>() * end)?;
        let mut totals = vec![0.0; end + 1];
        for branch in &mut branches {
            branch.weight = match selection.are_copied {
                true => COPIED_WEIGHT * branch.weight.sqrt(),
                false => INDEPENDENT_WEIGHT * branch.weight,
            };
            totals[branch.label as usize] += branch.weight;
        }
        let mut labels: Vec<_> = (0..end).filter(|&label| totals[label] > 0.0).collect();
        labels.sort_by(|&a, &b| totals[b].total_cmp(&totals[a]));
        let events = traces.iter().map(|trace| trace.len() + 1).sum();
        Ok(Self { branches, totals, labels, events })
    }

    /// The label that stands for the end of a trace.
    pub fn end(&self) -> usize {
        self.totals.len() - 1
    }
}
