//! Random tests of three parts: a state's word, random inputs, and a word that checks the state.

use super::identifiers::{Identifiers, Lead};
use super::random_walk::walk;
use super::suite::Sampling;
use super::{Oracle, Tester, Verdict};
use crate::base::parameters::{Arguments, Description, Kind, Parameter};
use crate::base::random::Seed;
use crate::learning::{Machine, Result, Teacher};

const PARAMETERS: &[Parameter] = &[
    Parameter::whole("tests", [1, 10_000, 1_000_000_000], "Tests that a hypothesis must pass"),
    Parameter::whole("length", [1, 4, 10_000], "Mean number of random inputs in a test"),
];

pub(super) const W: Kind<Oracle> = Kind {
    description: Description::new(
        "random-w",
        "Random tests that end in a word of the characterising set",
    )
    .with(PARAMETERS),
    build: |arguments| oracle(arguments, Lead::None, 1.0),
};

pub(super) const WP: Kind<Oracle> = Kind {
    description: Description::new(
        "random-wp",
        "As random-w, but half end in a word that identifies their state",
    )
    .with(PARAMETERS),
    build: |arguments| oracle(arguments, Lead::None, 0.5),
};

pub(super) const ADS: Kind<Oracle> = Kind {
    description: Description::new(
        "hybrid-ads",
        "Random tests that end in an adaptive distinguishing sequence, or a word that completes it",
    )
    .with(PARAMETERS),
    build: |arguments| oracle(arguments, Lead::Adaptive, 0.0),
};

pub(super) const UIO: Kind<Oracle> = Kind {
    description: Description::new("hybrid-uiov", "Random tests that end in their state's unique sequence, or in another state's to verify it").with(PARAMETERS),
    build: |arguments| oracle(arguments, Lead::Unique, 0.25),
};

fn oracle(arguments: &Arguments, lead: Lead, global_share: f64) -> Oracle {
    let tests = arguments.count("tests");
    let length = arguments.number("length");
    Oracle::testing(Randomised { sampling: Sampling::default(), tests, length, lead, global_share })
}

#[derive(Clone, Debug)]
struct Randomised {
    sampling: Sampling,
    tests: usize,
    length: f64,
    lead: Lead,
    /// The share of the tests whose last part does not depend on the state that they have reached.
    global_share: f64,
}

impl Tester for Randomised {
    fn test(&mut self, hypothesis: &Machine, teacher: &mut Teacher, seed: Seed) -> Result<Verdict> {
        let identifiers = Identifiers::new(hypothesis, self.lead, teacher.budget())?;
        let access = hypothesis.access_words();
        let mut stream = seed.stream();
        self.sampling.run(self.tests, hypothesis, teacher, || {
            let mut word = access[stream.below(access.len())].clone();
            word.extend(walk(hypothesis.width(), self.length, &mut stream));
            let suffixes = match (stream.chance(self.global_share), self.lead) {
                (false, _) => &identifiers.by_state[hypothesis.reached(0, &word)],
                (true, Lead::Unique) => &identifiers.by_state[stream.below(access.len())],
                (true, _) => &identifiers.characterising,
            };
            word.extend(&suffixes[stream.below(suffixes.len())]);
            word
        })
    }
}
