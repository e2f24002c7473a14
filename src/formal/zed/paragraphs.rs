//! Reading a [`Document`]: its paragraphs are checked and defined in order.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::document::{AXIOMS, Body, Definition, Document, Meaning};
use super::layout::{MAX_BYTES, with_advice_on_comments};
use super::lowering::Lowering;
use super::parser::{Written, paragraphs};
use super::syntax::{Paragraph, Term, Text};
use super::tokens::Kind;
use super::types::{Locals, Typed};
use super::world::Instance;
use super::{Carrier, Result, Type, World};
use crate::base::budget::{Budget, MEGABYTE};
use crate::base::diagnostic::{Diagnostic, DiagnosticKind};
use crate::formal::logic::{Evaluator, Expr, Pred, Value};

const MAX_ELEMENTS: usize = 1000;

impl Document {
    /// Given sets, free types and constants are shared by name with the documents that `world` has read.
    /// A name that is a key of `renames` is read as its value.
    pub fn read(
        file: &str,
        text: &str,
        renames: &BTreeMap<String, String>,
        world: &mut World,
    ) -> Result<Self> {
        Self::blank(file, text).filled(renames, world)
    }

    /// One that sees the names of others, and may define them anew. Each of those comes with one
    /// more name for one of its schemas.
    pub fn read_beside(
        file: &str,
        text: &str,
        others: [(&Arc<Self>, &str, &str); 2],
        world: &mut World,
    ) -> Result<Self> {
        let mut document = Self::blank(file, text);
        for (other, alias, schema) in others {
            for (name, own) in
                other.names.keys().map(|name| (&**name, &**name)).chain([(alias, schema)])
            {
                let meaning = match &other.names[own] {
                    Meaning::Schema(signature, _, formals) => Meaning::Schema(
                        signature.clone(),
                        Body::Imported(other.clone(), own.to_owned()),
                        formals.clone(),
                    ),
                    Meaning::Generic(kind, _, formals) => Meaning::Generic(
                        kind.clone(),
                        Definition::Imported(other.clone()),
                        formals.clone(),
                    ),
                    value => value.clone(),
                };
                document.names.insert(name.to_owned(), meaning);
            }
        }
        document.filled(&BTreeMap::new(), world)
    }

    fn blank(file: &str, text: &str) -> Self {
        Self { file: file.to_owned(), text: text.to_owned(), ..Self::default() }
    }

    fn filled(mut self, renames: &BTreeMap<String, String>, world: &mut World) -> Result<Self> {
        if self.text.len() > MAX_BYTES {
            return Err(
                Diagnostic::new("a specification may have 1 MB at most").in_file(&self.file)
            );
        }
        self.add_paragraphs(renames, world)
            .map_err(|error| with_advice_on_comments(error, &self.text))?;
        Ok(self)
    }

    fn add_paragraphs(
        &mut self,
        renames: &BTreeMap<String, String>,
        world: &mut World,
    ) -> Result<()> {
        world.instances = Some(Vec::new());
        for Written { at, paragraph, wording } in
            paragraphs(&self.text, renames).map_err(|error| error.in_file(&self.file))?
        {
            self.note_wording(&paragraph, &wording);
            self.add(at, paragraph, &wording, world)?;
        }
        for Instance { constants, axiom } in world.instances.take().unwrap_or_default() {
            // The axiom of an imported definition belongs to the document that has it.
            let is_own = |full: &String| {
                full.split_once('[').is_some_and(|(name, _)| self.defined.contains(name))
            };
            if constants.iter().all(is_own) {
                self.axioms.push(axiom);
            }
            self.constants.extend(constants);
        }
        Ok(())
    }

    fn note_wording(&mut self, paragraph: &Paragraph, wording: &[Kind]) {
        match paragraph {
            Paragraph::Definition(name, ..) | Paragraph::FreeType(name, _) => {
                self.wordings.insert(name.clone(), wording.to_vec());
            }
            Paragraph::Axioms(_) | Paragraph::GenericConstants(..) => {
                let axioms = self.wordings.entry(AXIOMS.to_owned()).or_default();
                axioms.extend(wording.iter().cloned().chain([Kind::End]));
            }
            Paragraph::Given(_) | Paragraph::Machine(_) => {}
        }
    }

    /// A schema's predicate, with `values` for its components.
    pub fn instance(
        &self,
        name: &str,
        values: &BTreeMap<String, Expr>,
        world: &mut World,
    ) -> Result<Pred> {
        let signature = self.signature(name).cloned().unwrap_or_default();
        let local = |(name, kind): (String, Type)| {
            Some((name.clone(), Typed { expr: values.get(&name)?.clone(), kind }))
        };
        let actuals = self.stand_ins(0, self.formals_of(name), world)?;
        Lowering::new(self, world).reference(
            0,
            name,
            &actuals,
            &signature.into_iter().filter_map(local).collect(),
        )
    }

