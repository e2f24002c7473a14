//! The components that a schema has, with their types.

use super::document::{Body, Formal, Meaning};
use super::generics::bound;
use super::lowering::Lowering;
use super::syntax::{Declaration, QUANTIFIERS, Shape, Term, Text};
use super::types::{Locals, Typed};
use super::{Result, Signature, Type};
use crate::base::diagnostic::quoted;

pub(super) const MAX_COMPONENTS: usize = 200;
const CONNECTIVES: [&str; 9] =
    [r"\land", r"\lor", r"\implies", r"\iff", r"\lnot", r"\pre", r"\semi", r"\pipe", r"\project"];

/// What a schema's name stands for, after its decorations.
pub(super) enum Reference<'a> {
    Defined(&'a str, &'a Signature, &'a Body),
    /// Both states, and whether they are equal.
    Change(&'a str, bool),
}

impl<'a> Lowering<'a> {
    /// Finds the schema that a name refers to, and also gives the decorations that remain.
    pub(super) fn resolve<'n>(&self, name: &'n str) -> Option<(Reference<'n>, &'n str)>
    where
        'a: 'n,
    {
        let mut end = name.len();
        loop {
            let (base, decorations) = name.split_at(end);
            if let Some(Meaning::Schema(signature, term, _)) = self.document.names.get(base) {
                return Some((Reference::Defined(base, signature, term), decorations));
            } else if let Some(state) =
                base.strip_prefix(['Δ', 'Ξ']).filter(|it| self.document.signature(it).is_some())
            {
                return Some((Reference::Change(state, base.starts_with('Ξ')), decorations));
            }
            let plain =
                base.strip_suffix(|c: char| c.is_ascii_digit()).and_then(|it| it.strip_suffix('_'));
            end = plain.or(base.strip_suffix(['\'', '?', '!']))?.len();
        }
    }

    pub fn is_schema(&self, term: &Term, locals: &Locals) -> bool {
        match &term.shape {
            Shape::Name(name) | Shape::Instance(name, _) => {
                !locals.contains_key(name) && self.resolve(name).is_some()
            }
            Shape::Operator(sign, operands) => {
                CONNECTIVES.contains(&&**sign)
                    && operands.iter().all(|it| self.is_schema(it, locals))
            }
            Shape::Binder(sign, _, body) => {
                sign == "["
                    || (QUANTIFIERS.contains(&&**sign)
                        && body.as_ref().is_some_and(|it| self.is_schema(it, locals)))
            }
            Shape::Renamed(..) | Shape::Hidden(..) => true,
            _ => false,
        }
    }

    pub fn formals_of_schema(&self, name: &str) -> Option<Vec<Formal>> {
        let (Reference::Defined(base, ..) | Reference::Change(base, _), _) = self.resolve(name)?;
        Some(self.document.formals_of(base).to_vec())
    }

    /// Without actual parameters, that of a generic schema has the types of its formal ones.
    pub fn named_signature(
        &mut self,
        at: usize,
        name: &str,
        actuals: &[Typed],
    ) -> Result<Signature> {
        let (reference, decorations) = self
            .resolve(name)
            .ok_or_else(|| self.refuse(at, format!("there is no schema {}", quoted(name))))?;
        let signature = match reference {
            Reference::Defined(_, signature, _) if actuals.is_empty() => signature.clone(),
            Reference::Defined(base, _, Body::Own(term)) => {
                self.signature(term, &bound(self.document.formals_of(base), actuals))?
            }
            Reference::Defined(_, _, Body::Imported(document, name)) => {
                Lowering::new(document, self.world).named_signature(0, name, actuals)?
            }
            Reference::Change(state, _) => {
                let now = self.named_signature(at, state, actuals)?;
                let next = self.named_signature(at, &format!("{state}'"), actuals)?;
                self.merged(at, now, next)?
            }
        };
        Ok(signature.into_iter().map(|(name, kind)| (name + decorations, kind)).collect())
    }

    fn merged(
        &self,
        at: usize,
        mut all: Signature,
        more: impl IntoIterator<Item = (String, Type)>,
    ) -> Result<Signature> {
        for (name, kind) in more {
            if let Some(other) =
                all.insert(name.clone(), kind.clone()).filter(|other| *other != kind)
            {
                return Err(self.refuse(
                    at,
                    format!("{} is declared both as {other} and as {kind}", quoted(&name)),
                ));
            }
        }
        if all.len() > MAX_COMPONENTS {
            return Err(
                self.refuse(at, format!("a schema may have {MAX_COMPONENTS} components at most"))
            );
        }
        Ok(all)
    }

    /// The components that the left's `ours` and the right's `theirs` are joined on, without those decorations.
    pub fn joints(sign: &str, [left, right]: [&Signature; 2]) -> Vec<(String, String)> {
        let (ours, theirs) = if sign == r"\semi" { ('\'', "") } else { ('!', "?") };
        let pairs = left.keys().filter_map(|name| {
            Some((name.clone(), format!("{}{theirs}", name.strip_suffix(ours)?)))
        });
        pairs.filter(|(_, partner)| right.contains_key(partner)).collect()
    }

    pub fn signature(&mut self, term: &Term, locals: &Locals) -> Result<Signature> {
        let at = term.at;
        let missing = |it: &Self, name: &str| {
            it.refuse(at, format!("the schema has no component {}", quoted(name)))
        };
        self.nested(at, |it| match &term.shape {
            Shape::Name(name) | Shape::Instance(name, _) => {
                let actuals = it.schema_actuals(term, locals)?;
                it.named_signature(at, name, &actuals)
            }
            Shape::Binder(_, text, None) => it.declared(text, locals),
            Shape::Binder(sign, text, Some(body)) if QUANTIFIERS.contains(&&**sign) => {
                let bound = it.declared(text, locals)?;
                let inner = it.signature(body, locals)?;
                Ok(it
                    .merged(at, inner, bound.clone())?
                    .into_iter()
                    .filter(|(name, _)| !bound.contains_key(name))
                    .collect())
            }
            Shape::Hidden(schema, names) => {
                let mut signature = it.signature(schema, locals)?;
                names.iter().try_for_each(|name| {
                    signature.remove(name).map(drop).ok_or_else(|| missing(it, name))
                })?;
                Ok(signature)
            }
            Shape::Renamed(schema, pairs) => {
                let mut signature = it.signature(schema, locals)?;
                let renamed = pairs.iter().map(|(new, old)| {
                    Ok((new.clone(), signature.remove(old).ok_or_else(|| missing(it, old))?))
                });
                let renamed = renamed.collect::<Result<Vec<_>>>()?;
                it.merged(at, signature, renamed)
            }
            Shape::Operator(sign, operands) if CONNECTIVES.contains(&&**sign) => {
                let mut left = it.signature(&operands[0], locals)?;
                let mut right = operands
                    .get(1)
                    .map_or(Ok(Signature::new()), |right| it.signature(right, locals))?;
                match sign.as_str() {
                    r"\pre" => left.retain(|name, _| !name.ends_with(['\'', '!'])),
                    r"\project" => return it.merged(at, left, right.clone()).map(|_| right),
                    r"\semi" | r"\pipe" => {
                        for (ours, theirs) in Self::joints(sign, [&left, &right]) {
                            it.merged(
                                at,
                                left.remove_entry(&ours).into_iter().collect(),
                                right.remove(&theirs).map(|kind| (ours, kind)),
                            )?;
                        }
                    }
                    _ => {}
                }
                it.merged(at, left, right)
            }
            _ => Err(it.refuse(at, "expected a schema, or a declaration such as `x: S`")),
        })
    }

    pub fn declared(&mut self, text: &Text, locals: &Locals) -> Result<Signature> {
        text.declarations.iter().try_fold(Signature::new(), |signature, declaration| {
            match declaration {
                Declaration::Included(schema) => self
                    .signature(schema, locals)
                    .and_then(|more| self.merged(schema.at, signature, more)),
                Declaration::Names(names, set) => {
                    let (_, kind) = self.set(set, locals)?;
                    self.merged(
                        set.at,
                        signature,
                        names.iter().map(|name| (name.clone(), kind.clone())),
                    )
                }
            }
        })
    }
}
