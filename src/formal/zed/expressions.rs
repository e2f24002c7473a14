//! Checking the types of expressions, while they are lowered.

use std::sync::Arc;

use super::lowering::{Lowering, MAX_DEPTH, MAX_NODES};
use super::syntax::{Declaration, Shape, Term, Text};
use super::tuples::{part, tuple};
use super::types::{Locals, Typed};
use super::{Result, Type};
use crate::base::diagnostic::{Diagnostic, DiagnosticKind, quoted};
use crate::formal::logic::{Binary, Expr, Search, Value};

const MAX_TYPE_PARTS: usize = 1000;

/// The value of an expression such as `-5` or `24 * 60`.
fn fixed_number(expr: &Expr) -> Option<i32> {
    match expr {
        Expr::Literal(Value::Int(number)) => i32::try_from(*number).ok(),
        Expr::Binary(operator, sides) => {
            let operate = match operator {
                Binary::Add => i32::checked_add,
                Binary::Subtract => i32::checked_sub,
                Binary::Multiply => i32::checked_mul,
                Binary::FloorDivide => i32::checked_div,
                _ => return None,
            };
            operate(fixed_number(&sides[0])?, fixed_number(&sides[1])?)
        }
        _ => None,
    }
}

impl<'a> Lowering<'a> {
    /// Lowers a term that must be a set, and also gives the type of its members.
    pub fn set(&mut self, term: &Term, locals: &Locals) -> Result<(Expr, Type)> {
        let Typed { expr, kind } = self.expr(term, locals)?;
        Ok((
            expr,
            kind.member().ok_or_else(|| {
                self.refuse(term.at, format!("expected a set, but this has the type {kind}"))
            })?,
        ))
    }

    pub fn with_definitions(
        &mut self,
        definitions: &[(String, Term)],
        locals: &Locals,
    ) -> Result<Locals> {
        let mut inner = locals.clone();
        definitions.iter().try_for_each(|(name, term)| {
            self.expr(term, locals).map(|it| _ = inner.insert(name.clone(), it))
        })?;
        Ok(inner)
    }

    pub fn expr(&mut self, term: &Term, locals: &Locals) -> Result<Typed> {
        let typed = self.nested(term.at, |it| it.unmeasured(term, locals))?;
        // Abbreviations share their parts, so a few lines could stand for more than can be walked.
        let mut room = MAX_NODES.saturating_sub(self.world.nodes);
        let mut type_room = MAX_TYPE_PARTS;
        if typed.kind.overflows(&mut type_room) || typed.expr.overflows(&mut room, MAX_DEPTH) {
            return Err(self.too_large(term.at));
        }
        self.world.nodes = MAX_NODES - room;
        self.world.numbers.extend(fixed_number(&typed.expr).map(i64::from));
        Ok(typed)
    }

    fn unmeasured(&mut self, term: &Term, locals: &Locals) -> Result<Typed> {
        let at = term.at;
        match &term.shape {
            Shape::Number(number) => Ok(Typed { expr: Expr::int(*number), kind: Type::Int }),
            _ if self.generic(term, locals).is_some() => {
                self.expr_like(term, &Type::Unknown, locals)
            }
            Shape::Instance(name, _) if !self.is_schema(term, locals) => Err(self
                .refuse(at, format!("{} is no generic definition of the document", quoted(name)))),
            Shape::Name(name) if !self.is_schema(term, locals) => self
                .value(name, locals)
                .or_else(|| super::toolkit::constant(name))
                .ok_or_else(|| self.undeclared(at, name, locals)),
            _ if self.is_schema(term, locals) => {
                let signature = self.signature(term, locals)?;
                let (unknowns, inner) = self.declare(&signature, locals);
                let search = Search::new(unknowns, [(None, self.pred(term, &inner)?)]);
                let binding = self.binding(term, &inner)?;
                Ok(Typed { expr: Expr::described(search, binding.expr), kind: binding.kind.set() })
            }
            Shape::Let(definitions, body) => {
                self.with_definitions(definitions, locals).and_then(|inner| self.expr(body, &inner))
            }
            Shape::Select(whole, field) => {
                let Typed { expr, kind } = self.expr(whole, locals)?;
                let fields: Vec<(String, &Type)> = match &kind {
                    Type::Tuple(parts) => {
                        (1..).map(|place: usize| place.to_string()).zip(parts.iter()).collect()
                    }
                    Type::Binding(fields) => fields.keys().cloned().zip(fields.values()).collect(),
                    _ => Vec::new(),
                };
                let place = fields.iter().position(|(name, _)| name == field);
                let place = place.ok_or_else(|| {
                    self.refuse(at, format!("the type {kind} has no component {}", quoted(field)))
                })?;
                Ok(Typed { expr: part(expr, place, fields.len()), kind: fields[place].1.clone() })
            }
            Shape::Binder(sign, text, body) if [r"\{", r"\lambda", r"\mu"].contains(&&**sign) => {
                self.comprehension(sign, text, body.as_deref(), locals)
            }
            Shape::Operator(sign, operands) => match (sign.as_str(), &operands[..]) {
                (r"\theta", [schema]) => self.binding(schema, locals),
                (r"\if", [condition, branches @ ..]) => {
                    let condition = self.pred(condition, locals)?;
                    let mut branches = self.operands(&["="], branches, locals)?;
                    let otherwise = branches.remove(1);
                    let then = branches.remove(0);
                    Ok(Typed {
                        kind: self.join(at, &then.kind, &otherwise.kind)?,
                        expr: Expr::If(Arc::new((condition, [then.expr, otherwise.expr]))),
                    })
                }
                (" ", [Term { shape: Shape::Name(name), .. }, argument])
                    if !self.is_value(name, locals) && super::toolkit::is_function(name) =>
                {
                    let argument = self.expr(argument, locals)?;
                    self.operator(
                        at,
                        &format!("\\{}", name.trim_start_matches('\\')),
                        vec![argument],
                    )
                }
                _ => self
                    .operands(&[sign], operands, locals)
                    .and_then(|all| self.operator(at, sign, all)),
            },
            _ => Err(self.refuse(at, "expected an expression, not a predicate")),
        }
    }

