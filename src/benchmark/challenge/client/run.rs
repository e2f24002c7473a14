//! A client's run on one instance.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::dialogue::{Connection, Remote, Reply};
use super::moves::Move;
use crate::base::budget::Cancellation;
use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::Choice;
use crate::benchmark::challenge::{Graded, Grader, Material, Rules};
use crate::benchmark::experiment::{Entrant, Failure, Outcome};

/// While it waits for a reply, a run checks this often whether its trial has ended.
const LOOK_AT_THE_TRIAL: Duration = Duration::from_millis(100);

/// What came of a move.
#[derive(Debug)]
pub enum Played {
    /// The run goes on.
    Reply(Reply),
    Ended(Box<Graded>),
}

/// A trial that waits for its learner's moves. Its thread ends when it is dropped.
pub struct ClientRun {
    grader: Arc<Grader>,
    position: usize,
    moves: Sender<Move>,
    replies: Receiver<Result<Reply, Diagnostic>>,
    /// It is `None` once the run has ended.
    trial: Option<JoinHandle<Graded>>,
}

impl ClientRun {
    /// `material` is what the client meets at the instance with this position.
    pub fn start(rules: &Rules, position: usize, material: &Material) -> Result<Self, Diagnostic> {
        let (moves, their_moves) = channel();
        let (their_replies, replies) = channel();
        let connection = Connection { moves: their_moves, replies: their_replies };
        let remote = Remote {
            connection: Mutex::new(Some(connection)),
            symbols: rules.for_learners()?.symbols,
        };
        let entrant = Choice {
            label: "client".to_owned(),
            complete: "client".to_owned(),
            value: Entrant::Learner(Arc::new(remote)),
        };
        let grader = Arc::new(Grader::of_one(rules, position, material, entrant)?);
        let shared = grader.clone();
        let trial = thread::Builder::new()
            .spawn(move || shared.grade_client(position, &Cancellation::default()))
            .map_err(|error| Diagnostic::new(format!("the run cannot be started: {error}")))?;
        Ok(Self { grader, position, moves, replies, trial: Some(trial) })
    }

    /// Waits for the teacher or the oracle. A move that is refused changes nothing.
    pub fn play(&mut self, next: Move) -> Result<Played, Diagnostic> {
        if matches!(next, Move::GiveUp) {
            return Ok(self.fail(Outcome::Missing, "the client gave it up".to_owned()));
        }
        // If the trial is over, the lack of a reply says so.
        _ = self.moves.send(next);
        loop {
            match self.replies.recv_timeout(LOOK_AT_THE_TRIAL) {
                Ok(reply) => return reply.map(Played::Reply),
                Err(RecvTimeoutError::Timeout) if !self.is_over() => {}
                Err(_) => break,
            }
        }
        Ok(match self.trial.take().and_then(|trial| trial.join().ok()) {
            Some(graded) => Played::Ended(Box::new(graded)),
            None => self.fail(Outcome::Crashed, "the server could not run it".to_owned()),
        })
    }

    /// As [`ClientRun::play`], for a new run that must first make the moves that were stored.
    pub fn play_after(&mut self, earlier: Vec<Move>, next: Move) -> Result<Played, Diagnostic> {
        for stored in earlier.into_iter().take_while(|_| !matches!(next, Move::GiveUp)) {
            match self.play(stored) {
                Ok(Played::Reply(_)) => {}
                // On a slower computer it may pass the time limit earlier.
                Ok(ended @ Played::Ended(_)) => return Ok(ended),
                Err(_) => return Ok(self.fail(Outcome::Crashed, "it cannot be restored".into())),
            }
        }
        self.play(next)
    }

    /// A trial that fails before its learner starts never closes the connection.
    fn is_over(&self) -> bool {
        self.trial.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Ends the run without a model.
    pub fn fail(&self, outcome: Outcome, detail: String) -> Played {
        Played::Ended(Box::new(self.grader.fail(self.position, Failure { outcome, detail })))
    }
}
