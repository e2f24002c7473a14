//! Reading a [`Document`]: its paragraphs are checked and defined in order.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::document::{AXIOMS, Body, Document, Meaning};
use super::layout::with_advice_on_comments;
use super::lowering::Lowering;
use super::parser::{Written, paragraphs};
use super::syntax::{Paragraph, Term, Text};
use super::tokens::Kind;
use super::types::{Locals, Typed};
use super::{Carrier, Result, Type, World};
use crate::base::budget::{Budget, MEGABYTE};
use crate::base::diagnostic::{Diagnostic, DiagnosticKind, quoted};
use crate::formal::logic::{Evaluator, Expr, Pred, Value};

const MAX_BYTES: usize = MEGABYTE;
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
                    Meaning::Schema(signature, _) => Meaning::Schema(
                        signature.clone(),
                        Body::Imported(other.clone(), own.to_owned()),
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
        for Written { at, paragraph, wording } in
            paragraphs(&self.text, renames).map_err(|error| error.in_file(&self.file))?
        {
            if let Paragraph::Definition(name, _) | Paragraph::FreeType(name, _) = &paragraph {
                self.wordings.insert(name.clone(), wording);
            } else if let Paragraph::Axioms(_) = &paragraph {
                let axioms = self.wordings.entry(AXIOMS.to_owned()).or_default();
                axioms.extend(wording.into_iter().chain([Kind::End]));
            }
            self.add(at, paragraph, world)?;
        }
        Ok(())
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
        Lowering::new(self, world).reference(
            0,
            name,
            &signature.into_iter().filter_map(local).collect(),
        )
    }

    fn define(&mut self, at: usize, name: String, meaning: Meaning) -> Result<()> {
        if !self.defined.insert(name.clone()) {
            return Err(self.refuse(at, format!("{} is defined twice", quoted(&name))));
        }
        self.names.insert(name, meaning);
        Ok(())
    }

    fn add(&mut self, at: usize, paragraph: Paragraph, world: &mut World) -> Result<()> {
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
            Paragraph::Definition(name, term) => {
                let mut lowering = Lowering::new(self, world);
                if !lowering.is_schema(&term, &HashMap::new()) {
                    let value = lowering.expr(&term, &HashMap::new())?;
                    return self.define(at, name, Meaning::Value(value));
                }
                let signature = lowering.signature(&term, &HashMap::new())?;
                let (_, locals) = lowering.declare(&signature, &HashMap::new());
                lowering.pred(&term, &locals)?;
                let used = std::mem::take(&mut lowering.used);
                self.schemas.push((name.clone(), used));
                self.define(at, name, Meaning::Schema(signature, Body::Own(Arc::new(term))))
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
        let kind = Type::Given(carrier.name.clone());
        let differs = || {
            self.refuse(
                at,
                format!(
                    "{} is a given set in one document, and a free type in the other",
                    quoted(&name)
                ),
            )
        };
        let (_, elements) = world.add_carrier(carrier).ok_or_else(differs)?;
        self.define(
            at,
            name,
            Meaning::Value(Typed {
                expr: Expr::Literal(Value::set(elements.clone())),
                kind: kind.set(),
            }),
        )?;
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
            if !world.constants.contains_key(&name) {
                let unknown = world.unknown(&name, &kind);
                world.constants.insert(name.clone(), unknown);
            }
            let unknown = &world.constants[&name];
            let known = world.kind(unknown.slot);
            if *known != kind {
                return Err(self.refuse(
                    at,
                    format!("{} has the type {kind} here, and {known} elsewhere", quoted(&name)),
                ));
            }
            self.constants.insert(name.clone());
            locals.insert(name, Typed { expr: Expr::Name(unknown.slot), kind });
        }
        let axiom = Lowering::new(self, world).text(text, &HashMap::new(), &locals)?;
        self.axioms.push(axiom);
        BTreeMap::from_iter(locals)
            .into_iter()
            .try_for_each(|(name, value)| self.define(at, name, Meaning::Value(value)))
    }
}
