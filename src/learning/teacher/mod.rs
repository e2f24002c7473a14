//! The one way to a system: through the cache, which also counts.
//!
//! A query follows the tree for free. At the first input that the tree lacks it costs one reset
//! and all its inputs so far, and from there one symbol a step. If the system may be flaky, each
//! answer passes a guard on its way to the tree, and `repeats.rs` asks again where that doubts it.

mod journal;
mod membership;
mod repeats;
mod survey;

use std::sync::Arc;

pub use journal::Journal;
pub use survey::Survey;

use super::guard::Guard;
use super::instances::{Exchange, Instances};
use super::{BlackBox, Cost, LearnError, Machine, Node, Output, Outputs, Result, Tree};
use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{Alphabet, Symbol, Words};
use membership::Membership;
use survey::Batch;

pub struct Teacher<'a> {
    inputs: Arc<Alphabet>,
    outputs: Outputs,
    instances: Instances,
    /// One for each idle instance.
    idle: Vec<Exchange>,
    tree: Tree,
    cost: Cost,
    budget: &'a Budget,
    learner_bytes: usize,
    journal: Option<Box<dyn Journal + 'a>>,
    /// Without it, every answer is believed.
    guard: Option<Guard>,
    /// The hypothesis that is being tested. The guard doubts a new answer that is not its.
    expected: Option<Machine>,
    /// The learner's queries that no hypothesis has borne out, and that were asked only once.
    unconfirmed: Words,
    /// With it, only membership queries cost anything.
    membership: Option<Membership>,
}

impl<'a> Teacher<'a> {
    /// A teacher of a system that is known to be reliable.
    pub fn new(system: BlackBox, budget: &'a Budget) -> Self {
        let instances = Instances::new(system.instances);
        let exchange = |instance| Exchange { instance, ..Exchange::default() };
        Self {
            idle: (0..instances.count()).rev().map(exchange).collect(),
            instances,
            tree: Tree::new(system.inputs.len()),
            inputs: system.inputs,
            outputs: system.outputs,
            cost: Cost::default(),
            budget,
            learner_bytes: 0,
            journal: None,
            guard: None,
            expected: None,
            unconfirmed: Words::default(),
            membership: None,
        }
    }

    /// A teacher of a system that may give a wrong answer now and then.
    pub fn guarded(system: BlackBox, budget: &'a Budget) -> Self {
        Self { guard: Some(Guard::default()), ..Self::new(system, budget) }
    }

    /// A teacher of a DFA, whose last input asks whether the word so far is accepted.
    pub(super) fn of_membership(system: BlackBox, budget: &'a Budget) -> Self {
        let membership = Some(Membership::new(system.inputs.len()));
        Self { membership, ..Self::new(system, budget) }
    }

    /// All the system's inputs. Only the first [`Teacher::width`] are being learned.
    pub fn inputs(&self) -> &Arc<Alphabet> {
        &self.inputs
    }

    pub fn width(&self) -> usize {
        self.tree.width
    }

    pub(super) fn set_width(&mut self, width: usize) {
        self.tree.width = width.min(self.inputs.len());
    }

    pub fn outputs(&self) -> &Outputs {
        &self.outputs
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    pub fn cost(&self) -> Cost {
        self.cost
    }

    pub fn budget(&self) -> &'a Budget {
        self.budget
    }

    /// Reports the size of the learner's own tables, which count together with the tree.
    pub fn hold(&mut self, bytes: usize) -> std::result::Result<(), Exhausted> {
        self.learner_bytes = bytes;
        if self.tree.node_count() > Tree::MAX_NODES / 2 {
            return Err(Exhausted::Memory);
        }
        let of_guard = self.guard.as_ref().map_or(0, Guard::bytes) + self.unconfirmed.bytes();
        let of_membership = self.membership.as_ref().map_or(0, Membership::bytes);
        self.budget.hold(self.tree.bytes() + of_guard + of_membership + bytes)
    }

    /// Calls `recorder` after each query that the system answered.
    pub fn record_with(&mut self, recorder: impl FnMut(&[Symbol], &[Output]) -> Result + 'a) {
        self.keep_journal(recorder);
    }

    pub fn keep_journal(&mut self, journal: impl Journal + 'a) {
        self.journal = Some(Box::new(journal));
    }

    /// Takes in a query of an earlier run, at no cost.
    pub fn recall(&mut self, word: &[Symbol], outputs: &[Output]) -> Result {
        if let Some(guard) = &mut self.guard {
            guard.recall(&self.tree, word);
        }
        self.observe(Node::ROOT, word, outputs).map(drop)
    }

    /// The node of `word`, going on from `from`.
    pub fn ask(&mut self, from: Node, word: &[Symbol]) -> Result<Node> {
        Ok(self.ask_all([(from, word.iter().copied())])?[0])
    }

    /// As [`Teacher::ask`], for queries that may run side by side.
    pub fn ask_all<W: Iterator<Item = Symbol>>(
        &mut self,
        queries: impl IntoIterator<Item = (Node, W)>,
    ) -> Result<Vec<Node>> {
        let mut batch = Batch { queries: queries.into_iter(), ends: Vec::new() };
        self.survey(&mut batch)?;
        Ok(batch.ends)
    }

    /// Whether the system answers `word` alike after both nodes.
    pub fn answers_alike(&mut self, pair: [Node; 2], word: &[Symbol]) -> Result<bool> {
        let ends = self.ask_all(pair.map(|from| (from, word.iter().copied())))?;
        let answers = |end| self.tree.last_outputs(end, word.len());
        Ok(answers(ends[0]).eq(answers(ends[1])))
    }

