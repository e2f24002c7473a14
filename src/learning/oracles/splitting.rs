//! Splitting trees, which hold the words that tell a machine's states apart.

use crate::base::budget::{Budget, Exhausted};
use crate::learning::ancestry::common_ancestor;
use crate::learning::{Machine, Output, State};
use crate::models::automata::Symbol;

#[derive(Default)]
struct Block {
    parent: usize,
    depth: usize,
    /// Empty at a leaf.
    word: Vec<Symbol>,
}

/// Each inner block has a word that its children's states answer differently.
pub(super) struct SplittingTree {
    blocks: Vec<Block>,
    leaves: Vec<usize>,
}

impl SplittingTree {
    /// Tells all states of a minimal machine apart.
    pub fn new(machine: &Machine, budget: &Budget) -> Result<Self, Exhausted> {
        Self::grow(machine, false, budget)
    }

    /// Lee and Yannakakis's tree, whose words never bring two states together unnoticed. It tells
    /// all states apart exactly if the machine has an adaptive distinguishing sequence.
    pub fn without_merging(machine: &Machine, budget: &Budget) -> Result<Self, Exhausted> {
        Self::grow(machine, true, budget)
    }

    fn grow(machine: &Machine, avoids_merging: bool, budget: &Budget) -> Result<Self, Exhausted> {
        let mut tree =
            Self { blocks: vec![Block::default()], leaves: vec![0; machine.state_count()] };
        let mut open: Vec<Vec<State>> = vec![(0..machine.state_count()).collect()];
        loop {
            open.retain(|states| states.len() > 1);
            budget.spend(machine.width() * open.iter().map(Vec::len).sum::<usize>())?;
            let words: Vec<_> = open
                .iter()
                .map(|states| tree.shortest_split(machine, states, avoids_merging))
                .collect();
            // Taking only the shortest of all keeps later words short too.
            let Some(shortest) = words.iter().flatten().map(Vec::len).min() else {
                return Ok(tree);
            };
            for (states, word) in std::mem::take(&mut open).into_iter().zip(words) {
                match word.filter(|word| word.len() == shortest) {
                    Some(word) => open.extend(tree.split(machine, &states, word)),
                    None => open.push(states),
                }
            }
        }
    }

    fn shortest_split(
        &self,
        machine: &Machine,
        states: &[State],
        avoids_merging: bool,
    ) -> Option<Vec<Symbol>> {
        let suffix = |input: Symbol| {
            let mut steps: Vec<_> =
                states.iter().map(|&state| machine.step(state, input)).collect();
            steps.sort_unstable();
            if avoids_merging && steps.windows(2).any(|pair| pair[0] == pair[1]) {
                None
            } else if steps.iter().any(|step| step.1 != steps[0].1) {
                Some(&[][..])
            } else {
                self.separator(steps.into_iter().map(|(target, _)| target))
            }
        };
        let found = machine.inputs().filter_map(|input| Some((input, suffix(input)?)));
        found
            .min_by_key(|(_, suffix)| suffix.len())
            .map(|(input, suffix)| [&[input], suffix].concat())
    }

    fn split(&mut self, machine: &Machine, states: &[State], word: Vec<Symbol>) -> Vec<Vec<State>> {
        let answers = |state| machine.run(state, &word).map(|step| step.1).collect::<Vec<Output>>();
        let mut sorted: Vec<_> = states.iter().map(|&state| (answers(state), state)).collect();
        sorted.sort_unstable();
        let parent = self.leaves[states[0]];
        self.blocks[parent].word = word;
        let child = |alike: &[(_, State)]| {
            alike.iter().for_each(|&(_, state)| self.leaves[state] = self.blocks.len());
            self.blocks.push(Block {
                parent,
                depth: self.blocks[parent].depth + 1,
                word: Vec::new(),
            });
            alike.iter().map(|&(_, state)| state).collect()
        };
        sorted.chunk_by(|a, b| a.0 == b.0).map(child).collect()
    }

    /// A word that some two of the states answer differently, if the tree has one.
    pub fn separator(&self, states: impl IntoIterator<Item = State>) -> Option<&[Symbol]> {
        let meet = |first, second| {
            common_ancestor(first, second, |at| (self.blocks[at].depth, self.blocks[at].parent))
        };
        let block = states.into_iter().map(|state| self.leaves[state]).reduce(meet)?;
        Some(&self.blocks[block].word[..]).filter(|word| !word.is_empty())
    }

    pub fn words(&self) -> impl Iterator<Item = &[Symbol]> {
        self.blocks.iter().map(|block| &block.word[..]).filter(|word| !word.is_empty())
    }
}
