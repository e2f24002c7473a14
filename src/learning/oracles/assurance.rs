//! What it means that a hypothesis was accepted.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::base::diagnostic::{counted, grouped};

/// The chance that a claim about random tests is allowed to be wrong, over a whole run.
const RISK: f64 = 0.05;

/// Why a hypothesis was accepted, and so how far it can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Assurance {
    /// It was compared with the known machine.
    Proved,
    /// It was compared with the known machine, and answers alike up to `length` inputs only.
    #[non_exhaustive]
    Covering {
        /// The longest word that was compared.
        length: usize,
    },
    /// It passed a complete suite, so it is right unless the system has more than `states` states.
    #[non_exhaustive]
    Bounded {
        /// The most states that the suite allows for.
        states: usize,
    },
    /// It passed independent random tests. With this `confidence`, fewer than `failure_rate` of
    /// all such tests would fail.
    #[non_exhaustive]
    Sampled {
        /// The tests that it passed.
        tests: u64,
        /// From 0 to 1.
        confidence: f64,
        /// From 0 to 1.
        failure_rate: f64,
    },
    /// It passed the tests of a user's own oracle. How those were chosen is not known, so no bound
    /// follows from them.
    #[non_exhaustive]
    Tested {
        /// The tests that it passed, with repeated ones.
        tests: u64,
    },
}

impl Assurance {
    /// Any tested hypothesis might pass by luck. Each has a rank of its own, from 1, and rank i
    /// gets a share of 1/(i(i+1)) of the risk.
    pub(in crate::learning) fn sampled(tests: u64, rank: u64) -> Self {
        let risk = RISK / (rank as f64 * (rank + 1) as f64);
        let failure_rate = -libm::expm1(libm::log(risk) / tests as f64);
        Self::Sampled { tests, confidence: 1.0 - RISK, failure_rate }
    }
}

impl fmt::Display for Assurance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Proved => f.write_str("proved equal to the known machine"),
            Self::Covering { length } => {
                write!(f, "right on every word of up to {}", counted(length, "input"))
            }
            Self::Bounded { states } => {
                write!(f, "right unless the system has more than {}", counted(states, "state"))
            }
            Self::Sampled { tests, confidence, failure_rate } => write!(
                f,
                "passed {}; with {:.0}% confidence, fewer than 1 in {} such tests would fail",
                counted(tests, "random test"),
                100.0 * confidence,
                grouped((1.0 / failure_rate) as u64)
            ),
            Self::Tested { tests } => {
                write!(
                    f,
                    "passed {} that a program chose, from which no bound follows",
                    counted(tests, "test")
                )
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_that_fail_at_the_stated_rate_all_pass_with_the_share_of_the_risk() {
        let Assurance::Sampled { failure_rate, .. } = Assurance::sampled(1000, 4) else { panic!() };
        assert!(((1.0 - failure_rate).powi(1000) - 0.05 / 20.0).abs() < 1e-12);
        assert!(
            Assurance::sampled(1000, 4).to_string().ends_with("1 in 167 such tests would fail")
        );
    }
}
