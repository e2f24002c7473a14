//! The one way to the system, which counts and keeps all that it answers.

use std::sync::Arc;

use super::observations::{Node, Observations, ROOT};
use super::settings::Settings;
use crate::base::budget::{Budget, Exhausted};
use crate::base::diagnostic::grouped;
use crate::learning::{BlackBox, Cost, LearnError, Output, Outputs, Result, Sul};
use crate::models::automata::{Alphabet, Symbol};

/// The tree's nodes and counts have 32 bits.
const MAX_SYMBOLS: u64 = u32::MAX as u64 - 1;

/// Merging holds a copy of the tree and a record of its changes, and testing holds other trees.
const TREES_HELD: usize = 4;

pub(super) struct Prober<'a> {
    pub inputs: Arc<Alphabet>,
    pub outputs: Outputs,
    pub settings: Settings,
    pub budget: &'a Budget,
    pub tree: Observations,
    pub cost: Cost,
    sul: Box<dyn Sul>,
    at: Node,
    /// The inputs since the last reset.
    word: Vec<Symbol>,
}

impl<'a> Prober<'a> {
    /// # Panics
    /// If the system has no instance.
    pub fn new(system: BlackBox, settings: Settings, budget: &'a Budget) -> Self {
        Self {
            inputs: system.inputs,
            outputs: system.outputs,
            settings,
            budget,
            tree: Observations::new(),
            cost: Cost::default(),
            sul: system.instances.into_iter().next().expect("a system has an instance"),
            at: ROOT,
            word: Vec::new(),
        }
    }

    /// The tries after which an output that has not come is taken for absent.
    pub fn patience(&self) -> u64 {
        self.settings.patience(self.cost.resets)
    }

    pub fn reset(&mut self) -> Result {
        self.check_limits()?;
        self.at = ROOT;
        self.word.clear();
        self.cost.resets += 1;
        self.sul.reset().map_err(|cause| self.fault(format!("the reset failed: {cause}")))
    }

    pub fn step(&mut self, input: Symbol) -> Result<Output> {
        self.check_limits()?;
        self.word.push(input);
        self.cost.symbols += 1;
        let output = self.sul.step(input).map_err(|cause| self.fault(cause))?;
        let source = self.at;
        self.at = self.tree.observe(source, input, output);
        let seen = self.tree.answers(source, input).count();
        if seen > self.settings.max_outputs() {
            return Err(self.fault(format!(
                "the system gave {seen} different outputs after one trace, so they cannot all have \
                 a chance of {}; lower the smallest chance, or hide what varies in the outputs",
                self.settings.smallest_chance
            )));
        }
        Ok(output)
    }

    /// The error for a system that has outgrown a limit.
    pub fn no_model(&self, limit: &str) -> LearnError {
        LearnError::Unavailable(format!(
            "no model was found within {limit}; the system may have no finite model in which input \
             and output decide the next state, or an output whose chance is below {}",
            self.settings.smallest_chance
        ))
    }

    fn check_limits(&self) -> Result {
        // On a slow system, the steps between a budget's own checks take minutes.
        if self.budget.cancellation().is_cancelled() {
            return Err(Exhausted::Cancelled.into());
        }
        self.budget.spend(self.inputs.len())?;
        self.budget.hold(TREES_HELD * self.tree.bytes())?;
        let limit = self.settings.max_symbols.min(MAX_SYMBOLS);
        if self.cost.symbols >= limit {
            return Err(self.no_model(&format!("{} symbols", grouped(limit))));
        }
        Ok(())
    }

    fn fault(&self, cause: String) -> LearnError {
        LearnError::System { cause, query: self.inputs.spell(&self.word) }
    }
}