    fn add(
        &mut self,
        at: usize,
        paragraph: Paragraph,
        wording: &[Kind],
        world: &mut World,
    ) -> Result<()> {
        match paragraph {
            Paragraph::Given(name) => self.add_carrier(at, world.given(&name), world).map(drop),
            Paragraph::FreeType(name, branches) => self.add_free_type(at, name, branches, world),
            Paragraph::Axioms(text) => self.add_axioms(at, &text, world),
            Paragraph::Machine(_) if !self.machine.is_empty() => {
                Err(self.refuse(at, "a document may have only one `machine`"))
            }
            Paragraph::Machine(names) => {
                self.machine = names;
                Ok(())
            }
            Paragraph::Definition(name, formals, term) => {
                self.add_definition(at, name, &formals, term, world)
            }
            Paragraph::GenericConstants(formals, text) => {
                self.add_generic_constants(at, &formals, text, wording, world)
            }
        }
    }

    fn add_carrier(
        &mut self,
        at: usize,
        carrier: Carrier,
        world: &mut World,
    ) -> Result<Vec<Value>> {
        let name = carrier.name.clone();
        let (set, elements) = world.add_set(carrier).map_err(|cause| self.refuse(at, cause))?;
        self.define(at, name, Meaning::Value(set))?;
        Ok(elements)
    }

    fn add_free_type(
        &mut self,
        at: usize,
        name: String,
        branches: Vec<(String, Option<Term>)>,
        world: &mut World,
    ) -> Result<()> {
        let mut elements = Vec::new();
        let mut domains = Vec::new();
        let budget = Budget::new(std::time::Duration::from_secs(5), 64 * MEGABYTE);
        for (branch, domain) in &branches {
            let Some(term) = domain else {
                elements.push(branch.clone());
                domains.push(None);
                continue;
            };
            let unsupported = || {
                self.refuse(term.at, format!("a constructor is supported only on a fixed set of up to {MAX_ELEMENTS} members, and not recursively"))
            };
            let lowered = Lowering::new(self, world).expr(term, &HashMap::new());
            let Typed { expr, kind } = lowered.map_err(|error| {
                // The type is not declared until all its branches are read.
                let is_recursive = error.kind == DiagnosticKind::UnknownName(name.clone());
                if is_recursive { unsupported() } else { error }
            })?;
            let is_fixed = world.constants.values().all(|it| !expr.slots().contains(&it.slot));
            let members = match (
                Evaluator::new(world.slots.len(), 0..=0, &budget).lenient().value(&expr),
                kind.member(),
            ) {
                (Ok(Value::Set(members)), Some(kind))
                    if is_fixed && members.len() <= MAX_ELEMENTS =>
                {
                    (members, kind)
                }
                _ => return Err(unsupported()),
            };
            elements.extend(
                members
                    .0
                    .iter()
                    .map(|member| format!("{branch}({})", world.spelled(member, &members.1))),
            );
            domains.push(Some(members));
        }
        let kind = Type::Given(name.clone());
        let has_constructors = domains.iter().any(Option::is_some);
        let carrier = Carrier { name, elements, is_given: false, has_constructors };
        let mut elements = self.add_carrier(at, carrier, world)?.into_iter();
        for ((branch, _), domain) in branches.into_iter().zip(domains) {
            let (value, kind) = match domain {
                None => (elements.next().unwrap_or(Value::Int(0)), kind.clone()),
                Some((members, from)) => (
                    Value::set(
                        members.iter().cloned().zip(&mut elements).map(|(a, b)| Value::pair(a, b)),
                    ),
                    Type::relation(from, kind.clone()),
                ),
            };
            self.define(at, branch, Meaning::Value(Typed { expr: Expr::Literal(value), kind }))?;
        }
        Ok(())
    }

    fn add_axioms(&mut self, at: usize, text: &Text, world: &mut World) -> Result<()> {
        let signature = Lowering::new(self, world).declared(text, &HashMap::new())?;
        let mut locals = Locals::new();
        for (name, kind) in signature {
            let value = world.constant(&name, kind).map_err(|cause| self.refuse(at, cause))?;
            self.constants.insert(name.clone());
            locals.insert(name, value);
        }
        let axiom = Lowering::new(self, world).text(text, &HashMap::new(), &locals)?;
        self.axioms.push(axiom);
        BTreeMap::from_iter(locals)
            .into_iter()
            .try_for_each(|(name, value)| self.define(at, name, Meaning::Value(value)))
    }
}
