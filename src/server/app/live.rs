//! The live systems that the operator has named. Users choose among the names, and never see or
//! give an address.

use std::sync::Arc;

use tokio::sync::Mutex;

use super::lease::{Lease, NamedSystem};
use super::{App, AppError, Result};
use crate::base::diagnostic::quoted;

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
