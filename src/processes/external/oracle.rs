//! A program as an [`Oracle`].

use super::examiner::Examiner;
use super::process::Process;
use super::{External, Recorder, Role, Run};
use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::Choice;
use crate::learning::{LearnError, Method, ORACLES, Oracle, Teacher, Tester, choose_oracle};

/// Among oracles, such a name never means a user's miner or learner, which may have it too.
pub fn is_built_in_oracle(name: &str) -> bool {
    ORACLES.iter().any(|kind| kind.description.name == name)
}

impl External {
    /// As [`External::choose_among`], for an oracle.
    pub fn choose_oracle_among(own: &[Self], text: &str) -> Result<Choice<Oracle>, Diagnostic> {
        let is_namesake = |program: &Self| {
            program.role() != Role::Oracle && is_built_in_oracle(&program.info.written)
        };
        if Self::find(own, text).is_some_and(is_namesake) {
            return choose_oracle(text);
        }
        Oracle::under_conditions(text, |rest| {
            Self::own_or_built_in(own, rest, Role::Oracle, choose_oracle, |run| run.oracle(None))
        })
    }
}

impl Run {
    /// A [`Session`](crate::learning::Session) starts the program, and ends it when it is
    /// dropped. The session's budget then has the program's time and memory as its assistant's.
    pub fn oracle(self, recorder: Option<Recorder>) -> Oracle {
        Oracle::testing(OwnOracle { run: self, recorder })
    }
}

#[derive(Debug)]
struct OwnOracle {
    run: Run,
    recorder: Option<Recorder>,
}

impl Method for OwnOracle {
    fn start<'a>(&self, teacher: &Teacher<'a>) -> Result<Box<dyn Tester + 'a>, LearnError> {
        let Self { run, recorder } = self;
        // Each hypothesis comes with a seed of its own.
        let process = Process::start(run, Role::Oracle, None, teacher.budget(), recorder.clone())?;
        Ok(Box::new(Examiner::open(process, teacher)?))
    }
}
