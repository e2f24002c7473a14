//! Generic definitions at their uses. Each is lowered anew, with its actual parameters as locals.
//!
//! An instance of a `gendef` is a set of constants such as `none[BOOK]`, with an axiom of their own.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::document::{Definition, Formal, Meaning};
use super::lowering::Lowering;
use super::syntax::{Term, Text};
use super::types::{Locals, Typed};
use super::world::Instance;
use super::{Result, Type};
use crate::base::diagnostic::{counted, quoted};
use crate::formal::logic::{Binary, Expr, Unary};

const MAX_INSTANCES: usize = 200;

/// No variable can hide the local of this name, which has the set that a formal's type stands for.
fn key_of_type(name: &str) -> String {
    format!("[{name}]")
}

/// The locals that the body of a generic definition sees.
pub(super) fn bound(formals: &[Formal], actuals: &[Typed]) -> Locals {
    let entries = formals.iter().zip(actuals).flat_map(|(formal, actual)| {
        [formal.name.clone(), key_of_type(&formal.type_name)].map(|key| (key, actual.clone()))
    });
    entries.collect()
}

/// The type of the formal parameter of this name, if one is in sight.
pub(super) fn formal_in_sight(name: &str, locals: &Locals) -> Option<Type> {
    let mut types = [true, false].into_iter().map(|is_taken| Formal::new(name, is_taken).type_name);
    types.find(|it| locals.contains_key(&key_of_type(it))).map(Type::Given)
}

