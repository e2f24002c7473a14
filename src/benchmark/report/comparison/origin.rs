//! An experiment whose results go into a comparison.

use crate::benchmark::experiment::{Plan, Versions};

/// An experiment in a comparison.
#[derive(Debug)]
pub struct Origin {
    /// What messages call it, such as `experiment 3`.
    pub name: String,
    pub plan: Plan,
    pub versions: Versions,
    /// Of its page, if it has one.
    pub address: Option<String>,
}
