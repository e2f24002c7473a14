//! Why a formula has no value.

use crate::base::budget::Exhausted;

/// Why a formula has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The formula is at fault, as in a division by zero.
    Undefined(&'static str),
    /// It may well have a value, but not one that can be computed here.
    Beyond(&'static str),
    Exhausted(Exhausted),
}

impl From<Exhausted> for Fault {
    fn from(reason: Exhausted) -> Self {
        Self::Exhausted(reason)
    }
}

pub(super) const ILL_TYPED: Fault = Fault::Beyond("a value has the wrong type");

pub(super) type Result<T> = std::result::Result<T, Fault>;

pub(super) const OVERFLOW: Fault = Fault::Beyond("an integer does not fit in 64 bits");
