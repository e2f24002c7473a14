//! Tests that know nothing of the hypothesis.

use super::suite::Sampling;
use super::{Oracle, Tester, Verdict};
use crate::base::parameters::{Description, Kind, Parameter};
use crate::base::random::{Seed, Stream};
use crate::learning::{Machine, Result, Teacher};
use crate::models::automata::Symbol;

pub(super) const KIND: Kind<Oracle> = Kind {
    description: Description::new("random-walk", "Uniformly random inputs, with random resets")
        .with(&[
            Parameter::whole(
                "tests",
                [1, 10_000, 1_000_000_000],
                "Walks that a hypothesis must pass",
            ),
            Parameter::whole("length", [1, 20, 10_000], "Mean length of a walk"),
        ]),
    build: |arguments| {
        let tests = arguments.count("tests");
        let length = arguments.number("length");
        Oracle::testing(RandomWalk { sampling: Sampling::default(), tests, length })
    },
};

#[derive(Clone, Debug)]
struct RandomWalk {
    sampling: Sampling,
    tests: usize,
    length: f64,
}

impl Tester for RandomWalk {
    fn test(&mut self, hypothesis: &Machine, teacher: &mut Teacher, seed: Seed) -> Result<Verdict> {
        let mut stream = seed.stream();
        self.sampling.run(self.tests, hypothesis, teacher, || {
            walk(hypothesis.width(), self.length, &mut stream)
        })
    }
}

/// Draws at least one input. Their number is geometric, with `length` as its mean.
pub(super) fn walk(width: usize, length: f64, stream: &mut Stream) -> Vec<Symbol> {
    let mut word = Vec::new();
    while word.is_empty() || !stream.chance(1.0 / length) {
        word.push(Symbol(stream.below(width) as u32));
    }
    word
}
