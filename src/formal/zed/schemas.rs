//! Predicates, and the schema calculus. A schema is lowered anew at each use, with the values
//! that its components have there.

use std::sync::Arc;

use super::document::Body;
use super::generics::bound;
use super::lowering::Lowering;
use super::signatures::{MAX_COMPONENTS, Reference};
use super::syntax::{Declaration, QUANTIFIERS, Shape, Term, Text};
use super::types::{Locals, Typed};
use super::{Result, Signature, Type};
use crate::base::diagnostic::quoted;
use crate::formal::logic::{Expr, Pred, Search, Test, Unknown};

/// Negates a predicate without rewriting it, which would be wrong where a side is undefined.
pub fn not(pred: Pred) -> Pred {
    if let Pred::Not(inner) = pred { Pred::clone(&inner) } else { Pred::Not(Arc::new(pred)) }
}

/// An `∃` among the conjuncts joins this one, so that its equations can define our unknowns too,
/// as in `A ⨟ B ⨟ C`. Each has unknowns of its own, so none is captured.
fn joined_exists(mut unknowns: Vec<Unknown>, body: Pred) -> Pred {
    fn gather(pred: &Pred, unknowns: &mut Vec<Unknown>, conditions: &mut Vec<Pred>) {
        match pred {
            Pred::All(parts) => parts.iter().for_each(|it| gather(it, unknowns, conditions)),
            Pred::Exists(inner) if unknowns.len() + inner.unknowns().len() <= MAX_COMPONENTS => {
                unknowns.extend_from_slice(inner.unknowns());
                conditions.extend(inner.conditions().cloned());
            }
            other => conditions.push(other.clone()),
        }
    }
    let mut conditions = Vec::new();
    gather(&body, &mut unknowns, &mut conditions);
    Pred::Exists(Arc::new(Search::new(unknowns, conditions.into_iter().map(|it| (None, it)))))
}

pub fn exists(unknowns: Vec<Unknown>, body: Pred) -> Pred {
    Pred::Exists(Arc::new(Search::new(unknowns, [(None, body)])))
}

