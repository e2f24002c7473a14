//! Red-blue state merging, which the miners that fold a prefix tree share.
//!
//! Red states are those of the result. Their other successors are blue, and each is the root of
//! a tree. A miner takes blue states one by one, and folds each into a red one or makes it red.

mod change;
#[cfg(test)]
pub(super) mod naive;
mod node;
mod tree;

use std::collections::{BTreeSet, VecDeque};

use change::Change;
pub(super) use change::Touch;
use node::Branch;
pub(super) use tree::{Reading, Tree};

use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{Nfa, StateId};

/// A blue state. They are ordered by the first three fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Blue {
    depth: u32,
    /// Its parent's index among the red states.
    parent: StateId,
    turn: u32,
    /// The key of the branch from its parent.
    key: u32,
    pub node: StateId,
}

impl Blue {
    fn new(tree: &Tree, parent: StateId, &Branch { key, target, turn, .. }: &Branch) -> Self {
        Self { depth: tree.nodes[target.index()].depth, parent, turn, key, node: target }
    }
}

pub(super) struct Merger<'a> {
    tree: Tree,
    budget: &'a Budget,
    red: Vec<StateId>,
    /// The index in `red` of each node that is there.
    red_numbers: Vec<Option<StateId>>,
    blue: BTreeSet<Blue>,
    /// Those of the last fold, unless it was undone.
    changes: Vec<Change>,
    /// Pairs of a node that stays and one that is folded into it.
    pending: VecDeque<(StateId, StateId)>,
    /// The branches of the node that is being folded, by their turns.
    incoming: Vec<Branch>,
}

impl<'a> Merger<'a> {
    pub fn new(tree: Tree, budget: &'a Budget) -> Self {
        let mut merger = Self {
            red_numbers: vec![None; tree.nodes.len()],
            tree,
            budget,
            red: Vec::new(),
            blue: BTreeSet::new(),
            changes: Vec::new(),
            pending: VecDeque::new(),
            incoming: Vec::new(),
        };
        merger.make_red(StateId(0));
        merger
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// The red states, in the order in which they became red.
    pub fn red(&self) -> &[StateId] {
        &self.red
    }

    /// The blue states, with those of shorter prefixes first.
    pub fn blue(&self) -> impl Iterator<Item = Blue> {
        self.blue.iter().copied()
    }

    pub fn promote(&mut self, blue: Blue) {
        self.blue.remove(&blue);
        self.make_red(blue.node);
    }

    fn make_red(&mut self, node: StateId) {
        let number = StateId::new(self.red.len());
        self.red_numbers[node.index()] = Some(number);
        self.red.push(node);
        let branches = self.tree.nodes[node.index()].branches.iter();
        self.blue.extend(branches.map(|branch| Blue::new(&self.tree, number, branch)));
    }

    /// Folds each blue state in turn into the first red one that `is_alike` and the traces allow,
    /// or else makes it red.
    pub fn merge_in_order(
        mut self,
        mut is_alike: impl FnMut(&Tree, StateId, StateId) -> Result<bool, Exhausted>,
    ) -> Result<Nfa, Exhausted> {
        'blue: loop {
            let Some(blue) = self.blue().next() else { return Ok(self.into_nfa()) };
            for index in 0..self.red.len() {
                let red = self.red[index];
                self.budget.spend(1)?;
                if is_alike(&self.tree, red, blue.node)? && self.try_merge(red, blue)? {
                    continue 'blue;
                }
            }
            self.promote(blue);
        }
    }

    /// How many fewer states with an end of a trace there would be after a fold, which is not
    /// made; or in a Mealy machine, how many fewer transitions. `None` if it contradicts the traces.
    /// Otherwise `note` is given all that the fold touches.
    pub fn evidence(
        &mut self,
        red: StateId,
        blue: Blue,
        mut note: impl FnMut(Touch),
    ) -> Result<Option<u32>, Exhausted> {
        let counts_branches = self.tree.reading == Reading::Inputs;
        let is_consistent = self.fold(red, blue)?;
        let evidence = is_consistent.then(|| {
            let mut agreements = 0;
            for touch in self.changes.iter().map(Change::touch) {
                note(touch);
                agreements += u32::from(!touch.is_new && touch.key.is_some() == counts_branches);
            }
            agreements
        });
        self.undo(blue);
        Ok(evidence)
    }

    /// All that the merge of a blue state touched. That must have been the last fold.
    pub fn touched_by(&self, blue: Blue) -> impl Iterator<Item = Touch> + Clone {
        let parent = self.red[blue.parent.index()];
        let redirected = Touch { node: parent, key: Some(blue.key), is_new: true };
        self.changes.iter().map(Change::touch).chain([redirected])
    }

