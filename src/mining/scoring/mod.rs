//! Precision and recall of a model against a reference.
//!
//! Recall is the chance that a trace drawn from the reference is accepted by the model, and
//! precision is the same with the two swapped. A [`Measure`] is the way of drawing. Up to a
//! length bound both are computed exactly, unless an automaton is too large to determinise.

mod assessment;
mod balanced;
mod bound;
mod comparison;
mod drawing;
mod entropy;
mod exact;
mod labels;
mod language;
mod measure;
mod nesting;
mod particles;
mod score;
mod structure;
#[cfg(test)]
mod tests;

pub use assessment::{Assessment, assess};
pub use bound::{USUAL_MAX_LENGTH, reach};
pub use comparison::{Comparison, WrongTrace, WrongTraces};
pub use labels::{LabelCounts, UnsharedLabels, first_labels};
pub use language::Language;
pub use measure::{MEASURES, Measure};
pub use score::{LengthScore, Score};

/// Changes whenever the same automata would get other scores.
pub const SCORER_VERSION: u32 = 1;

/// The largest length bound that there may be, whether it is given or not.
pub const MAX_LENGTH_BOUND: usize = 10_000;
