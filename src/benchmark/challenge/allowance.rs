//! The budget of symbols, which binds every entrant of a challenge for learners alike.

use std::sync::Arc;

use crate::base::budget::Exhausted;
use crate::base::random::Seed;
use crate::learning::{Algorithm, LearnError, Learner, Machine, Teacher};
use crate::models::automata::Symbol;

/// It is several times what the built-in learners and oracles spend on the TCP and SSH servers.
pub const USUAL_SYMBOLS: u64 = 10_000_000;
/// The tree of so many answers fills the memory that a run may have.
pub(super) const MAX_SYMBOLS: u64 = 50_000_000;

/// Fails once a run has spent more than its budget.
pub(super) fn check_spending(spent: u64, symbols: u64) -> Result<(), LearnError> {
    if spent > symbols { Err(Exhausted::Symbols(symbols).into()) } else { Ok(()) }
}

/// A learner, or its algorithm, whose queries and tests together may take so many symbols.
#[derive(Debug)]
pub(super) struct OnBudget<T> {
    inner: T,
    symbols: u64,
    is_counting: bool,
}

impl<T> OnBudget<T> {
    pub fn new(inner: T, symbols: u64) -> Self {
        Self { inner, symbols, is_counting: false }
    }
}

impl Algorithm for OnBudget<Arc<dyn Algorithm>> {
    fn start<'a>(
        &self,
        teacher: &Teacher<'a>,
        seed: Seed,
    ) -> Result<Box<dyn Learner + 'a>, LearnError> {
        Ok(Box::new(OnBudget::new(self.inner.start(teacher, seed)?, self.symbols)))
    }
}

impl Learner for OnBudget<Box<dyn Learner + '_>> {
    fn hypothesis(&mut self, teacher: &mut Teacher) -> Result<&Machine, LearnError> {
        if !std::mem::replace(&mut self.is_counting, true) {
            // The teacher records just the queries and tests that it counts.
            let symbols = self.symbols;
            let mut spent = teacher.cost().symbols;
            teacher.record_with(move |word, _| {
                spent += word.len() as u64;
                check_spending(spent, symbols)
            });
        }
        self.inner.hypothesis(teacher)
    }

    fn refine(&mut self, teacher: &mut Teacher, word: &[Symbol]) -> Result<(), LearnError> {
        self.inner.refine(teacher, word)
    }
}