impl Lowering<'_> {
    /// New unknowns for the components, and `outer` with them.
    pub fn declare(&mut self, signature: &Signature, outer: &Locals) -> (Vec<Unknown>, Locals) {
        let mut unknowns = Vec::new();
        let mut inner = outer.clone();
        for (name, kind) in signature {
            unknowns.push(self.world.unknown(name, kind));
            inner.insert(
                name.clone(),
                Typed { expr: Expr::Name(unknowns[unknowns.len() - 1].slot), kind: kind.clone() },
            );
        }
        (unknowns, inner)
    }

    /// What the declarations and predicates say. The declared sets see only `outer`.
    pub fn text(&mut self, text: &Text, outer: &Locals, inner: &Locals) -> Result<Pred> {
        let mut parts = Vec::new();
        for declaration in &text.declarations {
            match declaration {
                Declaration::Included(schema) => parts.push(self.pred(schema, inner)?),
                Declaration::Names(names, set) => {
                    let (members, kind) = self.set(set, outer)?;
                    for name in names {
                        parts.push(
                            Test::Member.of(
                                self.component(set.at, name, &kind, inner)?.expr,
                                members.clone(),
                            ),
                        );
                    }
                }
            }
        }
        text.predicates
            .iter()
            .try_for_each(|predicate| self.pred(predicate, inner).map(|it| parts.push(it)))?;
        Ok(Pred::all(parts))
    }

    pub fn component(&self, at: usize, name: &str, kind: &Type, locals: &Locals) -> Result<Typed> {
        let found = self.value(name, locals).ok_or_else(|| {
            self.refuse(at, format!("the schema's component {} is not declared here", quoted(name)))
        })?;
        self.join(at, &found.kind, kind).map(|kind| Typed { kind, ..found })
    }

    pub fn reference(
        &mut self,
        at: usize,
        name: &str,
        actuals: &[Typed],
        locals: &Locals,
    ) -> Result<Pred> {
        let (reference, decorations) = self.resolve(name).ok_or_else(|| {
            self.refuse(at, format!("expected a predicate or schema, not {}", quoted(name)))
        })?;
        let base = &name[..name.len() - decorations.len()];
        let signature = self.named_signature(at, base, actuals)?;
        let own = |(name, kind): (String, Type)| {
            Ok((name.clone(), self.component(at, &(name + decorations), &kind, locals)?))
        };
        let mut own: Locals = signature.into_iter().map(own).collect::<Result<_>>()?;
        match reference {
            Reference::Defined(_, _, Body::Imported(document, name)) => {
                Lowering::new(document, self.world).reference(0, name, actuals, &own)
            }
            Reference::Defined(base, _, Body::Own(term)) => {
                own.extend(bound(self.document.formals_of(base), actuals));
                let used = std::mem::take(&mut self.used);
                let pred = self.pred(term, &own);
                self.used = used;
                self.used.insert(base.to_owned());
                pred
            }
            Reference::Change(state, is_still) => {
                let mut parts = vec![
                    self.reference(at, state, actuals, &own)?,
                    self.reference(at, &format!("{state}'"), actuals, &own)?,
                ];
                let same = |name: &String| {
                    Test::Equal.of(own[&format!("{name}'")].expr.clone(), own[name].expr.clone())
                };
                parts.extend(
                    self.named_signature(at, state, actuals)?.keys().filter(|_| is_still).map(same),
                );
                self.used.insert(base.to_owned());
                Ok(Pred::all(parts))
            }
        }
    }

    fn hiding(
        &mut self,
        schemas: &[&Term],
        locals: &Locals,
        is_hidden: impl Fn(&String) -> bool,
    ) -> Result<Pred> {
        let hidden = self
            .signature(schemas[0], locals)?
            .into_iter()
            .filter(|(name, _)| is_hidden(name))
            .collect();
        let (unknowns, inner) = self.declare(&hidden, locals);
        Ok(exists(
            unknowns,
            Pred::All(
                schemas.iter().map(|schema| self.pred(schema, &inner)).collect::<Result<_>>()?,
            ),
        ))
    }

    fn composed(&mut self, sign: &str, [left, right]: [&Term; 2], locals: &Locals) -> Result<Pred> {
        let signatures = [self.signature(left, locals)?, self.signature(right, locals)?];
        let mut ours = locals.clone();
        let mut theirs = locals.clone();
        let mut unknowns = Vec::new();
        for (name, partner) in Self::joints(sign, signatures.each_ref()) {
            let kind = signatures[0][&name].clone();
            unknowns.push(self.world.unknown(&format!("{name}'"), &kind));
            let between = Typed { expr: Expr::Name(unknowns[unknowns.len() - 1].slot), kind };
            ours.insert(name, between.clone());
            theirs.insert(partner, between);
        }
        Ok(joined_exists(
            unknowns,
            Pred::all([self.pred(left, &ours)?, self.pred(right, &theirs)?]),
        ))
    }

    pub fn pred(&mut self, term: &Term, locals: &Locals) -> Result<Pred> {
        let at = term.at;
        self.nested(at, |it| match &term.shape {
            Shape::Name(name)
                if ["true", r"\true"].contains(&&**name) && !it.is_value(name, locals) =>
            {
                Ok(Pred::all([]))
            }
            Shape::Name(name)
                if ["false", r"\false"].contains(&&**name) && !it.is_value(name, locals) =>
            {
                Ok(Pred::Any([].into()))
            }
            Shape::Name(name) | Shape::Instance(name, _) => {
                let actuals = it.schema_actuals(term, locals)?;
                it.reference(at, name, &actuals, locals)
            }
            Shape::Let(definitions, body) => {
                it.with_definitions(definitions, locals).and_then(|inner| it.pred(body, &inner))
            }
            Shape::Hidden(schema, names) => {
                it.hiding(&[schema], locals, |name| names.contains(name))
            }
            Shape::Renamed(schema, pairs) => {
                let signature = it.signature(schema, locals)?;
                let mut inner = locals.clone();
                for (new, old) in pairs {
                    inner.insert(
                        old.clone(),
                        it.component(
                            at,
                            new,
                            signature.get(old).unwrap_or(&Type::Unknown),
                            locals,
                        )?,
                    );
                }
                it.pred(schema, &inner)
            }
            Shape::Binder(sign, text, None) if sign == "[" => {
                let mut outer = locals.clone();
                it.declared(text, locals)?.keys().for_each(|name| _ = outer.remove(name));
                it.text(text, &outer, locals)
            }
            Shape::Binder(sign, text, Some(body)) if QUANTIFIERS.contains(&&**sign) => {
                it.quantified(sign, text, body, locals)
            }
            Shape::Operator(sign, operands) => match (sign.as_str(), &operands[..]) {
                (r"\lnot", [inner]) => it.pred(inner, locals).map(not),
                (r"\pre", [schema]) => {
                    it.hiding(&[schema], locals, |name| name.ends_with(['\'', '!']))
                }
                (r"\semi" | r"\pipe", [left, right]) => it.composed(sign, [left, right], locals),
                (r"\project", [left, right]) => it.signature(right, locals).and_then(|kept| {
                    it.hiding(&[left, right], locals, |name| !kept.contains_key(name))
                }),
                (r"\land" | r"\lor" | r"\implies" | r"\iff", [left, right]) => {
                    let (left, right) = (it.pred(left, locals)?, it.pred(right, locals)?);
                    Ok(match sign.as_str() {
                        r"\land" => Pred::all([left, right]),
                        r"\lor" => Pred::Any([left, right].into()),
                        r"\implies" => Pred::Any(
                            [not(it.repeated(at, &left)?), Pred::all([left, right])].into(),
                        ),
                        _ => Pred::Equivalent(Arc::new([left, right])),
                    })
                }
                _ => it.relation(at, sign, operands, locals),
            },
            _ => Err(it.refuse(at, "expected a predicate, not an expression")),
        })
    }

    fn quantified(
        &mut self,
        sign: &str,
        text: &Text,
        body: &Term,
        locals: &Locals,
    ) -> Result<Pred> {
        let signature = self.declared(text, locals)?;
        let (unknowns, inner) = self.declare(&signature, locals);
        let range = self.text(text, locals, &inner)?;
        let claim = self.pred(body, &inner)?;
        Ok(match sign {
            r"\forall" => not(exists(unknowns, Pred::all([range, not(claim)]))),
            r"\exists" => exists(unknowns, Pred::all([range, claim])),
            _ => {
                let tuple = super::tuples::tuple(unknowns.iter().map(|it| Expr::Name(it.slot)));
                let all =
                    Expr::described(Search::new(unknowns, [(None, range), (None, claim)]), tuple);
                Test::Equal.of(crate::formal::logic::Unary::Size.of(all), Expr::int(1))
            }
        })
    }
}