impl Lowering<'_> {
    /// The actual parameters of a name. Those that are not written are found by `infer`.
    pub fn actuals(
        &mut self,
        term: &Term,
        formals: &[Formal],
        locals: &Locals,
        infer: impl FnOnce(&mut Self) -> Result<Option<Vec<Type>>>,
    ) -> Result<Vec<Typed>> {
        let (name, written) = term.named().unwrap_or_default();
        if written.len() == formals.len() {
            let set = |term| {
                let (expr, member) = self.set(term, locals)?;
                if member.is_known() {
                    Ok(Typed { expr, kind: member.set() })
                } else {
                    Err(self.refuse(term.at, "the type of this parameter is not known"))
                }
            };
            return written.iter().map(set).collect();
        } else if !written.is_empty() {
            let wanted = counted(formals.len(), "generic parameter");
            let cause = format!("{} takes {wanted}, not {}", quoted(name), written.len());
            return Err(self.refuse(term.at, cause));
        }
        let noted = self.document.inferred.get(&term.at).cloned();
        let types = if noted.is_some() { noted } else { infer(self)? };
        let types = types.ok_or_else(|| {
            let names = Vec::from_iter(formals.iter().map(|it| &*it.name)).join(", ");
            let example = quoted(&format!("{name}[{names}]"));
            let cause =
                format!("the generic parameters are not clear here; give them as in {example}");
            self.refuse(term.at, cause)
        })?;
        let whole = |kind: &Type| {
            let (expr, member) = self.whole(kind, locals);
            Typed { expr, kind: member.set() }
        };
        let actuals = types.iter().map(whole).collect();
        self.inferred.insert(term.at, types);
        Ok(actuals)
    }

    /// The set that a type stands for, and the type of its members. A formal parameter stands for
    /// its actual one.
    fn whole(&self, kind: &Type, locals: &Locals) -> (Expr, Type) {
        let product = |parts: Vec<&Type>| {
            let (sets, kinds): (Vec<_>, Vec<_>) =
                parts.into_iter().map(|it| self.whole(it, locals)).unzip();
            let set = sets.into_iter().reduce(|left, right| Binary::Product.of(left, right));
            set.map(|set| (set, kinds))
        };
        let found = match kind {
            Type::Given(name) => {
                let actual = locals.get(&key_of_type(name)).cloned();
                let set = actual.or_else(|| self.value(name, &Locals::new()));
                set.and_then(|it| Some((it.expr, it.kind.member()?)))
            }
            Type::Set(member) => {
                let (set, member) = self.whole(member, locals);
                Some((Unary::Subsets.of(set), member.set()))
            }
            Type::Tuple(parts) => {
                product(parts.iter().collect()).map(|(set, kinds)| (set, Type::Tuple(kinds.into())))
            }
            Type::Binding(fields) => product(fields.values().collect()).map(|(set, kinds)| {
                (set, Type::Binding(Arc::new(fields.keys().cloned().zip(kinds).collect())))
            }),
            Type::Int | Type::Unknown => None,
        };
        found.unwrap_or_else(|| (self.world.domain(kind), kind.clone()))
    }

    /// The actual parameters of a schema's name, which are none unless it is generic.
    pub fn schema_actuals(&mut self, term: &Term, locals: &Locals) -> Result<Vec<Typed>> {
        let (name, written) = term.named().unwrap_or_default();
        let Some(formals) = self.formals_of_schema(name) else { return Ok(Vec::new()) };
        // A schema's parameters are read both outside and inside the scope of its components.
        let is_variable =
            |name: &str| locals.contains_key(name) && formal_in_sight(name, locals).is_none();
        if let Some(actual) = written.iter().find(|it| it.mentions(&is_variable)) {
            return Err(self.refuse(actual.at, "a schema's parameter may not depend on a variable"));
        }
        self.actuals(term, &formals, locals, |it| {
            let namesakes = formals.iter().map(|formal| formal_in_sight(&formal.name, locals));
            if let Some(types) = namesakes.collect() {
                return Ok(Some(types));
            }
            let mut found = BTreeMap::new();
            for (component, pattern) in it.named_signature(term.at, name, &[])? {
                if let Some(value) = it.value(&component, locals) {
                    pattern.match_parts(&value.kind, &mut found);
                }
            }
            Ok(Formal::types(&formals, &found))
        })
    }

    /// The formal parameters and the type of a name, if it is a generic value.
    pub fn generic(&self, term: &Term, locals: &Locals) -> Option<(&[Formal], &Type)> {
        let (name, _) = term.named().filter(|(name, _)| !locals.contains_key(*name))?;
        match self.document.names.get(name)? {
            Meaning::Generic(kind, _, formals) => Some((formals, kind)),
            _ => None,
        }
    }

    /// Lowers a term that may be a generic value, whose type is to be like `expected`.
    pub fn expr_like(&mut self, term: &Term, expected: &Type, locals: &Locals) -> Result<Typed> {
        let Some((formals, pattern)) = self.generic(term, locals) else {
            return self.expr(term, locals);
        };
        let formals = formals.to_vec();
        let mut found = BTreeMap::new();
        pattern.match_parts(expected, &mut found);
        let actuals =
            self.actuals(term, &formals, locals, |_| Ok(Formal::types(&formals, &found)))?;
        let (name, _) = term.named().unwrap_or_default();
        self.nested(term.at, |it| it.instantiated(term.at, name, &actuals))
    }

    fn instantiated(&mut self, at: usize, name: &str, actuals: &[Typed]) -> Result<Typed> {
        let document = self.document;
        let Some(Meaning::Generic(_, definition, formals)) = document.names.get(name) else {
            return Err(self.refuse(at, format!("{} is not generic", quoted(name))));
        };
        match definition {
            Definition::Abbreviation(term) => self.expr(term, &bound(formals, actuals)),
            Definition::Constants(text) => {
                let mut constants = self.constants(at, text, formals, actuals)?;
                constants.remove(name).ok_or_else(|| self.refuse(at, "expected a constant"))
            }
            Definition::Imported(other) => {
                Lowering::new(other, self.world).instantiated(0, name, actuals)
            }
        }
    }

    /// The constants that a `gendef` has for these parameters. The first use notes their axiom.
    pub fn constants(
        &mut self,
        at: usize,
        text: &Text,
        formals: &[Formal],
        actuals: &[Typed],
    ) -> Result<Locals> {
        let outer = bound(formals, actuals);
        let signature = self.declared(text, &outer)?;
        if self.world.is_only_for_types {
            return Ok(self.declare(&signature, &outer).1);
        }
        let spelled: Option<Vec<_>> = actuals.iter().map(|it| self.spelled(&it.expr)).collect();
        let spelled = spelled.ok_or_else(|| {
            self.refuse(at, "a parameter of a `gendef` may have no variable, and no comprehension")
        })?;
        let mut inner = outer.clone();
        let mut names = Vec::new();
        for (name, kind) in signature {
            let full = format!("{name}[{}]", spelled.join(", "));
            // Once the documents are read, a new constant would lack its axiom.
            if self.world.instances.is_none() && !self.world.constants.contains_key(&full) {
                return Err(self.refuse(at, format!("{} is not supported here", quoted(&full))));
            }
            let value = self.world.constant(&full, kind).map_err(|cause| self.refuse(at, cause))?;
            inner.insert(name, value);
            names.push(full);
        }
        let is_new = |all: &Vec<Instance>| all.iter().all(|it| it.constants != names);
        if self.world.instances.as_ref().is_some_and(is_new) {
            let axiom = self.text(text, &outer, &inner)?;
            let instances = self.world.instances.get_or_insert_default();
            instances.push(Instance { constants: names, axiom });
            if instances.len() > MAX_INSTANCES {
                let cause = format!("a document may use {MAX_INSTANCES} instances of `gendef`s");
                return Err(self.refuse(at, cause));
            }
        }
        Ok(inner)
    }

    /// Words for a fixed set that are the same at each use, and for no other set.
    fn spelled(&self, set: &Expr) -> Option<String> {
        let list = |parts: &[Expr]| {
            let parts: Option<Vec<_>> = parts.iter().map(|it| self.spelled(it)).collect();
            parts.map(|it| it.join(", "))
        };
        Some(match set {
            Expr::Integers(None) => "ℤ".to_owned(),
            Expr::Integers(Some(0)) => "ℕ".to_owned(),
            Expr::Integers(Some(least)) => format!("ℕ_{least}"),
            Expr::Literal(value) => self.document.spelled(value, self.world),
            Expr::Name(slot) => {
                self.world.constants.iter().find(|it| it.1.slot == *slot)?.0.clone()
            }
            Expr::Listed(members) => format!("{{{}}}", list(members)?),
            Expr::Unary(Unary::Subsets, inner) => format!("ℙ {}", self.spelled(inner)?),
            Expr::Unary(operator, inner) => format!("{operator:?}({})", self.spelled(inner)?),
            Expr::Binary(operator, sides) => {
                let [left, right] = [self.spelled(&sides[0])?, self.spelled(&sides[1])?];
                match operator {
                    Binary::Product => format!("({left} × {right})"),
                    Binary::Interval => format!("({left}..{right})"),
                    _ => format!("{operator:?}({left}, {right})"),
                }
            }
            Expr::Truth(_) | Expr::If(_) | Expr::Described(_) => return None,
        })
    }
}
