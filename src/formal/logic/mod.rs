//! Set theory and integer arithmetic, executed over a finite scope.
//!
//! # The problem
//!
//! Z and Event-B describe a system by predicates over sets and integers. They say which next states
//! are allowed, and not how to compute one. To explore a machine, or to look for a step on which two
//! specifications differ, something has to find the values that make such a predicate true. That
//! cannot be done in general, so this module does it within a *scope*: each carrier set has a few
//! elements, and an integer without bounds takes only some values. It knows nothing of either
//! notation, so both share it.
//!
//! # The way through
//!
//! ```text
//! zed, eventb → Expr, Pred → Search ┬→ Evaluator::solve → each solution in turn
//!                                   └→ satisfy (SAT)    → one solution, or none
//! ```
//!
//! A reader checks types, and lowers its notation to [`Expr`] and [`Pred`]. Nothing here checks
//! types again. A name becomes a [`Slot`], which is an index into the evaluator's table of
//! [`Value`]s. A [`Search`] is some [`Unknown`]s with conditions on them, such as an event's
//! parameters with its guards. A quantifier and a comprehension each hold a search too.
//!
//! Trying every value of a type would be hopeless, as there are 2ⁿ subsets of n elements. So making a
//! search also derives *hints* from its conditions: `x = e` gives one candidate for `x`, and `x ∈ S`
//! gives the members of `S`. Hints only say where to look. A solution must still meet the conditions
//! themselves.
//!
//! # Two solvers
//!
//! The [`Evaluator`] computes with concrete values, and solves a search by backtracking. It takes the
//! unknown with the fewest candidates first, and checks each condition as soon as its unknowns have
//! values. Sets stay symbolic until their members are needed, so `x ∈ ℕ` and `f ∈ A → B` list
//! nothing. Given [`Swap`]s, it skips solutions that differ from another only by exchanging elements
//! of a carrier set. It suits exploring a machine, where the state is known and all its successors
//! are wanted.
//!
//! [`satisfy`] turns searches into a Boolean circuit for a SAT solver. It suits the question whether
//! any state at all breaks a claim, where there are too many states to list. The checker of
//! refactorings has the evaluator confirm each solution that it gets in this way.
//!
//! A scope that is too small hides behaviour: no set of three elements breaks `#s ≤ 7`. A [`Survey`]
//! collects the numbers and sizes that formulas compare their values with, so that a caller can
//! choose a scope that passes them.
//!
//! # Limits
//!
//! - Finding no solution proves nothing outside the scope. Both solvers record the names for which
//!   they tried only some values, so that a report can say so.
//! - A formula without a value gives a [`Fault`]. `Undefined` blames the formula, as for a division
//!   by zero. `Beyond` blames this module, as for listing an infinite set. By Z's rules, which
//!   [`Evaluator::lenient`] and [`satisfy`] follow, a relation with an undefined side is false instead.
//! - Integers have 64 bits. The evaluator lists at most a million members of a set, and in a circuit
//!   an expression has at most 20,000 possible values. Both solvers stop when their `Budget` ends.
//!
//! # Where to start reading
//!
//! Read `value.rs` and `formula.rs` for the data, and `evaluate.rs` for its meaning. Then `hints.rs`,
//! `candidates.rs` and `search.rs` make up the backtracking. `sat/mod.rs` and `thresholds/mod.rs`
//! each explain their own idea.

mod candidates;
mod demands;
mod evaluate;
mod evaluator;
mod fault;
mod formula;
mod found;
mod guidance;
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
