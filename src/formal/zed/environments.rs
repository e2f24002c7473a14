//! The Z environments of a LaTeX document, as tokens.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::{Block, Layout};
use super::tokens::{Kind, Token, tokens, undecorated, without_punctuation, without_soft_breaks};
use crate::base::diagnostic::Diagnostic;

pub(super) struct Environment {
    pub name: String,
    pub at: usize,
    /// The last is [`Kind::End`].
    pub tokens: Vec<Token>,
}

/// All that the Z of a document has, without decorations.
pub fn names(text: &str) -> Result<BTreeSet<String>, Diagnostic> {
    let tokens = environments(text, &BTreeMap::new())?.into_iter().flat_map(|it| it.tokens);
    Ok(tokens
        .filter_map(|token| {
            if let Kind::Name(name) = token.kind {
                Some(undecorated(&name).to_owned())
            } else {
                None
            }
        })
        .collect())
}

/// A name that is a key of `renames` is read as its value.
pub(super) fn environments(
    text: &str,
    renames: &BTreeMap<String, String>,
) -> Result<Vec<Environment>, Diagnostic> {
    let Layout { code, blocks, .. } = Layout::of(text)?;
    let read = |Block { name, at, content }| {
        let mut tokens = tokens(&code[..content.end], content.start)
            .map_err(|(at, cause)| Diagnostic::new(cause).at_offset(text, at))?;
        for token in &mut tokens {
            if let Kind::Name(name) = &mut token.kind
                && let Some(other) = renames.get(undecorated(name))
            {
                name.replace_range(..undecorated(name).len(), other);
            }
        }
        let tokens = without_punctuation(&tokens, &code);
        Ok(Environment { name, at, tokens: without_soft_breaks(tokens, content.end) })
    };
    blocks.into_iter().map(read).collect()
}
