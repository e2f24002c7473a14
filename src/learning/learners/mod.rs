//! The learners. To add one, give it a file with a [`Kind`] and a line in [`LEARNERS`].

mod breakpoint;
mod cover;
mod discrimination;
mod kv;
mod lsharp;
mod lstar;
mod ttt;

use std::fmt::Debug;
use std::sync::Arc;

pub(crate) use cover::CoverTable;

use super::{Machine, Result, Teacher};
use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::{Choice, Kind};
use crate::base::random::Seed;
use crate::models::automata::Symbol;

/// The one that we recommend for a real black box.
pub const DEFAULT_LEARNER: &str = "lsharp";

/// A way to learn, with its settings.
pub trait Algorithm: Debug + Send + Sync {
    /// A learner of the teacher's first [`Teacher::width`] inputs.
    fn start<'a>(&self, teacher: &Teacher<'a>, seed: Seed) -> Result<Box<dyn Learner + 'a>>;
}

/// An algorithm at work on one system. Its two methods are called in turn.
pub trait Learner {
    /// Asks what it needs for its next hypothesis, which has the teacher's width.
    fn hypothesis(&mut self, teacher: &mut Teacher) -> Result<&Machine>;

    /// Takes a word on which the system and the last hypothesis differ.
    fn refine(&mut self, teacher: &mut Teacher, counterexample: &[Symbol]) -> Result;
}

/// Every built-in learner.
pub const LEARNERS: &[Kind<Arc<dyn Algorithm>>] =
    &[lsharp::KIND, ttt::KIND, kv::KIND, lstar::KIND, cover::KIND];

/// Reads a learner such as `lstar:classic=1`.
pub fn choose_learner(text: &str) -> std::result::Result<Choice<Arc<dyn Algorithm>>, Diagnostic> {
    crate::base::parameters::choose(LEARNERS, "learner", text)
}
