//! Whether a refactoring of a Z specification preserves its behaviour, within a scope.
//!
//! ```
//! use minerbench::Budget;
//! use minerbench::internals::refactoring::{EXAMPLES, check};
//!
//! let example = &EXAMPLES[0];
//! assert_eq!(check(&example.right(), &Budget::unlimited())?.preserved, Some(true));
//! assert_eq!(check(&example.wrong(), &Budget::unlimited())?.preserved, Some(false));
//! # Ok::<(), minerbench::Diagnostic>(())
//! ```

mod alloy;
mod checker;
mod claims;
mod entry;
mod examples;
mod gaps;
mod latex_file;
mod needs;
mod obligations;
mod pair;
mod report;
mod request;
mod retrieve;
mod roles;
mod selection;
mod sizing;
mod solver;
mod sums;
mod surveying;
#[cfg(test)]
mod tests;
mod unfolding;
pub mod wording;

pub use entry::{check, system, to_alloy, validate};
pub use examples::EXAMPLES;
pub use latex_file::LatexFile;
pub use report::{Condition, Counterexample, Method, Report, Side, Step, Values, Verdict};
pub use request::{Options, Request};

use crate::base::diagnostic::Diagnostic;

type Result<T> = std::result::Result<T, Diagnostic>;
