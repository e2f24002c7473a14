//! Set theory and integer arithmetic, executed over a finite scope.
//!
//! A reader lowers its notation to [`Expr`] and [`Pred`], which must be well typed. Sets stay
//! symbolic until their members are needed, so `x ∈ ℕ` and `f ∈ A → B` list nothing.

mod candidates;
mod demands;
mod evaluate;
mod evaluator;
mod fault;
mod formula;
mod found;
mod hints;
mod relations;
mod sat;
mod search;
mod sets;
mod spaces;
mod symmetry;
mod thresholds;
mod value;

pub use evaluator::Evaluator;
pub use fault::Fault;
use fault::{ILL_TYPED, Result};
pub use formula::{
    Binary, Comprehension, Expr, Place, Pred, Search, Slot, Space, Test, Unary, Unknown,
};
pub use found::{Flow, Found};
pub use sat::{Bounds, satisfy};
use sets::Reach;
pub use symmetry::Swap;
pub use thresholds::{Counted, Survey};
pub use value::Value;

/// Reads `LOW..HIGH`, in ASCII or as Rodin spells it.
pub fn parse_range<T: std::str::FromStr>(text: &str) -> Option<[T; 2]> {
    let number = |text: &str| text.trim().replace('−', "-").parse().ok();
    let (low, high) = text.split_once("..").or(text.split_once('‥'))?;
    Some([number(low)?, number(high)?])
}
