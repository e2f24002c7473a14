//! The queries with which L# finds out where its transitions lead.

use super::basis::Basis;
use super::hub::Word;
use super::separation::{Separation, Suspect};
use crate::base::budget::Budget;
use crate::learning::{Node, Result, Survey, Teacher, Tree};
use crate::models::automata::Symbol;

/// A query is stored when it ends, and on a system that counts it would find new states for ever.
const MAX_HAND_OVERS: usize = 100;

/// Goes on until each transition has one candidate.
pub(super) fn identify_all(basis: &mut Basis, teacher: &mut Teacher) -> Result {
    let budget = teacher.budget();
    let separation = Separation::default();
    teacher.survey(&mut Identification { basis, budget, separation })?;
    Ok(teacher.hold(basis.bytes())?)
}

struct Identification<'a> {
    basis: &'a mut Basis,
    budget: &'a Budget,
    separation: Separation,
}

#[derive(Default)]
struct Query {
    /// The transition that it has claimed.
    index: usize,
    /// The nodes that it has come to, from the transition's source on.
    path: Vec<Node>,
    /// The candidates that have answered all of that alike.
    suspects: Vec<Suspect>,
    hand_overs: usize,
    /// The hub's word, if it asks that, and how many of its inputs it has asked.
    script: Option<(Word, usize)>,
}

impl Identification<'_> {
    /// If the query's transition has just become a state, it goes on as a query for that state's
    /// transition, which saves a reset and the way there.
    fn hand_over(&mut self, query: &mut Query, tree: &Tree) -> Result<bool> {
        self.basis.reopen(query.index);
        let promoted = self.basis.review(query.index, tree, self.budget)?;
        if let Some(state) = promoted {
            query.path.remove(0);
            query.hand_overs += 1;
            let input = query.path.get(1).map_or(Symbol(0), |&node| tree.input(node));
            query.index = self.basis.index(state, input);
        }
        self.basis.claim(query.index);
        Ok(promoted.is_some())
    }
}

impl Survey for Identification<'_> {
    type Query = Query;

    fn start(&mut self, tree: &Tree) -> Result<Option<(Node, Query)>> {
        let Some(index) = self.basis.next_open(tree, self.budget)? else { return Ok(None) };
        let (state, input) = self.basis.transition(index);
        let source = self.basis.nodes[state];
        let query = Query { index, ..Query::default() };
        Ok(Some(match self.basis.hub_word(index).zip(tree.child(source, input)) {
            Some((word, node)) => (node, Query { script: Some((word, 0)), ..query }),
            None => (source, query),
        }))
    }

    fn next(&mut self, tree: &Tree, query: &mut Query, at: Node) -> Result<Option<Symbol>> {
        if let Some((word, asked)) = &mut query.script {
            *asked += 1;
            return Ok(word.get(*asked - 1).copied());
        }
        query.path.push(at);
        query.suspects.retain_mut(|suspect| suspect.follows(at, tree));
        let mut is_new = query.path.len() == 2;
        loop {
            if query.hand_overs == MAX_HAND_OVERS {
                return Ok(None);
            } else if query.path.len() == 1 {
                return Ok(Some(self.basis.transition(query.index).1));
            }
            if is_new && self.hand_over(query, tree)? {
                continue;
            }
            if is_new && let Some(word) = self.basis.hub_word(query.index) {
                // A query that was handed over may have gone another way already.
                let first = word.first().copied().filter(|_| query.path.len() == 2);
                query.script = Some((word, 1));
                return Ok(first);
            }
            if is_new {
                query.suspects = self.basis.suspects(query.index);
                for &node in &query.path[2..] {
                    query.suspects.retain_mut(|suspect| suspect.follows(node, tree));
                }
            }
            let input = self.separation.best_input(&query.suspects, tree, self.budget)?;
            if input.is_some() || !self.hand_over(query, tree)? {
                return Ok(input);
            }
            is_new = true;
        }
    }

    fn finish(&mut self, query: Query, _: Node) {
        match query.script {
            Some(_) => self.basis.release(query.index),
            None => self.basis.reopen(query.index),
        }
    }
}
