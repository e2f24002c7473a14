//! Writing whatever was read.

use std::path::Path;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::models::{aldebaran, mcrl2};
use super::{Content, dot, native};
use crate::base::diagnostic::Diagnostic;
use crate::models::automata::{Mealy, Model, Nfa, Weighted};

/// A format that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Target {
    /// Graphviz DOT, for models
    Dot,
    /// Our own JSON, which holds models and traces exactly
    Json,
    /// Aldebaran, for models
    Aut,
    /// An mCRL2 process, for models
    Mcrl2,
}

impl Target {
    /// The format that a file's extension names, and DOT for any other.
    pub(crate) fn of_path(path: &Path) -> Self {
        let named = path.extension().and_then(|it| ValueEnum::from_str(it.to_str()?, true).ok());
        named.unwrap_or(Self::Dot)
    }

    /// What to say if a model with weights is written in this format, which cannot hold them.
    pub(crate) fn note_on_weights(self) -> Option<&'static str> {
        match self {
            Self::Aut | Self::Mcrl2 => Some("dropped the weights; only JSON and DOT hold them"),
            Self::Dot | Self::Json => None,
        }
    }

    /// What has to be added to the content to fit it into this format.
    pub(crate) fn warnings(self, content: &Content) -> Vec<String> {
        match self {
            Self::Aut => aldebaran::additions(content),
            Self::Mcrl2 => mcrl2::additions(content),
            Self::Dot | Self::Json => Vec::new(),
        }
    }
}

/// The text of a file in this format. Fails if that cannot hold the content.
pub fn write(content: &Content, target: Target) -> Result<String, Diagnostic> {
    let text = match (target, content) {
        (Target::Json, _) => return native::write(content),
        (Target::Aut, _) => aldebaran::write(content),
        (Target::Mcrl2, _) => mcrl2::write(content),
        (Target::Dot, Content::Fsa(nfa)) => Some(dot::write(nfa)),
        (Target::Dot, Content::Mealy(mealy)) => Some(dot::write_mealy(mealy)),
        (Target::Dot, Content::Moore(moore)) => Some(dot::write_moore(moore)),
        (Target::Dot, Content::Traces(_)) => None,
    };
    text.ok_or_else(|| {
        Diagnostic::new("traces can be written only as `json`; mine them to get an automaton")
    })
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
        Target::Aut | Target::Mcrl2 => write(&Content::Fsa(weighted.nfa().clone()), target),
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
