//! Our own JSON, which holds any content exactly. `docs/files.md` describes it.

mod fsa;
mod parts;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(super) use self::fsa::write_weighted;
use self::parts::{
    VERSION, alphabet, at, edges, finished, initial_state, list, transitions, within,
};
use super::{Content, json, program};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::models::automata::{
    Alphabet, Mealy, MealyEdge, Moore, StateId, Symbol, TraceSet, Weighted, Words,
};
use crate::models::grammar::Written;

/// How the files that we write begin.
pub(super) const OPENING: &str = "{\"minerbench\":";

/// What every document has.
#[derive(Deserialize)]
struct Heading {
    minerbench: u32,
    /// Another version may have none.
    #[serde(default)]
    kind: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct MachineDocument<State> {
    minerbench: u32,
    kind: String,
    inputs: Vec<String>,
    outputs: Vec<String>,
    initial: u32,
    states: Vec<State>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct MealyState {
    edges: Vec<[u32; 3]>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct MooreState {
    output: u32,
    edges: Vec<[u32; 2]>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct TracesDocument {
    minerbench: u32,
    kind: String,
    labels: Vec<String>,
    positive: Vec<Vec<u32>>,
    #[serde(default)]
    negative: Vec<Vec<u32>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ProgramDocument {
    minerbench: u32,
    kind: String,
    pseudocode: String,
}

/// A program is left in `written`, and an automaton with weights in `weighted`.
pub(super) fn read(
    text: &str,
    written: &mut Option<Written>,
    weighted: &mut Option<Weighted>,
    warnings: &mut Vec<String>,
) -> Result<Content, Diagnostic> {
    let Heading { minerbench: version, kind } = json::parse(text)?;
    if version != VERSION {
        let message = format!("the file has version {version}, but only {VERSION} can be read");
        return Err(Diagnostic::new(message).in_field("minerbench"));
    }
    match kind.as_str() {
        "fsa" => fsa::read(text, weighted, warnings).map(Content::Fsa),
        "mealy" => mealy(json::parse(text)?).map(Content::Mealy),
        "moore" => moore(json::parse(text)?).map(Content::Moore),
        "traces" => traces(json::parse(text)?).map(Content::Traces),
        "program" => {
            let ProgramDocument { pseudocode, .. } = json::parse(text)?;
            let in_field = |error| Diagnostic::new(format!("{error}")).in_field("pseudocode");
            program::content(written.insert(Written::parse(&pseudocode).map_err(in_field)?))
        }
        _ => {
            let message =
                format!("{} is not one of fsa, mealy, moore, traces, program", quoted(&kind));
            Err(Diagnostic::new(message).in_field("kind"))
        }
    }
}

fn mealy(document: MachineDocument<MealyState>) -> Result<Mealy, Diagnostic> {
    let (inputs, outputs, initial) = document.common_parts()?;
    let (states, mut transitions) = (document.states.len(), Vec::new());
    for (source, state) in document.states.iter().enumerate() {
        let edge = |[input, output, target]: [u32; 3]| {
            Ok(MealyEdge {
                input: Symbol(within(input, inputs.len(), "input")?),
                output: Symbol(within(output, outputs.len(), "output")?),
                target: StateId(within(target, states, "state")?),
            })
        };
        for &numbers in &state.edges {
            transitions.push((StateId::new(source), edge(numbers).map_err(at("states", source))?));
        }
    }
    Ok(Mealy::new(inputs, outputs, states, initial, transitions))
}

fn moore(document: MachineDocument<MooreState>) -> Result<Moore, Diagnostic> {
    let (inputs, outputs, initial) = document.common_parts()?;
    let transitions = transitions(document.states.iter().map(|state| &state.edges), &inputs)?;
    let output = |(index, state): (usize, &MooreState)| {
        within(state.output, outputs.len(), "output").map(Symbol).map_err(at("states", index))
    };
    let given = document.states.iter().enumerate().map(output).collect::<Result<_, _>>()?;
    Ok(Moore::new(inputs, outputs, initial, given, &transitions))
}

fn traces(document: TracesDocument) -> Result<TraceSet, Diagnostic> {
    let alphabet = alphabet(&document.labels, "labels")?;
    let words = |lists: Vec<Vec<u32>>, field| {
        let mut words = Words::default();
        for (index, list) in lists.into_iter().enumerate() {
            if let Some(&highest) = list.iter().max() {
                within(highest, alphabet.len(), "label").map_err(at(field, index))?;
            }
            words.push(list.into_iter().map(Symbol));
        }
        Ok::<_, Diagnostic>(words)
    };
    let positive = words(document.positive, "positive")?;
    let negative = words(document.negative, "negative")?;
    Ok(TraceSet { alphabet, positive, negative })
}

impl<State> MachineDocument<State> {
    fn common_parts(&self) -> Result<(Arc<Alphabet>, Arc<Alphabet>, StateId), Diagnostic> {
        Ok((
            alphabet(&self.inputs, "inputs")?,
            alphabet(&self.outputs, "outputs")?,
            initial_state(self.initial, self.states.len())?,
        ))
    }
}

pub(super) fn write(content: &Content) -> Result<String, Diagnostic> {
    let (minerbench, kind) = (VERSION, content.kind().to_owned());
    let numbers = |words: &Words| {
        words.iter().map(|word| word.iter().map(|symbol| symbol.0).collect()).collect()
    };
    let text = match content {
        Content::Fsa(nfa) => return fsa::write(nfa),
        Content::Mealy(mealy) => serde_json::to_string(&MachineDocument {
            minerbench,
            kind,
            inputs: list(mealy.inputs()),
            outputs: list(mealy.outputs()),
            initial: mealy.initial().0,
            states: (mealy.states())
                .map(|s| mealy.edges(s).iter().map(|e| [e.input.0, e.output.0, e.target.0]))
                .map(|edges| MealyState { edges: edges.collect() })
                .collect(),
        }),
        Content::Moore(moore) => serde_json::to_string(&MachineDocument {
            minerbench,
            kind,
            inputs: list(moore.inputs()),
            outputs: list(moore.outputs()),
            initial: moore.initial().0,
            states: (moore.graph().states())
                .map(|s| MooreState { output: moore.output(s).0, edges: edges(moore.graph(), s) })
                .collect(),
        }),
        Content::Traces(set) => serde_json::to_string(&TracesDocument {
            minerbench,
            kind,
            labels: list(&set.alphabet),
            positive: numbers(&set.positive),
            negative: numbers(&set.negative),
        }),
    };
    finished(text)
}

pub(super) fn write_program(program: &Written) -> Result<String, Diagnostic> {
    let (kind, pseudocode) = ("program".to_owned(), program.text().to_owned());
    finished(serde_json::to_string(&ProgramDocument { minerbench: VERSION, kind, pseudocode }))
}
