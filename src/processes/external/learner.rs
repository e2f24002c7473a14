//! A program as a learning [`Algorithm`].

use std::sync::Arc;

use super::process::Process;
use super::protocol::Dialogue;
use super::{External, Recorder, Role, Run};
use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::Choice;
use crate::base::random::Seed;
use crate::learning::{Algorithm, LearnError, Learner, Teacher, choose_learner};

impl External {
    /// As [`External::choose_among`], for a learner.
    pub fn choose_learner_among(
        own: &[Self],
        text: &str,
    ) -> Result<Choice<Arc<dyn Algorithm>>, Diagnostic> {
        Self::own_or_built_in(own, text, Role::Learner, choose_learner, |run| run.learner(None))
    }
}

impl Run {
    /// A [`Session`](crate::learning::Session) starts the program, and ends it when it is
    /// dropped. The session's budget then has the program's time and memory.
    pub fn learner(self, recorder: Option<Recorder>) -> Arc<dyn Algorithm> {
        Arc::new(OwnLearner { run: self, recorder })
    }
}

#[derive(Debug)]
struct OwnLearner {
    run: Run,
    recorder: Option<Recorder>,
}

impl Algorithm for OwnLearner {
    fn start<'a>(
        &self,
        teacher: &Teacher<'a>,
        seed: Seed,
    ) -> Result<Box<dyn Learner + 'a>, LearnError> {
        let Self { run, recorder } = self;
        let budget = teacher.budget();
        let process = Process::start(run, Role::Learner, Some(seed), budget, recorder.clone())?;
        Ok(Box::new(Dialogue::open(process, teacher)?))
    }
}
