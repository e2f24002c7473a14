//! Writing whatever was read.

use std::path::Path;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::detect::detect;
use super::dot::portability::{self, Tool};
use super::models::{aldebaran, mcrl2, mermaid};
use super::traces::{abbadingo, csv_writer, lines, xes};
use super::{Content, Format, ReadOptions, dot, native};
use crate::base::diagnostic::{Diagnostic, counted};
use crate::models::automata::{Mealy, Model, Nfa, TraceSet, Weighted, with_one_start};

/// A format that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Target {
    /// Graphviz DOT as AALpy reads it, for models
    Dot,
    /// DOT as LearnLib and AutomataLib read it, for models
    Learnlib,
    /// Our own JSON, which holds models and traces exactly
    Json,
    /// Aldebaran, for models
    Aut,
    /// An mCRL2 process, for models
    Mcrl2,
    /// A Mermaid state diagram, for models
    Mermaid,
    /// One trace a line
    Lines,
    /// Abbadingo as FlexFringe reads it, for traces
    Abbadingo,
    /// A row for each event, for traces
    Csv,
    /// An event log in XES, for traces
    Xes,
}

impl Target {
    /// The format for models that a file's extension names, and DOT for any other.
    pub(crate) fn of_path(path: &Path) -> Self {
        let extension = path.extension().unwrap_or_default();
        let mut named = [Self::Json, Self::Aut, Self::Mcrl2, Self::Mermaid].into_iter();
        named.find(|it| extension.eq_ignore_ascii_case(it.extension())).unwrap_or(Self::Dot)
    }

    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Dot | Self::Learnlib => "dot",
            Self::Json => "json",
            Self::Aut => "aut",
            Self::Mcrl2 => "mcrl2",
            Self::Mermaid => "mmd",
            Self::Lines => "txt",
            Self::Abbadingo => "dat",
            Self::Csv => "csv",
            Self::Xes => "xes",
        }
    }

    /// What to say if a model with weights is written in this format, which cannot hold them.
    pub(crate) fn note_on_weights(self) -> Option<&'static str> {
        let holds_them = matches!(self, Self::Dot | Self::Json);
        (!holds_them).then_some("dropped the weights; only JSON and DOT hold them")
    }

    /// What the content gains or loses in this format, or in the tools that read it.
    pub(crate) fn warnings(self, content: &Content) -> Vec<String> {
        match (self, content) {
            (Self::Aut, _) => aldebaran::additions(content),
            (Self::Mcrl2, _) => mcrl2::additions(content),
            (Self::Dot, _) => portability::warnings(content, Tool::Aalpy),
            (Self::Learnlib, _) => portability::warnings(content, Tool::Learnlib),
            (Self::Lines | Self::Csv | Self::Xes, Content::Traces(traces)) => {
                let negative = counted(traces.negative.len(), "negative trace");
                let note = format!("left out {negative}; JSON and Abbadingo hold them");
                let mut notes = Vec::from_iter((!traces.negative.is_empty()).then_some(note));
                notes.extend(if self == Self::Csv {
                    csv_writer::losses(traces)
                } else {
                    Vec::new()
                });
                let is_mistaken = || {
                    detect(&lines::write(traces), &ReadOptions::default()).ok()
                        != Some(Format::Lines)
                };
                if self == Self::Lines && is_mistaken() {
                    notes.push("these lines look like another format; read them with `format` set to `lines`".to_owned());
                }
                notes
            }
            _ => Vec::new(),
        }
    }
}

/// The text of a file in this format. Fails if that cannot hold the content.
pub fn write(content: &Content, target: Target) -> Result<String, Diagnostic> {
    let text = match (target, content) {
        (Target::Json, _) => return native::write(content),
        (_, Content::Traces(traces)) => return write_traces(traces, target),
        (Target::Aut, _) => aldebaran::write(content),
        (Target::Mcrl2, _) => mcrl2::write(content),
        (Target::Mermaid, _) => mermaid::write(content),
        (Target::Dot | Target::Learnlib, Content::Fsa(nfa)) => {
            Some(dot::write(&with_one_start(nfa)))
        }
        (Target::Dot, Content::Mealy(mealy)) => Some(dot::write_mealy(mealy)),
        (Target::Dot, Content::Moore(moore)) => Some(dot::write_moore(moore)),
        (Target::Learnlib, Content::Mealy(mealy)) => Some(dot::write_mealy_for_learnlib(mealy)),
        (Target::Learnlib, Content::Moore(moore)) => Some(dot::write_moore_for_learnlib(moore)),
        (Target::Lines | Target::Abbadingo | Target::Csv | Target::Xes, _) => None,
    };
    text.ok_or_else(|| Diagnostic::new("this format holds traces, and this is a model"))
}

fn write_traces(traces: &TraceSet, target: Target) -> Result<String, Diagnostic> {
    match target {
        Target::Lines if traces.alphabet.labels().any(lines::is_marker) => {
            Err(Diagnostic::new("a line cannot hold `<START>` or `<END>` as a label"))
        }
        Target::Lines => Ok(lines::write(traces)),
        Target::Abbadingo => Ok(abbadingo::write(traces)),
        Target::Csv => csv_writer::write(traces),
        Target::Xes => xes::write(traces),
        _ => Err(Diagnostic::new(
            "traces can be written only as `json`, `lines`, `abbadingo`, `csv` or `xes`; mine them \
             to get an automaton",
        )),
    }
}

/// A part of a mined model, which is a machine if the whole is one.
pub(crate) fn part_of_model(part: Nfa, is_machine: bool) -> Content {
    let machine = is_machine.then(|| Mealy::of_steps(&part)).flatten();
    machine.map_or(Content::Fsa(part), Content::Mealy)
}

/// As [`write()`], for an automaton with weights. Only JSON and DOT keep those.
pub fn write_weighted(weighted: &Weighted, target: Target) -> Result<String, Diagnostic> {
    match target {
        Target::Json => native::write_weighted(weighted),
        Target::Dot => Ok(dot::write_weighted(weighted)),
        _ => write(&Content::Fsa(weighted.nfa().clone()), target),
    }
}

/// As [`write()`], for what a miner or a learner gave.
pub fn write_model(model: &Model, target: Target) -> Result<String, Diagnostic> {
    match model {
        Model::Automaton(nfa) => write(&Content::Fsa(nfa.clone()), target),
        Model::Weighted(weighted) => write_weighted(weighted, target),
        Model::Mealy(machine) => write(&Content::Mealy(machine.clone()), target),
        Model::Moore(machine) => write(&Content::Moore(machine.clone()), target),
    }
}
