//! How many traces a trial mines, and how long they may be.
//!
//! A spec may leave both out. A log is then mined whole, and each automaton gets a length bound
//! that reaches all its transitions.

use super::folds::Fold;
use super::{Plan, Setting, Source, Spec, SystemInfo, Trial};
use crate::base::diagnostic::counted;
use crate::mining::scoring::USUAL_MAX_LENGTH;

/// Drawn from a program or an automaton, unless a spec says otherwise.
pub(super) const USUAL_TRACES: u32 = 100;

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
    pub fn fill_in(&self, spec: &mut Spec) {
        if self.traces {
            spec.traces.get_or_insert_with(|| vec![USUAL_TRACES]);
        }
        if self.max_length {
            spec.max_length.get_or_insert(USUAL_MAX_LENGTH as u32);
        }
    }

    fn leave_out(&self, spec: &mut Spec) {
        spec.traces.take_if(|counts| self.traces && *counts == [USUAL_TRACES]);
        spec.max_length.take_if(|length| self.max_length && *length as usize == USUAL_MAX_LENGTH);
    }
}

/// See [`Plan::trace_counts`].
pub(super) fn trace_counts<'a>(spec: &Spec, sources: impl Iterator<Item = &'a Source>) -> Vec<u32> {
    if let Some(counts) = &spec.traces {
        return counts.clone();
    }
    let of_logs: Option<Vec<u32>> = sources.map(|source| training_traces(spec, source)).collect();
    vec![of_logs.and_then(|counts| counts.into_iter().max()).unwrap_or(USUAL_TRACES)]
}

/// The most that a round on a log can mine. The first round holds out the fewest.
fn training_traces(spec: &Spec, source: &Source) -> Option<u32> {
    Some(Fold::new(source.log_traces()?, spec.folds, 0).remaining() as u32)
}

impl Plan {
    /// The spec as a start for another. Numbers that only repeat a default are left out, or they
    /// would cut short a log or an automaton that is added.
    pub fn spec_to_edit(&self) -> Spec {
        let mut spec = self.spec().clone();
        Usual::of(self.systems()).leave_out(&mut spec);
        spec
    }

    /// Whether a class is a log, of which each round mines all that it does not hold out.
    pub fn mines_whole_log(&self, class: usize) -> bool {
        self.spec().traces.is_none() && self.is_log(class)
    }

    /// The most traces that a miner gets in a setting. Rows call this `traces`.
    pub fn most_traces(&self, setting: Setting) -> u32 {
        let whole = training_traces(self.spec(), &self.classes()[setting.class].value);
        let whole = whole.filter(|_| self.mines_whole_log(setting.class));
        whole.unwrap_or(self.trace_counts()[setting.traces])
    }

    /// As [`Plan::trace_counts`], but as the rows of `class` have them if one is given.
    pub fn trace_counts_of(&self, class: Option<usize>) -> Vec<u32> {
        match class.filter(|&class| self.mines_whole_log(class)) {
            Some(class) => vec![self.most_traces(Setting { class, ..Setting::default() })],
            None => self.trace_counts().to_vec(),
        }
    }

    /// How many traces a trial's miner gets. A log may have fewer than the spec asks for.
    pub fn mined_traces(&self, trial: Trial) -> usize {
        let most = self.most_traces(trial.setting) as usize;
        self.fold(trial).map_or(most, |fold| fold.remaining().min(most))
    }

    /// For captions: `100 traces`, or `all training traces` if logs are mined whole.
    /// `traces` is an index into [`Plan::trace_counts`].
    pub fn describe_traces(&self, traces: usize) -> String {
        let count = counted(self.trace_counts()[traces], "trace");
        match (0..self.classes().len()).filter(|&class| self.mines_whole_log(class)).count() {
            0 => count,
            logs if logs == self.classes().len() => "all training traces".to_owned(),
            _ => format!("{count} (of a log, all training traces)"),
        }
    }

    /// The longest trace that is drawn or scored in a class. A log or a machine has none.
    pub fn max_length(&self, class: usize) -> Option<usize> {
        match &self.classes()[class].value {
            Source::Class(class) => Some(class.max_length()),
            Source::Supplied(system) if self.has_language(class) => {
                let by_default = system.info.reach.unwrap_or(0).max(USUAL_MAX_LENGTH);
                Some(self.spec().max_length.map_or(by_default, |given| given as usize))
            }
            _ => None,
        }
    }
}
