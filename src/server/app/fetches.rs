//! Fetching public suites in the background.
//!
//! A fetch is no job of the queue. It needs no turn on the CPU, and the folder of suites records
//! how far it got. So a restart downloads nothing unasked.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use serde::Serialize;
use utoipa::ToSchema;

use crate::benchmark::suite::{self, Address, Source, Suite, SuiteFolder};
use crate::server::mutex::locked;

/// Where a server keeps suites and gets them, and its fetches since it started.
pub struct Fetches {
    pub(super) folder: SuiteFolder,
    pub(super) address: Address,
    latest: Mutex<HashMap<&'static str, Fetch>>,
}

/// The latest fetch of a suite.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Fetch {
    pub running: bool,
    /// The files that it has dealt with.
    pub completed: usize,
    /// All the files of the suite.
    pub total: usize,
    /// What went wrong, once it has ended.
    pub error: Option<String>,
}

impl Fetches {
    pub fn new(folder: SuiteFolder, address: Address) -> Self {
        Self { folder, address, latest: Mutex::default() }
    }

    fn latest(&self) -> MutexGuard<'_, HashMap<&'static str, Fetch>> {
        locked(&self.latest)
    }

    pub(super) fn latest_of(&self, suite: &Suite) -> Option<Fetch> {
        self.latest().get(suite.name.as_str()).cloned()
    }

    fn update(&self, suite: &Suite, change: impl FnOnce(&mut Fetch)) {
        if let Some(fetch) = self.latest().get_mut(suite.name.as_str()) {
            change(fetch);
        }
    }

    /// Starts a fetch in the background, unless one of this suite is running.
    pub(super) fn start(self: &Arc<Self>, suite: &'static Suite, source: Source) {
        let mut latest = self.latest();
        if latest.get(suite.name.as_str()).is_some_and(|fetch| fetch.running) {
            return;
        }
        let total = suite.files().count();
        latest.insert(&suite.name, Fetch { running: true, completed: 0, total, error: None });
        let fetches = self.clone();
        tokio::task::spawn_blocking(move || fetches.run(suite, &source));
    }

    fn run(&self, suite: &Suite, source: &Source) {
        let progress = |done| self.update(suite, |fetch| fetch.completed = done);
        let error = match suite::fetch(suite, source, &self.folder, progress) {
            Ok(fetched) => fetched.trouble(),
            Err(error) => Some(error.to_string()),
        };
        match &error {
            Some(error) => {
                tracing::warn!("the suite {} was not fetched whole: {error}", suite.name)
            }
            None => tracing::info!("fetched the suite {}", suite.name),
        }
        self.update(suite, |fetch| {
            if error.is_none() {
                fetch.completed = fetch.total;
            }
            fetch.running = false;
            fetch.error = error;
        });
    }
}
