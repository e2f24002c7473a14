//! How many traces a trial mines, and how long they may be.
//!
//! A spec may leave both out. A log is then mined whole, and each automaton gets a length bound
//! that reaches all its transitions.

use super::usual::{Usual, training_traces};
use super::{EvidenceKind, Plan, Setting, Spec, Subject, Trial};
use crate::base::diagnostic::counted;
use crate::mining::scoring::USUAL_MAX_LENGTH;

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

    /// What rows give as `traces`. Evidence that is queried has none.
    pub fn traces_in(&self, setting: Setting) -> Option<u32> {
        match self.evidence()[setting.evidence].value {
            EvidenceKind::Traces(_) => Some(self.most_traces(setting)),
            EvidenceKind::Queries(_) => None,
        }
    }

    /// The most traces that a miner gets in a setting.
    pub fn most_traces(&self, setting: Setting) -> u32 {
        let whole = training_traces(self.spec(), &self.classes()[setting.class].value);
        let whole = whole.filter(|_| self.mines_whole_log(setting.class));
        whole.unwrap_or(self.trace_counts()[setting.traces])
    }

    /// The numbers of traces that a user can choose from, as the rows of `class` have them if one
    /// is given. Evidence that is queried has none.
    pub fn trace_counts_of(&self, class: Option<usize>) -> Vec<u32> {
        let of_log = class.filter(|&class| self.mines_whole_log(class));
        let count = |traces: usize| {
            let setting = Setting { class: of_log.unwrap_or(0), traces, ..Setting::default() };
            let in_class = self.traces_in(setting)?;
            Some(if of_log.is_some() { in_class } else { self.trace_counts()[traces] })
        };
        (0..self.trace_counts().len()).filter_map(count).collect()
    }

    /// How many traces a trial's miner gets. A log may have fewer than the spec asks for.
    pub fn mined_traces(&self, trial: Trial) -> usize {
        let most = self.most_traces(trial.setting) as usize;
        let given = self.classes()[trial.setting.class].value.log_traces();
        self.fold(trial).map(|fold| fold.remaining()).or(given).map_or(most, |it| it.min(most))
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

    /// The longest trace that is drawn or scored in a class. It takes a reference.
    pub fn max_length(&self, class: usize) -> Option<usize> {
        match &self.classes()[class].value {
            Subject::Class(class) => Some(class.max_length()),
            Subject::Frozen(frozen) if self.has_language(class) => {
                Some(frozen.instances.first()?.max_length)
            }
            Subject::Supplied(system) if self.has_language(class) => {
                let by_default = system.info.reach.unwrap_or(0).max(USUAL_MAX_LENGTH);
                Some(self.spec().max_length.map_or(by_default, |given| given as usize))
            }
            Subject::Machines(_) if self.has_language(class) => {
                Some(self.spec().max_length.map_or(USUAL_MAX_LENGTH, |given| given as usize))
            }
            _ => None,
        }
    }
}
