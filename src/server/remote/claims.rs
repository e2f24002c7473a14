//! Which worker may run a task that it was delivered.
//!
//! JetStream delivers a task again whenever it has not heard of it for a while, and so also after
//! its own restart. Only the workers' pulses tell whether a worker has died.

use std::time::Instant;

use super::messages::Ticket;
use super::roster::{Hold, Roster};

/// A task that so many workers died on is given up.
pub(super) const MAX_DEATHS: usize = 4;
/// A task that so many workers died on may have been the cause.
const SUSPICIOUS_DEATHS: usize = 2;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Ruling {
    Granted,
    /// It is for a later claim to decide.
    Deferred,
    GivenUp,
}

/// The workers that were granted one task, and have not been seen to let go of it.
#[derive(Default)]
pub(super) struct Holders(Vec<u64>);

impl Holders {
    /// Whether `worker` was granted the task after it had become suspicious.
    pub fn is_suspect_at(&self, worker: u64) -> bool {
        self.0.iter().skip(SUSPICIOUS_DEATHS).any(|&holder| holder == worker)
    }

    pub fn contains(&self, worker: u64) -> bool {
        self.0.contains(&worker)
    }

    /// A worker gets one suspicious task at a time, so that a sound task does not share the fate
    /// of one that kills workers.
    pub fn rule(&mut self, claim: &Claim, roster: &Roster, now: Instant) -> Ruling {
        let hold = |worker: &u64| roster.hold(*worker, claim.ticket, now);
        self.0.retain(|worker| *worker != claim.worker && hold(worker) != Hold::Released);
        if self.0.iter().filter(|worker| hold(worker) == Hold::Dead).count() >= MAX_DEATHS {
            return Ruling::GivenUp;
        }
        let is_running = self.0.iter().any(|worker| hold(worker) == Hold::Working);
        let is_second_suspect = claim.has_suspect && self.0.len() >= SUSPICIOUS_DEATHS;
        if is_running || is_second_suspect || self.0.len() >= MAX_DEATHS {
            return Ruling::Deferred;
        }
        self.0.push(claim.worker);
        Ruling::Granted
    }
}

pub(super) struct Claim {
    pub worker: u64,
    pub ticket: Ticket,
    /// Whether the worker is running a suspicious task already.
    pub has_suspect: bool,
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::server::remote::messages::Pulse;

    const TICKET: Ticket = 7;

    /// One task, and a clock that only the test moves.
    struct Scene {
        roster: Roster,
        holders: Holders,
        now: Instant,
    }

    impl Scene {
        fn new() -> Self {
            Self { roster: Roster::default(), holders: Holders::default(), now: Instant::now() }
        }

        fn pulse(&mut self, worker: u64, threads: u16, tickets: &[Ticket]) {
            let pulse = Pulse::idle(worker, String::new(), threads);
            self.roster.note(Pulse { tickets: tickets.to_vec(), ..pulse }, self.now);
        }

        fn claim_beside(&mut self, worker: u64, has_suspect: bool) -> Ruling {
            self.pulse(worker, 1, &[TICKET]);
            let claim = Claim { worker, ticket: TICKET, has_suspect };
            self.holders.rule(&claim, &self.roster, self.now)
        }

        fn claim(&mut self, worker: u64) -> Ruling {
            self.claim_beside(worker, false)
        }

        /// Nothing is heard meanwhile, as when the broker is away.
        fn outage(&mut self) {
            self.now += Duration::from_secs(60);
        }

        /// An idle worker is heard all the while.
        fn quiet_minute(&mut self) {
            for _ in 0..60 {
                self.now += Duration::from_secs(1);
                self.pulse(100, 1, &[]);
            }
        }
    }

    #[test]
    fn a_task_is_given_up_after_four_deaths_and_runs_on_no_fifth_worker() {
        let mut scene = Scene::new();
        for worker in 1..=4 {
            assert_eq!(scene.claim(worker), Ruling::Granted);
            assert_eq!(scene.claim(50), Ruling::Deferred);
            scene.quiet_minute();
        }
        assert_eq!(scene.claim(5), Ruling::GivenUp);
    }

    #[test]
    fn silence_while_the_broker_is_away_is_no_death() {
        let mut scene = Scene::new();
        for worker in 1..=4 {
            assert_eq!(scene.claim(worker), Ruling::Granted);
            scene.outage();
        }
        assert_eq!(scene.claim(5), Ruling::Deferred);
        scene.pulse(1, 1, &[]);
        assert_eq!(scene.claim(5), Ruling::Granted);
    }

    #[test]
    fn a_worker_that_stops_cleanly_is_no_death() {
        let mut scene = Scene::new();
        for worker in 1..=10 {
            assert_eq!(scene.claim(worker), Ruling::Granted);
            scene.pulse(worker, 0, &[TICKET]);
            scene.quiet_minute();
        }
    }

    #[test]
    fn two_suspicious_tasks_do_not_share_a_worker() {
        let mut scene = Scene::new();
        for worker in 1..=2 {
            assert_eq!(scene.claim_beside(worker, true), Ruling::Granted);
            assert!(!scene.holders.is_suspect_at(worker));
            scene.quiet_minute();
        }
        assert_eq!(scene.claim_beside(3, true), Ruling::Deferred);
        assert_eq!(scene.claim_beside(4, false), Ruling::Granted);
        assert!(scene.holders.is_suspect_at(4));
    }
}
