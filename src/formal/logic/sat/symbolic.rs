//! Values that depend on what the solver chooses.

use std::sync::Arc;

use batsat::Lit;

use crate::formal::logic::{Fault, Value};

/// The most values that one name or expression may have.
pub(super) const MAX_CASES: usize = 20_000;
pub(super) const TOO_MANY: Fault =
    Fault::Beyond("an expression has too many possible values, as a set of large sets does");

/// Each possible value with the literal that says that it holds, sorted by value.
pub(super) type Cases = Arc<[(Value, Lit)]>;

#[derive(Clone, Debug)]
pub(super) enum Symbolic {
    /// At most one case holds, and none only where the value is undefined.
    Scalar(Cases),
    Set(Cases),
}
