//! What every learner implements.

use std::fmt::Debug;

use crate::base::random::Seed;
use crate::learning::{Machine, Result, Teacher};
use crate::models::automata::{Mealy, Symbol};

/// A way to learn, with its settings.
pub trait Algorithm: Debug + Send + Sync {
    /// A learner of the teacher's first [`Teacher::width`] inputs.
    fn start<'a>(&self, teacher: &Teacher<'a>, seed: Seed) -> Result<Box<dyn Learner + 'a>>;

    /// Whether [`Algorithm::start_from`] makes use of its model.
    fn is_adaptive(&self) -> bool {
        false
    }

    /// As [`Algorithm::start`], with a deterministic model that the system may resemble, such as
    /// that of an earlier version. Labels are matched by name. The model may be wrong in any way.
    fn start_from<'a>(
        &self,
        _previous: &Mealy,
        teacher: &Teacher<'a>,
        seed: Seed,
    ) -> Result<Box<dyn Learner + 'a>> {
        self.start(teacher, seed)
    }
}

/// An algorithm at work on one system. It is asked for a hypothesis and refined in turn.
pub trait Learner {
    /// Asks what it needs for its next hypothesis, which has the teacher's width.
    fn hypothesis(&mut self, teacher: &mut Teacher) -> Result<&Machine>;

    /// Takes a word on which the system and the last hypothesis differ.
    fn refine(&mut self, teacher: &mut Teacher, counterexample: &[Symbol]) -> Result;

    /// Asks what the last hypothesis took on trust, and gives a word that it answers wrongly. This
    /// comes before an oracle that tests, since tests may miss what the learner never asked.
    fn verify(&mut self, _teacher: &mut Teacher) -> Result<Option<Vec<Symbol>>> {
        Ok(None)
    }
}
