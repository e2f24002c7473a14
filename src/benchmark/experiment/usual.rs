//! The numbers of traces and the length bound of a spec that leaves them out.

use super::folds::Fold;
use super::spec::USUAL_TRACES;
use super::{Spec, Subject, SystemInfo};
use crate::mining::scoring::USUAL_MAX_LENGTH;

/// Which of the usual numbers say the same as leaving their key out, for some systems.
pub(super) struct Usual {
    traces: bool,
    max_length: bool,
}

impl Usual {
    pub fn of<'a>(systems: impl Iterator<Item = &'a SystemInfo>) -> Self {
        let mut usual = Self { traces: true, max_length: true };
        for system in systems.filter(|system| !system.is_machine) {
            match system.log_traces {
                Some(_) => usual.traces = false,
                None => usual.max_length &= system.reach.is_some_and(|it| it <= USUAL_MAX_LENGTH),
            }
        }
        usual
    }

    /// Writes the numbers out where that changes nothing, so that a stored spec states them.
    fn fill_in(&self, spec: &mut Spec) {
        if self.traces {
            spec.traces.get_or_insert_with(|| vec![USUAL_TRACES]);
        }
        if self.max_length {
            spec.max_length.get_or_insert(USUAL_MAX_LENGTH as u32);
        }
    }

    pub fn leave_out(&self, spec: &mut Spec) {
        spec.traces.take_if(|counts| self.traces && *counts == [USUAL_TRACES]);
        spec.max_length.take_if(|length| self.max_length && *length as usize == USUAL_MAX_LENGTH);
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
    Some(Fold::new(subject.log_traces()?, spec.folds, 0).remaining() as u32)
}