    /// Runs a survey to its end. After [`LearnError::Mended`], no node from before is valid.
    pub fn survey<S: Survey>(&mut self, survey: &mut S) -> Result {
        let mut running: Vec<_> = (0..self.instances.count()).map(|_| None).collect();
        let result = self.drive(survey, &mut running);
        // After an error, answers that are on their way must not reach the next survey.
        while self.idle.len() < self.instances.count() {
            self.idle.push(self.instances.receive());
        }
        result
    }

    fn drive<S: Survey>(
        &mut self,
        survey: &mut S,
        running: &mut [Option<(Node, S::Query)>],
    ) -> Result {
        loop {
            while !self.idle.is_empty()
                && let Some((from, mut query)) = survey.start(&self.tree)?
            {
                match self.follow(survey, &mut query, from)? {
                    (at, None) => survey.finish(query, at),
                    (at, Some(input)) => running[self.begin(at, input)] = Some((Node::ROOT, query)),
                }
            }
            if self.idle.len() == running.len() {
                return Ok(());
            }
            self.idle.push(self.instances.receive());
            let slot = &mut running[self.idle[self.idle.len() - 1].instance];
            let (from, mut query) = slot.take().expect("a busy instance has a query");
            let at = self.take_answers(from)?;
            if let Some(input) = survey.next(&self.tree, &mut query, at)? {
                self.send(false, |_, word| word.push(input));
                *slot = Some((at, query));
            } else {
                self.record(at)?;
                self.second_hearings(at)?;
                survey.finish(query, at);
            }
        }
    }

    /// Goes as far as the tree knows. Gives the input that it lacks, unless the query has ended.
    fn follow<S: Survey>(
        &self,
        survey: &mut S,
        query: &mut S::Query,
        mut at: Node,
    ) -> Result<(Node, Option<Symbol>)> {
        loop {
            self.budget.spend(1)?;
            let input = survey.next(&self.tree, query, at)?;
            match input.and_then(|input| self.tree.child(at, input)) {
                Some(child) => at = child,
                None => return Ok((at, input)),
            }
        }
    }

    fn begin(&mut self, at: Node, input: Symbol) -> usize {
        self.send(true, |tree, word| {
            word.push(input);
            word.extend(tree.upwards(at).map(|node| tree.input(node)));
            word.reverse();
        })
    }

    /// Sends a query to the instance that was idle last, and gives that instance's number.
    fn send(&mut self, is_fresh: bool, spell: impl FnOnce(&Tree, &mut Vec<Symbol>)) -> usize {
        let mut exchange = self.idle.pop().expect("an instance is idle");
        exchange.word.clear();
        spell(&self.tree, &mut exchange.word);
        exchange.is_fresh = is_fresh;
        if self.membership.is_none() {
            self.cost = self.cost + exchange.cost();
        }
        let instance = exchange.instance;
        self.instances.send(exchange);
        instance
    }

    /// Takes the answers of the instance that became idle last.
    fn take_answers(&mut self, from: Node) -> Result<Node> {
        let mut exchange = self.idle.pop().expect("an instance has answered");
        let result = match self.guard {
            Some(_) => self.settle(from, &mut exchange),
            None => self.believe(from, &exchange),
        };
        self.idle.push(exchange);
        result
    }

    fn believe(&mut self, from: Node, exchange: &Exchange) -> Result<Node> {
        let at = self.observe(from, &exchange.word, &exchange.outputs)?;
        self.check_fault(from, exchange)?;
        if let Some(membership) = &mut self.membership {
            self.cost = self.cost + membership.charge(&self.tree, at);
        }
        Ok(at)
    }

    fn check_fault(&self, from: Node, exchange: &Exchange) -> Result {
        let Some(cause) = exchange.fault.clone() else { return Ok(()) };
        let mut word = self.tree.word(from);
        word.extend(exchange.word.iter().take(exchange.outputs.len() + 1));
        Err(LearnError::System { cause, query: self.inputs.spell(&word) })
    }

    fn observe(&mut self, mut at: Node, word: &[Symbol], outputs: &[Output]) -> Result<Node> {
        for (&input, &output) in word.iter().zip(outputs) {
            at = self.tree.extend(at, input, output);
            if self.tree.output(at) != output {
                return Err(self.varies(
                    &self.tree.word(at),
                    [self.tree.output(at), output],
                    false,
                ));
            }
        }
        self.account_for(word.len())?;
        Ok(at)
    }

    fn varies(&self, word: &[Symbol], answers: [Output; 2], is_recalled: bool) -> LearnError {
        let [earlier, now] = answers.map(|answer| self.outputs.shown(answer));
        LearnError::Nondeterministic { query: self.inputs.spell(word), earlier, now, is_recalled }
    }

    fn account_for(&mut self, answers: usize) -> Result {
        // On a slow system, the steps between a budget's own checks take minutes.
        if self.budget.cancellation().is_cancelled() {
            return Err(Exhausted::Cancelled.into());
        }
        self.budget.spend(answers)?;
        Ok(self.hold(self.learner_bytes)?)
    }

    fn record(&mut self, end: Node) -> Result {
        match &mut self.journal {
            Some(journal) => journal.record(&self.tree.word(end), &self.tree.outputs(end)),
            None => Ok(()),
        }
    }
}
