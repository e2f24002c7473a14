//! A server's state and background work, with nothing of HTTP.
//!
//! A request reaches `app`, which decides who may do what, and writes to the `store`. `jobs` runs what
//! the store says is unfinished, on this machine or on `remote` workers. Start reading at
//! `app/experiments.rs`, and follow a new experiment from there.

pub mod app;
pub mod heap;
pub mod jobs;
pub mod mutex;
pub mod remote;
pub mod store;
