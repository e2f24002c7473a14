//! A specification that has been read, and what each of its names means.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::syntax::{Term, Text};
use super::tokens::Kind;
use super::types::Typed;
use super::{Result, Type, World};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::formal::logic::{Expr, Pred, Value};

/// The key of the wording of all axioms. No name has a space.
pub(super) const AXIOMS: &str = "the axioms";

/// A schema's components.
pub type Signature = BTreeMap<String, Type>;

#[derive(Clone)]
pub(super) enum Meaning {
    Value(Typed),
    /// The signature of a generic one has the types of its formal parameters.
    Schema(Signature, Body, Arc<[Formal]>),
    /// A generic value, whose type has those of its formal parameters.
    Generic(Type, Definition, Arc<[Formal]>),
}

/// A formal generic parameter.
#[derive(Clone)]
pub(super) struct Formal {
    pub name: String,
    /// The name of the given set that stands for it.
    pub type_name: String,
}

impl Formal {
    /// If the document has its name too, its type must not be taken for that one.
    pub fn new(name: &str, is_taken: bool) -> Self {
        let type_name = if is_taken { format!("{name} (generic)") } else { name.to_owned() };
        Self { name: name.to_owned(), type_name }
    }

    /// The type that was found for each, if all are known.
    pub fn types(formals: &[Self], found: &BTreeMap<String, Type>) -> Option<Vec<Type>> {
        let known =
            |formal: &Self| found.get(&formal.type_name).filter(|it| it.is_known()).cloned();
        formals.iter().map(known).collect()
    }
}

#[derive(Clone)]
pub(super) enum Definition {
    Abbreviation(Arc<Term>),
    /// The `gendef` that declares it.
    Constants(Arc<Text>),
    /// Another document defines it.
    Imported(Arc<Document>),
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
    /// The types of the generic parameters that are left out after the name at each offset.
    pub(super) inferred: HashMap<usize, Vec<Type>>,
    /// Its schemas in order, each with the schemas that its definition uses.
    pub schemas: Vec<(String, BTreeSet<String>)>,
    pub constants: BTreeSet<String>,
    pub axioms: Vec<Pred>,
    /// What a `machine` environment lists: the state, the initialisation and the operations.
    pub machine: Vec<String>,
}

impl Document {
    pub fn signature(&self, name: &str) -> Option<&Signature> {
        if let Some(Meaning::Schema(signature, ..)) = self.names.get(name) {
            Some(signature)
        } else {
            None
        }
    }

    pub fn is_generic(&self, schema: &str) -> bool {
        !self.formals_of(schema).is_empty()
    }

    pub(super) fn formals_of(&self, schema: &str) -> &[Formal] {
        if let Some(Meaning::Schema(.., formals)) = self.names.get(schema) { formals } else { &[] }
    }

    pub(super) fn define(&mut self, at: usize, name: String, meaning: Meaning) -> Result<()> {
        if !self.defined.insert(name.clone()) {
            return Err(self.refuse(at, format!("{} is defined twice", quoted(&name))));
        }
        self.names.insert(name, meaning);
        Ok(())
    }

    /// A value in words. All that this document has of a given set or free type goes by its name.
    pub(super) fn spelled(&self, value: &Value, world: &World) -> String {
        if let Value::Set(members) = value
            && let Some(Value::Element(set, _)) = members.first()
        {
            let carrier = &world.carriers[*set as usize];
            let is_whole = match self.names.get(&carrier.name) {
                Some(Meaning::Value(Typed { expr: Expr::Literal(own), .. })) => own == value,
                _ => members.len() == carrier.elements.len(),
            };
            if is_whole {
                return carrier.name.clone();
            }
        }
        world.spelled(value, &Type::Unknown)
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
                let (Kind::Name(word) | Kind::Operator(word, _)) = word else { continue };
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
