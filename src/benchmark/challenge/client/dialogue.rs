//! A client's moves as a [`Learner`].

use std::collections::{HashMap, VecDeque};
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Mutex, PoisonError};

use super::moves::{Hypothesis, Move};
use crate::base::budget::Exhausted;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::base::random::Seed;
use crate::benchmark::challenge::allowance::check_spending;
use crate::learning::{
    Algorithm, LearnError, Learner, Machine, NO_OUTPUT, Node, Output, Outputs, Survey, Teacher,
    Tree,
};
use crate::models::automata::Symbol;

type Result<T = (), E = LearnError> = std::result::Result<T, E>;

/// What a move gives if the run goes on after it. `symbols` is all that the run has spent.
#[derive(Debug)]
pub enum Reply {
    Outputs { outputs: Vec<Vec<String>>, symbols: u64 },
    Counterexample { inputs: Vec<String>, symbols: u64 },
}

/// The learner's end of the connection. A move that is refused changes nothing.
#[derive(Debug)]
pub(super) struct Connection {
    pub moves: Receiver<Move>,
    pub replies: Sender<Result<Reply, Diagnostic>>,
}

/// The algorithm of one run, whose budget is `symbols`.
#[derive(Debug)]
pub(super) struct Remote {
    pub connection: Mutex<Option<Connection>>,
    pub symbols: u64,
}

impl Algorithm for Remote {
    fn start<'a>(&self, teacher: &Teacher<'a>, _: Seed) -> Result<Box<dyn Learner + 'a>> {
        let connection = self.connection.lock().unwrap_or_else(PoisonError::into_inner).take();
        Ok(Box::new(Dialogue {
            connection: connection.ok_or(Exhausted::Cancelled)?,
            symbols: self.symbols,
            labels: teacher.outputs().clone(),
            revealed: HashMap::from([(NO_OUTPUT.to_owned(), Output::NONE)]),
            waiting: VecDeque::new(),
            answers: Vec::new(),
            offered: None,
            last: None,
        }))
    }
}

struct Dialogue {
    connection: Connection,
    symbols: u64,
    labels: Outputs,
    /// The outputs that the client has been told. A guess at another would be a free query.
    revealed: HashMap<String, Output>,
    /// The queries of the current move that have not begun.
    waiting: VecDeque<Vec<Symbol>>,
    /// The outputs of those that have.
    answers: Vec<Vec<String>>,
    /// A hypothesis that the session has yet to take.
    offered: Option<Machine>,
    last: Option<Machine>,
}

impl Dialogue {
    fn reply(&self, reply: Result<Reply, Diagnostic>) -> Result {
        Ok(self.connection.replies.send(reply).map_err(|_| Exhausted::Cancelled)?)
    }

    /// Waits for a move that can be made. Says whether it continues the open query.
    fn receive(&mut self, is_in_query: bool) -> Result<bool> {
        loop {
            let refusal = match self.connection.moves.recv() {
                Ok(Move::Ask { go_on: true, .. }) if !is_in_query => Diagnostic::new(
                    "no query is open, since a hypothesis or a new instance ends it",
                )
                .in_field("go_on"),
                Ok(Move::Ask { queries, go_on }) => {
                    self.waiting = queries.into();
                    return Ok(go_on);
                }
                Ok(Move::Offer(hypothesis)) => match self.machine(&hypothesis) {
                    Ok(machine) => {
                        self.offered = Some(machine);
                        return Ok(false);
                    }
                    Err(cause) => Diagnostic::new(cause).in_field("model"),
                },
                Ok(Move::GiveUp) | Err(_) => return Err(Exhausted::Cancelled.into()),
            };
            self.reply(Err(refusal))?;
        }
    }

    fn machine(&self, Hypothesis { outputs, rows }: &Hypothesis) -> Result<Machine, String> {
        let known = |label: &String| {
            let unknown = || format!("no query has been answered with {}", quoted(label));
            self.revealed.get(label).copied().ok_or_else(unknown)
        };
        let outputs = outputs.iter().map(known).collect::<Result<Vec<_>, _>>()?;
        let mut machine = Machine::new(rows[0].len(), rows.len());
        for (state, row) in rows.iter().enumerate() {
            for (input, &(target, output)) in (0..).map(Symbol).zip(row) {
                machine.set(state, input, target, outputs[output]);
            }
        }
        if self.last.as_ref() == Some(&machine) {
            return Err("the counterexample has not changed the hypothesis".to_owned());
        }
        Ok(machine)
    }

    fn reveal(&mut self, output: Output) {
        let label = self.labels.shown(output);
        if !self.revealed.contains_key(&label) {
            self.revealed.insert(label.clone(), output);
        }
        if let Some(answer) = self.answers.last_mut() {
            answer.push(label);
        }
    }

    /// The inputs of the next waiting query.
    fn begin_query(&mut self) -> Option<Inputs> {
        let word = self.waiting.pop_front()?;
        self.answers.push(Vec::with_capacity(word.len()));
        Some(word.into_iter())
    }
}

impl Learner for Dialogue {
    fn hypothesis(&mut self, teacher: &mut Teacher) -> Result<&Machine> {
        loop {
            if let Some(machine) = self.offered.take() {
                return Ok(self.last.insert(machine));
            }
            let Some(inputs) = self.begin_query() else {
                self.receive(false)?;
                continue;
            };
            let mut query = Query {
                dialogue: self,
                first: Some(inputs),
                spent_before: teacher.cost().symbols,
                nodes_before: teacher.tree().node_count(),
                length: 0,
            };
            teacher.survey(&mut query)?;
        }
    }

    fn refine(&mut self, teacher: &mut Teacher, counterexample: &[Symbol]) -> Result {
        let inputs = teacher.inputs().spell(counterexample);
        self.reply(Ok(Reply::Counterexample { inputs, symbols: teacher.cost().symbols }))
    }
}

type Inputs = std::vec::IntoIter<Symbol>;

/// One query. If it is the last of its move, it stays open until the next move.
struct Query<'a> {
    dialogue: &'a mut Dialogue,
    first: Option<Inputs>,
    spent_before: u64,
    nodes_before: usize,
    /// The inputs that it has had so far.
    length: u64,
}

impl Query<'_> {
    /// Sends the outputs of a move. The teacher is busy with this query, and cannot tell the cost.
    fn answer(&mut self, tree: &Tree) -> Result {
        let has_left_the_tree = tree.node_count() > self.nodes_before;
        let symbols = self.spent_before + if has_left_the_tree { self.length } else { 0 };
        check_spending(symbols, self.dialogue.symbols)?;
        let outputs = std::mem::take(&mut self.dialogue.answers);
        self.dialogue.reply(Ok(Reply::Outputs { outputs, symbols }))
    }
}

impl Survey for Query<'_> {
    type Query = Inputs;

    fn start(&mut self, _: &Tree) -> Result<Option<(Node, Inputs)>> {
        Ok(self.first.take().map(|inputs| (Node::ROOT, inputs)))
    }

    fn next(&mut self, tree: &Tree, inputs: &mut Inputs, at: Node) -> Result<Option<Symbol>> {
        if self.length > 0 {
            self.dialogue.reveal(tree.output(at));
        }
        loop {
            if let Some(input) = inputs.next() {
                self.length += 1;
                return Ok(Some(input));
            }
            if !self.dialogue.waiting.is_empty() {
                return Ok(None);
            }
            self.answer(tree)?;
            if !self.dialogue.receive(true)? {
                return Ok(None);
            }
            *inputs = self.dialogue.begin_query().unwrap_or_default();
        }
    }

    fn finish(&mut self, _: Inputs, _: Node) {}
}
