//! Expressions in Alloy, where a single value is a set of one.

use super::shapes::{columns, common, member, repeated, sides};
use super::{Named, Result, Writer, joined, unsupported};
use crate::formal::logic::{Binary, Comprehension, Expr, Pred, Slot, Unary, Value};
use crate::formal::zed::Type;

/// The left or right side of a relation whose sides have the types `kinds`.
pub(super) fn projected(relation: &str, kinds: &[Type; 2], is_left: bool) -> Result<String> {
    let dropped = columns(&kinds[usize::from(is_left)])?;
    Ok(dropped.iter().fold(relation.to_owned(), |text, _| {
        if is_left { format!("({text}.univ)") } else { format!("(univ.{text})") }
    }))
}

fn leaves(tuple: &Expr) -> Vec<&Expr> {
    if let Expr::Binary(Binary::Pair, parts) = tuple {
        parts.iter().flat_map(leaves).collect()
    } else {
        vec![tuple]
    }
}

impl Writer<'_> {
    pub(super) fn plain(&mut self, expr: &Expr) -> Result<String> {
        self.expr(expr, &Type::Unknown)
    }

    /// `wanted` gives an empty set its columns.
    pub(super) fn expr(&mut self, expr: &Expr, wanted: &Type) -> Result<String> {
        let kind = common([self.shape(expr), wanted.clone()]);
        let none = repeated("none", &kind)?;
        let union =
            |members: Vec<String>| if members.is_empty() { none } else { joined(members, "+") };
        let text = match expr {
            Expr::Literal(Value::Set(members)) => match member(&kind) {
                Type::Given(name)
                    if self
                        .world
                        .carriers
                        .iter()
                        .any(|it| it.name == name && it.elements.len() == members.len()) =>
                {
                    self.global(&name)
                }
                _ => union(
                    members
                        .iter()
                        .map(|it| self.plain(&Expr::Literal(it.clone())))
                        .collect::<Result<_>>()?,
                ),
            },
            Expr::Literal(Value::Pair(pair)) => self.plain(
                &Binary::Pair.of(Expr::Literal(pair.0.clone()), Expr::Literal(pair.1.clone())),
            )?,
            Expr::Literal(Value::Int(number)) => {
                if *number < 0 {
                    format!("({number})")
                } else {
                    number.to_string()
                }
            }
            Expr::Literal(element) => self
                .names
                .get(&Named::Element(element.clone()))
                .cloned()
                .map_or(unsupported("names for the elements of a given set"), Ok)?,
            Expr::Name(slot) => self.slot(*slot),
            Expr::Integers(None) => "Int".to_owned(),
            Expr::Integers(Some(least)) => {
                format!("{{{0}: Int | {0} >= {least}}}", self.fresh("i", false))
            }
            Expr::Listed(members) => {
                union(members.iter().map(|it| self.plain(it)).collect::<Result<_>>()?)
            }
            Expr::Truth(_) => return unsupported("truth values"),
            Expr::If(choice) => {
                let condition = self.pred(&choice.0)?;
                let mut ways = Vec::new();
                for (way, unless) in
                    choice.1.iter().zip([format!("not {condition}"), condition.clone()])
                {
                    let (text, defined) = self.guarded(|it| it.expr(way, &kind))?;
                    self.defined
                        .extend(defined.into_iter().map(|it| format!("({unless} or {it})")));
                    ways.push(text);
                }
                format!("({condition} => {} else {})", ways[0], ways[1])
            }
            Expr::Described(set) => self.comprehension(set)?,
            Expr::Unary(operator, operand) => self.unary(*operator, operand)?,
            Expr::Binary(operator, operands) => self.binary(*operator, operands, &kind)?,
        };
        self.counted(text)
    }

    /// Writes something, and also gives what must hold for that to be defined.
    pub(super) fn guarded(
        &mut self,
        write: impl FnOnce(&mut Self) -> Result<String>,
    ) -> Result<(String, Vec<String>)> {
        let outer = std::mem::take(&mut self.defined);
        let text = write(self);
        let own = std::mem::replace(&mut self.defined, outer);
        Ok((text?, own))
    }

    fn comprehension(&mut self, set: &Comprehension) -> Result<String> {
        let mut others: Vec<Slot> = set.search.unknowns().iter().map(|it| it.slot).collect();
        let mut declarations = Vec::new();
        let mut facts = Vec::new();
        for leaf in leaves(&set.member) {
            let signatures = self.signatures_of(&self.shape(leaf))?;
            if let (Expr::Name(slot), [_]) = (leaf, &signatures[..])
                && let Some(place) = others.iter().position(|it| it == slot)
            {
                declarations.push(self.declaration(others.remove(place))?);
                continue;
            }
            let names = Vec::from_iter(signatures.iter().map(|_| self.fresh("y", false)));
            let (text, defined) = self.guarded(|it| it.plain(leaf))?;
            declarations.extend(
                names
                    .iter()
                    .zip(signatures)
                    .map(|(name, signature)| format!("{name}: {signature}")),
            );
            facts.extend(defined.into_iter().chain([format!("{} = {text}", names.join(" -> "))]));
        }
        let condition = Pred::all(set.search.conditions().cloned());
        facts.insert(0, self.pred(&condition)?);
        Ok(format!(
            "{{{} | {}}}",
            declarations.join(", "),
            self.exists(&others, &condition, &joined(facts, "and"))?
        ))
    }

    fn unary(&mut self, operator: Unary, operand: &Expr) -> Result<String> {
        let kind = self.shape(operand);
        let text = self.plain(operand)?;
        Ok(match operator {
            Unary::Size => format!("(#{text})"),
            Unary::Least | Unary::Greatest => {
                self.defined.push(format!("some {text}"));
                format!("{}[{text}]", if operator == Unary::Least { "min" } else { "max" })
            }
            Unary::First | Unary::Second => {
                projected(&text, &sides(&kind.set()), operator == Unary::First)?
            }
            Unary::Domain | Unary::Range => projected(
                &self.expr(operand, &Type::relation(Type::Unknown, Type::Unknown))?,
                &sides(&kind),
                operator == Unary::Domain,
            )?,
            Unary::Inverse if columns(&kind)?.len() == 2 => format!("(~{text})"),
            Unary::Closure if columns(&kind)?.len() == 2 => format!("(^{text})"),
            _ => return unsupported("inverse or closure of a relation between tuples"),
        })
    }

    fn binary(
        &mut self,
        operator: Binary,
        [left, right]: &[Expr; 2],
        kind: &Type,
    ) -> Result<String> {
        use Binary::*;
        let [from, to] = sides(kind);
        let unknown = Type::Unknown;
        let wanted = match operator {
            Union | Intersection | Difference | Override => [kind.clone(), kind.clone()],
            Product => [from.clone().set(), to.clone().set()],
            KeepDomain | DropDomain => [from.clone().set(), kind.clone()],
            KeepRange | DropRange => [kind.clone(), to.clone().set()],
            Apply => [Type::relation(self.shape(right), kind.clone()), unknown],
            Image => [
                Type::relation(member(&self.shape(right)), member(kind)),
                sides(&self.shape(left))[0].clone().set(),
            ],
            Compose => {
                [Type::relation(from.clone(), unknown.clone()), Type::relation(unknown, to.clone())]
            }
            _ => [unknown.clone(), unknown],
        };
        let (a, b) = (self.expr(left, &wanted[0])?, self.expr(right, &wanted[1])?);
        self.multiplies |= operator == Multiply;
        self.defined
            .extend(matches!(operator, FloorDivide | FloorRemainder).then(|| format!("{b} != 0")));
        let own = sides(&common([self.shape(left), wanted[0].clone()]));
        Ok(match operator {
            Pair | Product => format!("({a} -> {b})"),
            Add => format!("plus[{a}, {b}]"),
            Subtract => format!("minus[{a}, {b}]"),
            Multiply => format!("mul[{a}, {b}]"),
            FloorDivide => format!("floor_div[{a}, {b}]"),
            FloorRemainder => format!("floor_mod[{a}, {b}]"),
            Interval => format!("{{{0}: Int | {a} <= {0} and {0} <= {b}}}", self.fresh("i", false)),
            Union => format!("({a} + {b})"),
            Intersection => format!("({a} & {b})"),
            Difference => format!("({a} - {b})"),
            Apply | Image => {
                let image = if columns(&own[0])?.len() == 1 {
                    format!("({b}.{a})")
                } else {
                    projected(
                        &format!("({a} & ({b} -> {}))", repeated("univ", &own[1])?),
                        &own,
                        false,
                    )?
                };
                self.defined.extend((operator == Apply).then(|| format!("one {image}")));
                image
            }
            KeepDomain | DropDomain => format!(
                "({b} {} ({a} -> {}))",
                if operator == KeepDomain { '&' } else { '-' },
                repeated("univ", &to)?
            ),
            KeepRange | DropRange => format!(
                "({a} {} ({} -> {b}))",
                if operator == KeepRange { '&' } else { '-' },
                repeated("univ", &from)?
            ),
            Override if columns(&from)?.len() == 1 => format!("({a} ++ {b})"),
            Override => format!(
                "(({a} - ({} -> {})) + {b})",
                projected(&b, &own, true)?,
                repeated("univ", &to)?
            ),
            Compose if columns(&own[1])?.len() == 1 => format!("({a}.{b})"),
            _ => return unsupported("composition through tuples"),
        })
    }
}
