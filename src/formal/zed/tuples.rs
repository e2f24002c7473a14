//! Tuples and bindings, which are lowered to nested pairs.

use crate::formal::logic::{Binary, Expr, Unary};

pub(super) fn tuple(parts: impl Iterator<Item = Expr>) -> Expr {
    parts.reduce(|left, right| Binary::Pair.of(left, right)).unwrap_or(Expr::int(0))
}

pub(super) fn part(tuple: Expr, place: usize, length: usize) -> Expr {
    let rest = (place + 1..length).fold(tuple, |rest, _| Unary::First.of(rest));
    if place == 0 { rest } else { Unary::Second.of(rest) }
}
