//! The entrant of stored results, in a plan that runs nothing.

use crate::base::random::Seed;
use crate::learning::{Algorithm, LearnError, Learner, Teacher};

/// A learner of which only the results are here.
#[derive(Debug)]
pub(super) struct Elsewhere;

impl Algorithm for Elsewhere {
    fn start<'a>(&self, _: &Teacher<'a>, _: Seed) -> Result<Box<dyn Learner + 'a>, LearnError> {
        Err(LearnError::Unavailable("the learner did not run on this server".to_owned()))
    }
}
