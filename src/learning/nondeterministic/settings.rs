//! What a user may choose, and what follows from it.

use crate::base::parameters::{Description, Kind, Parameter};

/// An output may be taken for absent by bad luck in this share of cases, divided by the number of
/// runs. More runs give more occasions for bad luck.
const RISK_OF_ABSENCE: f64 = 0.1;

const EFFORT: Parameter = Parameter {
    min: 0.01,
    max: 10_000.0,
    ..Parameter::probability("effort", 1.0, "The number of random tests is in proportion to it")
};
const SMALLEST_CHANCE: Parameter = Parameter {
    // Below this, one state and input take more than 10,000 tries.
    min: 0.001,
    max: 0.5,
    ..Parameter::probability("smallest_chance", 0.1, "The least chance that an output may have")
};
const MAX_SYMBOLS: Parameter =
    Parameter::whole("max_symbols", [1, 10_000_000, 4_000_000_000], "It gives up after so many");

/// It stands in the place of both a learner and an oracle.
pub const NONDETERMINISTIC: Kind<Settings> = Kind {
    description: Description::new(
        "nondeterministic",
        "Learns a Mealy machine that has several outputs for an input, with tests of its own",
    )
    .with(&[EFFORT, SMALLEST_CHANCE, MAX_SYMBOLS]),
    build: |arguments| Settings {
        effort: arguments.number(EFFORT.name),
        smallest_chance: arguments.number(SMALLEST_CHANCE.name),
        max_symbols: arguments.number(MAX_SYMBOLS.name) as u64,
    },
};

/// How thoroughly a nondeterministic system is learned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// The number of random tests is in proportion to it.
    pub effort: f64,
    /// Each output that a state has for an input must come with at least this chance.
    pub smallest_chance: f64,
    /// Learning fails rather than send more symbols than this.
    pub max_symbols: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            effort: EFFORT.default,
            smallest_chance: SMALLEST_CHANCE.default,
            max_symbols: MAX_SYMBOLS.default as u64,
        }
    }
}

impl Settings {
    /// The most outputs that a state can have for one input.
    pub(super) fn max_outputs(&self) -> usize {
        (1.0 / self.smallest_chance).round() as usize
    }

    /// The tries after which an output that has not come is taken for absent.
    pub(super) fn patience(&self, runs: u64) -> u64 {
        let risk = RISK_OF_ABSENCE / runs.max(1) as f64;
        (libm::log(risk) / libm::log1p(-self.smallest_chance)).ceil() as u64
    }
}
