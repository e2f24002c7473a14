//! A transition out of the basis, and the states that it may lead to.

use super::hub::{Hub, Likeness, Word};
use crate::base::budget::{Budget, Exhausted};
use crate::learning::{Node, Tree};

#[derive(Clone, Default)]
pub(super) struct Frontier {
    /// The states that it is not known to be apart from, among the first `compared`.
    pub candidates: Vec<u32>,
    pub compared: usize,
    /// Whether its node is in the basis.
    pub is_state: bool,
    pub is_being_asked: bool,
    /// Whether it has new answers that its candidates have not been compared with.
    pub is_stale: bool,
    /// Whether an old model speaks for it, so that it needs no query.
    pub is_trusted: bool,
    /// The target that an old model gives it.
    pub expected: Option<u32>,
    /// What it must be asked next, while it looks like the hub.
    pub hub_word: Option<Word>,
}

impl Frontier {
    /// Brings the candidates up to date. `node` is its own, and `basis` has each state's.
    pub fn compare(
        &mut self,
        node: Node,
        basis: &[Node],
        tree: &Tree,
        budget: &Budget,
    ) -> Result<(), Exhausted> {
        let mut steps = 1;
        let mut is_like = |state: &u32| !tree.are_apart(node, basis[*state as usize], &mut steps);
        let new: Vec<_> = (self.compared as u32..basis.len() as u32).filter(&mut is_like).collect();
        if self.is_stale || self.candidates.len() + new.len() > 1 {
            self.candidates.retain(is_like);
        }
        self.candidates.extend(new);
        self.candidates.shrink_to(4);
        (self.compared, self.is_stale) = (basis.len(), false);
        budget.spend(steps)
    }

    /// Rules out one state after the other by the hub's words, up to a word that it must be asked.
    /// False if it has another candidate or is unlike the hub, so that it needs [`Self::compare`].
    pub fn compare_with_hub(
        &mut self,
        node: Node,
        hub: &mut Hub,
        basis: &[Node],
        tree: &Tree,
        budget: &Budget,
    ) -> Result<bool, Exhausted> {
        let only_hub: &[u32] = if hub.state < self.compared { &[hub.state as u32] } else { &[] };
        if self.candidates != only_hub {
            return Ok(false);
        }
        let mut steps = 1;
        let has_unread_answers = self.is_stale || self.compared == 0;
        let is_apart = has_unread_answers && tree.are_apart(node, basis[hub.state], &mut steps);
        budget.spend(steps)?;
        self.is_stale = is_apart;
        while !self.is_stale && self.hub_word.is_none() && self.compared < basis.len() {
            budget.spend(1)?;
            if self.compared == hub.state {
                self.candidates.push(hub.state as u32);
                self.compared += 1;
                continue;
            }
            match hub.compare(node, self.compared, basis, tree, budget)? {
                Likeness::Alike => self.compared += 1,
                Likeness::Apart => self.is_stale = true,
                Likeness::Unknown(word) => self.hub_word = Some(word),
            }
        }
        Ok(!self.is_stale)
    }
}