    pub fn bytes(&self) -> usize {
        self.tree.bytes()
    }

    /// Folds a blue state into a red one, unless that contradicts the traces.
    pub fn try_merge(&mut self, red: StateId, blue: Blue) -> Result<bool, Exhausted> {
        let is_consistent = self.fold(red, blue)?;
        if is_consistent {
            self.commit(blue);
        } else {
            self.undo(blue);
        }
        Ok(is_consistent)
    }

    /// Makes the branch that leads to a blue state lead to `target`.
    fn redirect(&mut self, blue: Blue, target: StateId) {
        let parent = &mut self.tree.nodes[self.red[blue.parent.index()].index()];
        if let Ok(branch) = parent.find(blue.key) {
            parent.branches[branch].target = target;
        }
    }

    /// Goes breadth first, and stops at the first contradiction, with `false`.
    fn fold(&mut self, red: StateId, blue: Blue) -> Result<bool, Exhausted> {
        self.redirect(blue, red);
        self.changes.clear();
        self.pending.clear();
        self.pending.push_back((red, blue.node));
        while let Some((node, folded)) = self.pending.pop_front() {
            let [kept, folded] = (self.tree.nodes.get_disjoint_mut([node.index(), folded.index()]))
                .expect("nothing leads to a node that is being folded");
            self.budget.spend(1 + folded.branches.len())?;
            if folded.ends.accepted + folded.ends.rejected > 0 {
                self.changes.push(Change::Ends(node, kept.ends));
                kept.ends.accepted += folded.ends.accepted;
                kept.ends.rejected += folded.ends.rejected;
                if kept.ends.accepted > 0 && kept.ends.rejected > 0 {
                    return Ok(false);
                }
            }
            let mut by_turn = &folded.branches[..];
            if by_turn.len() > 1 {
                by_turn.clone_into(&mut self.incoming);
                self.incoming.sort_unstable_by_key(|branch| branch.turn);
                by_turn = &self.incoming;
            }
            for incoming in by_turn {
                match kept.find(incoming.key) {
                    Ok(branch) if kept.branches[branch].symbol != incoming.symbol => {
                        return Ok(false);
                    }
                    Ok(branch) => {
                        kept.branches[branch].traces += incoming.traces;
                        let Branch { key, traces: added, .. } = *incoming;
                        self.changes.push(Change::Traces { node, key, branch, added });
                        self.pending.push_back((kept.branches[branch].target, incoming.target));
                    }
                    Err(branch) => {
                        let turn = kept.branches.len() as u32;
                        kept.branches.insert(branch, Branch { turn, ..*incoming });
                        self.changes.push(Change::Inserted { node, key: incoming.key });
                    }
                }
            }
        }
        self.budget.hold(self.tree.bytes() + size_of_val(&self.changes[..]))?;
        Ok(true)
    }

    fn undo(&mut self, blue: Blue) {
        let nodes = &mut self.tree.nodes;
        for change in self.changes.drain(..).rev() {
            match change {
                Change::Ends(node, ends) => nodes[node.index()].ends = ends,
                Change::Traces { node, branch, added, .. } => {
                    nodes[node.index()].branches[branch].traces -= added
                }
                Change::Inserted { node, key } => nodes[node.index()].branches.remove(key),
            }
        }
        self.redirect(blue, blue.node);
    }

    /// A branch that the fold gave to a red state leads to a new blue one.
    fn commit(&mut self, blue: Blue) {
        self.blue.remove(&blue);
        for change in &self.changes {
            if let Change::Inserted { node, key } = *change
                && let Some(parent) = self.red_numbers[node.index()]
                && let Some(branch) = self.tree.nodes[node.index()].branch(key)
            {
                self.blue.insert(Blue::new(&self.tree, parent, branch));
            }
        }
    }

    /// The automaton of the red states, once there are no blue ones.
    pub fn into_nfa(self) -> Nfa {
        let nodes = self.red.iter().map(|node| &self.tree.nodes[node.index()]);
        let accepting = nodes
            .clone()
            .map(|node| self.tree.reading == Reading::Inputs || node.ends.accepted > 0);
        let red_numbers = &self.red_numbers;
        let transitions: Vec<_> = (nodes.enumerate())
            .flat_map(|(source, node)| {
                node.branches.iter().filter_map(move |branch| {
                    Some((StateId::new(source), branch.symbol, red_numbers[branch.target.index()]?))
                })
            })
            .collect();
        Nfa::new(self.tree.alphabet.clone(), vec![StateId(0)], accepting.collect(), &transitions)
    }
}
