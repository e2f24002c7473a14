//! Conformance: how well a model and a log agree, where there is no reference.
//!
//! Equal traces are grouped into `variants`, so that each is worked on once. `alignment` finds how
//! far a trace is from the nearest accepted one, and `escaping` how much the model allows that the
//! log never does. Start reading at `escaping.rs`.

mod alignment;
mod escaping;
#[cfg(test)]
mod tests;
mod variants;

pub use alignment::fitness;
pub use escaping::escaping_precision;
