//! The loop of hypothesis, test and refinement, with an account of its cost.

use std::sync::Arc;

use super::guard::Foundation;
use super::oracles::{Tester, Verdict};
use super::{
    Algorithm, Assurance, BlackBox, Cost, LearnError, Learner, Machine, MachineKind, Oracle,
    Reference, Report, Result, Round, Teacher,
};
use crate::base::budget::Budget;
use crate::base::diagnostic::grouped;
use crate::base::random::Seed;
use crate::models::automata::{Mealy, Model, Symbol};

/// A sound learner needs fewer rounds than states.
const MAX_ROUNDS: usize = 100_000;

/// The `perfect` oracle has no tester.
type AtWork<'a> = (Box<dyn Learner + 'a>, Option<Box<dyn Tester + 'a>>);

/// The learning of one system.
pub struct Session<'a> {
    teacher: Teacher<'a>,
    kind: MachineKind,
    algorithm: Arc<dyn Algorithm>,
    oracle: Oracle,
    seed: Seed,
    /// Only the judging and the `perfect` oracle look at it.
    reference: Option<&'a Reference>,
    /// A model that the system may resemble.
    previous: Option<Mealy>,
    at_work: Option<AtWork<'a>>,
    /// The number of answers that had been mended when the learner started.
    mends: u64,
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
    /// A session on an unknown system, which may give a wrong answer now and then.
    pub fn new(
        system: BlackBox,
        algorithm: Arc<dyn Algorithm>,
        oracle: Oracle,
        seed: Seed,
        budget: &'a Budget,
    ) -> Self {
        Self::taught_by(Teacher::guarded(system, budget), algorithm, oracle, seed)
    }

    fn taught_by(
        teacher: Teacher<'a>,
        algorithm: Arc<dyn Algorithm>,
        oracle: Oracle,
        seed: Seed,
    ) -> Self {
        Self {
            hypothesis: Machine::new(teacher.width(), 1),
            teacher,
            kind: MachineKind::Mealy,
            mends: 0,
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
        let teacher = match (reference.kind(), reference.flaky_black_box(seed.named("noise"))) {
            (MachineKind::Dfa, _) => Teacher::of_membership(reference.black_box(1), budget),
            (_, Some(flaky)) => Teacher::guarded(flaky, budget),
            (_, None) => Teacher::new(reference.black_box(1), budget),
        };
        Self::taught_by(teacher, algorithm, oracle, seed).judged_by(reference)
    }

    /// The system must number its inputs and outputs as [`Reference::black_box`] does.
    #[must_use]
    pub fn judged_by(self, reference: &'a Reference) -> Self {
        Self { reference: Some(reference), ..self.of_kind(reference.kind().clone()) }
    }

    #[must_use]
    pub fn of_kind(self, kind: MachineKind) -> Self {
        Self { kind, ..self }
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
        let finished = self.rounds.len();
        loop {
            let mends = self.teacher.flakiness().map_or(0, |flakiness| flakiness.mended);
            if std::mem::replace(&mut self.mends, mends) != mends {
                // The learner's tables rest on a wrong answer. A new one gets the right ones free.
                (self.at_work, self.pending) = (None, None);
            }
            match self.try_round() {
                Err(LearnError::Mended) => self.rounds.truncate(finished),
                result => return result,
            }
        }
    }

    fn try_round(&mut self) -> Result<Option<Assurance>> {
        let (mut learner, mut tester) = match self.at_work.take() {
            Some(at_work) => at_work,
            None => self.start_work()?,
        };
        if let Some(counterexample) = self.pending.take() {
            learner.refine(&mut self.teacher, &counterexample)?;
        }
        self.hypothesis.clone_from(learner.hypothesis(&mut self.teacher)?);
        self.teacher.confirm(&self.hypothesis, Foundation::States)?;
        let difference = self.judge()?;
        let verdict = match &mut tester {
            Some(tester) => match learner.verify(&mut self.teacher)? {
                Some(word) => Verdict::Refuted(word),
                None => self.test(&mut **tester)?,
            },
            None => self.decide(difference)?,
        };
        self.at_work = Some((learner, tester));
        match verdict {
            Verdict::Refuted(counterexample) => self.refute(counterexample),
            Verdict::Accepted(assurance) => self.assurance = Some(assurance),
        }
        Ok(self.assurance)
    }

    /// What an oracle says that knows a shortest word which the hypothesis gets wrong.
    fn decide(&mut self, difference: Option<Vec<Symbol>>) -> Result<Verdict> {
        let Some(word) = difference else { return Ok(Verdict::Accepted(Assurance::Proved)) };
        // The input that asks a DFA for its verdict is no part of the word.
        let length = word.len() - usize::from(self.kind == MachineKind::Dfa);
        if length > self.oracle.longest {
            return Ok(Verdict::Accepted(Assurance::Covering { length: length - 1 }));
        }
        // A wrong answer in the tree could hide the difference from the learner for ever.
        if self.teacher.flakiness().is_some() {
            self.teacher.ask_again(&word)?;
        }
        Ok(Verdict::Refuted(word))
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
        let states = self.kind.state_count(&self.hypothesis, self.teacher.outputs());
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
        self.teacher.budget().spend(tree.node_count())?;
        if let Some(node) = tree.contradiction(&self.hypothesis) {
            let word = tree.word(node);
            self.teacher.ask_surely(&word)?;
            return Ok(Verdict::Refuted(word));
        }
        let hypothesis = self.hypothesis.minimised(self.teacher.budget())?;
        let before = self.teacher.cost();
        // A run that is resumed draws the same tests for the same model, and finds them cached.
        let seed = self.seed.named("oracle").numbered(hypothesis.fingerprint());
        let verdict = self.teacher.expecting(&hypothesis, |teacher| {
            let verdict = tester.test(&hypothesis, teacher, seed)?;
            if matches!(verdict, Verdict::Accepted(_)) {
                teacher.confirm(&hypothesis, Foundation::Transitions)?;
            }
            Ok(verdict)
        });
        self.testing = self.testing + (self.teacher.cost() - before);
        verdict
    }

    pub fn kind(&self) -> &MachineKind {
        &self.kind
    }

    pub fn hypothesis(&self) -> &Machine {
        &self.hypothesis
    }

    /// The last hypothesis, with labels.
    pub fn model(&self) -> Mealy {
        self.hypothesis.to_mealy(self.teacher.inputs(), self.teacher.outputs())
    }

    /// The last hypothesis, as the kind of machine that the system is.
    pub fn model_of_its_kind(&self) -> Model {
        self.kind.restore(self.model())
    }

    /// As [`Session::model_of_its_kind`], numbered in a way that depends on its behaviour alone.
    pub fn canonical_model(&self) -> Result<Model> {
        let machine = self.hypothesis.minimised(self.teacher.budget())?;
        Ok(self.kind.restore(machine.to_mealy(self.teacher.inputs(), self.teacher.outputs())))
    }

    pub fn rounds(&self) -> &[Round] {
        &self.rounds
    }

    /// What the session has come to. After a failure, it tells what had been spent.
    pub fn report(&self) -> Report {
        Report {
            states: self.kind.state_count(&self.hypothesis, self.teacher.outputs()),
            correct: self.correct,
            rounds: self.rounds.len(),
            learning: self.teacher.cost() - self.testing,
            testing: self.testing,
            symbols_until_correct: self.symbols_until_correct,
            assurance: self.assurance,
            flakiness: self.teacher.flakiness(),
        }
    }
}
