//! Checking and defining the paragraphs that may be generic.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::document::{Body, Definition, Document, Formal, Meaning};
use super::explicit::explicit_values;
use super::generics::bound;
use super::lowering::Lowering;
use super::syntax::{Term, Text};
use super::tokens::Kind;
use super::types::{Locals, Typed};
use super::{Result, World};
use crate::base::diagnostic::quoted;

impl Document {
    fn formals(&self, at: usize, names: &[String]) -> Result<Arc<[Formal]>> {
        let formal = |(place, name): (usize, &String)| {
            if names[..place].contains(name) {
                return Err(self.refuse(at, format!("{} is a parameter twice", quoted(name))));
            }
            Ok(Formal::new(name, self.names.contains_key(name)))
        };
        names.iter().enumerate().map(formal).collect()
    }

    /// A given set for each formal parameter.
    pub(super) fn stand_ins(
        &self,
        at: usize,
        formals: &[Formal],
        world: &mut World,
    ) -> Result<Vec<Typed>> {
        let stand_in = |formal: &Formal| {
            let carrier = world.given(&formal.type_name);
            world.add_set(carrier).map(|it| it.0).map_err(|cause| self.refuse(at, cause))
        };
        formals.iter().map(stand_in).collect()
    }

    /// Checks a generic paragraph in a world of its own, so that one that is never used costs the
    /// solver nothing. What it infers there holds for every instance.
    fn checked_apart<T>(
        &mut self,
        at: usize,
        formals: &[Formal],
        world: &mut World,
        check: impl FnOnce(&mut Lowering, &Locals) -> Result<T>,
    ) -> Result<T> {
        let mut apart = World::new(1, BTreeMap::new());
        apart.nodes = world.nodes;
        apart.is_only_for_types = true;
        let locals = bound(formals, &self.stand_ins(at, formals, &mut apart)?);
        let mut lowering = Lowering::new(self, &mut apart);
        let checked = check(&mut lowering, &locals)?;
        let inferred = lowering.inferred;
        self.inferred.extend(inferred);
        world.nodes = apart.nodes;
        Ok(checked)
    }

    /// A schema, or an abbreviation for anything else.
    pub(super) fn add_definition(
        &mut self,
        at: usize,
        name: String,
        formals: &[String],
        term: Term,
        world: &mut World,
    ) -> Result<()> {
        let formals = self.formals(at, formals)?;
        if Lowering::new(self, world).is_schema(&term, &Locals::new()) {
            return self.add_schema(at, name, formals, term, world);
        } else if formals.is_empty() {
            let value = Lowering::new(self, world).expr(&term, &Locals::new())?;
            return self.define(at, name, Meaning::Value(value));
        }
        let value = self.checked_apart(at, &formals, world, |it, locals| it.expr(&term, locals))?;
        let definition = Definition::Abbreviation(Arc::new(term));
        self.define(at, name, Meaning::Generic(value.kind, definition, formals))
    }

    /// A generic one may be a state or an operation, and its parameters are then given sets.
    fn add_schema(
        &mut self,
        at: usize,
        name: String,
        formals: Arc<[Formal]>,
        term: Term,
        world: &mut World,
    ) -> Result<()> {
        let outer = bound(&formals, &self.stand_ins(at, &formals, world)?);
        let mut lowering = Lowering::new(self, world);
        let signature = lowering.signature(&term, &outer)?;
        if let Some(formal) = formals.iter().find(|it| signature.contains_key(&it.name)) {
            let cause = format!("{} is both a parameter and a component", quoted(&formal.name));
            return Err(self.refuse(at, cause));
        }
        let (_, locals) = lowering.declare(&signature, &outer);
        lowering.pred(&term, &locals)?;
        let Lowering { used, inferred, .. } = lowering;
        self.inferred.extend(inferred);
        self.schemas.push((name.clone(), used));
        self.define(at, name, Meaning::Schema(signature, Body::Own(Arc::new(term)), formals))
    }

    pub(super) fn add_generic_constants(
        &mut self,
        at: usize,
        formals: &[String],
        text: Text,
        wording: &[Kind],
        world: &mut World,
    ) -> Result<()> {
        let formals = self.formals(at, formals)?;
        let signature = self.checked_apart(at, &formals, world, |it, outer| {
            let signature = it.declared(&text, outer)?;
            let (_, inner) = it.declare(&signature, outer);
            it.text(&text, outer, &inner).map(|_| signature)
        })?;
        let mut values = BTreeMap::from_iter(explicit_values(&text).unwrap_or_default());
        // It may constrain the other constants, even if nothing uses it.
        if values.is_empty() && text.mentions(&|name| self.constants.contains(name)) {
            let actuals = self.stand_ins(at, &formals, world)?;
            Lowering::new(self, world).constants(at, &text, &formals, &actuals)?;
        }
        let text = Arc::new(text);
        for (name, kind) in signature {
            let definition = match values.remove(&name) {
                Some(value) => {
                    // It is no constant, so the comparison of the axioms does not vouch for it.
                    self.wordings.insert(name.clone(), wording.to_vec());
                    Definition::Abbreviation(Arc::new(value))
                }
                None => Definition::Constants(text.clone()),
            };
            self.define(at, name, Meaning::Generic(kind, definition, formals.clone()))?;
        }
        Ok(())
    }
}
