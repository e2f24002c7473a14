//! What the guard reports.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::base::diagnostic::{counted, grouped};
use crate::learning::Cost;

/// How often a system answered wrongly, and what it cost to be sure of its answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Flakiness {
    /// The answers that were heard. Those after a doubted one in the same run are not.
    pub answers: u64,
    /// The answers that were outvoted.
    pub wrong: u64,
    /// The share of the answers that were wrong.
    pub rate: f64,
    /// The wrong answers that had been believed for a while.
    pub mended: u64,
    /// What asking again has cost. It is part of the costs of learning and testing.
    pub repeats: Cost,
}

impl Flakiness {
    /// What to tell the user of a system that they may not know to be flaky.
    pub(crate) fn warning(&self, system: &str) -> Option<String> {
        let wrong = counted(self.wrong, "answer");
        (self.wrong > 0).then(|| format!("{system} is flaky: asking again outvoted {wrong}"))
    }
}

impl fmt::Display for Flakiness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let answers = counted(self.answers, "answer");
        match self.wrong {
            0 => write!(f, "none wrong of {answers}")?,
            wrong => {
                let period = grouped((self.answers + wrong / 2) / wrong);
                write!(f, "{} wrong of {answers}, or 1 in {period}", grouped(wrong))?;
            }
        }
        write!(f, "; asking again took {}", self.repeats)
    }
}
