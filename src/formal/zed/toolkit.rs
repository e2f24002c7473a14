//! The mathematical toolkit: the type and meaning of each operator.

use super::lowering::Lowering;
use super::schemas::{exists, not};
use super::syntax::Term;
use super::tuples::tuple;
use super::types::{Locals, Typed};
use super::{Result, Type};
use crate::base::diagnostic::quoted;
use crate::formal::logic::{Binary, Expr, Pred, Search, Space, Test, Unary, Value};

const FUNCTIONS: &str =
    "dom ran # bigcup bigcap head tail last front rev min max squash succ first second";

pub(super) fn is_function(name: &str) -> bool {
    FUNCTIONS.split(' ').any(|it| it == name.trim_start_matches('\\'))
}

pub(super) fn constant(name: &str) -> Option<Typed> {
    let integers = |least| (Expr::Integers(least), Type::Int);
    let (expr, member) = match name {
        r"\num" => integers(None),
        r"\nat" => integers(Some(0)),
        r"\natone" => integers(Some(1)),
        r"\emptyset" => (Expr::Literal(Value::set([])), Type::Unknown),
        _ => return None,
    };
    Some(Typed { expr, kind: member.set() })
}

/// Tuples that are written out are compared part by part, so each part can be found from the other.
fn equal(left: &Expr, right: &Expr) -> Pred {
    match (left, right) {
        (Expr::Binary(Binary::Pair, ours), Expr::Binary(Binary::Pair, theirs)) => {
            Pred::all([0, 1].map(|it| equal(&ours[it], &theirs[it])))
        }
        _ => Test::Equal.of(left.clone(), right.clone()),
    }
}

fn space(sign: &str) -> Option<Binary> {
    let is = |list: &str| list.split(' ').any(|it| Some(it) == sign.strip_prefix('\\'));
    let is_total = is("fun inj surj bij");
    let is_injective = is("pinj inj bij");
    let is_surjective = is("psurj surj bij");
    is("rel pfun fun pinj inj psurj surj bij").then_some(Binary::Relations(Space {
        is_total,
        is_functional: !is("rel"),
        is_injective,
        is_surjective,
    }))
}

fn size(set: &Expr) -> Expr {
    Unary::Size.of(set.clone())
}

