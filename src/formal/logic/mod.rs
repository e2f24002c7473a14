//! Set theory and integer arithmetic, executed over a finite scope.
//!
//! A reader lowers its notation to [`Expr`] and [`Pred`], which must be well typed. Sets stay
//! symbolic until their members are needed, so `x ∈ ℕ` and `f ∈ A → B` list nothing.

mod candidates;
mod evaluate;
mod formula;
mod hints;
mod relations;
mod sat;
mod search;
mod sets;
mod spaces;
mod symmetry;
mod thresholds;
mod value;

pub use evaluate::Evaluator;
pub use formula::{Binary, Comprehension, Expr, Place, Pred, Slot, Space, Test, Unary};
pub use hints::{Search, Unknown};
pub use sat::{Bounds, satisfy};
pub use search::{Flow, Found};
use sets::Reach;
pub use symmetry::Swap;
pub use thresholds::{Counted, Survey};
pub use value::Value;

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

/// Reads `LOW..HIGH`, in ASCII or as Rodin spells it.
pub fn parse_range<T: std::str::FromStr>(text: &str) -> Option<[T; 2]> {
    let number = |text: &str| text.trim().replace('−', "-").parse().ok();
    let (low, high) = text.split_once("..").or(text.split_once('‥'))?;
    Some([number(low)?, number(high)?])
}

const ILL_TYPED: Fault = Fault::Beyond("a value has the wrong type");

type Result<T> = std::result::Result<T, Fault>;
