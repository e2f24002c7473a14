//! Small tools that every other folder uses, and that know nothing of automata.
//!
//! Work that can blow up takes a [`budget::Budget`], random draws come from a [`random::Seed`], and
//! bad input ends in a [`diagnostic::Diagnostic`] that says where it is. Read those three first.
//! `parameters` reads the notation `name:key=value`, `stats` has means, intervals and tests, and
//! `archive` and `spreadsheet` keep zips and CSV cells safe. `wording` helps with sentences.

pub mod archive;
pub mod budget;
mod cancellation;
pub mod diagnostic;
pub mod parameters;
pub mod random;
pub mod spreadsheet;
pub mod stats;
pub mod wording;
