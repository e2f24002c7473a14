//! What a client asks for, as it says it and as it is stored.

use serde::{Deserialize, Serialize};

use crate::base::budget::MEGABYTE;
use crate::base::diagnostic::{Diagnostic, grouped, quoted};
use crate::learning::NO_OUTPUT;
use crate::models::automata::{Alphabet, Mealy, StateId, Symbol};
use crate::models::formats::{self, ModelKind, ReadOptions};

/// It holds a hypothesis of about 200,000 transitions in DOT.
pub const MAX_REQUEST_BYTES: usize = 8 * MEGABYTE;
/// The limit on the queries of one request, and on their inputs together. It bounds the answer.
const MAX_BATCH: usize = 100_000;
/// The limit on the states of a hypothesis times its inputs.
const MAX_TRANSITIONS: usize = 1_000_000;

/// What a client sends.
#[derive(Debug, Serialize)]
pub enum Request {
    /// With `go_on`, the first query continues the last one that was asked.
    Queries {
        queries: Vec<Vec<String>>,
        go_on: bool,
    },
    /// The text of a model's file.
    Hypothesis(String),
    GiveUp,
}

/// A request whose inputs are known to be the instance's.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Move {
    Ask { queries: Vec<Vec<Symbol>>, go_on: bool },
    Offer(Hypothesis),
    GiveUp,
}

/// A complete machine that starts in state 0.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hypothesis {
    pub(super) outputs: Vec<String>,
    /// For each state and input, it has the target and the place of the output.
    pub(super) rows: Vec<Vec<(usize, usize)>>,
}

impl Move {
    /// Also gives what had to be assumed to read a hypothesis.
    pub fn read(request: Request, inputs: &[String]) -> Result<(Self, Vec<String>), Diagnostic> {
        let inputs = Alphabet::from_iter(inputs.iter().map(String::as_str));
        match request {
            Request::Queries { queries, go_on } => {
                Ok((Self::Ask { queries: words(&queries, &inputs)?, go_on }, Vec::new()))
            }
            Request::Hypothesis(text) => {
                let options = ReadOptions { kind: Some(ModelKind::Mealy), ..Default::default() };
                let read = || {
                    let reading = formats::read(text.as_bytes(), &options)?.into_mealy()?;
                    Ok((Self::Offer(Hypothesis::new(&reading.content, &inputs)?), reading.warnings))
                };
                read().map_err(|error: Diagnostic| error.in_field("model"))
            }
            Request::GiveUp => Ok((Self::GiveUp, Vec::new())),
        }
    }
}

fn words(queries: &[Vec<String>], inputs: &Alphabet) -> Result<Vec<Vec<Symbol>>, Diagnostic> {
    let length: usize = queries.iter().map(Vec::len).sum();
    if !(1..=MAX_BATCH).contains(&queries.len()) || length > MAX_BATCH {
        let most = grouped(MAX_BATCH);
        let cause = format!("give 1 to {most} queries, with at most {most} inputs together");
        return Err(Diagnostic::new(cause).in_field("queries"));
    }
    let word = |(index, query): (usize, &Vec<String>)| {
        let symbols = query.iter().enumerate().map(|(place, label)| {
            symbol(inputs, label).map_err(|it| it.in_field(format!("queries[{index}][{place}]")))
        });
        symbols.collect()
    };
    queries.iter().enumerate().map(word).collect()
}

fn symbol(inputs: &Alphabet, label: &str) -> Result<Symbol, Diagnostic> {
    let unknown = || Diagnostic::new(format!("the instance has no input {}", quoted(label)));
    inputs.symbol(label).ok_or_else(unknown)
}

impl Hypothesis {
    /// Where `model` has no transition, it answers [`NO_OUTPUT`] and stays, as a system does.
    fn new(model: &Mealy, inputs: &Alphabet) -> Result<Self, Diagnostic> {
        if let Some((_, input)) = model.first_choice() {
            let input = quoted(model.inputs().label(input));
            return Err(Diagnostic::new(format!("a state has several transitions for {input}")));
        }
        if model.state_count() * inputs.len() > MAX_TRANSITIONS {
            let most = grouped(MAX_TRANSITIONS);
            return Err(Diagnostic::new(format!("it may have {most} states times inputs")));
        }
        // The initial state changes places with state 0.
        let renamed = |state: StateId| match state {
            _ if state == model.initial() => 0,
            StateId(0) => model.initial().index(),
            _ => state.index(),
        };
        let mut outputs = Alphabet::default();
        let missing = outputs.intern(NO_OUTPUT).index();
        let idle = |state: usize| vec![(state, missing); inputs.len()];
        let mut rows = Vec::from_iter((0..model.state_count()).map(idle));
        for (source, edge) in model.transitions() {
            let input = symbol(inputs, model.inputs().label(edge.input))?;
            let output = outputs.intern(model.outputs().label(edge.output));
            rows[renamed(source)][input.index()] = (renamed(edge.target), output.index());
        }
        Ok(Self { outputs: outputs.labels().map(String::from).collect(), rows })
    }
}
