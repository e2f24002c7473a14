//! The loop of hypothesis, test and refinement, with an account of its cost.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::oracles::{Tester, Verdict};
use super::{
    Algorithm, Assurance, BlackBox, Cost, LearnError, Learner, Machine, Oracle, Reference, Result,
    Teacher,
};
use crate::base::budget::Budget;
use crate::base::diagnostic::grouped;
use crate::base::random::Seed;
use crate::models::automata::{Mealy, Symbol};

/// A sound learner needs fewer rounds than states.
const MAX_ROUNDS: usize = 100_000;

/// One hypothesis, with all that had been spent when it was made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Round {
    pub states: usize,
    pub learning: Cost,
    pub testing: Cost,
    /// `None` if it was accepted.
    pub counterexample: Option<Vec<Symbol>>,
}

/// What a session has come to.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Report {
    /// The number of states of the last hypothesis.
    pub states: usize,
    /// Whether it equals the system; null for a system that is not known.
    pub correct: Option<bool>,
    /// The number of hypotheses.
    pub rounds: usize,
    /// What the learner's queries have cost.
    pub learning: Cost,
    /// What the oracle's tests have cost.
    pub testing: Cost,
    /// Learning and testing, up to the first hypothesis that equalled the system.
    pub symbols_until_correct: Option<u64>,
    /// Why the last hypothesis was accepted, if it was.
    pub assurance: Option<Assurance>,
}

/// The `perfect` oracle has no tester.
type AtWork<'a> = (Box<dyn Learner + 'a>, Option<Box<dyn Tester + 'a>>);

/// The learning of one system.
pub struct Session<'a> {
    teacher: Teacher<'a>,
    algorithm: Arc<dyn Algorithm>,
    oracle: Oracle,
    seed: Seed,
    /// Only the judging and the `perfect` oracle look at it.
    reference: Option<&'a Reference>,
    /// A model that the system may resemble.
    previous: Option<Mealy>,
    at_work: Option<AtWork<'a>>,
    /// A counterexample that the learner has not been told yet.
    pending: Option<Vec<Symbol>>,
    hypothesis: Machine,
    rounds: Vec<Round>,
    testing: Cost,
    correct: Option<bool>,
    symbols_until_correct: Option<u64>,
    assurance: Option<Assurance>,
}

impl<'a> Session<'a> {
    pub fn new(
        system: BlackBox,
        algorithm: Arc<dyn Algorithm>,
        oracle: Oracle,
        seed: Seed,
        budget: &'a Budget,
    ) -> Self {
        Self {
            hypothesis: Machine::new(system.inputs.len(), 1),
            teacher: Teacher::new(system, budget),
            algorithm,
            oracle,
            seed,
            reference: None,
            previous: None,
            at_work: None,
            pending: None,
            rounds: Vec::new(),
            testing: Cost::default(),
            correct: None,
            symbols_until_correct: None,
            assurance: None,
        }
    }

    /// A session on a known machine, so that the report says whether and when it was learned.
    pub fn simulated(
        reference: &'a Reference,
        algorithm: Arc<dyn Algorithm>,
        oracle: Oracle,
        seed: Seed,
        budget: &'a Budget,
    ) -> Self {
        let session = Self::new(reference.black_box(1), algorithm, oracle, seed, budget);
        Self { reference: Some(reference), ..session }
    }