impl Lowering<'_> {
    /// A chain such as `a < b \leq c`.
    pub fn relation(
        &mut self,
        at: usize,
        signs: &str,
        operands: &[Term],
        locals: &Locals,
    ) -> Result<Pred> {
        let operands = self.operands(&Vec::from_iter(signs.split(' ')), operands, locals)?;
        let mut links = Vec::new();
        let mismatch = |it: &Self, sign: &str| it.mismatch(at, sign, &operands, "a predicate");
        if let (r"\disjoint", [family]) = (signs, &operands[..]) {
            return self.disjoint(family).ok_or_else(|| mismatch(self, signs));
        }
        for (sign, pair) in signs.split(' ').zip(operands.windows(2)) {
            links.push(self.link(sign, &pair[0], &pair[1]).ok_or_else(|| mismatch(self, sign))?);
        }
        if links.is_empty() { Err(mismatch(self, signs)) } else { Ok(Pred::all(links)) }
    }

    fn mismatch(
        &self,
        at: usize,
        sign: &str,
        operands: &[Typed],
        wanted: &str,
    ) -> crate::base::diagnostic::Diagnostic {
        let types = Vec::from_iter(operands.iter().map(|it| it.kind.to_string())).join(" and ");
        self.refuse(at, match sign {
            " " | "" => format!("an application to {types} does not give {wanted}; is a line break or an operator missing?"),
            _ => format!("{} does not give {wanted} from {types}", quoted(sign)),
        })
    }

    fn link(&mut self, sign: &str, left: &Typed, right: &Typed) -> Option<Pred> {
        let a = left.expr.clone();
        let b = right.expr.clone();
        let common = left.kind.joined(&right.kind);
        let proper = |a: Expr, b: Expr| {
            Pred::all([Test::Subset.of(a.clone(), b.clone()), not(Test::Subset.of(b, a))])
        };
        Some(match (sign, common) {
            ("=", Some(_)) => equal(&a, &b),
            (r"\neq", Some(_)) => not(equal(&a, &b)),
            ("<", Some(Type::Int)) => Test::Less.of(a, b),
            (">", Some(Type::Int)) => Test::Less.of(b, a),
            (r"\leq", Some(Type::Int)) => Test::AtMost.of(a, b),
            (r"\geq", Some(Type::Int)) => Test::AtMost.of(b, a),
            (r"\subseteq" | r"\prefix", Some(Type::Set(_))) => Test::Subset.of(a, b),
            (r"\supseteq", Some(Type::Set(_))) => Test::Subset.of(b, a),
            (r"\subset", Some(Type::Set(_))) => proper(a, b),
            (r"\supset", Some(Type::Set(_))) => proper(b, a),
            (r"\suffix", Some(Type::Set(_))) => {
                Test::Subset.of(self.unary(r"\rev", left)?.0, self.unary(r"\rev", right)?.0)
            }
            (r"\in", _) => {
                left.kind.joined(&right.kind.member()?).map(|_| Test::Member.of(a, b))?
            }
            (r"\notin", _) => not(self.link(r"\in", left, right)?),
            (r"\partition", _) => {
                left.kind.sides()?[1].joined(&right.kind)?;
                let whole = match written_members(&a) {
                    Some(sets) => Binary::Union.of_all(&sets),
                    None => Unary::UnionOfAll.of(Unary::Range.of(a)),
                };
                Pred::all([self.disjoint(left)?, Test::Equal.of(b, whole)])
            }
            _ => return None,
        })
    }

    fn disjoint(&mut self, family: &Typed) -> Option<Pred> {
        let [index, set] = family.kind.sides().filter(|sides| sides[1].member().is_some())?;
        let apart = |a: Expr, b: Expr| {
            Test::Equal.of(Binary::Intersection.of(a, b), Expr::Literal(Value::set([])))
        };
        if let Some(sets) = written_members(&family.expr) {
            return Some(Pred::all(
                (1..sets.len())
                    .map(|it| apart(sets[it].clone(), Binary::Union.of_all(&sets[..it]))),
            ));
        }
        let unknowns = [&index, &set, &index, &set].map(|kind| self.world.unknown("i", kind));
        let [i, a, j, b] = unknowns.each_ref().map(|it| Expr::Name(it.slot));
        let has = |i: &Expr, a: &Expr| {
            Test::Member.of(Binary::Pair.of(i.clone(), a.clone()), family.expr.clone())
        };
        Some(not(exists(
            unknowns.into(),
            Pred::all([has(&i, &a), has(&j, &b), not(Test::Equal.of(i, j)), not(apart(a, b))]),
        )))
    }

    pub fn operator(&mut self, at: usize, sign: &str, operands: Vec<Typed>) -> Result<Typed> {
        let exprs = operands.iter().map(|it| it.expr.clone());
        let kinds = operands.iter().map(|it| it.kind.clone());
        let common = || kinds.clone().try_fold(Type::Unknown, |all, kind| all.joined(&kind));
        let result = match (sign, &operands[..]) {
            ("()", [_, _, ..]) | (r"\mapsto", _) => {
                Some((tuple(exprs), Type::Tuple(kinds.collect())))
            }
            ("{}", _) => common().map(|kind| (Expr::Listed(exprs.collect()), kind.set())),
            ("<>", _) => common().map(|kind| {
                (
                    Expr::Listed(
                        (1..)
                            .map(Expr::int)
                            .zip(exprs)
                            .map(|(at, it)| Binary::Pair.of(at, it))
                            .collect(),
                    ),
                    kind.sequence(),
                )
            }),
            (r"\cross", _) => exprs.reduce(|left, right| Binary::Product.of(left, right)).zip(
                kinds.map(|it| it.member()).collect::<Option<_>>().map(|it| Type::Tuple(it).set()),
            ),
            (_, [only]) => self.unary(sign, only),
            (_, [left, right]) => self.binary(sign, left, right),
            _ => None,
        };
        result
            .map(|(expr, kind)| Typed { expr, kind })
            .ok_or_else(|| self.mismatch(at, sign, &operands, "an expression"))
    }

    /// The pairs `place ↦ x`, for each `i ↦ x` of a relation from integers that `is_kept`.
    fn moved(
        &mut self,
        pairs: &Expr,
        item: &Type,
        is_kept: impl FnOnce(Expr) -> Pred,
        place: impl FnOnce(Expr) -> Expr,
    ) -> Expr {
        let unknowns = [self.world.unknown("i", &Type::Int), self.world.unknown("x", item)];
        let [index, item] = unknowns.each_ref().map(|it| Expr::Name(it.slot));
        let is_member =
            Test::Member.of(Binary::Pair.of(index.clone(), item.clone()), pairs.clone());
        Expr::described(
            Search::new(unknowns.into(), [(None, is_member), (None, is_kept(index.clone()))]),
            Binary::Pair.of(place(index), item),
        )
    }

    fn unary(&mut self, sign: &str, Typed { expr, kind }: &Typed) -> Option<(Expr, Type)> {
        let it = expr.clone();
        let empty = || Expr::Listed([Expr::Literal(Value::set([]))].into());
        let member = kind.member();
        let sides = kind.sides();
        let item = sides.clone().and_then(|[index, item]| index.joined(&Type::Int).map(|_| item));
        self.world.has_sequences |= sign.contains("seq");
        let all = |_| Pred::all([]);
        let minus = |a, b| Binary::Subtract.of(a, b);
        Some(match (sign, kind) {
            ("-", Type::Int) => (minus(Expr::int(0), it), Type::Int),
            (r"\succ", Type::Int) => (Binary::Add.of(it, Expr::int(1)), Type::Int),
            (r"\first", Type::Tuple(parts)) if parts.len() == 2 => {
                (Unary::First.of(it), parts[0].clone())
            }
            (r"\second", Type::Tuple(parts)) if parts.len() == 2 => {
                (Unary::Second.of(it), parts[1].clone())
            }
            (r"\power" | r"\finset", _) => (Unary::Subsets.of(it), member?.set().set()),
            (r"\power_1" | r"\finset_1", _) => (Unary::NonemptySubsets.of(it), member?.set().set()),
            (r"\seq", _) => (Unary::Sequences.of(it), member?.sequence().set()),
            (r"\seq_1", _) => {
                (Binary::Difference.of(Unary::Sequences.of(it), empty()), member?.sequence().set())
            }
            (r"\iseq", _) => (
                Binary::Intersection.of(
                    Unary::Sequences.of(it.clone()),
                    space(r"\pinj")?.of(Expr::Integers(Some(1)), it),
                ),
                member?.sequence().set(),
            ),
            (r"\#", _) => (size(expr), member.map(|_| Type::Int)?),
            (r"\min", _) => (Unary::Least.of(it), member?.joined(&Type::Int)?),
            (r"\max", _) => (Unary::Greatest.of(it), member?.joined(&Type::Int)?),
            (r"\bigcup", _) => (Unary::UnionOfAll.of(it), member?.member()?.set()),
            (r"\bigcap", _) => (Unary::IntersectionOfAll.of(it), member?.member()?.set()),
            (r"\dom", _) => (Unary::Domain.of(it), sides?[0].clone().set()),
            (r"\ran", _) => (Unary::Range.of(it), sides?[1].clone().set()),
            (r"\inv", _) => {
                (Unary::Inverse.of(it), sides.map(|[from, to]| Type::relation(to, from))?)
            }
            (r"\plus", _) => (
                Unary::Closure.of(it),
                sides.and_then(|[from, to]| from.joined(&to)).map(|_| kind.clone())?,
            ),
            (r"\star", _) => {
                let kind = sides.and_then(|[from, to]| from.joined(&to))?;
                let (identity, kind) = self
                    .unary(r"\id", &Typed { expr: self.world.domain(&kind), kind: kind.set() })?;
                (Binary::Union.of(Unary::Closure.of(it), identity), kind)
            }
            (r"\id", _) => {
                let unknown = self.world.unknown("x", member.as_ref()?);
                let name = Expr::Name(unknown.slot);
                let search =
                    Search::new(vec![unknown], [(None, Test::Member.of(name.clone(), it))]);
                (
                    Expr::described(search, Binary::Pair.of(name.clone(), name)),
                    Type::relation(member.clone()?, member?),
                )
            }
            (r"\head", _) => (Binary::Apply.of(it, Expr::int(1)), item?),
            (r"\last", _) => (Binary::Apply.of(it, size(expr)), item?),
            (r"\front", _) => {
                (Binary::DropDomain.of(Expr::Listed([size(expr)].into()), it), item?.sequence())
            }
            (r"\tail", _) => (
                self.moved(
                    expr,
                    item.as_ref()?,
                    |i| Test::Less.of(Expr::int(1), i),
                    |i| minus(i, Expr::int(1)),
                ),
                kind.clone(),
            ),
            (r"\rev", _) => (
                self.moved(expr, item.as_ref()?, all, |i| {
                    minus(Binary::Add.of(size(expr), Expr::int(1)), i)
                }),
                kind.clone(),
            ),
            (r"\squash", _) => {
                let rank =
                    |i| size(&Binary::KeepDomain.of(Binary::Interval.of(Expr::int(1), i), it));
                (self.moved(expr, item.as_ref()?, all, rank), kind.clone())
            }
            _ => return None,
        })
    }

    fn binary(&mut self, sign: &str, left: &Typed, right: &Typed) -> Option<(Expr, Type)> {
        use Binary::*;
        let a = left.expr.clone();
        let b = right.expr.clone();
        let common = left.kind.joined(&right.kind);
        let [ours, theirs] = [left, right].map(|it| it.kind.sides());
        let [our_member, their_member] = [left, right].map(|it| it.kind.member());
        let (operator, kind) = match (sign, common) {
            ("+", Some(Type::Int)) => (Add, Type::Int),
            ("-", Some(Type::Int)) => (Subtract, Type::Int),
            ("*", Some(Type::Int)) => (Multiply, Type::Int),
            (r"\div", Some(Type::Int)) => (FloorDivide, Type::Int),
            (r"\mod", Some(Type::Int)) => (FloorRemainder, Type::Int),
            (r"\upto", Some(Type::Int)) => (Interval, Type::Int.set()),
            (r"\cup", Some(kind @ Type::Set(_))) => (Union, kind),
            (r"\cap", Some(kind @ Type::Set(_))) => (Intersection, kind),
            (r"\setminus", Some(kind @ Type::Set(_))) => (Difference, kind),
            (r"\oplus", Some(kind)) => (Override, kind.sides().map(|_| kind)?),
            (r"\cat", Some(kind)) => {
                let [_, item] = kind.joined(&Type::Unknown.sequence())?.sides()?;
                let shifted = self.moved(&b, &item, |_| Pred::all([]), |i| Add.of(i, size(&a)));
                return Some((Union.of(a, shifted), kind));
            }
            (" ", _) => (Apply, ours.and_then(|[from, to]| from.joined(&right.kind).map(|_| to))?),
            (r"\limg", _) => {
                (Image, ours.and_then(|[from, to]| from.joined(&their_member?).map(|_| to.set()))?)
            }
            (r"\dres" | r"\ndres", _) => (
                if sign == r"\dres" { KeepDomain } else { DropDomain },
                right.kind.joined(&Type::relation(our_member?, Type::Unknown))?,
            ),
            (r"\rres" | r"\nrres", _) => (
                if sign == r"\rres" { KeepRange } else { DropRange },
                left.kind.joined(&Type::relation(Type::Unknown, their_member?))?,
            ),
            (r"\comp", _) => (
                Compose,
                ours.zip(theirs).and_then(|([from, a], [b, to])| {
                    a.joined(&b).map(|_| Type::relation(from, to))
                })?,
            ),
            (r"\circ", _) => return self.binary(r"\comp", right, left),
            (r"\filter" | r"\extract", _) => {
                let (expr, kind) =
                    self.binary(if sign == r"\filter" { r"\rres" } else { r"\dres" }, left, right)?;
                return self.unary(r"\squash", &Typed { expr, kind });
            }
            _ => (space(sign)?, Type::relation(our_member?, their_member?).set()),
        };
        Some((operator.of(a, b), kind))
    }
}

/// The members of a sequence that is written out.
fn written_members(sequence: &Expr) -> Option<Vec<Expr>> {
    let Expr::Listed(pairs) = sequence else { return None };
    let member = |(pair, place): (&Expr, i64)| match pair {
        Expr::Binary(Binary::Pair, parts) if matches!(parts[0], Expr::Literal(Value::Int(it)) if it == place) => {
            Some(parts[1].clone())
        }
        _ => None,
    };
    pairs.iter().zip(1..).map(member).collect()
}
