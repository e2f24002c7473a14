//! Running programs, reached through an adapter that speaks the protocol of `docs/live-systems.md`.
//!
//! A [`LiveSystem`] can be learned, or given a suite of tests:
//!
//! ```no_run
//! use minerbench::Budget;
//! use minerbench::internals::live::{LiveSystem, Options};
//!
//! let system = LiveSystem::connect(&"tcp://127.0.0.1:7000".parse()?, &Options::default())?;
//! let answers = system.replay(&[vec!["button", "done"]], &Budget::unlimited(), |_, _| true)?;
//! assert_eq!(answers[0][1].as_deref(), Some("lamp_on"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod address;
mod cache;
mod checkpoints;
mod instance;
mod link;
mod method;
mod options;
mod protocol;
mod source;
mod subject;
mod system;
mod traffic;

pub use address::Address;
pub use method::Method;
pub use options::Options;
pub use source::Source;
pub use subject::Subject;
pub use system::LiveSystem;
pub use traffic::{Meter, Traffic};
