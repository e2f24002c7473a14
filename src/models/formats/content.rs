//! The formats that are read, and what a file may hold.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::models::automata::{Alphabet, Mealy, Moore, Nfa, TraceSet};

/// A format that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Format {
    /// A model in Graphviz DOT
    Dot,
    /// Our own JSON
    Json,
    /// Aldebaran
    Aut,
    /// FlexFringe's JSON
    Flexfringe,
    /// JFLAP's XML
    Jflap,
    /// StateChum's GraphML
    Graphml,
    /// FSMlib's tables
    Fsmlib,
    /// One `source -- input / output -> target` a line
    Arrows,
    /// A target model of PAutomaC
    Pautomac,
    /// A reference automaton of the DICE repository
    Dice,
    /// A program in our pseudocode
    Program,
    /// Traces with a header, each after its class and length
    Abbadingo,
    /// One trace a line
    Lines,
    /// One trace a line, of `input/output` steps between commas, semicolons or tabs
    Steps,
    /// MINT's blocks of events
    Mint,
    /// Traces after `+` or `-`
    Statechum,
    /// An event log with a row for each event
    Csv,
    /// An event log in XES
    Xes,
    /// An event log in MXML
    Mxml,
    /// A raw log, taken apart by regular expressions
    Log,
}

/// What a file holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Content {
    /// An automaton that accepts or rejects words.
    Fsa(Nfa),
    /// A machine with an output on each transition.
    Mealy(Mealy),
    /// A machine with an output in each state.
    Moore(Moore),
    /// Positive and perhaps negative traces.
    Traces(TraceSet),
}

impl Content {
    /// `fsa`, `mealy`, `moore` or `traces`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Fsa(_) => "fsa",
            Self::Mealy(_) => "mealy",
            Self::Moore(_) => "moore",
            Self::Traces(_) => "traces",
        }
    }

    /// Its labels, or its inputs and its outputs.
    pub(super) fn alphabets(&self) -> Vec<&Alphabet> {
        match self {
            Self::Fsa(nfa) => vec![nfa.alphabet()],
            Self::Mealy(mealy) => vec![mealy.inputs(), mealy.outputs()],
            Self::Moore(moore) => vec![moore.inputs(), moore.outputs()],
            Self::Traces(traces) => vec![&traces.alphabet],
        }
    }

    /// A Moore machine answers each input with the output of the state that it leads to.
    pub(crate) fn as_mealy(&self) -> Option<Cow<'_, Mealy>> {
        match self {
            Self::Mealy(mealy) => Some(Cow::Borrowed(mealy)),
            Self::Moore(moore) => Some(Cow::Owned(moore.to_mealy())),
            Self::Fsa(_) | Self::Traces(_) => None,
        }
    }

    /// The graph of a model. An edge of a machine reads `input / output`, where the output of a
    /// Moore machine is that of the edge's target.
    pub fn drawable(&self) -> Option<Cow<'_, Nfa>> {
        match self {
            Self::Fsa(nfa) => Some(Cow::Borrowed(nfa)),
            Self::Mealy(mealy) => Some(Cow::Owned(mealy.to_nfa())),
            Self::Moore(moore) => Some(Cow::Owned(moore.to_mealy().to_nfa())),
            Self::Traces(_) => None,
        }
    }
}
