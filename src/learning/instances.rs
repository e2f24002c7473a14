//! The instances of a system, each at work on a request of its own.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use super::{Cost, Output, State, Sul};
use crate::models::automata::Symbol;

/// A request, which comes back with its answers. It is used again and again, for its buffers.
#[derive(Debug, Default)]
pub(super) struct Exchange {
    pub instance: usize,
    /// Whether `word` starts with a reset, or is one input that goes on from the last request.
    pub is_fresh: bool,
    pub word: Vec<Symbol>,
    /// A word along which the instance is first to forget its checkpoints.
    pub doubted: Option<Vec<Symbol>>,
    pub outputs: Vec<Output>,
    /// So many of the first outputs are from a checkpoint, and were not given again.
    pub remembered: usize,
    pub fault: Option<String>,
    /// Where the hypothesis under test is after the inputs since the reset.
    pub expected_state: State,
}

impl Exchange {
    pub fn cost(&self) -> Cost {
        Cost { resets: self.is_fresh.into(), symbols: self.word.len() as u64 }
    }

    fn with(&mut self, sul: &mut dyn Sul) {
        self.outputs.clear();
        if let Some(word) = self.doubted.take() {
            sul.forget(&word);
        }
        let result = match self.is_fresh {
            true => sul.replay(&self.word, &mut self.outputs),
            false => sul.step(self.word[0]).map(|output| self.outputs.push(output)).map(|()| 0),
        };
        (self.remembered, self.fault) = match result {
            Ok(remembered) => (remembered, None),
            Err(fault) => (0, Some(fault)),
        };
    }
}

pub(super) enum Instances {
    /// Runs on the caller's thread, since a simulation is far quicker than a channel.
    One { sul: Box<dyn Sul>, answered: Option<Exchange> },
    Many {
        requests: Vec<Sender<Exchange>>,
        answers: Receiver<Exchange>,
        /// Answers that came while another instance's was waited for.
        set_aside: VecDeque<Exchange>,
        threads: Vec<JoinHandle<()>>,
    },
}

impl Instances {
    /// # Panics
    /// If there are none.
    pub fn new(mut suls: Vec<Box<dyn Sul>>) -> Self {
        if suls.len() <= 1 {
            return Self::One {
                sul: suls.pop().expect("a system has an instance"),
                answered: None,
            };
        }
        let (answer, answers) = channel();
        let start = |mut sul: Box<dyn Sul>| {
            let (request, requests) = channel::<Exchange>();
            let answer = answer.clone();
            let work = move || {
                for mut exchange in requests {
                    if catch_unwind(AssertUnwindSafe(|| exchange.with(&mut *sul))).is_err() {
                        exchange.fault = Some("the system's code panicked".to_owned());
                    }
                    _ = answer.send(exchange);
                }
            };
            (request, std::thread::spawn(work))
        };
        let (requests, threads) = suls.into_iter().map(start).unzip();
        Self::Many { requests, answers, set_aside: VecDeque::new(), threads }
    }

    pub fn count(&self) -> usize {
        match self {
            Self::One { .. } => 1,
            Self::Many { requests, .. } => requests.len(),
        }
    }

    /// The instance must be idle.
    pub fn send(&mut self, mut exchange: Exchange) {
        match self {
            Self::One { sul, answered } => {
                exchange.with(&mut **sul);
                *answered = Some(exchange);
            }
            Self::Many { requests, .. } => _ = requests[exchange.instance].send(exchange),
        }
    }

    /// Waits for one of the requests that were sent.
    pub fn receive(&mut self) -> Exchange {
        match self {
            Self::One { answered, .. } => answered.take(),
            Self::Many { answers, set_aside, .. } => {
                set_aside.pop_front().or_else(|| answers.recv().ok())
            }
        }
        .expect("each request is answered")
    }

    /// Sends a request to an idle instance, and waits for its answer.
    pub fn exchange(&mut self, exchange: &mut Exchange) {
        let instance = exchange.instance;
        self.send(std::mem::take(exchange));
        *exchange = match self {
            Self::One { .. } => self.receive(),
            Self::Many { answers, set_aside, .. } => loop {
                let answer = answers.recv().expect("each request is answered");
                if answer.instance == instance {
                    break answer;
                }
                set_aside.push_back(answer);
            },
        };
    }
}

impl Drop for Instances {
    /// Waits for the threads, so that their instances have been closed.
    fn drop(&mut self) {
        if let Self::Many { requests, threads, .. } = self {
            requests.clear();
            threads.drain(..).for_each(|thread| _ = thread.join());
        }
    }
}
