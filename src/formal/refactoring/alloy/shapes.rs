//! The types of lowered expressions, as the columns of Alloy's relations. Here a tuple is always a pair.

use super::{Result, Writer, unsupported};
use crate::formal::logic::{Binary, Expr, Slot, Unary, Value};
use crate::formal::zed::Type;

fn pair(first: Type, second: Type) -> Type {
    Type::Tuple([first, second].into())
}

fn paired(kind: &Type) -> Type {
    let nested = |parts: &mut dyn Iterator<Item = &Type>| {
        parts.map(paired).reduce(pair).unwrap_or(Type::Int)
    };
    match kind {
        Type::Set(member) => paired(member).set(),
        Type::Tuple(parts) => nested(&mut parts.iter()),
        Type::Binding(fields) => nested(&mut fields.values()),
        plain => plain.clone(),
    }
}

pub(super) fn member(set: &Type) -> Type {
    set.member().unwrap_or(Type::Unknown)
}

pub(super) fn sides(relation: &Type) -> [Type; 2] {
    relation.sides().unwrap_or([Type::Unknown, Type::Unknown])
}

pub(super) fn common(kinds: impl IntoIterator<Item = Type>) -> Type {
    kinds.into_iter().fold(Type::Unknown, |all, kind| all.joined(&kind).unwrap_or(all))
}

/// The columns of a value, or of a set's members.
pub(super) fn columns(kind: &Type) -> Result<Vec<&Type>> {
    fn flat(kind: &Type) -> Result<Vec<&Type>> {
        match kind {
            Type::Set(_) => unsupported("sets inside sets or tuples"),
            Type::Tuple(parts) => Ok([flat(&parts[0])?, flat(&parts[1])?].concat()),
            atom => Ok(vec![atom]),
        }
    }
    flat(if let Type::Set(member) = kind { member } else { kind })
}

/// Such as `univ -> univ`.
pub(super) fn repeated(word: &str, kind: &Type) -> Result<String> {
    Ok(format!("({})", vec![word; columns(kind)?.len()].join(" -> ")))
}

impl Writer<'_> {
    pub(super) fn signatures_of(&mut self, kind: &Type) -> Result<Vec<String>> {
        let name = |column: &Type| {
            if let Type::Given(name) = column { self.global(name) } else { "Int".to_owned() }
        };
        Ok(columns(kind)?.into_iter().map(name).collect())
    }

    pub(super) fn declaration(&mut self, slot: Slot) -> Result<String> {
        let kind = self.shape(&Expr::Name(slot));
        let columns = self.signatures_of(&kind)?;
        let multiplicity =
            if matches!(kind, Type::Set(_)) && columns.len() == 1 { "set " } else { "" };
        Ok(format!("{}: {multiplicity}{}", self.slot(slot), columns.join(" -> ")))
    }

    fn shape_of_value(&self, value: &Value) -> Type {
        match value {
            Value::Element(set, _) => Type::Given(self.world.carriers[*set as usize].name.clone()),
            Value::Pair(parts) => {
                pair(self.shape_of_value(&parts.0), self.shape_of_value(&parts.1))
            }
            Value::Set(members) => common(members.iter().map(|it| self.shape_of_value(it))).set(),
            _ => Type::Int,
        }
    }

    pub(super) fn shape(&self, expr: &Expr) -> Type {
        match expr {
            Expr::Literal(value) => self.shape_of_value(value),
            Expr::Name(slot) => paired(self.world.kind(*slot)),
            Expr::Integers(_) => Type::Int.set(),
            Expr::Listed(members) => common(members.iter().map(|it| self.shape(it))).set(),
            Expr::Truth(_) => Type::Unknown,
            Expr::If(choice) => common(choice.1.iter().map(|it| self.shape(it))),
            Expr::Described(set) => self.shape(&set.member).set(),
            Expr::Unary(operator, operand) => unary(*operator, self.shape(operand)),
            Expr::Binary(operator, operands) => {
                binary(*operator, operands.each_ref().map(|it| self.shape(it)))
            }
        }
    }
}

fn unary(operator: Unary, operand: Type) -> Type {
    let [from, to] = sides(&if let Unary::First | Unary::Second = operator {
        operand.clone().set()
    } else {
        operand.clone()
    });
    match operator {
        Unary::Size | Unary::Least | Unary::Greatest => Type::Int,
        Unary::Subsets | Unary::NonemptySubsets => operand.set(),
        Unary::Sequences => member(&operand).sequence().set(),
        Unary::UnionOfAll | Unary::IntersectionOfAll => member(&operand),
        Unary::Domain => from.set(),
        Unary::Range => to.set(),
        Unary::First => from,
        Unary::Second => to,
        Unary::Inverse => Type::relation(to, from),
        Unary::Closure => operand,
    }
}

fn binary(operator: Binary, [left, right]: [Type; 2]) -> Type {
    use Binary::*;
    let [from, image] = sides(&left);
    let [_, to] = sides(&right);
    match operator {
        Pair => pair(left, right),
        Interval => Type::Int.set(),
        Union | Intersection | Difference | Override => common([left, right]),
        Product => Type::relation(member(&left), member(&right)),
        Relations(_) => Type::relation(member(&left), member(&right)).set(),
        Apply => image,
        Image => image.set(),
        KeepDomain | DropDomain => right,
        KeepRange | DropRange => left,
        Compose => Type::relation(from, to),
        _ => Type::Int,
    }
}
