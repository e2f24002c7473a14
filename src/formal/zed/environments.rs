//! The Z environments of a LaTeX document, as tokens.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::{Block, Layout};
use super::operators::{mark_operators, operators};
use super::tokens::{
    Kind, PlainBraces, Token, listed, tokens, undecorated, without_punctuation, without_soft_breaks,
};
use super::unicode;
use crate::base::diagnostic::Diagnostic;

const STARTING_AN_OPERAND: &str = r"( \{ \langle - \# \nat \natone \num \emptyset \power \power_1 \finset
    \finset_1 \seq \dom \ran \bigcup \bigcap \theta \Delta \Xi \lnot \forall \exists \exists_1";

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
    let has = |test: fn(&str) -> bool| blocks.iter().any(|it| test(&code[it.content.clone()]));
    // LaTeX prints no plain brace, but the standard's own notation writes sets with them.
    let has_plain_sets = has(unicode::has_sign) && !has(|it| it.contains(r"\{"));
    let mut all = Vec::new();
    for Block { name, at, content } in &blocks {
        let braces = has_plain_sets.then(|| PlainBraces::new(listed("schema machine", name)));
        let tokens = tokens(&code[..content.end], content.start, braces)
            .map_err(|(at, cause)| Diagnostic::new(cause).at_offset(text, at))?;
        all.push(Environment { name: name.clone(), at: *at, tokens });
    }
    let operators = operators(text, all.iter().map(|it| it.tokens.as_slice()));
    all.iter_mut().for_each(|it| mark_operators(&mut it.tokens, &operators));
    let keywords = keywords(&all);
    for (environment, block) in all.iter_mut().zip(&blocks) {
        for token in &mut environment.tokens {
            let (Kind::Name(name) | Kind::Operator(name, _)) = &mut token.kind else { continue };
            if keywords.contains(name.as_str()) && !operators.contains_key(name) {
                token.kind = Kind::Sign(format!("\\{name}"));
            } else if let Some(other) = renames.get(undecorated(name)) {
                name.replace_range(..undecorated(name).len(), other);
            }
        }
        let tokens = without_punctuation(&environment.tokens, &code);
        environment.tokens = without_soft_breaks(tokens, block.content.end);
    }
    Ok(all)
}

/// The standard's words that the document does not declare. An operand always follows those,
/// whereas a name is followed by a sign such as `:` where it is declared.
fn keywords(environments: &[Environment]) -> BTreeSet<&'static str> {
    let mut keywords = BTreeSet::from_iter(unicode::WORDS.split(' '));
    let starts_operand = |token: &Token| match &token.kind {
        Kind::Sign(sign) => listed(STARTING_AN_OPERAND, sign),
        _ => true,
    };
    for Environment { name, tokens, .. } in environments {
        for (place, token) in tokens.iter().enumerate() {
            let is_heading = place == 0 && name == "schema";
            if let Kind::Name(word) = &token.kind
                && (is_heading || !tokens.get(place + 1).is_some_and(starts_operand))
            {
                keywords.remove(word.as_str());
            }
        }
    }
    keywords
}
