//! Automata and traces, made ready for a page.

use serde::Deserialize;

use crate::benchmark::report::{Diagram, Marks};
use crate::mining::conformance::Outline;
use crate::models::automata::{Mealy, Model, Moore, Nfa, StateId, TraceSet};
use crate::models::formats::Content;

const TRACES_SHOWN: usize = 10;
const LABELS_SHOWN: usize = 200;

/// The state that each diagram of a page is drawn around.
#[derive(Clone, Copy, Deserialize)]
pub(super) struct Focus {
    reference: Option<u32>,
    model: Option<u32>,
}

pub(super) struct Drawing {
    /// Names its query parameter.
    pub side: &'static str,
    pub title: &'static str,
    pub states: usize,
    pub transitions: usize,
    pub focus: Option<u32>,
    pub diagram: Diagram,
    /// Where its DOT file is, if anywhere.
    pub download: Option<String>,
    /// The parts that are lit up: `s3` for a state, and `s2->s3` for an arrow.
    pub lit: String,
}

impl Drawing {
    pub fn reference(nfa: &Nfa, focus: Focus) -> Self {
        Self { side: "reference", ..Self::new("Reference", nfa, focus.reference) }
    }

    pub fn model(title: &'static str, nfa: &Nfa, focus: Focus) -> Self {
        Self::new(title, nfa, focus.model)
    }

    /// A model of any kind.
    pub fn of_model(title: &'static str, model: &Model, focus: Focus) -> Self {
        match model {
            Model::Automaton(_) | Model::Weighted(_) => {
                Self::model(title, &model.automaton(), focus)
            }
            Model::Mealy(machine) => Self::model(title, &machine.to_nfa(), focus).of_machine(title),
            Model::Moore(machine) => Self::moore("model", title, machine, focus.model),
        }
    }

    /// Each state has its output beside it.
    pub fn moore(
        side: &'static str,
        title: &'static str,
        machine: &Moore,
        focus: Option<u32>,
    ) -> Self {
        let output = |state| machine.outputs().label(machine.output(state)).to_owned();
        let states = machine.graph().states();
        let marks = Marks { outputs: states.map(output).collect(), ..Marks::default() };
        let transitions = Vec::from_iter(machine.transitions());
        let accepting = vec![false; machine.state_count()];
        let graph =
            Nfa::new(machine.inputs().clone(), vec![machine.initial()], accepting, &transitions);
        Self::marked(side, title, &graph, focus, &marks)
    }

    pub fn outline(title: &'static str, outline: &Outline, focus: Focus) -> Self {
        Self::marked("model", title, &outline.nfa, focus.model, &Marks::of_outline(outline))
    }

    pub fn machines(system: &Mealy, model: &Mealy, focus: Focus) -> [Self; 2] {
        [
            Self::reference(&system.to_nfa(), focus).of_machine("System"),
            Self::model("", &model.to_nfa(), focus).of_machine("Learned model"),
        ]
    }

    /// Every state of a machine would be drawn as accepting, which says nothing.
    pub fn of_machine(mut self, title: &'static str) -> Self {
        self.diagram = self.diagram.without_accepting();
        Self { title, ..self }
    }

    /// `folder` has a DOT file for each side.
    pub fn with_download(self, folder: &str) -> Self {
        Self { download: Some(format!("{folder}/{}.dot", self.side)), ..self }
    }

    fn new(title: &'static str, nfa: &Nfa, focus: Option<u32>) -> Self {
        Self::marked("model", title, nfa, focus, &Marks::default())
    }

    pub fn marked(
        side: &'static str,
        title: &'static str,
        nfa: &Nfa,
        focus: Option<u32>,
        marks: &Marks,
    ) -> Self {
        Self {
            side,
            title,
            states: nfa.state_count(),
            transitions: nfa.transition_count(),
            focus: focus.map(|it| marks.numbers.get(it as usize).map_or(it, |shown| shown.0)),
            diagram: Diagram::marked(nfa, focus.map(StateId), marks),
            lit: String::new(),
            download: None,
        }
    }
}

/// A look at what a file holds: a diagram, or its first traces.
pub(super) struct Glimpse {
    pub drawing: Option<Drawing>,
    pub traces: Vec<TraceStart>,
}

impl Glimpse {
    pub fn of(content: &Content, focus: Focus) -> Self {
        let title = "As it was read";
        Self {
            drawing: match content {
                Content::Fsa(nfa) => Some(Drawing::model(title, nfa, focus)),
                Content::Mealy(machine) => {
                    Some(Drawing::model(title, &machine.to_nfa(), focus).of_machine(title))
                }
                Content::Moore(machine) => {
                    Some(Drawing::moore("model", title, machine, focus.model))
                }
                Content::Traces(_) => None,
            },
            traces: if let Content::Traces(traces) = content {
                first_traces(traces)
            } else {
                Vec::new()
            },
        }
    }
}

/// The first labels of a trace, and its whole length.
pub(super) struct TraceStart {
    pub labels: Vec<String>,
    pub length: usize,
}

pub(super) fn first_traces(traces: &TraceSet) -> Vec<TraceStart> {
    let start = |trace: &[_]| TraceStart {
        labels: traces.alphabet.spell(&trace[..trace.len().min(LABELS_SHOWN)]),
        length: trace.len(),
    };
    traces.positive.iter().take(TRACES_SHOWN).map(start).collect()
}
