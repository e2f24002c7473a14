//! Data sets: traces to mine, with what a model of them is scored on.
//!
//! `files.rs` puts one together from a user's files. It is then kept as one JSON document, so the
//! library, bundles and workers treat it like any other file. To whoever needs no more, it reads
//! as its traces.

pub(super) mod document;
pub(super) mod files;
pub(super) mod parts;
