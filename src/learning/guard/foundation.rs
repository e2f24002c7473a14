//! Which answers a hypothesis rests on.

use rustc_hash::FxHashMap;

use super::Guard;
use crate::base::budget::{Budget, Exhausted};
use crate::learning::{Machine, Node, State, Tree};
use crate::models::automata::Symbol;

/// A part of a hypothesis.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::learning) enum Foundation {
    /// That no two of its states are one.
    States,
    /// The output of each transition.
    Transitions,
}

impl Foundation {
    /// The answers that this part rests on, and that no other answer bears out.
    pub fn unconfirmed(
        self,
        hypothesis: &Machine,
        tree: &Tree,
        guard: &Guard,
        budget: &Budget,
    ) -> Result<Vec<Node>, Exhausted> {
        budget.spend(tree.node_count())?;
        let machine = &hypothesis.minimised(budget)?;
        let mut support = Support { machine, only_witnesses: only_witnesses(machine, tree, guard) };
        match self {
            Self::States => support.separate_states(budget),
            Self::Transitions => Ok(support.only_witnesses.into_iter().flatten().collect()),
        }
    }
}

/// For each transition whose output has been given just once, the node that has it.
fn only_witnesses(machine: &Machine, tree: &Tree, guard: &Guard) -> Vec<Option<Node>> {
    let mut is_seen = vec![false; machine.state_count() * machine.width()];
    let mut witnesses = vec![None; is_seen.len()];
    let mut open = vec![(Node::ROOT, 0)];
    while let Some((parent, state)) = open.pop() {
        for node in tree.children(parent) {
            let (target, output) = machine.step(state, tree.input(node));
            if output == tree.output(node) {
                let transition = state * machine.width() + tree.input(node).index();
                let is_first = !std::mem::replace(&mut is_seen[transition], true);
                witnesses[transition] =
                    (is_first && !guard.is_confirmed(tree, node)).then_some(node);
                open.push((node, target));
            }
        }
    }
    witnesses
}

struct Support<'a> {
    machine: &'a Machine,
    only_witnesses: Vec<Option<Node>>,
}

impl Support<'_> {
    /// Splits the states into blocks until each is alone. It goes by unconfirmed outputs only where
    /// nothing else is left, and gives their nodes.
    fn separate_states(&mut self, budget: &Budget) -> Result<Vec<Node>, Exhausted> {
        let machine = self.machine;
        let mut blocks = vec![Vec::from_iter(0..machine.state_count())];
        let mut needed = Vec::new();
        while blocks.len() < machine.state_count() {
            budget.spend(self.only_witnesses.len())?;
            let finer = self.split_freely(&blocks);
            if finer.len() > blocks.len() {
                blocks = finer;
                continue;
            }
            let splits =
                blocks.iter().flat_map(|block| machine.inputs().map(move |it| (block, it)));
            let cheapest = splits
                .filter(|&(block, input)| self.outputs_differ(block, input))
                .min_by_key(|&(block, input)| self.unconfirmed(block, input));
            let Some((block, input)) = cheapest else { break };
            for state in block {
                needed.extend(self.only_witnesses[state * machine.width() + input.index()].take());
            }
        }
        Ok(needed)
    }

    /// Splits each block by the blocks of its targets, and by the outputs that are confirmed for
    /// all its states.
    fn split_freely(&self, blocks: &[Vec<State>]) -> Vec<Vec<State>> {
        let mut block_of = vec![0; self.machine.state_count()];
        for (number, block) in blocks.iter().enumerate() {
            block.iter().for_each(|&state| block_of[state] = number);
        }
        let mut finer: Vec<Vec<State>> = Vec::new();
        for block in blocks {
            let inputs = self.machine.inputs();
            let is_sure = Vec::from_iter(inputs.map(|input| self.unconfirmed(block, input) == 0));
            let mut parts = FxHashMap::default();
            for &state in block {
                let row = Vec::from_iter(self.machine.inputs().map(|input| {
                    let (target, output) = self.machine.step(state, input);
                    (block_of[target], is_sure[input.index()].then_some(output))
                }));
                let part = *parts.entry(row).or_insert_with(|| {
                    finer.push(Vec::new());
                    finer.len() - 1
                });
                finer[part].push(state);
            }
        }
        finer
    }

    fn outputs_differ(&self, block: &[State], input: Symbol) -> bool {
        let output = |state: State| self.machine.step(state, input).1;
        block.iter().any(|&state| output(state) != output(block[0]))
    }

    /// The number of a block's states whose output for `input` has been given just once.
    fn unconfirmed(&self, block: &[State], input: Symbol) -> usize {
        let witness =
            |state: &State| self.only_witnesses[state * self.machine.width() + input.index()];
        block.iter().filter_map(witness).count()
    }
}