    /// Queries that are asked through it count as learning.
    pub fn teacher(&mut self) -> &mut Teacher<'a> {
        &mut self.teacher
    }

    /// From now on, learns the system's first `width` inputs. All answers so far are kept.
    pub fn use_inputs(&mut self, width: usize) {
        self.teacher.set_width(width);
        (self.at_work, self.pending, self.assurance) = (None, None, None);
        self.symbols_until_correct = None;
    }

    /// Gives the next learner that starts a deterministic model which the system may resemble.
    pub fn start_from(&mut self, previous: Mealy) {
        self.previous = Some(previous);
    }

    /// Takes a word that the last hypothesis answers wrongly. [`Session::learn`] goes on from it.
    pub fn refute(&mut self, counterexample: Vec<Symbol>) {
        if let Some(round) = self.rounds.last_mut() {
            round.counterexample = Some(counterexample.clone());
        }
        (self.pending, self.assurance) = (Some(counterexample), None);
    }

    /// Runs rounds until a hypothesis is accepted.
    pub fn learn(&mut self) -> Result<Assurance> {
        loop {
            if let Some(assurance) = self.round()? {
                return Ok(assurance);
            }
        }
    }

    /// Makes one hypothesis and tests it. Gives why it was accepted, if it was.
    pub fn round(&mut self) -> Result<Option<Assurance>> {
        if self.oracle.is_perfect() && self.reference.is_none() {
            let cause = "this oracle needs a known machine; choose one that tests";
            return Err(LearnError::Unavailable(cause.to_owned()));
        } else if self.rounds.len() == MAX_ROUNDS {
            let cause = format!("{} hypotheses were all wrong", grouped(MAX_ROUNDS));
            return Err(LearnError::InvalidOutput(cause));
        }
        let (mut learner, mut tester) = match self.at_work.take() {
            Some(at_work) => at_work,
            None => self.start_work()?,
        };
        if let Some(counterexample) = self.pending.take() {
            learner.refine(&mut self.teacher, &counterexample)?;
        }
        self.hypothesis.clone_from(learner.hypothesis(&mut self.teacher)?);
        let difference = self.judge()?;
        let verdict = match &mut tester {
            Some(tester) => match learner.verify(&mut self.teacher)? {
                Some(word) => Verdict::Refuted(word),
                None => self.test(&mut **tester)?,
            },
            None => match difference {
                Some(word) if word.len() <= self.oracle.longest => Verdict::Refuted(word),
                Some(word) => Verdict::Accepted(Assurance::Covering { length: word.len() - 1 }),
                None => Verdict::Accepted(Assurance::Proved),
            },
        };
        self.at_work = Some((learner, tester));
        match verdict {
            Verdict::Refuted(counterexample) => self.refute(counterexample),
            Verdict::Accepted(assurance) => self.assurance = Some(assurance),
        }
        Ok(self.assurance)
    }

    fn start_work(&self) -> Result<AtWork<'a>> {
        let seed = self.seed.named("learner");
        let learner = match &self.previous {
            Some(previous) => self.algorithm.start_from(previous, &self.teacher, seed)?,
            None => self.algorithm.start(&self.teacher, seed)?,
        };
        Ok((learner, self.oracle.tester(&self.teacher)?))
    }

    /// Notes the new hypothesis. Gives a shortest word that it gets wrong, if the system is known.
    fn judge(&mut self) -> Result<Option<Vec<Symbol>>> {
        let spent = self.teacher.cost();
        let testing = self.testing;
        let states = self.hypothesis.state_count();
        self.rounds.push(Round {
            states,
            learning: spent - testing,
            testing,
            counterexample: None,
        });
        let Some(reference) = self.reference else { return Ok(None) };
        let difference = self.hypothesis.difference(reference.machine(), self.teacher.budget())?;
        self.correct = Some(difference.is_none());
        if difference.is_none() {
            self.symbols_until_correct.get_or_insert(spent.symbols);
        }
        Ok(difference)
    }

    fn test(&mut self, tester: &mut dyn Tester) -> Result<Verdict> {
        let tree = self.teacher.tree();
        let budget = self.teacher.budget();
        budget.spend(tree.node_count())?;
        if let Some(node) = tree.contradiction(&self.hypothesis) {
            return Ok(Verdict::Refuted(tree.word(node)));
        }
        let hypothesis = self.hypothesis.minimised(budget)?;
        let before = self.teacher.cost();
        // A run that is resumed draws the same tests for the same model, and finds them cached.
        let seed = self.seed.named("oracle").numbered(hypothesis.fingerprint());
        let verdict = tester.test(&hypothesis, &mut self.teacher, seed);
        self.testing = self.testing + (self.teacher.cost() - before);
        verdict
    }

    pub fn hypothesis(&self) -> &Machine {
        &self.hypothesis
    }

    /// The last hypothesis, with labels.
    pub fn model(&self) -> Mealy {
        self.hypothesis.to_mealy(self.teacher.inputs(), self.teacher.outputs())
    }

    pub fn rounds(&self) -> &[Round] {
        &self.rounds
    }

    /// What the session has come to. After a failure, it tells what had been spent.
    pub fn report(&self) -> Report {
        Report {
            states: self.hypothesis.state_count(),
            correct: self.correct,
            rounds: self.rounds.len(),
            learning: self.teacher.cost() - self.testing,
            testing: self.testing,
            symbols_until_correct: self.symbols_until_correct,
            assurance: self.assurance,
        }
    }
}
