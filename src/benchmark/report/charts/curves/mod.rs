//! A metric against a swept value, such as F1 against noise or CPU time against the number of traces.
//!
//! `layout.rs` says which settings each panel has. `summarised.rs` and `compared.rs` take the means
//! in those settings from an experiment's summary and from a comparison, and `drawing.rs` draws them.

mod compared;
mod drawing;
mod layout;
mod summarised;

pub(super) use compared::learning_curves;
