//! The guard against a flaky system, which gives a wrong answer now and then.
//!
//! An answer is doubted if it is not the one that the tree holds, or that the hypothesis under
//! test expects. The teacher then asks again, and a ballot decides. An answer in the tree that
//! loses is mended. Each place keeps a tally, which tells a flaky system from one that has a choice
//! there. Start reading at `hearing.rs`.

mod ballot;
mod flakiness;
mod foundation;
mod hearing;
#[cfg(test)]
mod tests;

pub use flakiness::Flakiness;
pub(super) use foundation::Foundation;
pub(super) use hearing::{Guard, Heard, Ruling};
