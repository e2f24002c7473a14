//! These run the rules against a clock of their own, so no time passes.

use std::collections::BTreeMap;

use super::*;
use crate::server::jobs::admission::tests::experiment;

const TICK: Duration = Duration::from_millis(50);
const QUICK: Duration = Duration::from_millis(250);
const ASLEEP: Duration = Duration::from_hours(1);
const MANY: u64 = 1_000_000;

/// Threads on which each step runs one unit, which takes a time that depends on its job.
struct Machine {
    turns: Turns<i64>,
    room: Room,
    now: Instant,
    unit_time: BTreeMap<i64, Duration>,
    /// In the order of handing out, each with the time that it has run.
    out: Vec<(Turn<i64>, Duration)>,
    done: BTreeMap<i64, Vec<u64>>,
    most_running: usize,
    taken_back: usize,
}

impl Machine {
    fn new(threads: usize) -> Self {
        Self::with_room(Room { threads, window: threads })
    }

    fn with_room(room: Room) -> Self {
        Self {
            turns: Turns::default(),
            room,
            now: Instant::now(),
            unit_time: BTreeMap::new(),
            out: Vec::new(),
            done: BTreeMap::new(),
            most_running: 0,
            taken_back: 0,
        }
    }

    fn submit(&mut self, owner: i64, units: u64, unit_time: Duration) -> i64 {
        let id = self.unit_time.len() as i64;
        self.unit_time.insert(id, unit_time);
        self.done.insert(id, Vec::new());
        self.turns.admit(id, experiment(id, owner, units), Backlog::of_units(units), self.now);
        id
    }

    fn run_for(&mut self, seconds: u32) {
        let end = self.now + Duration::from_secs(seconds.into());
        while self.now < end {
            while let Some(turn) = self.turns.next_turn(self.room, self.now) {
                self.out.push((turn, Duration::ZERO));
            }
            let threads = self.room.threads + usize::from(self.turns.is_spare_in_use());
            self.out.iter_mut().take(threads).for_each(|(_, time)| *time += TICK);
            let running = self.out.iter().filter(|(_, time)| !time.is_zero()).count();
            self.most_running = self.most_running.max(running);
            self.now += TICK;
            self.end_steps();
        }
    }

    fn end_steps(&mut self) {
        for (turn, time) in std::mem::take(&mut self.out) {
            if turn.cancellation.is_cancelled() {
                self.taken_back += 1;
                self.turns.end_step(turn.number, None);
            } else if time >= self.unit_time[&turn.job] {
                self.done.entry(turn.job).or_default().push(turn.units.start);
                let stored = Stored { end: turn.units.start + 1, time };
                if self.turns.end_step(turn.number, Some(stored)) {
                    self.turns.remove(|member| member.job == turn.job);
                }
            } else {
                self.out.push((turn, time));
            }
        }
    }

    fn units_done(&self, job: i64) -> usize {
        self.done[&job].len()
    }
}

#[test]
fn a_job_that_is_alone_uses_every_regular_thread_and_no_more() {
    for (unit_time, units) in [(QUICK, 960), (Duration::from_secs(20), 12)] {
        let mut machine = Machine::new(4);
        let job = machine.submit(1, MANY, unit_time);
        machine.run_for(60);
        assert_eq!((machine.units_done(job), machine.most_running), (units, 4));
    }
}

#[test]
fn a_small_job_passes_any_number_of_sleeping_ones() {
    for (threads, window) in [(1, 1), (2, 2), (8, 8), (1, 2), (8, 16)] {
        for (sleepers, owner) in [(1, 1), (1, 2), (15, 1), (15, 2)] {
            let mut machine = Machine::with_room(Room { threads, window });
            for _ in 0..sleepers {
                machine.submit(1, 100, ASLEEP);
            }
            machine.run_for(5);
            let small = machine.submit(owner, 1, QUICK);
            machine.run_for(3);
            assert_eq!(machine.units_done(small), 1, "{threads} {window} {sleepers} {owner}");
            assert_eq!(machine.most_running, threads + 1);
        }
    }
}

