//! Differences that have the same cause.

use super::Side;
use crate::models::automata::Symbol;

/// What the places of one group have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Reason {
    Start,
    Outputs(Symbol, [Symbol; 2]),
    Missing(Symbol, Side),
}

impl Reason {
    pub fn input(self) -> Option<Symbol> {
        match self {
            Self::Start => None,
            Self::Outputs(input, _) | Self::Missing(input, _) => Some(input),
        }
    }
}

/// The places that differ for one reason, with the one that has the shortest witness.
#[derive(Clone, Copy)]
pub(super) struct Group {
    pub reason: Reason,
    pub count: usize,
    pub length: usize,
    pub place: usize,
    pub outputs: [Option<Symbol>; 2],
}
