//! Benchmarks behaviour miners: tools that infer a state machine from execution traces.
//!
//! One trial, from a generated program to its score:
//!
//! ```
//! use minerbench::budget::Budget;
//! use minerbench::programs::{Class, Strategy, System};
//! use minerbench::random::Seed;
//! use minerbench::scoring::{Measure, assess};
//!
//! let (seed, budget) = (Seed::new(1), Budget::unlimited());
//! let system = System::generate(&Class::choose("A")?.value, seed, 0, &budget)?;
//! let traces = system.traces(Strategy::Uniform, 100, &budget)?;
//! let model = minerbench::miners::choose("pta")?.value.mine(&traces, seed, &budget)?;
//! let result = assess(&system.reference, &model, &Measure::choose("length")?, 100, seed, &budget)?;
//! // A program of class A has one trace, so remembering it is perfect.
//! assert_eq!(result.score.f1, Some(1.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod app;
pub mod archive;
pub mod automata;
pub mod budget;
pub mod bundle;
pub mod challenge;
pub mod cli;
pub mod cover;
pub mod crosscheck;
pub mod diagnostic;
pub mod equivalence;
pub mod eventb;
pub mod experiment;
mod explorer;
pub mod external;
pub mod formats;
pub mod grammar;
mod jobs;
pub mod learning;
pub mod live;
mod logic;
pub mod miners;
pub mod parameters;
pub mod programs;
pub mod random;
pub mod refactoring;
mod remote;
pub mod report;
pub mod sandbox;
pub mod scoring;
mod spreadsheet;
pub mod stats;
mod store;
mod web;
mod zed;
