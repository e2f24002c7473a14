//! Tests of the built program, as its users run it. One binary keeps link time down.
//!
//! Those marked `ignore` need a browser, LaTeX, PostgreSQL, NATS, real files, or confinement and other languages; `.ci/run` runs them.

mod accounts;
mod api;
mod batches;
mod benchmarks;
mod browser;
mod bundles;
mod challenges;
mod check;
mod circles;
mod cli;
mod comparing;
mod corpus;
mod cover;
mod equivalence;
mod explorer;
mod files;
mod forms;
mod guards;
mod layers;
mod learn;
mod learners;
mod library;
mod live;
#[cfg(unix)]
mod load;
mod memory;
#[cfg(target_os = "linux")]
mod miners;
mod miners_built_in;
mod models;
mod negatives;
#[cfg(unix)]
mod neighbours;
mod operation;
mod outputs;
mod pages;
mod peers;
mod privacy;
#[cfg(unix)]
mod queue;
mod quick;
mod refactoring;
mod releases;
#[cfg(unix)]
mod remote;
mod restart;
mod scoring;
#[cfg(unix)]
mod stopping;
mod suites;
mod support;
mod sweeps;
