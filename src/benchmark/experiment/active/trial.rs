//! The stages of a learner's trial: make the black box, learn it, score the model.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::Learned;
use super::acceptor::{as_automaton, as_machine};
use crate::base::budget::Budget;
use crate::benchmark::experiment::source::Material;
use crate::benchmark::experiment::trial::{Stages, Subject, no_input, panic_message};
use crate::benchmark::experiment::{Failure, Outcome, Row, Source, Supplied, Trial};
use crate::learning::{Assurance, LearnError, Reference, Round, Session};
use crate::mining::scoring::Score;
use crate::models::automata::Mealy;

/// What a trial's learner queries.
pub struct Target {
    pub(super) reference: Reference,
    /// Of the smallest machine that behaves like it.
    states: usize,
    /// If it stands for an automaton, against which the model is scored too.
    pub(super) subject: Option<Subject>,
}

/// A run that ended in a model.
pub(super) struct Finished {
    pub model: Mealy,
    pub learned: Learned,
    pub rounds: Vec<Round>,
    pub assurance: Assurance,
}

impl Stages<'_> {
    pub fn target(&self, trial: Trial) -> Result<Target, Failure> {
        let (source, budget) = (&self.plan.classes()[trial.setting.class].value, self.own_budget());
        let (reference, subject) = match source {
            Source::Supplied(Supplied { material: Some(Material::Machine(known)), .. }) => {
                (known.clone(), None)
            }
            Source::Machines(machines) => {
                let seed = source.seed(self.plan.seed(), trial.program);
                let machine = machines.machine(seed, &budget).map_err(no_input)?;
                (Reference::new(&machine).map_err(no_input)?, None)
            }
            _ => {
                let subject = self.subject(trial)?;
                let dfa = &subject.system().ok_or_else(|| no_input("it is a log"))?.reference;
                Reference::check_size(dfa.state_count() + 1, dfa.alphabet().len() + 1)
                    .map_err(no_input)?;
                (Reference::new(&as_machine(dfa)).map_err(no_input)?, Some(subject))
            }
        };
        let states = reference.machine().minimised(&budget).map_err(no_input)?.state_count();
        Ok(Target { reference, states, subject })
    }

    /// Whatever the learner does, this gives a model or a failure.
    pub(super) fn learn(
        &self,
        target: &Target,
        trial: Trial,
        budget: &Budget,
    ) -> Result<Finished, Failure> {
        let learner = self.plan.learners()[trial.setting.miner].value.clone();
        let oracle = self.plan.oracles()[trial.setting.strategy].value.clone();
        // Learners with the same hypothesis meet the same tests, so their differences are their own.
        let seed = self.seed(trial, "learn");
        let run = || {
            let mut session = Session::simulated(&target.reference, learner, oracle, seed, budget);
            let assurance = session.learn()?;
            let (learned, rounds) = (Learned::of(&session), session.rounds().to_vec());
            budget.check()?;
            Ok::<_, LearnError>(Finished { model: session.model(), learned, rounds, assurance })
        };
        match catch_unwind(AssertUnwindSafe(run)) {
            Ok(result) => Ok(result?),
            Err(panic) => Err(Failure {
                outcome: Outcome::Crashed,
                detail: format!("the learner crashed: {}", panic_message(&*panic)),
            }),
        }
    }

    /// Learns and scores, and gives a row for each measure that applies.
    pub fn learned_rows(&self, number: u64, target: &Result<Target, Failure>) -> Vec<Row> {
        let (trial, budget) = (self.plan.trial(number), self.miner_budget());
        let target = target.as_ref().map_err(Failure::clone);
        let run = target.clone().and_then(|target| self.learn(target, trial, &budget));
        let cpu_seconds = target.is_ok().then(|| budget.cpu_time().as_secs_f64());
        let scores = run.as_ref().map_err(Failure::clone).and_then(|run| {
            match target.as_ref().ok().and_then(|target| target.subject.as_ref()) {
                Some(subject) => {
                    Ok(self.scores(subject, &as_automaton(&run.model), trial)?.by_measure)
                }
                None => Ok(vec![Ok(Score::UNDEFINED)]),
            }
        });
        let run = run.as_ref().ok();
        let row = |measure: usize| Row {
            trial: number,
            measure,
            result: scores.as_ref().map_err(Failure::clone).and_then(|all| all[measure].clone()),
            states: run.map(|run| run.model.state_count() as u64),
            transitions: run.map(|run| run.model.transition_count() as u64),
            reference_states: target.as_ref().ok().map(|target| target.states as u64),
            cpu_seconds,
            memory_bytes: target.is_ok().then(|| budget.peak_memory() as u64),
            unshared_labels: None,
            learned: run.map(|run| Box::new(run.learned.clone())),
        };
        self.plan.measures_of(trial.setting.class).map(row).collect()
    }
}
