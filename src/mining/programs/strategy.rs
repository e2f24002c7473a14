//! The ways of drawing traces from a system.

use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::{Choice, Description, Kind, Parameter, choose};
use crate::base::random::Seed;

/// A way of drawing traces. [`STRATEGIES`] describes each.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub(crate) enum Strategy {
    Uniform,
    UniformTrace,
    Unbiased,
    Biased,
    StateVector { noise: f64 },
}

/// Every strategy.
pub(crate) const STRATEGIES: &[Kind<Strategy>] = &[
    Kind {
        description: Description::new(
            "uniform",
            "A feasible length, then a trace of that length, both uniformly",
        ),
        build: |_| Strategy::Uniform,
    },
    Kind {
        description: Description::new(
            "uniform-trace",
            "Every trace is equally likely, so long traces dominate",
        ),
        build: |_| Strategy::UniformTrace,
    },
    Kind {
        description: Description::new(
            "unbiased",
            "Runs the program, with even odds at every branch",
        ),
        build: |_| Strategy::Unbiased,
    },
    Kind {
        description: Description::new(
            "biased",
            "Runs the program, with odds drawn once for each block",
        ),
        build: |_| Strategy::Biased,
    },
    Kind {
        description: Description::new(
            "state-vector",
            "Runs the program, with branches that depend on what happened before",
        )
        .with(&[Parameter::probability(
            "x",
            0.2,
            "Chance that a label moves the state at random",
        )]),
        build: |arguments| Strategy::StateVector { noise: arguments.number("x") },
    },
];

impl Strategy {
    /// Reads a strategy such as `uniform` or `state-vector:x=0.5`.
    pub fn choose(text: &str) -> Result<Choice<Self>, Diagnostic> {
        choose(STRATEGIES, "strategy", text)
    }

    pub(super) fn seed(self, system: Seed) -> Seed {
        let seed = system.named("traces");
        match self {
            Self::Uniform => seed.named("uniform"),
            Self::UniformTrace => seed.named("uniform-trace"),
            Self::Unbiased => seed.named("unbiased"),
            Self::Biased => seed.named("biased"),
            Self::StateVector { noise } => seed.named("state-vector").numbered(noise.to_bits()),
        }
    }
}
