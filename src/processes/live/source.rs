//! A live system that many runs connect to, one after the other.

use std::sync::{Mutex, PoisonError};

use super::{Address, LiveSystem, Method, Options};
use crate::base::budget::Budget;
use crate::learning::{LearnError, Reference, Session};

#[derive(Debug)]
pub struct Source {
    address: Address,
    options: Options,
    /// It is held during a run, since two runs on one device would spoil each other's answers.
    turn: Mutex<()>,
}

impl Source {
    pub fn new(address: Address, options: Options) -> Self {
        Self { address, options, turn: Mutex::default() }
    }

    /// Learns the system, holds the result against `model`, and gives the session to `conclude`.
    /// Fails if the two differ and the system sides against `model`.
    pub fn learn<T>(
        &self,
        model: &Reference,
        method: &Method,
        budget: &Budget,
        conclude: impl FnOnce(&mut Session) -> Result<T, LearnError>,
    ) -> Result<T, LearnError> {
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        let system = LiveSystem::connect(&self.address, &self.options);
        let system = system.map_err(|error| LearnError::Unavailable(error.to_string()))?;
        let mut session = system.judged_session(model, method, budget)?;
        let conclusion = conclude(&mut session)?;
        let Some(word) = session.hypothesis().difference(model.machine(), budget)? else {
            return Ok(conclusion);
        };
        let teacher = session.teacher();
        let end = teacher.despite_mends(|teacher| teacher.ask_surely(&word))?;
        let expected = model.machine().run(0, &word).map(|(_, output)| output);
        if expected.eq(teacher.tree().outputs(end)) {
            return Ok(conclusion);
        }
        Err(LearnError::Unavailable(format!(
            "the run cannot be judged, since the system answers {:?} otherwise than the model \
             that was learned of it first",
            model.inputs().spell(&word)
        )))
    }
}
