//! Mining: inferring an automaton from traces, and measuring how close it comes.
//!
//! `programs` generates a reference and draws traces from it. One of the `miners` turns those traces
//! into `findings`, and `scoring` compares their model with the reference. `conformance` compares it with a
//! log instead, and `checking` says which traces do not fit.
//! Start reading at the trait [`miners::Miner`] and its shortest implementation, `miners/pta.rs`.

pub mod checking;
pub mod conformance;
pub mod findings;
pub mod miners;
pub mod programs;
pub mod scoring;
