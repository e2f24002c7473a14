//! What can follow a prefix in an NFA that is too large to determinise.
//!
//! The DFA is built only where a draw goes, so the number of words that can follow is unknown.
//! The number of paths is an upper bound on it, which is tight if each word has one path.

use crate::base::budget::{Budget, Exhausted};
use crate::base::random::Stream;
use crate::models::automata::{Lengths, Nfa, StateId, SuffixCounts, Symbol, Weight, by_symbol};

/// A bound counts as tight if it is too high by less than this share, which rounding explains.
pub(super) const ROUNDING: f64 = 1e-9;

/// Where a prefix has led. Some word of the length that is sought still starts with it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Prospect {
    pub states: Vec<StateId>,
    /// The number of labels that the word still lacks.
    pub rest: usize,
}

pub(super) struct Prospects<'a> {
    nfa: &'a Nfa,
    counts: SuffixCounts,
    /// The lengths that have a word.
    lengths: Vec<usize>,
}

impl<'a> Prospects<'a> {
    /// `None` if the NFA has no word within the bound.
    pub fn new(
        nfa: &'a Nfa,
        max_length: usize,
        budget: &Budget,
    ) -> Result<Option<Self>, Exhausted> {
        let counts = SuffixCounts::new(nfa, max_length, budget)?;
        let feasible = counts.feasible_lengths(nfa.initial());
        let lengths = Vec::from_iter(feasible.into_iter().map(|(length, _)| length));
        Ok((!lengths.is_empty()).then_some(Self { nfa, counts, lengths }))
    }

    /// Those of the empty prefix, for each length that the next word may have.
    pub fn at_start(&self, lengths: Lengths, stream: &mut Stream) -> Vec<Prospect> {
        let start = |&rest: &usize| Prospect { states: self.nfa.initial().to_vec(), rest };
        match lengths {
            Lengths::Even => vec![start(&self.lengths[stream.below(self.lengths.len())])],
            Lengths::ByCount => self.lengths.iter().map(start).collect(),
        }
    }

    /// Each label that can come next in an unfinished word, and where it leads.
    pub fn after(
        &self,
        prospect: &Prospect,
        budget: &Budget,
    ) -> Result<Vec<(Symbol, Prospect)>, Exhausted> {
        let rest = prospect.rest - 1;
        let mut edges = Vec::new();
        self.nfa.graph().collect_edges(&prospect.states, &mut edges);
        budget.spend(prospect.states.len() + edges.len())?;
        edges.retain(|edge| !self.counts.of_state(edge.target, rest).is_zero());
        let steps = by_symbol(&edges).map(|(symbol, run)| {
            let states = run.iter().map(|edge| edge.target).collect();
            (symbol, Prospect { states, rest })
        });
        Ok(steps.collect())
    }

    /// An upper bound on the words that can follow. It is at least the sum of those after it.
    pub fn bound(&self, prospect: &Prospect) -> Weight {
        self.counts.of_any(&prospect.states, prospect.rest)
    }
}
