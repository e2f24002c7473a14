//! The state of lowering one formula, with the limits on its size.

use std::collections::{BTreeSet, HashMap};

use super::document::Meaning;
use super::types::{Locals, Typed};
use super::{Document, Result, Type, World};
use crate::base::diagnostic::{Diagnostic, grouped};
use crate::formal::logic::Pred;

/// How deep a formula may nest when the schemas that it uses are written out.
pub(super) const MAX_DEPTH: usize = 150;
pub(super) const MAX_NODES: usize = 2_000_000;

pub(super) struct Lowering<'a> {
    pub document: &'a Document,
    pub world: &'a mut World,
    /// The schemas that the formula itself has named.
    pub used: BTreeSet<String>,
    /// The types of the generic parameters that were left out after the name at each offset.
    pub inferred: HashMap<usize, Vec<Type>>,
    depth: usize,
}

impl<'a> Lowering<'a> {
    pub fn new(document: &'a Document, world: &'a mut World) -> Self {
        Self { document, world, used: BTreeSet::new(), inferred: HashMap::new(), depth: 0 }
    }

    pub fn refuse(&self, at: usize, cause: impl Into<String>) -> Diagnostic {
        self.document.refuse(at, cause)
    }

    pub fn too_large(&self, at: usize) -> Diagnostic {
        self.refuse(at, format!("with their definitions written out, formulas may nest {MAX_DEPTH} deep and have {} parts", grouped(MAX_NODES)))
    }

    pub fn nested<T>(
        &mut self,
        at: usize,
        lower: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        (self.depth, self.world.nodes) = (self.depth + 1, self.world.nodes + 1);
        if self.depth > MAX_DEPTH || self.world.nodes > MAX_NODES {
            return Err(self.too_large(at));
        }
        let lowered = lower(self);
        self.depth -= 1;
        lowered
    }

    pub fn join(&self, at: usize, found: &Type, expected: &Type) -> Result<Type> {
        found.joined(expected).ok_or_else(|| {
            self.refuse(at, format!("the types {found} and {expected} do not match"))
        })
    }

    pub fn value(&self, name: &str, locals: &Locals) -> Option<Typed> {
        let global = || {
            if let Some(Meaning::Value(value)) = self.document.names.get(name) {
                Some(value)
            } else {
                None
            }
        };
        locals.get(name).or_else(global).cloned()
    }

    pub fn is_value(&self, name: &str, locals: &Locals) -> bool {
        self.value(name, locals).is_some()
            || matches!(self.document.names.get(name), Some(Meaning::Generic(..)))
    }

    /// A second copy of a predicate, which counts towards the limit like the first.
    pub fn repeated(&mut self, at: usize, pred: &Pred) -> Result<Pred> {
        let mut room = MAX_NODES.saturating_sub(self.world.nodes);
        if pred.overflows(&mut room, MAX_DEPTH) {
            return Err(self.too_large(at));
        }
        self.world.nodes = MAX_NODES - room;
        Ok(pred.clone())
    }
}
