//! Random tests made of the moves that tend to show hidden states. This is the default oracle.

mod atlas;
mod moves;

use super::suite::Sampling;
use super::{Oracle, Tester, Verdict};
use crate::base::parameters::{Description, Kind, Parameter};
use crate::base::random::Seed;
use crate::learning::{Machine, Result, Teacher};
use atlas::Atlas;

pub(super) const KIND: Kind<Oracle> = Kind {
    description: Description::new(
        "guided",
        "Random tests that avoid dead ends and replay known paths in new places; for real systems",
    )
    .with(&[Parameter::whole(
        "effort",
        [1, 100, 1_000_000],
        "Tests that a hypothesis must pass, for each of its transitions",
    )]),
    build: |arguments| {
        Oracle::testing(Guided { effort: arguments.count("effort"), sampling: Sampling::default() })
    },
};

/// A tiny hypothesis is tested as if it had this many transitions, as it is the likeliest to be wrong.
const FEWEST_TRANSITIONS: usize = 30;

#[derive(Clone, Debug)]
struct Guided {
    effort: usize,
    sampling: Sampling,
}

impl Tester for Guided {
    fn test(&mut self, hypothesis: &Machine, teacher: &mut Teacher, seed: Seed) -> Result<Verdict> {
        let atlas = Atlas::new(hypothesis, teacher.budget())?;
        let mut stream = seed.stream();
        let tests =
            self.effort * FEWEST_TRANSITIONS.max(hypothesis.state_count() * hypothesis.width());
        self.sampling.run(tests, hypothesis, teacher, || moves::draw_test(&atlas, &mut stream))
    }
}
