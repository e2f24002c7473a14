//! Where a client's entry stands. It is the answer to each of its requests.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::dialogue::Reply;
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::challenge::{Graded, Material, Rules};
use crate::benchmark::experiment::Outcome;

/// Where a client's entry stands after its latest request.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ClientState {
    /// The next request must carry this number.
    pub turn: u64,
    /// The instance that the next request is about. It is null once all have ended.
    pub instance: Option<OpenInstance>,
    /// The outputs of each query, if the request had queries and the run goes on.
    pub outputs: Option<Vec<Vec<String>>>,
    /// It is there if the request ended a run. `instance` is then the next one.
    pub ended: Option<Ending>,
    /// What had to be assumed to read a hypothesis.
    pub warnings: Vec<String>,
}

/// The instance that a client is learning.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct OpenInstance {
    /// Its place among the challenge's instances, from 0.
    pub position: usize,
    pub name: String,
    pub class: String,
    pub inputs: Vec<String>,
    /// What its queries and the oracle's tests have spent.
    pub symbols: u64,
    /// The run fails when `symbols` passes this.
    pub budget: u64,
    /// Inputs that the latest hypothesis answers wrongly. Ask them to get their outputs.
    pub counterexample: Option<Vec<String>>,
}

/// How a client's run on an instance ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = RunEnding)]
pub struct Ending {
    pub instance: String,
    /// It is `scored` if the oracle accepted the hypothesis, which may still be wrong.
    pub outcome: Outcome,
    /// Why it gave no model.
    pub cause: Option<String>,
}

impl OpenInstance {
    /// `material` is what the client meets there.
    pub fn new(rules: &Rules, position: usize, material: &Material) -> Result<Self, Diagnostic> {
        let instance = &rules.instances[position];
        Ok(Self {
            position,
            name: instance.name.clone(),
            class: instance.class.clone(),
            inputs: material.read_machine()?.inputs().labels().map(String::from).collect(),
            symbols: 0,
            budget: rules.for_learners()?.symbols,
            counterexample: None,
        })
    }
}

impl ClientState {
    /// The state after a move in `turn` that the run on `instance` has answered.
    pub fn after_reply(turn: u64, mut instance: OpenInstance, reply: Reply) -> Self {
        let mut state = Self { turn: turn + 1, ..Self::default() };
        match reply {
            Reply::Outputs { outputs, symbols } => {
                state.outputs = Some(outputs);
                instance.symbols = symbols;
            }
            Reply::Counterexample { inputs, symbols } => {
                instance.counterexample = Some(inputs);
                instance.symbols = symbols;
            }
        }
        Self { instance: Some(instance), ..state }
    }

    /// The state after a move in `turn` that ended a run.
    pub fn after_run(turn: u64, run: &Graded, next: Option<OpenInstance>) -> Self {
        let ended = Ending {
            instance: run.entry.instance.clone(),
            outcome: run.row.outcome(),
            cause: run.row.result.as_ref().err().map(|failure| failure.detail.clone()),
        };
        Self { turn: turn + 1, instance: next, ended: Some(ended), ..Self::default() }
    }
}
