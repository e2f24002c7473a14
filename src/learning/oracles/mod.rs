//! Equivalence oracles: ways to look for a word that a hypothesis answers wrongly.

mod assurance;
mod complete;
mod guided;
mod identifiers;
mod oracle;
mod random_walk;
mod randomised;
mod splitting;
mod suite;

use std::fmt::Debug;

pub use assurance::Assurance;
pub use oracle::Oracle;
pub(crate) use oracle::{Method, Tester, Verdict};

use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::{Choice, Kind, choose};
use crate::learning::{Result, Teacher};
use oracle::{BOUNDED, PERFECT};

/// The one that we recommend for a real black box.
pub const DEFAULT_ORACLE: &str = "guided";

impl<T: Tester + Clone + Debug + Send + Sync + 'static> Method for T {
    fn start<'a>(&self, _: &Teacher<'a>) -> Result<Box<dyn Tester + 'a>> {
        Ok(Box::new(self.clone()))
    }
}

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
    Oracle::under_conditions(text, |rest| choose(ORACLES, "oracle", rest))
}
