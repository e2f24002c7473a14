//! State merging straight from its definition, for tests. It shares no code with the engine.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use proptest::collection::vec;
use proptest::prelude::*;

use crate::models::automata::testing::{Word, small_traces};
use crate::models::automata::{Nfa, StateId};

/// Small traces that repeat, so that frequencies differ.
pub fn repeated_traces() -> impl Strategy<Value = Vec<Word>> {
    (small_traces(), vec(1..30usize, 6)).prop_map(|(words, copies)| {
        words.into_iter().zip(copies).flat_map(|(word, copies)| vec![word; copies]).collect()
    })
}

/// A partition of the prefixes. A state is the number of a prefix, by length and then alphabet.
#[derive(Clone, Debug)]
pub struct Naive {
    pub prefixes: Vec<Word>,
    states: Vec<usize>,
    /// Each prefix's parent; the root's is itself.
    parents: Vec<usize>,
    /// How many positive traces start with it, how many equal it, and whether a negative one does.
    counts: Vec<(u32, u32, bool)>,
    /// Each state's labels, in the order in which it got them.
    turns: Vec<Vec<String>>,
    pub red: Vec<usize>,
}

impl Naive {
    pub fn new(positive: &[Word], negative: &[Word]) -> Self {
        let mut sorted = BTreeSet::from([(0, Word::new())]);
        for word in positive.iter().chain(negative) {
            sorted.extend((1..=word.len()).map(|length| (length, word[..length].to_vec())));
        }
        let prefixes: Vec<_> = sorted.into_iter().map(|(_, word)| word).collect();
        let parent = |word: &Word| {
            prefixes.iter().position(|other| *other == word[..word.len().max(1) - 1]).unwrap()
        };
        let count = |prefix: &Word| {
            let through = positive.iter().filter(|word| word.starts_with(prefix)).count();
            let ending = positive.iter().filter(|&word| word == prefix).count();
            (through as u32, ending as u32, negative.contains(prefix))
        };
        let naive = Self {
            states: (0..prefixes.len()).collect(),
            parents: prefixes.iter().map(parent).collect(),
            counts: prefixes.iter().map(count).collect(),
            turns: Vec::new(),
            red: vec![0],
            prefixes: prefixes.clone(),
        };
        naive.with_turns_from(prefixes)
    }

    pub fn with_turns_from(mut self, mut words: Vec<Word>) -> Self {
        words.sort_by_key(Vec::len);
        let labels_after = |prefix: &Word| {
            let mut labels = Vec::new();
            for label in words.iter().filter_map(|word| word.strip_prefix(&prefix[..])?.first()) {
                labels.extend((!labels.contains(label)).then(|| label.clone()));
            }
            labels
        };
        self.turns = self.prefixes.iter().map(labels_after).collect();
        self
    }

    fn members(&self, state: usize) -> impl Iterator<Item = usize> {
        (0..self.states.len()).filter(move |&prefix| self.states[prefix] == state)
    }

    /// The target of each label, and how many positive traces go there.
    pub fn steps(&self, state: usize) -> BTreeMap<String, (usize, u32)> {
        let mut steps = BTreeMap::new();
        for child in
            (1..self.states.len()).filter(|&child| self.states[self.parents[child]] == state)
        {
            let label = self.prefixes[child].last().unwrap().clone();
            steps.entry(label).or_insert((self.states[child], 0)).1 += self.counts[child].0;
        }
        steps
    }

    pub fn visits(&self, state: usize) -> u32 {
        self.members(state).map(|prefix| self.counts[prefix].0).sum()
    }

    pub fn accepted(&self, state: usize) -> u32 {
        self.members(state).map(|prefix| self.counts[prefix].1).sum()
    }

    fn rejects(&self, state: usize) -> bool {
        self.members(state).any(|prefix| self.counts[prefix].2)
    }

    pub fn labelled_states(&self) -> usize {
        (0..self.states.len()).filter(|&s| self.accepted(s) > 0 || self.rejects(s)).count()
    }

    pub fn blue(&self) -> Vec<usize> {
        let targets =
            |&red: &usize| self.turns[red].iter().map(move |label| self.steps(red)[label].0);
        let mut blue: Vec<_> =
            self.red.iter().flat_map(targets).filter(|state| !self.red.contains(state)).collect();
        blue.sort_by_key(|&state| self.prefixes[state].len());
        blue
    }

    /// Joins two states, and then any two that one label leads to from one state.
    pub fn merged(&self, red: usize, blue: usize) -> Option<Self> {
        let mut merged = self.clone();
        let mut targets: Vec<_> = (0..self.states.len()).map(|state| self.steps(state)).collect();
        let mut open = VecDeque::from([(red, blue)]);
        while let Some((kept, folded)) = open.pop_front() {
            let kept = merged.states[kept];
            for label in &self.turns[folded] {
                let step = targets[folded][label];
                if let Some(own) = targets[kept].get(label) {
                    open.push_back((own.0, step.0));
                } else {
                    targets[kept].insert(label.clone(), step);
                    merged.turns[kept].push(label.clone());
                }
            }
            for prefix in merged.members(folded).collect::<Vec<_>>() {
                merged.states[prefix] = kept;
            }
            if merged.accepted(kept) > 0 && merged.rejects(kept) {
                return None;
            }
        }
        Some(merged)
    }

    pub fn merge_in_order(mut self, is_alike: impl Fn(&Self, usize, usize) -> bool) -> Self {
        while let Some(&blue) = self.blue().first() {
            let alike = self.red.iter().filter(|&&red| is_alike(&self, red, blue));
            match alike.filter_map(|&red| self.merged(red, blue)).next() {
                Some(merged) => self = merged,
                None => self.red.push(blue),
            }
        }
        self
    }

    /// The model has the red states, in their order.
    pub fn assert_is(&self, model: &Nfa) {
        assert_eq!(model.state_count(), self.red.len());
        for (number, &red) in self.red.iter().enumerate() {
            let state = StateId::new(number);
            assert_eq!(model.is_accepting(state), self.accepted(red) > 0);
            let edges: BTreeSet<_> = (model.graph().edges(state).iter())
                .map(|edge| {
                    (model.alphabet().label(edge.symbol).to_owned(), self.red[edge.target.index()])
                })
                .collect();
            let steps = self.steps(red).into_iter().map(|(label, (target, _))| (label, target));
            assert_eq!(edges, steps.collect());
        }
    }
}
