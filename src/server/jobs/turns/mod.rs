//! Whose step gets the next thread. It does no I/O, and is told the time.
//!
//! **Fair shares.** A free thread goes to the job with the lowest *level*, which is the time for
//! which its steps have held threads, running steps included. That time counts once for each of
//! the owner's jobs, so many jobs get no more than one. A new job starts level with those that
//! wait, so it neither starves them nor has to catch up.
//!
//! **The spare thread.** Levels help only when a step ends, and a step cannot be paused: a miner may
//! sleep for as long as its limit allows. So there is one thread more, for a job that has none
//! while every running step has lasted longer than that job's *patience*. If the step on the spare
//! thread turns out slow too, it is cancelled for the next such job. It runs again on a regular
//! thread, or on the spare one when no other job needs that. So no number of slow jobs keeps a new
//! one from starting, and a job that is alone uses exactly the regular threads.

#[cfg(test)]
mod tests;

use std::ops::Range;
use std::time::{Duration, Instant};

use crate::base::budget::Cancellation;
use crate::benchmark::experiment::{Backlog, CHUNK_TIME};
use crate::server::store::JobRow;

/// A step is meant to end within a second. One that lasts this long may last much longer.
const SLOW: Duration = Duration::from_secs(2);

/// How much can run at once, without the spare thread.
#[derive(Clone, Copy, Debug)]
pub(super) struct Room {
    pub threads: usize,
    /// How many steps may be out. Those beyond the threads wait for one at the broker.
    pub window: usize,
}

/// The jobs that share one set of threads, and their steps that are out. `J` is a loaded job.
pub(super) struct Turns<J> {
    /// They are in the order of their admission.
    members: Vec<Member<J>>,
    /// The oldest comes first. A cancelled step stays until it has let go of its thread.
    steps: Vec<StepOut>,
    /// Members and steps are known by numbers that are never used again.
    last_number: u64,
}

pub(super) struct Member<J> {
    pub job: J,
    pub row: JobRow,
    /// Whether it has lost its place. It then gets no more steps.
    pub is_leaving: bool,
    number: u64,
    backlog: Backlog,
    /// Its level, not counting the steps that are out.
    level: Duration,
    last_step: LastStep,
    first_step_at: Option<Instant>,
    units_done: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum LastStep {
    None,
    Took(Duration),
    LostTheSpare,
}

struct StepOut {
    number: u64,
    member: u64,
    owner: Option<i64>,
    units: Range<u64>,
    cancellation: Cancellation,
    started: Instant,
    /// Whether its job's step before it was quick.
    is_likely_quick: bool,
    is_on_spare: bool,
}

/// A step that is to be run, and then reported to [`Turns::end_step`].
pub(super) struct Turn<J> {
    pub job: J,
    pub number: u64,
    pub units: Range<u64>,
    pub cancellation: Cancellation,
}

/// How far a step got that has been stored.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stored {
    pub end: u64,
    pub time: Duration,
}

impl<J> Member<J> {
    fn wants_thread(&self) -> bool {
        !self.is_leaving && !self.backlog.is_empty()
    }

    /// How long all running steps must have lasted before it may have the spare thread. Jobs whose
    /// steps are equally slow just wait for each other.
    fn patience(&self) -> Duration {
        match self.last_step {
            LastStep::None | LastStep::LostTheSpare => SLOW,
            LastStep::Took(time) => SLOW.max(2 * time),
        }
    }

    /// An estimate from its pace since it was admitted.
    pub fn time_for(&self, units: u64) -> Option<Duration> {
        let started = self.first_step_at.filter(|_| self.units_done > 0)?;
        Some(started.elapsed().mul_f64(units as f64 / self.units_done as f64))
    }
}

impl<J> Default for Turns<J> {
    fn default() -> Self {
        Self { members: Vec::new(), steps: Vec::new(), last_number: 0 }
    }
}

impl<J: Clone> Turns<J> {
    pub fn members(&self) -> &[Member<J>] {
        &self.members
    }

