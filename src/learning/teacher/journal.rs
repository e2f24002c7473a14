//! Where a teacher writes down what the system has answered.

use crate::learning::{Output, Result};
use crate::models::automata::Symbol;

pub trait Journal {
    /// Takes a query that the system has answered.
    fn record(&mut self, word: &[Symbol], outputs: &[Output]) -> Result;

    /// Takes back the answer to a word's last input, and all answers after it.
    fn retract(&mut self, word: &[Symbol]) -> Result;

    /// Takes back the latest queries, since the system may have been out of order during them.
    /// `query` is the one that showed it.
    fn drop_latest(&mut self, _query: &[Symbol]) -> Result {
        Ok(())
    }

    /// Undoes what this run has added to the answers of earlier runs, and what it has mended of
    /// them, since `query` shows that their system was another one.
    fn restore_earlier(&mut self, _query: &[Symbol]) -> Result {
        Ok(())
    }
}

/// A closure is told the queries as they happen, and so has nothing to take back.
impl<F: FnMut(&[Symbol], &[Output]) -> Result> Journal for F {
    fn record(&mut self, word: &[Symbol], outputs: &[Output]) -> Result {
        self(word, outputs)
    }

    fn retract(&mut self, _: &[Symbol]) -> Result {
        Ok(())
    }
}
