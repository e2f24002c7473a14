//! Symbolic sets that are described rather than listed.

use batsat::Lit;

use super::Encoder;
use super::binding::{Mode, Walk};
use super::symbolic::{Cases, MAX_CASES, Symbolic};
use crate::formal::logic::sets::INFINITE;
use crate::formal::logic::{self, Binary, Comprehension, Expr, Fault, Result, Unary, Value};

pub(super) enum Space<'a> {
    Listed(Cases),
    Range([Option<Cases>; 2]),
    /// Subsets, nonempty subsets or sequences.
    Over(Unary, Box<Space<'a>>),
    Relations(logic::Space, Box<[Space<'a>; 2]>),
    /// A union, intersection, difference or product.
    Combined(Binary, Box<[Space<'a>; 2]>),
    /// A comprehension that cannot be listed.
    Described(&'a Comprehension),
}

impl Space<'_> {
    pub fn describes(expr: &Expr) -> bool {
        use Binary::{Difference, Intersection, Interval, Product, Relations, Union};
        matches!(
            expr,
            Expr::Integers(_)
                | Expr::Described(_)
                | Expr::Unary(Unary::Subsets | Unary::NonemptySubsets | Unary::Sequences, _)
                | Expr::Binary(
                    Interval | Relations(_) | Union | Intersection | Difference | Product,
                    _
                )
        )
    }
}

impl Encoder<'_> {
    pub(super) fn space<'a>(&mut self, expr: &'a Expr) -> Result<Space<'a>> {
        Ok(match expr {
            Expr::Integers(least) => {
                Space::Range([least.map(|it| [(Value::Int(it), self.circuit.yes)].into()), None])
            }
            Expr::Described(set) => match self.comprehension(set) {
                Err(Fault::Beyond(_)) => Space::Described(set),
                members => Space::Listed(members?),
            },
            Expr::Unary(operator, of) if Space::describes(expr) => {
                Space::Over(*operator, Box::new(self.space(of)?))
            }
            Expr::Binary(Binary::Interval, ends) => {
                Space::Range([Some(self.scalar(&ends[0])?), Some(self.scalar(&ends[1])?)])
            }
            Expr::Binary(operator, parts) if Space::describes(expr) => {
                let parts = Box::new([self.space(&parts[0])?, self.space(&parts[1])?]);
                if let Binary::Relations(kind) = operator {
                    Space::Relations(*kind, parts)
                } else {
                    Space::Combined(*operator, parts)
                }
            }
            _ => {
                let (Symbolic::Set(members) | Symbolic::Scalar(members)) = self.value(expr)?;
                Space::Listed(members)
            }
        })
    }

    pub(super) fn comprehension(&mut self, set: &Comprehension) -> Result<Cases> {
        let mut members = Vec::new();
        Walk::new(&set.search, Mode::List).begin(self, self.circuit.yes, &mut |it, path| {
            let (cases, is_defined) = it.guarded(|it| it.scalar(&set.member))?;
            members.extend(
                cases.iter().map(|(member, case)| {
                    (member.clone(), it.circuit.all([path, is_defined, *case]))
                }),
            );
            Ok(())
        })?;
        self.gathered(members)
    }

    pub(super) fn list(&mut self, set: &Space) -> Result<Cases> {
        if let Space::Listed(members) = set {
            return Ok(members.clone());
        }
        let (possible, is_narrowed) = self.noting_narrowing(|it| it.possible(set, MAX_CASES))?;
        if is_narrowed {
            return Err(INFINITE);
        }
        let members = possible
            .into_iter()
            .map(|member| self.has(set, &member).map(|literal| (member, literal)));
        members.collect::<Result<Vec<_>>>().and_then(|members| self.gathered(members))
    }

    pub(super) fn has(&mut self, set: &Space, member: &Value) -> Result<Lit> {
        if let Space::Listed(members) = set {
            Ok(self.literal_of(members, member))
        } else {
            self.contains(set, &self.constant(member))
        }
    }

    pub(super) fn contains_all(&mut self, set: &Space, members: &[(Value, Lit)]) -> Result<Lit> {
        let fits = members.iter().map(|(member, literal)| {
            self.has(set, member).map(|is_in| self.circuit.any([!*literal, is_in]))
        });
        fits.collect::<Result<Vec<_>>>().map(|all| self.circuit.all(all))
    }

    pub(super) fn contains(&mut self, set: &Space, value: &Symbolic) -> Result<Lit> {
        let (Symbolic::Scalar(own) | Symbolic::Set(own)) = value;
        self.circuit.spend(own.len())?;
        let mut all = Vec::new();
        match set {
            Space::Listed(members) => {
                members.iter().for_each(|(member, literal)| {
                    let is_it = if let Symbolic::Set(_) = value {
                        self.equal(value, &self.constant(member))
                    } else {
                        self.literal_of(own, member)
                    };
                    all.push(self.circuit.all([*literal, is_it]));
                });
                return Ok(self.circuit.any(all));
            }
            Space::Range([low, high]) => {
                all.extend(low.as_ref().map(|low| self.at_most(low, own, false)).transpose()?);
                all.extend(high.as_ref().map(|high| self.at_most(own, high, false)).transpose()?);
            }
            Space::Over(Unary::Sequences, of) => {
                let places = self.projected(own, true)?;
                let items = self.projected(own, false)?;
                all.extend([self.contains_all(of, &items)?, self.is_function(own, true)?]);
                for (place, literal) in places.iter().filter(|(place, _)| *place != Value::Int(1)) {
                    let before =
                        self.literal_of(&places, &Value::Int(place.int()?.saturating_sub(1)));
                    all.push(if place.int()? < 1 {
                        !*literal
                    } else {
                        self.circuit.any([!*literal, before])
                    });
                }
            }
            Space::Over(operator, of) => {
                all.push(self.contains_all(of, own)?);
                all.extend(
                    (*operator == Unary::NonemptySubsets)
                        .then(|| self.circuit.any(own.iter().map(|it| it.1))),
                );
            }
            Space::Relations(kind, sides) => {
                for (side, is_first, is_whole, is_single) in [
                    (&sides[0], true, kind.is_total, kind.is_functional),
                    (&sides[1], false, kind.is_surjective, kind.is_injective),
                ] {
                    let used = self.projected(own, is_first)?;
                    all.push(self.contains_all(side, &used)?);
                    all.extend(is_single.then(|| self.is_function(own, is_first)).transpose()?);
                    if is_whole {
                        let whole = self.list(side).map_err(|it| {
                            if it == INFINITE { logic::spaces::NO_FINITE_VALUE } else { it }
                        })?;
                        all.push(self.contains_all(&Space::Listed(used), &whole)?);
                    }
                }
            }
            Space::Combined(Binary::Product, parts) => {
                for (part, is_first) in parts.iter().zip([true, false]) {
                    all.push(
                        self.projected(own, is_first)
                            .and_then(|cases| self.contains_all(part, &cases))?,
                    );
                }
            }
            Space::Combined(operator, parts) => {
                let left = self.contains(&parts[0], value)?;
                let right = self.contains(&parts[1], value)?;
                all.push(match operator {
                    Binary::Union => self.circuit.any([left, right]),
                    _ => self
                        .circuit
                        .all([left, if *operator == Binary::Difference { !right } else { right }]),
                });
            }
            Space::Described(set) => {
                let mut walk = Walk::new(&set.search, Mode::Expand);
                walk.assign(self, &set.member, value)?;
                return self.exists(walk, |it, path| {
                    let (member, is_defined) = it.guarded(|it| it.value(&set.member))?;
                    let is_it = it.equal(&member, value);
                    Ok(it.circuit.all([path, is_defined, is_it]))
                });
            }
        }
        Ok(self.circuit.all(all))
    }

    /// Whether a relation is a function, or, unless `is_forwards`, whether its inverse is one.
    fn is_function(&mut self, pairs: &[(Value, Lit)], is_forwards: bool) -> Result<Lit> {
        let key = |(pair, literal): &(Value, Lit)| {
            pair.parts().map(|(a, b)| (if is_forwards { a } else { b }.clone(), *literal))
        };
        let mut keyed = pairs.iter().map(key).collect::<Result<Vec<_>>>()?;
        keyed.sort_by(|a, b| a.0.cmp(&b.0));
        let singles = Vec::from_iter(
            keyed
                .chunk_by(|a, b| a.0 == b.0)
                .map(|run| !self.circuit.one_and_two(run.iter().map(|it| it.1))[1]),
        );
        Ok(self.circuit.all(singles))
    }
}