    pub fn members_mut(&mut self) -> &mut [Member<J>] {
        &mut self.members
    }

    pub fn steps_out(&self) -> usize {
        self.steps.len()
    }

    pub fn is_spare_in_use(&self) -> bool {
        self.steps.iter().any(|step| step.is_on_spare)
    }

    pub fn admit(&mut self, job: J, row: JobRow, backlog: Backlog, now: Instant) {
        let level_of = |member: &Member<J>| self.level(member, now);
        let lowest_waiting = self.members.iter().filter(|it| it.wants_thread()).map(level_of).min();
        let level = lowest_waiting.or_else(|| self.members.iter().map(level_of).max());
        // Without a handicap, one owner's stream of new jobs would starve the other owners.
        let handicap = CHUNK_TIME * self.jobs_of(row.owner);
        self.last_number += 1;
        self.members.push(Member {
            job,
            row,
            is_leaving: false,
            number: self.last_number,
            backlog,
            level: level.unwrap_or_default() + handicap,
            last_step: LastStep::None,
            first_step_at: None,
            units_done: 0,
        });
    }

    /// Removes some jobs, and cancels their steps.
    pub fn remove(&mut self, is_unwanted: impl Fn(&Member<J>) -> bool) -> Vec<J> {
        let removed = Vec::from_iter(self.members.extract_if(.., |member| is_unwanted(member)));
        for member in &removed {
            self.steps_of(member.number).for_each(|step| step.cancellation.cancel());
        }
        removed.into_iter().map(|member| member.job).collect()
    }

    /// Removes the jobs that have lost their place, and whose last steps have ended.
    pub fn remove_leavers(&mut self) -> Vec<J> {
        let busy = Vec::from_iter(self.steps.iter().map(|step| step.member));
        self.remove(|member| member.is_leaving && !busy.contains(&member.number))
    }

    /// The next step to start. Ask again whenever a step ends, a job is admitted or time has passed.
    pub fn next_turn(&mut self, room: Room, now: Instant) -> Option<Turn<J>> {
        while self.has_regular_room(room, now) {
            let spare = self.steps.iter().position(|step| step.is_on_spare);
            let on_spare = spare.map(|step| self.steps[step].member);
            let fairest = self.first_by(
                |member| member.wants_thread() || Some(member.number) == on_spare,
                |member| self.level(member, now),
            )?;
            match spare.filter(|_| Some(self.members[fairest].number) == on_spare) {
                // That step goes on as a regular one, and so is safe from being taken back.
                Some(step) => self.steps[step].is_on_spare = false,
                None => return self.start(fairest, false, now),
            }
        }
        let held_up = self.most_held_up(room, now).filter(|_| room.threads > 0)?;
        if self.surplus(room).next().is_some() {
            self.surplus(room).for_each(|step| step.cancellation.cancel());
            return None;
        }
        self.start(held_up, true, now)
    }

    /// Frees a step's thread. Those of its units that were not stored will be handed out again.
    /// Gives whether that was the last step that its job will get.
    pub fn end_step(&mut self, number: u64, stored: Option<Stored>) -> bool {
        let Some(step) = self.steps.extract_if(.., |step| step.number == number).next() else {
            return false;
        };
        let weight = self.jobs_of(step.owner);
        let has_other_steps = self.steps_of(step.member).next().is_some();
        let Some(member) = self.members.iter_mut().find(|it| it.number == step.member) else {
            return false;
        };
        if let Some(Stored { end, time }) = stored {
            member.units_done += end - step.units.start;
            member.level += time * weight;
            member.last_step = LastStep::Took(time);
            member.backlog.settle(step.units, end, time);
        } else {
            member.backlog.settle(step.units.clone(), step.units.start, SLOW);
            if step.is_on_spare {
                member.last_step = LastStep::LostTheSpare;
            }
        }
        !member.wants_thread() && !has_other_steps
    }

    fn steps_of(&self, member: u64) -> impl Iterator<Item = &StepOut> {
        self.steps.iter().filter(move |step| step.member == member)
    }

