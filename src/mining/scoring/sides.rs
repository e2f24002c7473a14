//! The places of the two languages in a pair that is compared.

pub(super) const REFERENCE: usize = 0;
pub(super) const MODEL: usize = 1;