    fn undeclared(&self, at: usize, name: &str, locals: &Locals) -> Diagnostic {
        let like = ["?", "!", "'"]
            .map(|it| format!("{}{it}", name.trim_end_matches(['?', '!', '\''])))
            .into_iter()
            .find(|it| locals.contains_key(it));
        self.refuse(
            at,
            match like {
                _ if super::toolkit::is_function(name) => {
                    format!("{} is supported only where it is applied", quoted(name))
                }
                Some(other) => {
                    format!("{} is not declared, but {} is", quoted(name), quoted(&other))
                }
                None => format!("{} is not declared", quoted(name)),
            },
        )
        .of_kind(DiagnosticKind::UnknownName(name.to_owned()))
    }

    /// `θS'` has the type of `θS`.
    fn binding(&mut self, schema: &Term, locals: &Locals) -> Result<Typed> {
        let signature = self.signature(schema, locals)?;
        let decorations = match &schema.shape {
            Shape::Name(name) | Shape::Instance(name, _)
                if self.document.signature(name).is_none() =>
            {
                name.len() - name.trim_end_matches(['\'', '?', '!']).len()
            }
            _ => 0,
        };
        let mut fields = std::collections::BTreeMap::new();
        for (name, kind) in &signature {
            fields.insert(
                name[..name.len() - decorations].to_owned(),
                self.component(schema.at, name, kind, locals)?,
            );
        }
        let kind = Type::Binding(Arc::new(
            fields.iter().map(|(name, it)| (name.clone(), it.kind.clone())).collect(),
        ));
        Ok(Typed { expr: tuple(fields.into_values().map(|it| it.expr)), kind })
    }

    fn comprehension(
        &mut self,
        sign: &str,
        text: &Text,
        body: Option<&Term>,
        locals: &Locals,
    ) -> Result<Typed> {
        let signature = self.declared(text, locals)?;
        let (unknowns, inner) = self.declare(&signature, locals);
        let search = Search::new(unknowns, [(None, self.text(text, locals, &inner)?)]);
        let mut parts = Vec::new();
        for declaration in &text.declarations {
            match declaration {
                Declaration::Names(names, _) => {
                    parts.extend(names.iter().map(|name| inner[name].clone()))
                }
                Declaration::Included(schema) => parts.push(self.binding(schema, &inner)?),
            }
        }
        let kind = if let [only] = &parts[..] {
            only.kind.clone()
        } else {
            Type::Tuple(parts.iter().map(|it| it.kind.clone()).collect())
        };
        let characteristic = Typed { expr: tuple(parts.into_iter().map(|it| it.expr)), kind };
        let member = body.map_or(Ok(characteristic.clone()), |body| self.expr(body, &inner))?;
        if sign == r"\{" {
            return Ok(Typed {
                expr: Expr::described(search, member.expr),
                kind: member.kind.set(),
            });
        }
        let pairs = |first| Expr::described(search, Binary::Pair.of(first, member.expr));
        Ok(match sign {
            r"\lambda" => Typed {
                expr: pairs(characteristic.expr),
                kind: Type::relation(characteristic.kind, member.kind),
            },
            _ => Typed {
                expr: Binary::Apply.of(pairs(Expr::int(0)), Expr::int(0)),
                kind: member.kind,
            },
        })
    }
}
