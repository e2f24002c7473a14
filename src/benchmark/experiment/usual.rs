//! The numbers of programs and traces, and the length bound, of a spec that leaves them out.

use super::folds::{Fold, MAX_FOLDS};
use super::spec::{USUAL_PROGRAMS, USUAL_TRACES};
use super::{Spec, Subject, SystemInfo};
use crate::mining::scoring::USUAL_MAX_LENGTH;

/// Which of the usual numbers say the same as leaving their key out, for some systems.
pub(super) struct Usual {
    traces: bool,
    max_length: bool,
    /// The same for the machines among them, which have a length bound only for miners.
    max_length_of_machines: bool,
    /// Whether all are logs of which nothing is held out.
    are_mined_whole: bool,
    /// The number of traces of each log that is cross-validated.
    cut_logs: Vec<usize>,
}

impl Usual {
    pub fn of<'a>(systems: impl Iterator<Item = &'a SystemInfo>) -> Self {
        let mut usual = Self {
            traces: true,
            max_length: true,
            max_length_of_machines: true,
            are_mined_whole: true,
            cut_logs: Vec::new(),
        };
        for system in systems {
            let is_log = system.log_traces.is_some();
            usual.traces &= !is_log;
            usual.are_mined_whole &= is_log && !system.log.is_cross_validated();
            usual.cut_logs.extend(system.log_traces.filter(|_| system.log.is_cross_validated()));
            let is_within_usual = system.reach.is_some_and(|it| it <= USUAL_MAX_LENGTH);
            if system.is_machine {
                usual.max_length_of_machines &= is_within_usual;
            } else if system.log.has_reference || !is_log {
                usual.max_length &= is_within_usual;
            }
        }
        usual
    }

    fn has_max_length(&self, spec: &Spec) -> bool {
        self.max_length && (self.max_length_of_machines || spec.has_learners())
    }

    fn programs(&self, spec: &Spec) -> u32 {
        if !spec.classes.is_empty() {
            return USUAL_PROGRAMS;
        }
        // More rounds on the same traces would only repeat the first.
        if self.are_mined_whole && spec.traces.is_none() {
            return 1;
        }
        // Rounds that stop within a shuffle would hold some traces out more often than others.
        let ends_every_shuffle = |rounds: &u32| {
            let last_fold = |&traces| Fold::new(traces, spec.folds, rounds - 1);
            self.cut_logs.iter().map(last_fold).all(|fold| fold.ends_shuffle())
        };
        let fewer = (1..=USUAL_PROGRAMS).rev();
        let more = USUAL_PROGRAMS..=spec.folds.min(MAX_FOLDS);
        fewer.chain(more).find(ends_every_shuffle).unwrap_or(USUAL_PROGRAMS)
    }

    /// Writes the numbers out where that changes nothing, so that a stored spec states them.
    fn fill_in(&self, spec: &mut Spec) {
        spec.programs = spec.programs.or(Some(self.programs(spec)));
        if self.traces {
            spec.traces.get_or_insert_with(|| vec![USUAL_TRACES]);
        }
        if self.has_max_length(spec) {
            spec.max_length.get_or_insert(USUAL_MAX_LENGTH as u32);
        }
    }

    pub fn leave_out(&self, spec: &mut Spec) {
        let programs = self.programs(spec);
        spec.programs.take_if(|&mut count| count == programs);
        spec.traces.take_if(|counts| self.traces && *counts == [USUAL_TRACES]);
        let has_max_length = self.has_max_length(spec);
        spec.max_length.take_if(|length| has_max_length && *length as usize == USUAL_MAX_LENGTH);
    }
}

impl Spec {
    /// The spec as an experiment on these systems stores it.
    #[must_use]
    pub fn filled_in<'a>(mut self, systems: impl Iterator<Item = &'a SystemInfo>) -> Self {
        Usual::of(systems).fill_in(&mut self);
        self
    }
}

/// If there are only logs that are mined whole, this is the size of the largest.
pub(super) fn trace_counts<'a>(
    spec: &Spec,
    subjects: impl Iterator<Item = &'a Subject>,
) -> Vec<u32> {
    if let Some(counts) = &spec.traces {
        return counts.clone();
    }
    let of_logs: Option<Vec<u32>> =
        subjects.map(|subject| training_traces(spec, subject)).collect();
    vec![of_logs.and_then(|counts| counts.into_iter().max()).unwrap_or(USUAL_TRACES)]
}

/// The most that a round on a log can mine. The first round holds out the fewest.
pub(super) fn training_traces(spec: &Spec, subject: &Subject) -> Option<u32> {
    let traces = subject.log_traces()?;
    let is_cut = subject.log()?.is_cross_validated();
    Some(if is_cut { Fold::new(traces, spec.folds, 0).remaining() } else { traces } as u32)
}
