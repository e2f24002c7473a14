//! Random tests made of the moves that tend to show hidden states. This is the default oracle.

mod atlas;
mod moves;
mod slices;
#[cfg(test)]
mod tests;
mod weights;

use super::suite::Sampling;
use super::{Oracle, Tester, Verdict};
use crate::base::parameters::{Description, Kind, Parameter};
use crate::base::random::Seed;
use crate::learning::{Machine, Result, Teacher};
use atlas::Atlas;
use moves::Composer;
use slices::slices;
use weights::Weights;

pub(super) const KIND: Kind<Oracle> = Kind {
    description: Description::new(
        "guided",
        "Random tests, spread over the places where states tend to hide; for real systems",
    )
    .in_version(2)
    .with(&[Parameter::whole(
        "effort",
        [1, 100, 1_000_000],
        "Scales the number of tests that a hypothesis must pass",
    )]),
    build: |arguments| {
        Oracle::testing(Guided { effort: arguments.count("effort"), sampling: Sampling::default() })
    },
};

/// A small hypothesis is the likeliest to be wrong, so it gets more tests than its transitions
/// ask for. With one state it gets this many more, for each unit of effort.
const EXTRA_TESTS: f64 = 50.0;

#[derive(Clone, Debug)]
struct Guided {
    effort: usize,
    sampling: Sampling,
}

impl Tester for Guided {
    fn test(&mut self, hypothesis: &Machine, teacher: &mut Teacher, seed: Seed) -> Result<Verdict> {
        let atlas = Atlas::new(hypothesis, teacher.budget())?;
        let weights = Weights::new(&atlas, teacher.budget())?;
        let extra = EXTRA_TESTS / (hypothesis.state_count() as f64).sqrt();
        let count = self.effort * (weights.opening.total() + extra).ceil() as usize;
        let composer = Composer::new(&atlas, &weights);
        let mut stream = seed.stream();
        let tests = slices(count, &mut stream).map(|slice| composer.draw(slice, &mut stream));
        self.sampling.run_all(tests, hypothesis, teacher)
    }
}
