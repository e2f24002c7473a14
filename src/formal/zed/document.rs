//! A specification that has been read, and what each of its names means.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::Type;
use super::syntax::Term;
use super::tokens::Kind;
use super::types::Typed;
use crate::base::diagnostic::Diagnostic;
use crate::formal::logic::Pred;

/// The key of the wording of all axioms. No name has a space.
pub(super) const AXIOMS: &str = "the axioms";

/// A schema's components.
pub type Signature = BTreeMap<String, Type>;

#[derive(Clone)]
pub(super) enum Meaning {
    Value(Typed),
    Schema(Signature, Body),
}

#[derive(Clone)]
pub(super) enum Body {
    Own(Arc<Term>),
    /// A schema of another document, with the name that it has there.
    Imported(Arc<Document>, String),
}

#[derive(Default)]
pub struct Document {
    pub file: String,
    pub text: String,
    pub(super) names: HashMap<String, Meaning>,
    /// The names that this document has defined itself.
    pub(super) defined: BTreeSet<String>,
    /// How it writes each of its schemas, abbreviations and free types, and its axioms.
    pub(super) wordings: HashMap<String, Vec<Kind>>,
    /// Its schemas in order, each with the schemas that its definition uses.
    pub schemas: Vec<(String, BTreeSet<String>)>,
    pub constants: BTreeSet<String>,
    pub axioms: Vec<Pred>,
    /// What a `machine` environment lists: the state, the initialisation and the operations.
    pub machine: Vec<String>,
}

impl Document {
    pub fn signature(&self, name: &str) -> Option<&Signature> {
        if let Some(Meaning::Schema(signature, _)) = self.names.get(name) {
            Some(signature)
        } else {
            None
        }
    }

    /// Whether `other` writes a definition alike, and so too all that it mentions, but for the
    /// names that are settled in another way.
    pub fn writes_alike(
        &self,
        other: &Self,
        name: &str,
        is_settled: impl Fn(&str) -> bool,
    ) -> bool {
        let mut seen = BTreeSet::from([name.to_owned()]);
        let mut open = vec![name.to_owned()];
        while let Some(name) = open.pop() {
            let wording = self.wordings.get(&name);
            if wording != other.wordings.get(&name) {
                return false;
            }
            for word in wording.into_iter().flatten() {
                let Kind::Name(word) = word else { continue };
                // Any start of a word may be a schema's name before its decorations.
                let starts = word.match_indices(['\'', '?', '!', '_']).map(|(at, _)| &word[..at]);
                for start in starts.chain([&**word]) {
                    let meanings = ["", "Δ", "Ξ"].map(|prefix| format!("{prefix}{start}"));
                    let is_new = |it: &String| !is_settled(it) && seen.insert(it.clone());
                    open.extend(meanings.into_iter().filter(is_new));
                }
            }
        }
        true
    }

    pub fn writes_axioms_alike(&self, other: &Self) -> bool {
        self.writes_alike(other, AXIOMS, |_| false)
    }

    pub(super) fn refuse(&self, at: usize, cause: impl Into<String>) -> Diagnostic {
        Diagnostic::new(cause).at_offset(&self.text, at).in_file(&self.file)
    }
}
