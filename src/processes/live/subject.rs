//! Something to learn: a running system, or a model that plays one.

use std::sync::Arc;

use super::method::Method;
use super::{LiveSystem, Meter};
use crate::base::budget::Budget;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::learning::{LearnError, Reference, Session};
use crate::models::automata::{Alphabet, Mealy};

pub struct Subject(ModelOrLive);

enum ModelOrLive {
    Model(Mealy, Reference),
    Live(LiveSystem),
}

impl From<LiveSystem> for Subject {
    fn from(system: LiveSystem) -> Self {
        Self(ModelOrLive::Live(system))
    }
}

impl Subject {
    /// Fails if the machine is not deterministic, or too large.
    pub fn model(mealy: Mealy) -> Result<Self, Diagnostic> {
        let reference = Reference::new(&mealy)?;
        Ok(Self(ModelOrLive::Model(mealy, reference)))
    }

    pub fn inputs(&self) -> &Alphabet {
        match &self.0 {
            ModelOrLive::Model(mealy, _) => mealy.inputs(),
            ModelOrLive::Live(system) => system.inputs(),
        }
    }

    /// `None` for a model.
    pub fn meter(&self) -> Option<Meter> {
        match &self.0 {
            ModelOrLive::Model(..) => None,
            ModelOrLive::Live(system) => Some(system.meter()),
        }
    }

    /// Fails unless it has each of these inputs, and none is given twice.
    pub fn check_inputs(&self, chosen: &[String]) -> Result<(), Diagnostic> {
        let mut seen = Alphabet::default();
        for (index, input) in chosen.iter().enumerate() {
            if self.inputs().symbol(input).is_none() {
                return Err(Diagnostic::new(format!("there is no input {}", quoted(input))));
            } else if seen.intern(input).index() < index {
                return Err(Diagnostic::new(format!("{} is given twice", quoted(input))));
            }
        }
        Ok(())
    }

    /// Learns the `chosen` inputs, numbered in their order, or all if there are none.
    /// A live system serves one session.
    pub fn session<'a>(
        &'a mut self,
        chosen: &[String],
        method: &Method,
        budget: &'a Budget,
    ) -> Result<Session<'a>, LearnError> {
        let unavailable = |error: Diagnostic| LearnError::Unavailable(error.to_string());
        self.check_inputs(chosen).map_err(unavailable)?;
        let inputs = chosen.iter().map(String::as_str).chain(self.inputs().labels()).collect();
        let mut session = match &mut self.0 {
            ModelOrLive::Live(system) => system.session(inputs, method, budget)?,
            ModelOrLive::Model(mealy, reference) => {
                let renumbered = mealy.over(Arc::new(inputs), mealy.outputs().clone());
                *reference = Reference::new(&renumbered).map_err(unavailable)?;
                let Method { learner, oracle, seed } = method.clone();
                Session::simulated(reference, learner, oracle, seed, budget)
            }
        };
        if !chosen.is_empty() {
            session.use_inputs(chosen.len());
        }
        Ok(session)
    }
}
