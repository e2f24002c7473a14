//! Models in Graphviz DOT.
//!
//! The reader is our own: DOT crates fail on the HTML labels in real files, or need a gigabyte
//! for a file of twenty megabytes.

mod automaton;
mod captions;
mod dialect;
mod figure;
mod label;
mod lexer;
mod mealy;
mod moore;
mod parser;
mod pm4py;
pub(super) mod portability;
mod sketch;
mod synoptic;
#[cfg(test)]
mod tests;
mod weights;
mod writer;

pub(crate) use dialect::read;
pub(crate) use label::quote;
pub(crate) use parser::is_dot;
pub(crate) use writer::{
    is_ours, write_mealy, write_mealy_for_learnlib, write_moore, write_moore_for_learnlib,
};
pub use writer::{write, write_weighted};
