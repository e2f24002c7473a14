//! Kearns and Vazirani's learner, whose new states are prefixes of counterexamples.

use std::sync::Arc;

use super::breakpoint::{WrongRun, bisect};
use super::discrimination::Classifier;
use super::{Algorithm, Learner};
use crate::base::parameters::{Description, Kind};
use crate::base::random::Seed;
use crate::learning::{Machine, Node, Result, State, Teacher};
use crate::models::automata::Symbol;

pub(super) const KIND: Kind<Arc<dyn Algorithm>> = Kind {
    description: Description::new(
        "kv",
        "Kearns and Vazirani's learner, which sorts words by a tree of suffixes",
    ),
    build: |_| Arc::new(KearnsVazirani),
};

#[derive(Debug)]
struct KearnsVazirani;

impl Algorithm for KearnsVazirani {
    fn start(&self, teacher: &Teacher, _: Seed) -> Result<Box<dyn Learner>> {
        Ok(Box::new(Kv(Classifier::new(teacher.width()))))
    }
}

struct Kv(Classifier);

impl Kv {
    /// The first discriminator above a state that tells it from the word of `node`.
    fn separator(
        &self,
        state: State,
        node: Node,
        teacher: &mut Teacher,
    ) -> Result<Option<&[Symbol]>> {
        for place in self.0.above(self.0.leaf(state)) {
            let discriminator = self.0.discriminator(place);
            if !teacher.answers_alike([self.0.access(state), node], discriminator)? {
                return Ok(Some(discriminator));
            }
        }
        Ok(None)
    }

    /// Finds a prefix that sifts to its state while the next does not, and makes it a state.
    fn split(&mut self, run: &WrongRun, teacher: &mut Teacher) -> Result {
        let end = teacher.ask(Node::ROOT, run.word)?;
        let prefixes = [vec![Node::ROOT], teacher.tree().path(end)].concat();
        let mut suffix: &[Symbol] = &[];
        let index = bisect(0, run.word.len(), |index| {
            let separator = self.separator(run.states[index], prefixes[index], teacher)?;
            suffix = separator.unwrap_or(suffix);
            Ok(separator.is_none())
        })?;
        let discriminator = [&run.word[index..=index], suffix].concat();
        let leaf = self.0.leaf(run.states[index]);
        self.0.add_state(prefixes[index], leaf);
        self.0.split(leaf, discriminator, teacher)
    }
}

impl Learner for Kv {
    fn hypothesis(&mut self, teacher: &mut Teacher) -> Result<&Machine> {
        self.0.close(teacher)?;
        Ok(&self.0.machine)
    }

    fn refine(&mut self, teacher: &mut Teacher, counterexample: &[Symbol]) -> Result {
        while let Some(run) = WrongRun::of(&self.0.machine, counterexample, teacher)? {
            self.split(&run, teacher)?;
            self.0.close(teacher)?;
        }
        Ok(())
    }
}
