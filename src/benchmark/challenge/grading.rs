//! Running the trials of a submission, be it a miner, a learner or uploaded models.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Entry, Material, Rules};
use crate::base::archive::NamedFile;
use crate::base::budget::{Budget, Cancellation};
use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::Choice;
use crate::benchmark::experiment::{
    Entrant, Explained, Failure, Keep, KeptModel, ModelSet, Plan, Row,
};
use crate::models::formats::ReadOptions;
use crate::processes::external::External;

/// For making a challenge, and for scoring one submission. Someone is waiting for both.
pub(super) const MAX_SECONDS: u64 = 120;
const SECONDS_PER_MODEL: f64 = 20.0;

/// One instance of a submission.
#[derive(Clone, Debug)]
pub struct Graded {
    /// Its place among the challenge's instances.
    pub position: usize,
    /// It has the instance's scores, even if the references are hidden.
    pub row: Row,
    /// It has them only if the references are open.
    pub entry: Entry,
    /// It is here only until it is stored.
    pub model: Option<KeptModel>,
    /// How long it held a thread.
    pub time: Duration,
}

impl Graded {
    /// About what it takes to store, without its model.
    pub fn bytes(&self) -> u64 {
        serde_json::to_vec(&(&self.row, &self.entry)).map_or(0, |json| json.len() as u64)
    }
}

/// A submission of which every instance has been run.
#[derive(Clone, Debug)]
pub struct Grades {
    pub instances: Vec<Graded>,
    /// The paths of files that are no instance's model.
    pub ignored_files: Vec<String>,
}

/// One entrant on a challenge's instances.
pub struct Grader {
    rules: Rules,
    plan: Plan,
    /// It has the number of each instance's trial, at the instance's position.
    trials: Vec<u64>,
}

impl Grader {
    /// `programs` has the entrant, if it is one.
    pub fn new(
        rules: &Rules,
        materials: &[Material],
        entrant: Choice<Entrant>,
        programs: Vec<External>,
    ) -> Result<Self, Diagnostic> {
        let plan = rules.plan(entrant, programs, |position| materials.get(position).cloned())?;
        Ok(Self { rules: rules.clone(), plan, trials: rules.trial_numbers() })
    }

    /// It can run only the instance at `position`.
    pub(super) fn of_one(
        rules: &Rules,
        position: usize,
        material: &Material,
        entrant: Choice<Entrant>,
    ) -> Result<Self, Diagnostic> {
        let plan =
            rules.plan(entrant, Vec::new(), |at| (at == position).then(|| material.clone()))?;
        Ok(Self { rules: rules.clone(), plan, trials: rules.trial_numbers() })
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// After a cancellation, what it gives means nothing.
    pub fn grade(&self, position: usize, cancellation: &Cancellation) -> Graded {
        let started = Instant::now();
        let trial = self.run(position, Keep::Irreplaceable, cancellation);
        self.report(position, trial, started.elapsed())
    }

    /// As [`Grader::grade`], for a learner whose own time and memory are not known.
    pub(super) fn grade_client(&self, position: usize, cancellation: &Cancellation) -> Graded {
        let mut trial = self.run(position, Keep::All, cancellation);
        trial.row = Row { cpu_seconds: None, memory_bytes: None, ..trial.row };
        self.report(position, trial, Duration::ZERO)
    }

    fn run(&self, position: usize, keep: Keep, cancellation: &Cancellation) -> Explained {
        Explained::run(&self.plan, self.trials[position], SECONDS_PER_MODEL, keep, cancellation)
    }

    /// Fails an instance without running it.
    pub fn fail(&self, position: usize, failure: Failure) -> Graded {
        let row = Row::failed(self.trials[position], 0, failure);
        self.report(position, Explained::of_row(row), Duration::ZERO)
    }

    /// Grades every instance for someone who waits. It gives `None` once `budget` has run out.
    pub(super) fn grade_all(&self, budget: &Budget) -> Option<Vec<Graded>> {
        let cancellation = Cancellation::default();
        let grade = |position| budget.check().ok().map(|()| self.grade(position, &cancellation));
        (0..self.trials.len()).map(grade).collect()
    }

    fn report(&self, position: usize, mut trial: Explained, time: Duration) -> Graded {
        if self.rules.hidden && self.rules.learning.is_some() {
            forget_machine(&mut trial, self.plan.miner_info(0).is_some());
        }
        let upload = match &self.plan.entrants()[0].value {
            Entrant::Models(set) => set.models.get(trial.row.trial as usize),
            Entrant::Miner(_) | Entrant::Learner(_) => None,
        };
        let entry = Entry::discreet(&self.rules.instances[position].name, &trial, upload);
        let entry = if self.rules.hidden { entry } else { entry.with_scores(&trial) };
        Graded { position, row: trial.row, entry, model: trial.model, time }
    }
}

/// A learner's model and a program's log can hold the whole machine, so they are not even stored.
fn forget_machine(trial: &mut Explained, has_log: bool) {
    trial.model = None;
    if let Some(failure) = trial.row.result.as_mut().err().filter(|_| has_log) {
        failure.detail = failure.outcome.in_words();
    }
    if let Some(run) = &mut trial.row.learned {
        run.progress.clear();
    }
}

/// Scores each instance's model: the file, in any folder, that has its name before the first dot.
pub fn grade(
    rules: &Rules,
    materials: &[Material],
    files: &[NamedFile],
    options: &ReadOptions,
) -> Result<Grades, Diagnostic> {
    if rules.learning.is_some() {
        let cause =
            "this challenge counts queries, so it takes a learner or a client, and no models";
        return Err(Diagnostic::new(cause).in_field("files"));
    }
    let budget = Budget::new(Duration::from_secs(MAX_SECONDS), usize::MAX);
    // A set has its models in the order of trials.
    let mut names = vec![String::new(); rules.instances.len()];
    for (instance, trial) in rules.instances.iter().zip(rules.trial_numbers()) {
        names[trial as usize].clone_from(&instance.name);
    }
    let set = ModelSet::read(&names, files, options)?;
    let ignored_files = set.ignored_files.clone();
    let value = Entrant::Models(Arc::new(set));
    let entrant = Choice { label: "upload".to_owned(), complete: "upload".to_owned(), value };
    let instances = Grader::new(rules, materials, entrant, Vec::new())?.grade_all(&budget);
    let instances = instances.ok_or_else(|| {
        let message = format!(
            "scoring took more than {MAX_SECONDS} CPU seconds, so nothing was kept; submit smaller models"
        );
        Diagnostic::new(message).in_field("files")
    })?;
    Ok(Grades { instances, ignored_files })
}
