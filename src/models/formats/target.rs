//! Writing whatever was read.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::models::{aldebaran, mcrl2};
use super::{Content, dot, native};
use crate::base::diagnostic::Diagnostic;

/// A format that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, clap::ValueEnum)]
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
