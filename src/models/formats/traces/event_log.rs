//! Labels for the events of process-mining logs, which may have a lifecycle stage.

use std::collections::HashMap;

use super::telling_values::is_complete;
use crate::base::diagnostic::{counted, quoted};
use crate::models::automata::{Alphabet, Symbol};
use crate::models::formats::{Lifecycle, ReadOptions};

pub(super) struct Labeller {
    pub alphabet: Alphabet,
    rule: Option<Lifecycle>,
    /// The first stage other than `complete`, and how many events have any such.
    other_stage: Option<(String, usize)>,
    has_stages: bool,
}

impl Labeller {
    pub fn new(options: &ReadOptions) -> Self {
        Self {
            alphabet: Alphabet::default(),
            rule: options.lifecycle,
            other_stage: None,
            has_stages: false,
        }
    }

    /// `None` if the event is left out. `stage` is empty if it has none.
    pub fn label(&mut self, activity: &str, stage: &str) -> Option<Symbol> {
        let completes = stage.is_empty() || is_complete(stage);
        self.has_stages |= !stage.is_empty();
        if !completes {
            self.other_stage.get_or_insert_with(|| (quoted(stage), 0)).1 += 1;
        }
        match self.rule {
            Some(Lifecycle::Complete) if !completes => None,
            Some(Lifecycle::Append) if !stage.is_empty() => {
                Some(self.alphabet.intern(&format!("{activity}+{stage}")))
            }
            _ => Some(self.alphabet.intern(activity)),
        }
    }

    pub fn report(&self, warnings: &mut Vec<String>) {
        let mut spellings = HashMap::new();
        let twins = (self.alphabet.labels())
            .find_map(|label| Some((spellings.insert(label.to_lowercase(), label)?, label)));
        if let Some((first, second)) = twins {
            let (first, second) = (quoted(first), quoted(second));
            warnings.push(format!("{first} and {second} were read as different labels"));
        }
        if self.rule.is_some() && !self.has_stages {
            warnings
                .push("the option `lifecycle` has no effect, since no event has a stage".into());
        }
        let Some((stage, count)) = &self.other_stage else { return };
        let events = format!("{} with a lifecycle stage such as {stage}", counted(count, "event"));
        match self.rule {
            None => warnings.push(format!(
                "kept {events} under the plain activity; set the option `lifecycle` to \
                 `complete` to leave them out, or to `append` to tell them apart"
            )),
            Some(Lifecycle::Complete) => warnings.push(format!("left out {events}")),
            Some(Lifecycle::All | Lifecycle::Append) => {}
        }
    }
}