    fn regular_steps(&self) -> impl Iterator<Item = &StepOut> {
        self.steps.iter().filter(|step| !step.is_on_spare)
    }

    /// Workers take steps in order, so these are the ones that still wait for a thread.
    fn steps_at_the_broker(&self, room: Room) -> impl Iterator<Item = &StepOut> {
        self.regular_steps().skip(room.threads)
    }

    /// The steps that have to make way for a job that is held up.
    fn surplus(&self, room: Room) -> impl Iterator<Item = &StepOut> {
        self.steps.iter().filter(|step| step.is_on_spare).chain(self.steps_at_the_broker(room))
    }

    fn jobs_of(&self, owner: Option<i64>) -> u32 {
        self.members.iter().filter(|member| member.row.owner == owner).count() as u32
    }

    /// A running step counts at once as a usual one, so that threads which are free together go
    /// to several jobs.
    fn level(&self, member: &Member<J>, now: Instant) -> Duration {
        let running = self.steps_of(member.number).map(|step| CHUNK_TIME.max(now - step.started));
        member.level + running.sum::<Duration>() * self.jobs_of(member.row.owner)
    }

    /// The index of the candidate with the least key. Among equals, the earliest admitted.
    fn first_by<K: Ord>(
        &self,
        is_candidate: impl Fn(&Member<J>) -> bool,
        key: impl Fn(&Member<J>) -> K,
    ) -> Option<usize> {
        let candidates = self.members.iter().enumerate().filter(|(_, it)| is_candidate(it));
        candidates.min_by_key(|(_, member)| key(member)).map(|(index, _)| index)
    }

    /// A step waits at the broker only if some thread is likely to be free for it soon.
    fn has_regular_room(&self, room: Room, now: Instant) -> bool {
        let may_last = |step: &&StepOut| !step.is_likely_quick || now - step.started >= SLOW;
        self.regular_steps().count() < room.window
            && self.regular_steps().filter(may_last).count() < room.threads
    }

    /// The job that the spare thread is due to. Owners with fewer steps out come first, and then
    /// the smallest of the jobs that have had no step. Jobs that have lost it come last, the
    /// smallest first, and take it from nobody.
    fn most_held_up(&self, room: Room, now: Instant) -> Option<usize> {
        let shortest_step = now - self.steps.last()?.started;
        let is_spare_taken = self.surplus(room).next().is_some();
        let is_held_up = |member: &Member<J>| {
            let is_its_own = |step: &&StepOut| step.member == member.number;
            let waiting = self.steps_at_the_broker(room).filter(is_its_own).count();
            let has_thread = self.steps_of(member.number).count() > waiting;
            let needs_thread = member.wants_thread() || waiting > 0;
            let must_wait = member.last_step == LastStep::LostTheSpare && is_spare_taken;
            needs_thread && !has_thread && !must_wait && member.patience() <= shortest_step
        };
        self.first_by(is_held_up, |member| {
            let steps = self.steps.iter().filter(|step| step.owner == member.row.owner).count();
            let has_lost_it = member.last_step == LastStep::LostTheSpare;
            let has_progress = matches!(member.last_step, LastStep::Took(_));
            let size = if has_progress { u64::MAX } else { member.row.total };
            (has_lost_it, steps, size, member.level)
        })
    }

    fn start(&mut self, index: usize, is_on_spare: bool, now: Instant) -> Option<Turn<J>> {
        let member = &mut self.members[index];
        let units = member.backlog.take()?;
        member.first_step_at.get_or_insert(now);
        self.last_number += 1;
        let number = self.last_number;
        let cancellation = Cancellation::default();
        self.steps.push(StepOut {
            number,
            member: member.number,
            owner: member.row.owner,
            units: units.clone(),
            cancellation: cancellation.clone(),
            started: now,
            is_likely_quick: matches!(member.last_step, LastStep::Took(time) if time < SLOW),
            is_on_spare,
        });
        Some(Turn { job: member.job.clone(), number, units, cancellation })
    }
}
