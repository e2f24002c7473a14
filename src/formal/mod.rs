//! Formal specifications in Z and Event-B.
//!
//! Both are translated into the sets and integers of `logic`, which evaluates and solves formulas.
//! `zed` reads Z, and `refactoring` checks that two Z documents behave alike. `eventb` reads and
//! executes a machine, and `cover` learns its cover automaton and makes tests from that. Start
//! reading at the documentation of `logic`.

pub mod cover;
pub mod eventb;
pub mod logic;
pub mod refactoring;
pub mod zed;
