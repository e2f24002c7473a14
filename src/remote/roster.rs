//! The workers that a server has heard from.

use std::collections::{BTreeMap, HashSet};
use std::time::{Duration, Instant};

use serde::Serialize;
use utoipa::ToSchema;

use super::messages::{Build, Pulse};

const LIVE_FOR: Duration = Duration::from_secs(6);
const LISTED_FOR: Duration = Duration::from_secs(120);

#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = Worker)]
pub struct WorkerState {
    pub name: String,
    pub threads: u16,
    /// That it has now.
    pub chunks: usize,
    /// That it has run since it started.
    pub trials: u64,
    /// Why it gets no work, if it does not.
    pub trouble: Option<String>,
}

#[derive(Default)]
pub(super) struct Roster(BTreeMap<u64, (Pulse, Instant)>);

impl Roster {
    pub fn note(&mut self, pulse: Pulse) {
        let (id, name) = (pulse.id, pulse.name.chars().take(100).collect::<String>());
        if pulse.threads == 0 {
            tracing::info!(worker = name, "a worker has stopped");
            self.0.remove(&id);
        } else if self
            .0
            .insert(id, (Pulse { name: name.clone(), ..pulse }, Instant::now()))
            .is_none()
        {
            tracing::info!(worker = name, "a worker has joined");
            self.0.retain(|_, (_, heard)| heard.elapsed() < LISTED_FOR);
        }
    }

    fn able(&self) -> impl Iterator<Item = &Pulse> {
        let live = self.0.values().filter(|(_, heard)| heard.elapsed() < LIVE_FOR);
        live.map(|(pulse, _)| pulse).filter(|pulse| pulse.build == Build::CURRENT)
    }

    pub fn threads(&self) -> usize {
        self.able().map(|pulse| usize::from(pulse.threads)).sum()
    }

    pub fn has_other_than(&self, workers: &HashSet<u64>) -> bool {
        self.able().any(|pulse| !workers.contains(&pulse.id))
    }

    pub fn states(&self) -> Vec<WorkerState> {
        let state = |(pulse, heard): &(Pulse, Instant)| WorkerState {
            name: pulse.name.clone(),
            threads: pulse.threads,
            chunks: pulse.tickets.len(),
            trials: pulse.trials,
            trouble: match heard.elapsed() {
                _ if pulse.build != Build::CURRENT => Some(format!("it has {}", pulse.build)),
                silence if silence >= LIVE_FOR => {
                    Some(format!("it has been silent for {} s", silence.as_secs()))
                }
                _ => None,
            },
        };
        let mut states: Vec<_> =
            self.0.values().filter(|(_, heard)| heard.elapsed() < LISTED_FOR).map(state).collect();
        states.sort_by(|a, b| a.name.cmp(&b.name));
        states
    }
}
