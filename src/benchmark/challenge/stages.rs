//! The practice and the final instances of a competition, and which of them may be told about.
//!
//! An entry is run on both stages at once. Whatever shows its scores takes them through an
//! [`Excerpt`], which is an ordinary challenge of one stage's instances.

use super::{
    Entry, EntryStatus, Figures, Graded, Grades, Instance, Phase, Rules, SMALLEST_HIDDEN_GROUP,
    Stage, Standing,
};
use crate::base::diagnostic::{Diagnostic, counted};

/// Some of a challenge's instances, as a challenge of their own.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub rules: Rules,
    /// Where each of them is in the whole challenge.
    positions: Vec<usize>,
}

impl Excerpt {
    /// Takes its own from all the instances of a submission, and numbers them anew.
    pub fn pick(&self, all: &[Graded]) -> Vec<Graded> {
        let numbered = self.positions.iter().zip(self.rules.trial_numbers()).enumerate();
        let pick = |(position, (&in_whole, trial)): (usize, (&usize, u64))| {
            let mut graded = Graded { position, ..all.get(in_whole)?.clone() };
            graded.row.trial = trial;
            // Final instances are compared singly, and their references stay hidden all the same.
            if self.rules.instances[position].stage == Some(Stage::Final) {
                graded.row.reference_states = None;
                graded.row.unshared_labels = None;
            }
            Some(graded)
        };
        numbered.filter_map(pick).collect()
    }
}

impl Rules {
    pub fn phase(&self) -> Option<Phase> {
        self.competition.as_ref().map(|competition| competition.phase)
    }

    /// The stage whose scores are shown now. An ordinary challenge has none.
    pub fn shown_stage(&self) -> Option<Stage> {
        self.phase()
            .map(|phase| if phase == Phase::Closed { Stage::Final } else { Stage::Practice })
    }

    /// A competition without practice instances has none until it is closed.
    pub fn shows_scores(&self) -> bool {
        self.instances.iter().any(|instance| instance.stage == self.shown_stage())
    }

    pub fn count_in(&self, stage: Stage) -> usize {
        self.instances.iter().filter(|instance| instance.stage == Some(stage)).count()
    }

    /// Whether nothing may be told yet of how a model does on this instance.
    pub fn seals(&self, instance: &Instance) -> bool {
        instance.stage == Some(Stage::Final) && self.phase() != Some(Phase::Closed)
    }

    fn excerpt(&self, stage: Option<Stage>) -> Option<Excerpt> {
        let all = 0..self.instances.len();
        let positions = Vec::from_iter(all.filter(|&at| self.instances[at].stage == stage));
        let mut rules = Self { competition: None, ..self.clone() };
        rules.instances.retain(|instance| instance.stage == stage);
        (!positions.is_empty()).then_some(Excerpt { rules, positions })
    }

    /// The instances on which submissions are compared now, if there are any. Nobody can probe a
    /// closed competition, so its final instances are compared singly and not in groups.
    pub fn compared(&self) -> Option<Excerpt> {
        let mut excerpt = self.excerpt(self.shown_stage())?;
        excerpt.rules.hidden &= self.phase() != Some(Phase::Closed);
        Some(excerpt)
    }

    /// Whether the scores of single instances are hidden, and its classes too small for a group.
    pub fn is_too_small_to_compare(&self) -> bool {
        let first_class = self.classes().next().unwrap_or_default();
        let shown = first_class.iter().filter(|instance| instance.stage == self.shown_stage());
        self.hidden && self.phase() != Some(Phase::Closed) && shown.count() < SMALLEST_HIDDEN_GROUP
    }

    /// The standing on one stage of a submission with `all` these instances.
    pub fn standing_on(
        &self,
        stage: Option<Stage>,
        all: &[Graded],
    ) -> Result<Standing, Diagnostic> {
        match self.excerpt(stage) {
            Some(excerpt) => Standing::new(&excerpt.rules, &excerpt.pick(all)),
            None => {
                Ok(Standing { overall: Figures::new("all", Vec::new()), ..Standing::default() })
            }
        }
    }

    /// What a submission's instances count as against a quota. The true size depends on the
    /// digits of their scores, so in a competition a fixed one stands in for it.
    pub fn bytes_of_instances(&self, all: &[Graded]) -> u64 {
        match self.competition {
            Some(_) => self.bytes_of_a_report(),
            None => all.iter().map(Graded::bytes).sum(),
        }
    }

    /// About what a submission takes to store, without its models. It has no grades until it is run.
    pub fn bytes_of_submission(&self, grades: Option<&Grades>) -> u64 {
        let Some(grades) = grades else { return self.bytes_of_a_report() };
        let paths: usize = grades.ignored_files.iter().map(String::len).sum();
        self.bytes_of_instances(&grades.instances) + paths as u64
    }

    /// The reports on final instances that have no model. `entries` are those of all instances.
    fn final_gaps<'a>(&self, entries: impl IntoIterator<Item = &'a Entry>) -> Vec<&'a Entry> {
        let all = self.instances.iter().zip(entries);
        let finals = all.filter(|(instance, _)| instance.stage == Some(Stage::Final));
        finals.map(|(_, entry)| entry).filter(|entry| !entry.status.has_model()).collect()
    }

    /// The practice scores do not show these gaps, and an entrant can still mend them.
    pub fn warning_on_final_gaps(&self, entries: &[Entry]) -> Option<String> {
        let gaps = self.final_gaps(entries).len();
        (gaps > 0 && self.phase() != Some(Phase::Closed)).then(|| {
            format!(
                "It has no model for {gaps} of {}. Each of those will count as the worst value.",
                counted(self.count_in(Stage::Final), "final instance")
            )
        })
    }

    /// Such an entry fails, or a miner that cannot even start would replace a good entry.
    pub fn lacks_every_final_model(&self, all: &[Graded]) -> bool {
        let gaps = self.final_gaps(all.iter().map(|instance| &instance.entry));
        self.competition.is_some() && gaps.len() == self.count_in(Stage::Final)
    }

    /// The wrong zip would otherwise use up an entry, and take the place of a good one.
    pub fn require_final_model(&self, grades: &Grades) -> Result<(), Diagnostic> {
        let gaps = self.final_gaps(grades.instances.iter().map(|instance| &instance.entry));
        let unreadable = gaps.iter().find(|entry| entry.status == EntryStatus::Unreadable);
        match unreadable.or(gaps.first()) {
            Some(entry) if gaps.len() == self.count_in(Stage::Final) => {
                let cause = format!(
                    "no final instance has a model that can be read, so no entry was used up; \
                     for {}: {}",
                    entry.instance,
                    entry.notes.last().map_or("there is no file", String::as_str)
                );
                Err(Diagnostic::new(cause).in_field("files"))
            }
            _ => Ok(()),
        }
    }
}
