//! Active learning of Mealy machines: a learner queries a system, and an oracle tests its guess.
//!
//! A [`Session`] runs the loop. The [`Learner`] asks queries and offers a hypothesis, which is a
//! [`Machine`]. The [`Oracle`] accepts it, or finds a word on which it is wrong, and the learner
//! refines it with that. Every query and test goes through the one [`Teacher`], which answers from
//! its [`Tree`] of earlier answers where it can, asks the system ([`Sul`]) where it cannot, and
//! counts the cost. If the system may be flaky, the `guard` votes on doubtful answers. A DFA or a
//! Moore machine is learned as a Mealy machine, and its [`MachineKind`] turns that back. Start
//! reading at `session.rs`, then `teacher/mod.rs` and `learners/kv.rs`.
//!
//! ```
//! use minerbench::Budget;
//! use minerbench::internals::learning::{Reference, Session, choose_learner, choose_oracle, random_machine};
//! use minerbench::Seed;
//!
//! let (seed, budget) = (Seed::new(1), Budget::unlimited());
//! let reference = Reference::new(&random_machine([20, 4, 3], seed, &budget)?)?;
//! let (learner, oracle) = (choose_learner("ttt")?.value, choose_oracle("perfect")?.value);
//! let mut session = Session::simulated(&reference, learner, oracle, seed, &budget);
//! session.learn()?;
//! assert_eq!((session.report().states, session.report().correct), (20, Some(true)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod ancestry;
mod conditions;
#[cfg(test)]
mod contract;
mod cost;
mod embedded;
mod error;
mod guard;
mod instances;
mod kind;
#[cfg(test)]
mod kind_tests;
mod learners;
mod machine;
mod noise;
pub mod nondeterministic;
mod oracles;
mod random_machine;
mod reference;
mod report;
mod session;
mod sul;
mod teacher;
mod tree;

pub use conditions::{CONDITIONS, Conditions};
pub use cost::Cost;
pub use embedded::{Adapter, LearnOptions, learn};
pub use error::LearnError;
pub use guard::Flakiness;
pub use kind::MachineKind;
pub(crate) use learners::CoverTable;
pub use learners::{Algorithm, DEFAULT_LEARNER, LEARNERS, Learner, choose_learner};
pub use machine::{Machine, State};
pub use oracles::{Assurance, DEFAULT_ORACLE, ORACLES, Oracle, choose_oracle};
pub(crate) use oracles::{Method, Tester, Verdict};
pub use random_machine::random_machine;
pub use reference::Reference;
pub use report::{Report, Round};
pub use session::Session;
pub use sul::{BlackBox, MAX_INPUTS, NO_OUTPUT, Output, Outputs, Sul};
pub use teacher::{Journal, Survey, Teacher};
pub use tree::{Node, Tree};

type Result<T = ()> = std::result::Result<T, LearnError>;
