//! Equivalence oracles: ways to look for a word that a hypothesis answers wrongly.

mod assurance;
mod complete;
mod guided;
mod identifiers;
mod random_walk;
mod randomised;
mod splitting;
mod suite;

use std::fmt::Debug;
use std::sync::Arc;

pub use assurance::Assurance;

use super::{Machine, Result, Teacher};
use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::{Choice, Description, Kind, Parameter};
use crate::base::random::Seed;
use crate::models::automata::Symbol;

/// The one that we recommend for a real black box.
pub const DEFAULT_ORACLE: &str = "guided";

/// A way to check hypotheses, with its settings.
#[derive(Clone, Debug)]
pub struct Oracle {
    /// `None` if it compares with the known machine.
    method: Option<Arc<dyn Method>>,
    /// It then overlooks differences that need more inputs than this.
    pub(super) longest: usize,
}

impl Oracle {
    /// Whether it compares with the known machine, instead of testing.
    pub fn is_perfect(&self) -> bool {
        self.method.is_none()
    }

    fn testing(method: impl Method + 'static) -> Self {
        Self { method: Some(Arc::new(method)), longest: usize::MAX }
    }

    pub(super) fn tester(&self) -> Option<Box<dyn Tester>> {
        self.method.as_ref().map(|method| method.start())
    }
}

trait Method: Debug + Send + Sync {
    fn start(&self) -> Box<dyn Tester>;
}

impl<T: Tester + Clone + Debug + Send + Sync + 'static> Method for T {
    fn start(&self) -> Box<dyn Tester> {
        Box::new(self.clone())
    }
}

/// A test method at work on one system.
pub(super) trait Tester {
    /// The hypothesis is minimal, and its states are numbered breadth first.
    fn test(&mut self, hypothesis: &Machine, teacher: &mut Teacher, seed: Seed) -> Result<Verdict>;
}

pub(super) enum Verdict {
    Refuted(Vec<Symbol>),
    Accepted(Assurance),
}

const PERFECT: Kind<Oracle> = Kind {
    description: Description::new(
        "perfect",
        "A shortest counterexample at no cost, for known machines only",
    ),
    build: |_| Oracle { method: None, longest: usize::MAX },
};

const BOUNDED: Kind<Oracle> = Kind {
    description: Description::new(
        "bounded",
        "As `perfect`, but content with a model that is right up to a length",
    )
    .with(&[Parameter::whole(
        "length",
        [1, 20, 10_000],
        "Inputs in the longest counterexample",
    )]),
    build: |arguments| Oracle { method: None, longest: arguments.count("length") },
};

/// Every oracle.
pub const ORACLES: &[Kind<Oracle>] = &[
    guided::KIND,
    PERFECT,
    BOUNDED,
    random_walk::KIND,
    complete::W,
    complete::WP,
    randomised::W,
    randomised::WP,
    randomised::ADS,
    randomised::UIO,
];

/// Reads an oracle such as `wp:extra_states=2`.
pub fn choose_oracle(text: &str) -> std::result::Result<Choice<Oracle>, Diagnostic> {
    crate::base::parameters::choose(ORACLES, "oracle", text)
}