#[test]
fn steps_that_wait_at_the_broker_behind_slow_ones_make_way() {
    let mut machine = Machine::with_room(Room { threads: 2, window: 4 });
    let changing = machine.submit(1, MANY, QUICK);
    machine.run_for(5);
    machine.unit_time.insert(changing, ASLEEP);
    let small = machine.submit(2, 4, QUICK);
    machine.run_for(4);
    assert_eq!((machine.units_done(small), machine.taken_back), (4, 2));
}

#[test]
fn a_job_with_slowish_steps_goes_on_beside_a_sleeping_one() {
    let mut machine = Machine::new(1);
    machine.submit(1, 100, ASLEEP);
    let slowish = machine.submit(1, 5, Duration::from_secs(3));
    machine.run_for(25);
    assert_eq!((machine.units_done(slowish), machine.taken_back), (5, 0));
}

#[test]
fn a_job_that_has_lost_the_spare_thread_gets_it_back_once_it_is_free() {
    for sleepers in [1, 3] {
        let mut machine = Machine::new(1);
        for _ in 0..sleepers {
            machine.submit(1, 100, ASLEEP);
        }
        machine.run_for(10);
        let slowish = machine.submit(1, 1, Duration::from_secs(3));
        machine.run_for(1);
        let quick = machine.submit(1, 1, QUICK);
        machine.run_for(8);
        assert_eq!([slowish, quick].map(|job| machine.units_done(job)), [1, 1], "{sleepers}");
    }
}

#[test]
fn equally_slow_jobs_run_each_unit_once_and_settle_on_the_regular_threads() {
    let mut machine = Machine::new(1);
    let jobs = [1, 1, 2, 3].map(|owner| machine.submit(owner, 20, Duration::from_secs(10)));
    machine.run_for(100);
    assert!(machine.taken_back < jobs.len());
    machine.most_running = 0;
    machine.run_for(800);
    assert_eq!(machine.most_running, 1);
    for job in jobs {
        machine.done.entry(job).or_default().sort_unstable();
        assert_eq!(machine.done[&job], Vec::from_iter(0..20));
    }
}

#[test]
fn owners_get_equal_time_whatever_their_jobs_and_however_late_they_come() {
    let mut machine = Machine::new(5);
    let many = [(); 5].map(|()| machine.submit(1, MANY, Duration::from_secs(1)));
    // A job of one step can use one thread only, so its level falls behind.
    machine.submit(3, 1, ASLEEP);
    machine.run_for(100);
    let seconds_of_many =
        |machine: &Machine| many.iter().map(|&job| machine.units_done(job)).sum::<usize>();
    let before = seconds_of_many(&machine);
    let late = machine.submit(2, MANY, QUICK);
    machine.run_for(100);
    for seconds in [seconds_of_many(&machine) - before, machine.units_done(late) / 4] {
        assert!((190..=210).contains(&seconds), "{seconds}");
    }
}

#[test]
fn a_stream_of_new_jobs_does_not_starve_another_owner() {
    let mut machine = Machine::new(1);
    let old = machine.submit(1, MANY, QUICK);
    for _ in 0..100 {
        while machine.turns.members().len() < 16 {
            machine.submit(2, 1, QUICK);
        }
        machine.run_for(1);
    }
    assert!((150..=250).contains(&machine.units_done(old)), "{}", machine.units_done(old));
}

#[test]
fn a_job_that_loses_its_place_ends_its_step_first() {
    let mut machine = Machine::new(1);
    let job = machine.submit(1, MANY, Duration::from_secs(10));
    machine.run_for(1);
    machine.turns.members_mut()[0].is_leaving = true;
    assert!(machine.turns.remove_leavers().is_empty());
    machine.run_for(30);
    assert_eq!((machine.units_done(job), machine.taken_back), (1, 0));
}
