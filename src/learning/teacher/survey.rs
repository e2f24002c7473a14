//! How learners and oracles put their queries.

use crate::learning::{Node, Result, Tree};
use crate::models::automata::Symbol;

/// Queries that may run side by side, each choosing its inputs as it goes.
pub trait Survey {
    type Query;

    /// Another query, and the node that it goes on from. After `None` it is asked again whenever
    /// a query finishes, and the survey ends when none is running.
    fn start(&mut self, tree: &Tree) -> Result<Option<(Node, Self::Query)>>;

    /// The next input of a query that has come to `at`, or `None` at its end.
    fn next(&mut self, tree: &Tree, query: &mut Self::Query, at: Node) -> Result<Option<Symbol>>;

    fn finish(&mut self, query: Self::Query, at: Node);
}

/// Queries whose inputs are known beforehand.
pub(super) struct Batch<I> {
    pub queries: I,
    pub ends: Vec<Node>,
}

impl<W: Iterator<Item = Symbol>, I: Iterator<Item = (Node, W)>> Survey for Batch<I> {
    type Query = (usize, W);

    fn start(&mut self, _: &Tree) -> Result<Option<(Node, Self::Query)>> {
        Ok(self.queries.next().map(|(from, word)| {
            self.ends.push(from);
            (from, (self.ends.len() - 1, word))
        }))
    }

    fn next(&mut self, _: &Tree, query: &mut Self::Query, _: Node) -> Result<Option<Symbol>> {
        Ok(query.1.next())
    }

    fn finish(&mut self, (index, _): Self::Query, at: Node) {
        self.ends[index] = at;
    }
}
