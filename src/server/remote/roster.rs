//! The workers that a server has heard from.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::time::{Duration, Instant};

use serde::Serialize;
use utoipa::ToSchema;

use super::messages::{Pulse, THIS_BUILD, Ticket};

const LIVE_FOR: Duration = Duration::from_secs(6);
/// It is longer than a worker takes to reconnect to a broker that has come back.
const DEAD_AFTER: Duration = Duration::from_secs(15);
const LISTED_FOR: Duration = Duration::from_secs(120);

#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = Worker)]
pub struct WorkerState {
    pub name: String,
    pub threads: u16,
    /// How many chunks it has now.
    pub chunks: usize,
    /// How many trials it has run since it started.
    pub trials: u64,
    /// Why it gets no work, if it does not.
    pub trouble: Option<String>,
}

/// What has become of a worker that was granted a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Hold {
    Working,
    /// It has let go of the task, or has stopped cleanly.
    Released,
    /// It may be dead, or cut off by a fault of the broker.
    Silent,
    /// It has long been silent while others could be heard.
    Dead,
}

#[derive(Default)]
pub(super) struct Roster {
    /// Each one's last pulse, and when that came.
    workers: BTreeMap<u64, (Pulse, Instant)>,
    /// The latest stretch of time in which pulses kept coming, so that the broker was working.
    hearing: Option<Range<Instant>>,
}

impl Roster {
    /// Gives whether the worker is new.
    pub fn note(&mut self, pulse: Pulse, now: Instant) -> bool {
        let unbroken = self.hearing.take().filter(|hearing| now - hearing.end < LIVE_FOR);
        self.hearing = Some(unbroken.map_or(now, |hearing| hearing.start)..now);
        let name: String = pulse.name.chars().take(100).collect();
        if pulse.threads == 0 {
            if self.workers.remove(&pulse.id).is_some() {
                tracing::info!(worker = name, "a worker has stopped");
            }
            return false;
        }
        let is_new = !self.workers.contains_key(&pulse.id);
        if is_new {
            tracing::info!(worker = name, "a worker has joined");
        }
        self.workers.insert(pulse.id, (Pulse { name, ..pulse }, now));
        is_new
    }

    /// Forgets the workers that have long been silent, unless their deaths still count for a task.
    pub fn forget_silent(&mut self, holds_a_task: impl Fn(&Pulse) -> bool) {
        self.workers
            .retain(|_, (pulse, heard)| heard.elapsed() < LISTED_FOR || holds_a_task(pulse));
    }

    pub fn hold(&self, worker: u64, ticket: Ticket, now: Instant) -> Hold {
        let last = self.workers.get(&worker).filter(|(pulse, _)| pulse.tickets.contains(&ticket));
        let Some(&(_, heard)) = last else { return Hold::Released };
        let hearing_since = self.hearing.as_ref().map_or(now, |hearing| hearing.start);
        if now - heard < LIVE_FOR {
            Hold::Working
        } else if now - heard.max(hearing_since) < DEAD_AFTER {
            Hold::Silent
        } else {
            Hold::Dead
        }
    }

    fn able(&self) -> impl Iterator<Item = &Pulse> {
        let live = self.workers.values().filter(|(_, heard)| heard.elapsed() < LIVE_FOR);
        live.map(|(pulse, _)| pulse).filter(|pulse| pulse.build == *THIS_BUILD)
    }

    pub fn threads(&self) -> usize {
        self.able().map(|pulse| usize::from(pulse.threads)).sum()
    }

    pub fn has_other_than(&self, workers: &HashSet<u64>) -> bool {
        self.able().any(|pulse| !workers.contains(&pulse.id))
    }

    /// `granted` counts those of a worker's tickets that it was allowed to run.
    pub fn states(&self, granted: impl Fn(&Pulse) -> usize) -> Vec<WorkerState> {
        let state = |(pulse, heard): &(Pulse, Instant)| WorkerState {
            name: pulse.name.clone(),
            threads: pulse.threads,
            chunks: granted(pulse),
            trials: pulse.trials,
            trouble: match heard.elapsed() {
                _ if pulse.build != *THIS_BUILD => Some(format!("it has {}", pulse.build)),
                silence if silence >= LIVE_FOR => {
                    Some(format!("it has been silent for {} s", silence.as_secs()))
                }
                _ => None,
            },
        };
        let mut states: Vec<_> = self
            .workers
            .values()
            .filter(|(_, heard)| heard.elapsed() < LISTED_FOR)
            .map(state)
            .collect();
        states.sort_by(|a, b| a.name.cmp(&b.name));
        states
    }
}
