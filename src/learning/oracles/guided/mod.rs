//! Random tests made of the moves that tend to show hidden states. This is the default oracle.

mod atlas;
mod moves;
mod slices;
#[cfg(test)]
mod tests;
mod weights;

use super::suite::{Sampling, first_failure};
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
        Oracle::testing(Guided {
            effort: arguments.count("effort"),
            sampling: Sampling::default(),
            hardest: 0.0,
        })
    },
};

/// A small hypothesis is the likeliest to be wrong, so it gets more tests than its transitions
/// ask for. With one state it gets this many more, for each unit of effort.
const EXTRA_TESTS: f64 = 50.0;

/// Where one state was hard to find, the next tends to be. So testing goes on for this many times
/// as long as the hardest counterexample so far has taken.
const PATIENCE: f64 = 8.0;
/// Patience must not undo a low `effort`.
const MOST_PASSES: f64 = 5.0;

#[derive(Clone, Debug)]
struct Guided {
    effort: usize,
    sampling: Sampling,
    /// The most passes that a counterexample has taken, which is mostly a small part of one.
    hardest: f64,
}

impl Tester for Guided {
    fn test(&mut self, hypothesis: &Machine, teacher: &mut Teacher, seed: Seed) -> Result<Verdict> {
        let atlas = Atlas::new(hypothesis, teacher.budget())?;
        let weights = Weights::new(&atlas, teacher.budget())?;
        let composer = &Composer::new(&atlas, &weights);
        let extra = EXTRA_TESTS / (hypothesis.state_count() as f64).sqrt();
        let per_pass = self.effort * (weights.opening.total() + extra).ceil() as usize;
        let pass = |number| {
            let mut stream = seed.numbered(number).stream();
            slices(per_pass, &mut stream).map(move |slice| composer.draw(slice, &mut stream))
        };
        let mut drawn = 0;
        let first_pass = pass(0).inspect(|_| drawn += 1);
        let mut verdict = self.sampling.run_all(first_pass, hypothesis, teacher)?;
        // The claim rests on the first pass alone, since a resumed run has not seen what was hard.
        if matches!(verdict, Verdict::Accepted(_)) {
            let passes = (PATIENCE * self.hardest).clamp(1.0, MOST_PASSES);
            let further = ((passes - 1.0) * per_pass as f64) as usize;
            let tests = (1..).flat_map(pass).take(further).inspect(|_| drawn += 1);
            verdict = first_failure(hypothesis, teacher, tests)?.map_or(verdict, Verdict::Refuted);
        }
        if matches!(verdict, Verdict::Refuted(_)) {
            self.hardest = self.hardest.max(drawn as f64 / per_pass as f64);
        }
        Ok(verdict)
    }
}
