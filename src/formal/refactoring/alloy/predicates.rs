//! Predicates in Alloy, which is of first order: a quantified set must come from an equation.

use super::expressions::projected;
use super::shapes::{columns, common, member, repeated, sides};
use super::{Result, Writer, joined, unsupported};
use crate::formal::logic::{Binary, Bounds, Expr, Pred, Slot, Test, Unary};
use crate::formal::refactoring::claims::Stage;
use crate::formal::zed::Type;

/// Expressions without the `open` names, one of which `slot` equals wherever `pred` holds.
fn definitions(pred: &Pred, slot: Slot, open: &[Slot]) -> Option<Vec<Expr>> {
    match pred {
        Pred::All(parts) => {
            parts.iter().filter_map(|it| definitions(it, slot, open)).min_by_key(Vec::len)
        }
        Pred::Any(ways) => ways
            .iter()
            .map(|it| definitions(it, slot, open))
            .collect::<Option<Vec<_>>>()
            .map(|it| it.concat()),
        Pred::Exists(search) => {
            let open = Vec::from_iter(
                search.unknowns().iter().map(|it| it.slot).chain(open.iter().copied()),
            );
            definitions(&Pred::all(search.conditions().cloned()), slot, &open)
        }
        Pred::Test(Test::Equal, sides) => {
            let defines = |&side: &usize| {
                matches!(sides[side], Expr::Name(it) if it == slot)
                    && !sides[1 - side].slots().iter().any(|it| open.contains(it))
            };
            (0..2).find(defines).map(|side| vec![sides[1 - side].clone()])
        }
        _ => None,
    }
}

fn is_sequence(pred: &Pred, slot: Slot) -> bool {
    fn has_sequences(set: &Expr) -> bool {
        matches!(set, Expr::Unary(Unary::Sequences, _))
            || matches!(set, Expr::Binary(Binary::Intersection | Binary::Difference, parts) if has_sequences(&parts[0]))
    }
    match pred {
        Pred::All(parts) => parts.iter().any(|it| is_sequence(it, slot)),
        Pred::Test(Test::Member, sides) => {
            matches!(sides[0], Expr::Name(it) if it == slot) && has_sequences(&sides[1])
        }
        _ => false,
    }
}

