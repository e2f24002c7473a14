//! Running chunks on other machines, through NATS JetStream.
//!
//! The server's [`Dispatcher`] puts tasks in a work queue, and JetStream delivers each until a
//! worker acknowledges it. All else is request and reply: a worker's pulse, with which it also
//! claims a task, the files that it fetches by hash, and its results.
//! The broker holds nothing that the server cannot make again.

mod broker;
mod claims;
mod dispatcher;
mod ledger;
mod messages;
mod parcel;
mod queue;
mod roster;
mod topic;
mod worker;

pub use broker::{Broker, BrokerOptions};
pub use dispatcher::Dispatcher;
pub use parcel::Parcel;
pub use roster::WorkerState;
pub use worker::Worker;

/// These errors are only ever shown as text, so they need no kind.
type Error = Box<dyn std::error::Error + Send + Sync>;
type Result<T> = std::result::Result<T, Error>;
