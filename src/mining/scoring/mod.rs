//! Scores of a model against a reference, or on held-out traces.
//!
//! [`evaluate`] holds a model against a [`Truth`], and each measure gives it [`Scores`]: the values
//! of some [`Metric`]s. Most measures give precision, recall and F1.
//!
//! Recall is the chance that a trace drawn from the reference is accepted by the model, and
//! precision is the same with the two swapped. A [`Measure`] is the way of drawing. Up to a
//! length bound both are computed exactly, unless `cost.rs` foresees that this costs too much.
//!
//! Where there is no reference, `held_out.rs` scores a model on traces that its miner did not see.

mod assessment;
mod balanced;
mod bound;
mod catalogue;
mod comparison;
mod cost;
mod drawing;
mod entropy;
mod evaluation;
mod exact;
mod held_out;
mod labels;
mod language;
#[allow(unnameable_types, reason = "only a hidden variant of `Measure` leads to them")]
mod measure;
#[allow(unnameable_types, reason = "only a hidden variant of `Measure` leads to them")]
mod metric;
mod nesting;
mod particles;
mod prospects;
mod rejection;
mod score;
#[allow(unnameable_types, reason = "only a hidden variant of `Measure` leads to them")]
mod scores;
mod sides;
mod stochastic;
mod structure;
mod tally;
#[cfg(test)]
mod tests;
#[allow(unnameable_types, reason = "only a hidden variant of `Measure` leads to them")]
mod trace_measure;
mod walking;

pub use assessment::{Assessment, assess};
pub use bound::{MAX_LENGTH_BOUND, USUAL_MAX_LENGTH, reach};
#[cfg(feature = "internals")]
pub use catalogue::add_measure;
pub use catalogue::{measures, measures_of_specs};
pub use comparison::{Comparison, WrongTrace, WrongTraces};
pub use evaluation::{Bound, Evaluation, Explanation, Request, Truth, evaluate};
pub use held_out::HeldOut;
pub use labels::{LabelCounts, UnsharedLabels, first_labels};
pub use language::Language;
#[cfg(feature = "internals")]
pub use measure::Scorer;
pub use measure::{Measure, ScorerInput};
pub use metric::{Better, F1, Metric, MetricUnit, PRECISION, RECALL, USUAL_METRICS};
pub use score::{LengthScore, Score};
pub use scores::{Figure, Scores};
pub use stochastic::{entropic_relevance, perplexity};
pub use trace_measure::{
    BCR, COMPRESSION, ESCAPING_PRECISION, FITNESS, Grounds, PERPLEXITY, SENSITIVITY, SPECIFICITY,
    UNSEEN_RECALL,
};

/// The latest version of any measure. Each has its own: see [`Measure::version`].
pub const SCORER_VERSION: u32 = 2;
