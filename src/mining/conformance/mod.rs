//! Conformance: how well a model and a log agree, where there is no reference.
//!
//! Equal traces are grouped into `variants`, so that each is worked on once. `alignment` finds how
//! far a trace is from the nearest accepted one, and `escaping` how much the model allows that the
//! log never does. `usage` counts what the log uses of the model, and `outline` hides what is rare.
//! Start reading at `escaping.rs`.

mod alignment;
mod escaping;
mod outline;
#[cfg(test)]
mod tests;
mod usage;
mod variants;

pub use alignment::{Aligner, fitness, rejected_at};
pub use escaping::{escaping_precision, precision_of};
pub use outline::{Outline, WHOLE};
pub use usage::Part;
pub use variants::{Variant, Variants};
