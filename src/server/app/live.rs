//! The live systems that the operator has named. Users choose among the names, and never see or
//! give an address.

use std::sync::Arc;
use std::time::Instant;

use tokio::sync::{Mutex, OwnedMutexGuard};

use super::{App, AppError, Result};
use crate::base::diagnostic::{Diagnostic, quoted};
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
pub struct Lease(OwnedMutexGuard<NamedSystem>);

impl Lease {
    /// Its requests fail from `end` on.
    pub fn connect(&self, end: Instant) -> std::result::Result<LiveSystem, Diagnostic> {
        LiveSystem::connect(&self.0.address, &Options { end: Some(end), ..self.0.options })
    }
}

impl App {
    #[must_use]
    pub fn with_live_systems(mut self, systems: Vec<NamedSystem>) -> Self {
        let entry = |system: NamedSystem| (system.name.clone(), Arc::new(Mutex::new(system)));
        self.live_systems = systems.into_iter().map(entry).collect();
        self
    }

    /// Anyone who may write may use them.
    pub fn live_systems(&self) -> Result<Vec<String>> {
        self.writer()?;
        Ok(self.live_systems.iter().map(|(name, _)| name.clone()).collect())
    }

    pub fn lease(&self, name: &str) -> Result<Lease> {
        self.paced_writer(&self.limits.new_work)?;
        let found = self.live_systems.iter().find(|(known, _)| known == name);
        let (_, system) = found.ok_or_else(|| {
            let way = "the server's operator names them with --live";
            AppError::NotFound(format!("there is no live system {}; {way}", quoted(name)))
        })?;
        system.clone().try_lock_owned().map(Lease).map_err(|_| {
            AppError::Conflict(format!("the live system {} is in use; try again", quoted(name)))
        })
    }
}
