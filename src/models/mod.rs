//! Models of behaviour, and the files that hold them.
//!
//! A file goes through `formats` and becomes traces or one of the `automata`. `grammar` turns a
//! block-structured program into an automaton, and `equivalence` finds where two models differ.
//! Start reading at `automata/nfa.rs`, and then at [`formats::read`].

pub mod automata;
pub mod equivalence;
pub mod formats;
pub mod grammar;
