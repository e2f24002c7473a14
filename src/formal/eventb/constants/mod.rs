//! Finding the choices of constants under which a machine is explored.
//!
//! A constant is *used* if an event, an invariant, a variant or a theorem speaks of it. Each value
//! of the used constants that the axioms allow is a choice. The others cannot change what the machine
//! does, so they need only a *witness*: one value that shows that the axioms can be met.
//!
//! `plan.rs` divides the constants into those that are listed, and groups that need a witness.
//! `listing.rs` goes through the former, with `tables.rs` for functions on large sets, and asks
//! `witness.rs` for the latter. If there are too many choices, `choices.rs` draws some. Start with
//! `listing.rs`.

mod axioms;
mod choices;
mod listing;
mod obstacles;
mod plan;
mod tables;
#[cfg(test)]
mod tests;
mod witness;

pub use choices::Choice;
pub use listing::{Listing, Task};
