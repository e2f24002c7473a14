//! Miners, learners and oracles that are programs: uploaded ones, and commands in the shell.
//!
//! An upload becomes a [`Package`] of files with a [`Manifest`], and the [`Host`] says whether and
//! on what it may run. An [`External`] is such a program before its parameters are set. `miner.rs`,
//! `learner.rs` and `oracle.rs` then give it the same trait as a built-in one. A miner is given its
//! traces as a file, while a learner or an oracle talks to the teacher line by line. Start reading
//! at `miner.rs`, and then `program.rs`, which makes one run.
//!
//! `docs/own-miners.md`, `docs/own-learners.md` and `docs/own-oracles.md` have the contracts that they keep.

mod command;
mod examiner;
mod host;
mod input;
mod learner;
mod manifest;
mod miner;
mod oracle;
mod package;
mod process;
mod program;
mod protocol;
mod runtime;
mod setting;
mod starter;
mod vocabulary;
mod words;

pub use host::{Host, Policy};
pub use input::TraceFormat;
pub use manifest::{MANIFEST_FILE, Manifest, Role};
pub use miner::{External, MinerInfo, Run, Version};
pub use oracle::is_built_in_oracle;
pub use package::Package;
pub use process::{Record, Recorder};
pub use program::Attempt;
pub use runtime::Runtime;
pub use setting::Setting;
pub use starter::Starter;
