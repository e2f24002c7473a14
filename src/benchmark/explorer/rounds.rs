//! An active learner's run, with the queries of each round.

use std::cell::RefCell;

use super::{Refusal, Result, Settings};
use crate::base::budget::Budget;
use crate::base::random::Seed;
use crate::benchmark::experiment::ExampleMachine;
use crate::learning::{
    Assurance, Cost, LearnError, Machine, Output, Reference, Session, choose_learner, choose_oracle,
};
use crate::models::automata::{Mealy, Symbol};

const QUERIES_SHOWN: usize = 60;

/// An input with its answer.
pub type Step = [String; 2];

pub struct Round {
    /// The first that the learner asked in this round.
    pub queries: Vec<Vec<Step>>,
    /// Both are for this round alone.
    pub learning: Cost,
    pub testing: Cost,
    pub hypothesis: Mealy,
    /// Each input, with the answers of the system and the hypothesis.
    pub counterexample: Vec<[String; 3]>,
    /// Why the hypothesis was accepted, if it was.
    pub assurance: Option<Assurance>,
    pub is_correct: bool,
}

/// The system, and the rounds in which it is learned.
pub fn learn(settings: &Settings, budget: &Budget) -> Result<(Mealy, Vec<Round>)> {
    let example = ExampleMachine::find(&settings.text("machine"));
    let reference = Reference::new(&example.expect("settings are checked").mealy())?;
    let learner = choose_learner(&settings.text("learner"))?;
    let oracle = choose_oracle(&settings.text("oracle"))?;
    let asked = RefCell::new(Vec::<(Vec<Symbol>, Vec<Output>)>::new());
    let mut session =
        Session::simulated(&reference, learner.value, oracle.value, Seed::new(1), budget);
    session.teacher().record_with(|word, answers| {
        if asked.borrow().len() < QUERIES_SHOWN {
            asked.borrow_mut().push((word.to_vec(), answers.to_vec()));
        }
        Ok(())
    });
    let inputs = session.teacher().inputs().clone();
    let outputs = session.teacher().outputs().clone();
    let mut rounds: Vec<Round> = Vec::new();
    while rounds.last().is_none_or(|round| round.assurance.is_none()) {
        let before = session.report();
        let assurance = session.round().map_err(|error| match error {
            LearnError::Exhausted(reason) => reason.into(),
            other => Refusal::because(other),
        })?;
        let after = session.report();
        let learning = after.learning - before.learning;
        // The oracle's tests come after the learner's queries.
        let queries =
            asked.take().into_iter().take(learning.resets as usize).map(|(word, answers)| {
                let steps = inputs.spell(&word).into_iter().zip(answers);
                steps.map(|(input, answer)| [input, outputs.shown(answer)]).collect()
            });
        let word = session
            .rounds()
            .last()
            .and_then(|round| round.counterexample.as_deref())
            .unwrap_or_default();
        let answers = |machine: &Machine| {
            Vec::from_iter(machine.run(0, word).map(|(_, answer)| outputs.shown(answer)))
        };
        let both = answers(reference.machine()).into_iter().zip(answers(session.hypothesis()));
        let steps = inputs.spell(word).into_iter().zip(both);
        rounds.push(Round {
            queries: queries.collect(),
            learning,
            testing: after.testing - before.testing,
            hypothesis: session.model(),
            counterexample: steps.map(|(input, (system, guess))| [input, system, guess]).collect(),
            assurance,
            is_correct: after.correct == Some(true),
        });
    }
    Ok((reference.to_mealy(), rounds))
}
