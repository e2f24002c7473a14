//! Finite automata over interned labels, and the algorithms on them.
//!
//! Transitions are stored sparsely, since a program may have thousands of labels and use one or
//! two in each state. Two automata are always matched by label, never by symbol number.

mod acceptor;
mod alphabet;
mod canonical;
mod count;
mod cursor;
mod determinise;
mod empty;
mod graph;
mod mealy;
mod minimise;
mod model;
mod moore;
mod near_miss;
mod nfa;
mod one_start;
mod product;
mod projection;
mod sample;
mod state_names;
mod steps;
#[cfg(test)]
pub(crate) mod testing;
mod traces;
mod trim;
mod weight;
mod weighted;

pub use acceptor::{as_automaton, as_machine};
pub use alphabet::{Alphabet, Symbol};
pub use canonical::canonical_text;
pub use count::{SuffixCounts, spread};
pub use cursor::Cursor;
pub use determinise::{determinise, determinise_within};
pub use empty::remove_empty;
pub(crate) use graph::by_symbol;
pub use graph::{Edge, Graph, StateId, Transition};
pub use mealy::{Mealy, MealyEdge, split_answer};
pub use minimise::minimise;
pub use model::Model;
pub use moore::Moore;
pub use near_miss::near_miss;
pub use nfa::{Dfa, Nfa};
pub use one_start::with_one_start;
pub use product::Product;
pub use projection::{cut_labels, hide_labels};
pub use sample::{Lengths, WordSampler};
pub use state_names::StateNames;
pub use steps::{checked_step_label, is_unclear_split, step_label};
pub use traces::{TraceSet, Words};
pub use trim::trim;
pub use weight::Weight;
pub use weighted::{Chances, Smoothing, Weighted, relative_chances};
