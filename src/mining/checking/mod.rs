//! Checking the traces of one file against the model of another, or against another log.
//!
//! [`check`] matches the labels of the two files. `replay.rs` then says which traces the model
//! rejects and why, and `logs.rs` what each of two logs does that the other does not. The command,
//! the page and the API all show the same [`Checked`].

mod excerpt;
mod files;
mod logs;
mod replay;
#[cfg(test)]
mod tests;

pub use excerpt::{Excerpt, TraceGroup, commonest_variants};
pub use files::{Checked, Finding, check};
pub use logs::LogSide;
pub use replay::{Rejection, Replay};
