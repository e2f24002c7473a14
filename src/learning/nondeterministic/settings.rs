//! What a user may choose, and what follows from it.

use crate::learning::{LearnError, Result};

/// An output may be taken for absent by bad luck in this share of cases, divided by the number of
/// runs. More runs give more occasions for bad luck.
const RISK_OF_ABSENCE: f64 = 0.1;

/// Below this, one state and input take more than 10,000 tries.
const LEAST_CHANCE: f64 = 0.001;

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
        Self { effort: 1.0, smallest_chance: 0.1, max_symbols: 10_000_000 }
    }
}

impl Settings {
    pub(super) fn check(&self) -> Result {
        let Self { effort, smallest_chance, .. } = *self;
        let cause = if !(effort > 0.0 && effort.is_finite()) {
            format!("the effort must be a number above 0, and is {effort}")
        } else if !(LEAST_CHANCE..=0.5).contains(&smallest_chance) {
            format!(
                "the smallest chance must be from {LEAST_CHANCE} to 0.5, and is {smallest_chance}"
            )
        } else {
            return Ok(());
        };
        Err(LearnError::Unavailable(cause))
    }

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