impl Writer<'_> {
    pub(super) fn pred(&mut self, pred: &Pred) -> Result<String> {
        let mut all = |parts: &[Pred], connective| {
            parts
                .iter()
                .map(|it| self.pred(it))
                .collect::<Result<_>>()
                .map(|it| joined(it, connective))
        };
        match pred {
            Pred::All(parts) => all(parts, "and"),
            Pred::Any(parts) => all(parts, "or"),
            Pred::Implies(sides) => all(&sides[..], "implies"),
            Pred::Equivalent(sides) => all(&sides[..], "iff"),
            Pred::Not(inner) => Ok(format!("(not {})", self.pred(inner)?)),
            Pred::Finite(_) => unsupported("infinite sets"),
            Pred::Test(test, sides) => {
                let (text, defined) = self.guarded(|it| it.relation(*test, sides))?;
                Ok(joined([defined, vec![text]].concat(), "and"))
            }
            Pred::Exists(search) => {
                let condition = Pred::all(search.conditions().cloned());
                let body = self.pred(&condition)?;
                self.exists(
                    &Vec::from_iter(search.unknowns().iter().map(|it| it.slot)),
                    &condition,
                    &body,
                )
            }
        }
    }

    fn relation(&mut self, test: Test, [left, right]: &[Expr; 2]) -> Result<String> {
        let other =
            if test == Test::Member { member(&self.shape(right)) } else { self.shape(right) };
        let kind = common([self.shape(left), other]);
        let text = self.expr(left, &kind)?;
        let sign = match test {
            Test::Member if matches!(kind, Type::Set(_)) => {
                return self.has_set(right, &text, &kind);
            }
            Test::Member => return Ok(format!("({text} in {})", self.expr(right, &kind.set())?)),
            Test::Subset => "in",
            Test::Equal => "=",
            Test::Less => "<",
            Test::AtMost => "<=",
        };
        Ok(format!("({text} {sign} {})", self.expr(right, &kind)?))
    }

    /// Whether a set of sets has `value`, whose type is `kind`.
    fn has_set(&mut self, sets: &Expr, value: &str, kind: &Type) -> Result<String> {
        Ok(match sets {
            Expr::Unary(Unary::Subsets, of) => format!("({value} in {})", self.expr(of, kind)?),
            Expr::Unary(Unary::NonemptySubsets, of) => {
                format!("(some {value} and {value} in {})", self.expr(of, kind)?)
            }
            Expr::Unary(Unary::Sequences, of) => {
                let place = self.fresh("i", false);
                let items = self.plain(of)?;
                let places = projected(value, &sides(kind), true)?;
                format!(
                    "({value} in Int -> lone {items} and all {place}: {places} | {place} = 1 or ({place} > 1 and minus[{place}, 1] in {places}))"
                )
            }
            Expr::Binary(Binary::Relations(space), ends) => {
                let count = |is_single, is_whole| {
                    [["set", "some"], ["lone", "one"]][usize::from(is_single)]
                        [usize::from(is_whole)]
                };
                let left = count(space.is_injective, space.is_surjective);
                let right = count(space.is_functional, space.is_total);
                format!(
                    "({value} in {} {left} -> {right} {})",
                    self.plain(&ends[0])?,
                    self.plain(&ends[1])?
                )
            }
            Expr::Binary(
                operator @ (Binary::Union | Binary::Intersection | Binary::Difference),
                parts,
            ) => {
                let connective = match operator {
                    Binary::Union => "or",
                    Binary::Intersection => "and",
                    _ => "and not",
                };
                format!(
                    "({} {connective} {})",
                    self.has_set(&parts[0], value, kind)?,
                    self.has_set(&parts[1], value, kind)?
                )
            }
            Expr::Listed(members) => joined(
                members
                    .iter()
                    .map(|it| Ok(format!("{value} = {}", self.expr(it, kind)?)))
                    .collect::<Result<_>>()?,
                "or",
            ),
            _ => return unsupported("sets inside sets or tuples"),
        })
    }

    /// That `body`, which implies `condition`, holds for some values of the `open` names.
    pub(super) fn exists(&mut self, open: &[Slot], condition: &Pred, body: &str) -> Result<String> {
        let is_set = |slot| matches!(self.world.kind(slot), Type::Set(_));
        let defined =
            open.iter().find_map(|&slot| Some((slot, definitions(condition, slot, open)?)));
        let chosen = open.iter().min_by_key(|&&slot| is_set(slot)).map(|&slot| (slot, Vec::new()));
        let Some((slot, values)) = defined.or(chosen) else { return Ok(body.to_owned()) };
        let name = self.slot(slot);
        let kind = self.shape(&Expr::Name(slot));
        let is_set = is_set(slot);
        let rest = self.exists(
            &Vec::from_iter(open.iter().copied().filter(|&it| it != slot)),
            condition,
            body,
        )?;
        let mut ways = Vec::new();
        for value in &values {
            let (text, defined) = self.guarded(|it| it.expr(value, &kind))?;
            let way =
                joined([defined, vec![format!("(let {name} = {text} | {rest})")]].concat(), "and");
            ways.extend(Some(self.counted(way)?).filter(|way| !ways.contains(way)));
        }
        let signatures = self.signatures_of(&kind)?;
        Ok(if !ways.is_empty() {
            joined(ways, "or")
        } else if is_set || signatures.len() == 1 {
            self.is_higher_order |= is_set;
            format!("(some {} | {rest})", self.declaration(slot)?)
        } else {
            let parts = Vec::from_iter(signatures.iter().map(|_| self.fresh(&name, false)));
            let declarations = Vec::from_iter(
                parts
                    .iter()
                    .zip(signatures)
                    .map(|(part, signature)| format!("{part}: {signature}")),
            );
            format!(
                "(some {} | let {name} = {} | {rest})",
                declarations.join(", "),
                parts.join(" -> ")
            )
        })
    }

    /// Keeps the variables that no equation gives away from where Alloy's integers wrap around.
    pub(super) fn within_scope(&mut self, stage: &Stage, bounds: &Bounds) -> Result<Vec<String>> {
        let mut open = Vec::from_iter(stage.unknowns.iter().map(|it| it.slot));
        let condition = stage.pred();
        let mut premises = Vec::new();
        let low = bounds.integers[0];
        let high = bounds.integers[bounds.integers.len() - 1];
        while !open.is_empty() {
            let defined =
                open.iter().position(|&slot| definitions(&condition, slot, &open).is_some());
            let slot = open.remove(
                defined
                    .or(open
                        .iter()
                        .position(|&slot| definitions(&condition, slot, &[slot]).is_none()))
                    .unwrap_or(0),
            );
            let name = self.slot(slot);
            let kind = self.shape(&Expr::Name(slot));
            let columns = columns(&kind)?;
            premises.extend(matches!(kind, Type::Tuple(_)).then(|| format!("one {name}")));
            if defined.is_none() && columns.contains(&&Type::Int) {
                let place = self.fresh("i", false);
                let mut ranges = Vec::from_iter(columns.iter().map(|&it| {
                    if *it == Type::Int {
                        Ok(format!("{{{place}: Int | {place} >= {low} and {place} <= {high}}}"))
                    } else {
                        repeated("univ", it)
                    }
                }));
                if is_sequence(&condition, slot) {
                    ranges[0] = Ok(format!(
                        "{{{place}: Int | {place} >= 1 and {place} <= {}}}",
                        bounds.length
                    ));
                }
                premises.push(format!(
                    "{name} in {}",
                    ranges.into_iter().collect::<Result<Vec<_>>>()?.join(" -> ")
                ));
            }
        }
        Ok(premises)
    }
}
