//! An experiment whose results go into a comparison.

use crate::benchmark::experiment::Plan;

/// An experiment in a comparison.
#[derive(Clone, Debug)]
pub struct Origin {
    /// What messages call it, such as `experiment 3`.
    pub name: String,
    pub plan: Plan,
    /// The address of its page, if it has one.
    pub address: Option<String>,
}
