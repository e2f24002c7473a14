//! A live system that the operator has named, which one request may use at a time.

use std::sync::Arc;
use std::time::Instant;

use tokio::sync::{Mutex, OwnedMutexGuard};

use crate::base::diagnostic::Diagnostic;
use crate::processes::live::{Address, LiveSystem, Options};

#[derive(Clone, Debug)]
pub struct NamedSystem {
    pub name: String,
    pub address: Address,
    pub options: Options,
}

/// Each is locked while it is in use, since two runs on one device would spoil each other's answers.
pub(super) type LiveSystems = Arc<[(String, Arc<Mutex<NamedSystem>>)]>;

/// The sole use of a live system, until it is dropped.
pub struct Lease(pub(super) OwnedMutexGuard<NamedSystem>);

impl Lease {
    /// Its requests fail from `end` on.
    pub fn connect(&self, end: Instant) -> std::result::Result<LiveSystem, Diagnostic> {
        LiveSystem::connect(&self.0.address, &Options { end: Some(end), ..self.0.options })
    }
}
