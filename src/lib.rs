//! Benchmarks behaviour miners: tools that infer a state machine from execution traces.
//!
//! The crate is mainly the `minerbench` program: a server, and commands that print JSON. As a
//! library it offers the steps of a trial, and the learners, to Rust code.
//!
//! | To | Start at |
//! |---|---|
//! | Generate programs and their traces | [`System`] |
//! | Run a built-in miner, or write one | [`choose_miner`], [`Miner`], [`Findings`] |
//! | Score a model exactly | [`assess`] |
//! | Read and write the files of other tools | [`read`], [`write()`] |
//! | Learn a Mealy machine from running code | [`learn`] |
//! | Find where two models differ | [`compare`] |
//!
//! One trial, from a generated program to its score:
//!
//! ```
//! use minerbench::{Budget, Class, Measure, Sampling, Seed, System, assess, choose_miner};
//!
//! let (seed, budget) = (Seed::new(1), Budget::unlimited());
//! let system = System::generate(&Class::choose("A")?.value, seed, 0, &budget)?;
//! let traces = system.traces(Sampling::choose("uniform")?.value, 100, &budget)?;
//! let model = choose_miner("pta")?.value.mine(&traces, seed, &budget)?;
//! let (measure, longest) = (Measure::choose("length")?, system.max_length());
//! let result = assess(system.reference(), &model, &measure, longest, seed, &budget)?;
//! // A program of class A has one trace, so remembering it is perfect.
//! assert_eq!(result.score.f1, Some(1.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![deny(unsafe_code)]
#![cfg_attr(not(feature = "internals"), warn(missing_docs, unnameable_types))]

mod base;
mod benchmark;
mod cli;
mod formal;
mod learning;
mod mining;
mod models;
mod processes;
mod server;
mod web;

pub use base::budget::{Budget, Cancellation, Exhausted};
pub use base::diagnostic::Diagnostic;
pub use base::parameters::Choice;
pub use base::random::{Seed, Stream};
pub use base::stats::Interval;
pub use cli::main;
pub use learning::{
    Adapter, Assurance, Cost, Flakiness, LearnError, LearnOptions, Report as LearnReport, learn,
};
pub use mining::findings::Findings;
pub use mining::miners::{Contradiction, MineError, Miner, choose as choose_miner};
pub use mining::programs::{Class, GENERATOR_VERSION, GenerateError, Sampling, System};
pub use mining::scoring::{
    Assessment, LengthScore, Measure, SCORER_VERSION, Score, UnsharedLabels, WrongTrace,
    WrongTraces, assess,
};
pub use models::automata::{
    Alphabet, Dfa, Mealy, MealyEdge, Moore, Nfa, StateId, Symbol, TraceSet, Transition, Weighted,
    Words,
};
pub use models::equivalence::{
    CompareError, Comparison, Model, Options as CompareOptions, compare,
};
pub use models::formats::{Content, ReadOptions, Reading, Target, read, write};

/// What the project's own tests, benchmarks and fuzz targets reach into. It may change in any release.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    macro_rules! open {
        ($folder:ident: $($module:ident)*) => {
            $(pub mod $module { pub use crate::$folder::$module::*; })*
        };
    }

    open!(base: archive budget parameters stats);
    open!(models: automata formats);
    open!(mining: conformance miners programs scoring);
    open!(processes: external live sandbox);
    open!(formal: cover eventb refactoring);
    open!(benchmark: experiment suite);

    pub mod learning {
        pub use crate::learning::*;
    }
}
