//! The one way to a system: through the cache, which also counts.
//!
//! A query follows the tree for free. At the first input that the tree lacks it costs one reset
//! and all its inputs so far, and from there one symbol a step.

use std::fmt;
use std::ops::{Add, Sub};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::instances::{Exchange, Instances};
use super::{BlackBox, LearnError, Node, Output, Outputs, Result, Tree};
use crate::base::budget::{Budget, Exhausted};
use crate::base::diagnostic::counted;
use crate::models::automata::{Alphabet, Symbol};

/// What a system was asked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Cost {
    /// The number of queries that reached the system.
    pub resets: u64,
    /// The inputs of those queries together.
    pub symbols: u64,
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} and {}", counted(self.resets, "reset"), counted(self.symbols, "symbol"))
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { resets: self.resets + other.resets, symbols: self.symbols + other.symbols }
    }
}

impl Sub for Cost {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { resets: self.resets - other.resets, symbols: self.symbols - other.symbols }
    }
}

/// Queries that may run side by side, each choosing its inputs as it goes.
pub trait Survey {
    type Query;

    /// Another query, and the node that it goes on from. After `None` it is asked again whenever
    /// a query finishes, and the survey ends when none is running.
    fn start(&mut self, tree: &Tree) -> Result<Option<(Node, Self::Query)>>;

    /// The next input of a query that has come to `at`, or `None` at its end.
    fn next(&mut self, tree: &Tree, query: &mut Self::Query, at: Node) -> Result<Option<Symbol>>;

    fn finish(&mut self, query: Self::Query, at: Node);
}

type Recorder<'a> = Box<dyn FnMut(&[Symbol], &[Output]) -> Result + 'a>;

pub struct Teacher<'a> {
    inputs: Arc<Alphabet>,
    outputs: Outputs,
    instances: Instances,
    /// One for each idle instance.
    idle: Vec<Exchange>,
    tree: Tree,
    /// The newest node from an earlier run.
    last_recalled: Node,
    cost: Cost,
    budget: &'a Budget,
    learner_bytes: usize,
    recorder: Option<Recorder<'a>>,
}

impl<'a> Teacher<'a> {
    pub fn new(system: BlackBox, budget: &'a Budget) -> Self {
        let instances = Instances::new(system.instances);
        let exchange = |instance| Exchange { instance, ..Exchange::default() };
        Self {
            idle: (0..instances.count()).rev().map(exchange).collect(),
            instances,
            tree: Tree::new(system.inputs.len()),
            inputs: system.inputs,
            outputs: system.outputs,
            last_recalled: Node::ROOT,
            cost: Cost::default(),
            budget,
            learner_bytes: 0,
            recorder: None,
        }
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
        self.budget.hold(self.tree.bytes() + bytes)
    }

    /// Calls `recorder` after each query that the system answered.
    pub fn record_with(&mut self, recorder: impl FnMut(&[Symbol], &[Output]) -> Result + 'a) {
        self.recorder = Some(Box::new(recorder));
    }

    /// Takes in a query of an earlier run, at no cost.
    pub fn recall(&mut self, word: &[Symbol], outputs: &[Output]) -> Result {
        self.last_recalled = self.last_recalled.max(self.observe(Node::ROOT, word, outputs)?);
        Ok(())
    }

    /// The node of `word`, going on from `from`.
    pub fn ask(&mut self, from: Node, word: &[Symbol]) -> Result<Node> {
        Ok(self.ask_all([(from, word.iter().copied())])?[0])
    }

    /// Runs `word` on the system from a reset, even if the tree knows its answers.
    pub fn ask_again(&mut self, word: &[Symbol]) -> Result<Node> {
        let mut at = Node::ROOT;
        let known = self.tree.node_count();
        for &input in word {
            self.send(at == Node::ROOT, |_, word| word.push(input));
            self.idle.push(self.instances.receive());
            at = self.take_answers(at)?;
        }
        if let Some(recorder) = self.recorder.as_mut().filter(|_| self.tree.node_count() > known) {
            recorder(word, &self.tree.outputs(at))?;
        }
        Ok(at)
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

    /// Runs a survey to its end.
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
                if let Some(recorder) = &mut self.recorder {
                    recorder(&self.tree.word(at), &self.tree.outputs(at))?;
                }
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
        self.cost =
            self.cost + Cost { resets: is_fresh.into(), symbols: exchange.word.len() as u64 };
        let instance = exchange.instance;
        self.instances.send(exchange);
        instance
    }

    /// Takes the answers of the instance that became idle last.
    fn take_answers(&mut self, from: Node) -> Result<Node> {
        let last = self.idle.len() - 1;
        let exchange = std::mem::take(&mut self.idle[last]);
        let result = self.observe(from, &exchange.word, &exchange.outputs).and_then(|at| {
            let Some(cause) = exchange.fault.clone() else { return Ok(at) };
            let mut word = self.tree.word(at);
            word.extend(exchange.word.get(exchange.outputs.len()));
            Err(LearnError::System { cause, query: self.inputs.spell(&word) })
        });
        self.idle[last] = exchange;
        result
    }

    fn observe(&mut self, mut at: Node, word: &[Symbol], outputs: &[Output]) -> Result<Node> {
        for (&input, &output) in word.iter().zip(outputs) {
            at = self.tree.extend(at, input, output);
            if self.tree.output(at) != output {
                return Err(LearnError::Nondeterministic {
                    query: self.inputs.spell(&self.tree.word(at)),
                    earlier: self.outputs.shown(self.tree.output(at)),
                    now: self.outputs.shown(output),
                    is_recalled: at <= self.last_recalled,
                });
            }
        }
        // On a slow system, the steps between a budget's own checks take minutes.
        if self.budget.cancellation().is_cancelled() {
            return Err(Exhausted::Cancelled.into());
        }
        self.budget.spend(word.len())?;
        self.hold(self.learner_bytes)?;
        Ok(at)
    }
}

struct Batch<I> {
    queries: I,
    ends: Vec<Node>,
}

impl<W: Iterator<Item = Symbol>, I: Iterator<Item = (Node, W)>> Survey for Batch<I> {
    type Query = (usize, W);

    fn start(&mut self, _: &Tree) -> Result<Option<(Node, Self::Query)>> {
        Ok(self.queries.next().map(|(from, word)| {
            self.ends.push(from);
            (from, (self.ends.len() - 1, word))
        }))
    }

    fn next(&mut self, _: &Tree, query: &mut Self::Query, _: Node) -> Result<Option<Symbol>> {
        Ok(query.1.next())
    }

    fn finish(&mut self, (index, _): Self::Query, at: Node) {
        self.ends[index] = at;
    }
}
