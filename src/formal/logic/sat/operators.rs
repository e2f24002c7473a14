//! The symbolic value of an expression.

use batsat::Lit;

use super::Encoder;
use super::binding::{Mode, Walk};
use super::spaces::Space;
use super::symbolic::{Cases, MAX_CASES, Symbolic, TOO_MANY};
use crate::formal::logic::evaluate::arithmetic;
use crate::formal::logic::{Binary, Expr, Fault, ILL_TYPED, Result, Unary, Value};

impl Encoder<'_> {
    pub(super) fn scalar(&mut self, expr: &Expr) -> Result<Cases> {
        self.value(expr).and_then(|value| self.cases(&value))
    }

    pub(super) fn members(&mut self, expr: &Expr) -> Result<Cases> {
        self.space(expr).and_then(|set| self.list(&set))
    }

    pub(super) fn value(&mut self, expr: &Expr) -> Result<Symbolic> {
        self.circuit.spend(1)?;
        match expr {
            Expr::Literal(value) => Ok(self.constant(value)),
            Expr::Name(slot) => self.values.get(slot).cloned().ok_or(ILL_TYPED),
            Expr::Listed(members) => {
                let members =
                    members.iter().map(|it| self.scalar(it)).collect::<Result<Vec<_>>>()?;
                self.gathered(members.concat()).map(Symbolic::Set)
            }
            Expr::Truth(pred) => self
                .holds(pred)
                .and_then(|it| self.one_of([(Value::Bool(true), it), (Value::Bool(false), !it)])),
            Expr::If(choice) => {
                let condition = self.holds(&choice.0)?;
                let mut cases = Vec::new();
                let mut is_set = false;
                for (way, taken) in choice.1.iter().zip([condition, !condition]) {
                    let (value, is_defined) = self.guarded(|it| it.value(way))?;
                    let (Symbolic::Scalar(own) | Symbolic::Set(own)) = &value;
                    cases.extend(own.iter().map(|(value, literal)| {
                        (value.clone(), self.circuit.all([*literal, taken]))
                    }));
                    self.defined.push(self.circuit.any([!taken, is_defined]));
                    is_set |= matches!(value, Symbolic::Set(_));
                }
                self.gathered(cases).map(if is_set { Symbolic::Set } else { Symbolic::Scalar })
            }
            _ if Space::describes(expr) => self.members(expr).map(Symbolic::Set),
            Expr::Unary(operator, operand) => self.unary(*operator, operand),
            Expr::Binary(operator, operands) => self.binary(*operator, operands),
            Expr::Integers(_) | Expr::Described(_) => Err(ILL_TYPED),
        }
    }

    /// `combine` gives no value for a pair of cases that has none.
    pub(super) fn paired(
        &mut self,
        left: &[(Value, Lit)],
        right: &[(Value, Lit)],
        combine: impl Fn(&Value, &Value) -> Result<Option<Value>>,
    ) -> Result<Vec<(Value, Lit)>> {
        let mut cases = Vec::new();
        for (ours, first) in left {
            self.circuit.spend(right.len())?;
            for (theirs, second) in right {
                cases.extend(
                    combine(ours, theirs)?
                        .map(|value| (value, self.circuit.all([*first, *second]))),
                );
            }
            (cases.len() <= 50 * MAX_CASES).then_some(()).ok_or(TOO_MANY)?;
        }
        Ok(cases)
    }

    /// It is undefined where none of the cases holds.
    fn partial(&mut self, cases: Vec<(Value, Lit)>) -> Result<Symbolic> {
        self.defined.push(self.circuit.any(cases.iter().map(|it| it.1)));
        self.one_of(cases)
    }

    pub(super) fn projected(&mut self, pairs: &[(Value, Lit)], is_first: bool) -> Result<Cases> {
        let part = |(pair, literal): &(Value, Lit)| {
            pair.parts().map(|(a, b)| (if is_first { a } else { b }.clone(), *literal))
        };
        self.gathered(pairs.iter().map(part).collect::<Result<Vec<_>>>()?)
    }

    fn unary(&mut self, operator: Unary, operand: &Expr) -> Result<Symbolic> {
        if let Unary::First | Unary::Second = operator {
            let parts = self
                .scalar(operand)
                .and_then(|pairs| self.projected(&pairs, operator == Unary::First))?;
            return self.one_of(parts.iter().cloned());
        }
        let mut members = self.members(operand)?.to_vec();
        let yes = self.circuit.yes;
        let set = match operator {
            Unary::Size => {
                // Whether at least so many are members.
                let mut counts = vec![yes];
                for (_, member) in &members {
                    self.circuit.spend(counts.len())?;
                    counts.push(!yes);
                    for count in (1..counts.len()).rev() {
                        let reached = self.circuit.all([counts[count - 1], *member]);
                        counts[count] = self.circuit.any([counts[count], reached]);
                    }
                }
                counts.push(!yes);
                let sizes = Vec::from_iter(
                    (0..)
                        .zip(counts.windows(2))
                        .map(|(size, it)| (Value::Int(size), self.circuit.all([it[0], !it[1]]))),
                );
                return self.one_of(sizes);
            }
            Unary::Least | Unary::Greatest => {
                members.sort_by(|a, b| {
                    if operator == Unary::Least { a.0.cmp(&b.0) } else { b.0.cmp(&a.0) }
                });
                let mut is_first = yes;
                for (_, member) in &mut members {
                    (*member, is_first) = (
                        self.circuit.all([is_first, *member]),
                        self.circuit.all([is_first, !*member]),
                    );
                }
                return self.partial(members);
            }
            Unary::Domain | Unary::Range => self.projected(&members, operator == Unary::Domain)?,
            Unary::Inverse => {
                let turned = members.iter().map(|(pair, it)| {
                    pair.parts().map(|(a, b)| (Value::pair(b.clone(), a.clone()), *it))
                });
                self.gathered(turned.collect::<Result<Vec<_>>>()?)?
            }
            Unary::Closure => {
                let mut closure = Cases::from(members);
                for (middle, _) in self.projected(&closure, true)?.iter() {
                    let through = |is_first| {
                        Vec::from_iter(
                            closure
                                .iter()
                                .filter(|(pair, _)| {
                                    pair.parts().is_ok_and(|(a, b)| {
                                        *middle == *if is_first { a } else { b }
                                    })
                                })
                                .cloned(),
                        )
                    };
                    let longer = self.paired(&through(false), &through(true), composed)?;
                    closure = self.gathered(closure.iter().cloned().chain(longer))?;
                }
                closure
            }
            _ => {
                let each = members.iter().flat_map(|(set, it)| {
                    set.members()
                        .into_iter()
                        .flat_map(|all| all.iter())
                        .map(|member| (member.clone(), *it))
                });
                let mut union = self.gathered(each)?.to_vec();
                if operator == Unary::IntersectionOfAll {
                    self.defined.push(self.circuit.any(members.iter().map(|it| it.1)));
                    for (member, literal) in &mut union {
                        let lacking = members
                            .iter()
                            .filter(|(set, _)| set.members().is_ok_and(|it| !it.contains(member)));
                        *literal = self.circuit.all(lacking.map(|it| !it.1));
                    }
                }
                self.gathered(union)?
            }
        };
        Ok(Symbolic::Set(set))
    }

    fn binary(&mut self, operator: Binary, [left, right]: &[Expr; 2]) -> Result<Symbolic> {
        use Binary::*;
        let pairs = match operator {
            Pair | Add | Subtract | Multiply | Divide | Remainder | Power | FloorDivide
            | FloorRemainder => {
                let (left, right) = (self.scalar(left)?, self.scalar(right)?);
                let cases = self.paired(&left, &right, |a, b| match operator {
                    Pair => Ok(Some(Value::pair(a.clone(), b.clone()))),
                    _ => arithmetic(operator, a.int()?, b.int()?).map(Some).or_else(|it| {
                        if let Fault::Undefined(_) = it { Ok(None) } else { Err(it) }
                    }),
                })?;
                return if matches!(operator, Pair | Add | Subtract | Multiply) {
                    self.one_of(cases)
                } else {
                    self.partial(cases)
                };
            }
            Apply => {
                let function = self.space(left)?;
                let argument = self.scalar(right)?;
                let images = self.images(&function, &argument)?;
                let [one, two] = self.circuit.one_and_two(images.iter().map(|it| it.1));
                self.defined.extend([one, !two]);
                return self.one_of(images.iter().cloned());
            }
            Image => match self.space(left)? {
                function @ Space::Described(_) => {
                    return self
                        .members(right)
                        .and_then(|it| self.images(&function, &it))
                        .map(Symbolic::Set);
                }
                relation => {
                    let pairs = self
                        .list(&relation)
                        .and_then(|pairs| self.restricted(&pairs, right, KeepDomain))?;
                    return self.projected(&pairs, false).map(Symbolic::Set);
                }
            },
            KeepDomain | DropDomain => {
                self.members(right).and_then(|pairs| self.restricted(&pairs, left, operator))?
            }
            KeepRange | DropRange => {
                self.members(left).and_then(|pairs| self.restricted(&pairs, right, operator))?
            }
            Override => {
                let older = self.members(left)?;
                let newer = self.members(right)?;
                let replaced = self.projected(&newer, true)?;
                let mut pairs = newer.to_vec();
                for (pair, literal) in older.iter() {
                    pairs.push((
                        pair.clone(),
                        self.circuit.all([*literal, !self.literal_of(&replaced, pair.parts()?.0)]),
                    ));
                }
                pairs
            }
            Compose => {
                let (left, right) = (self.members(left)?, self.members(right)?);
                self.paired(&left, &right, composed)?
            }
            _ => return Err(Fault::Beyond("this operator has no encoding")),
        };
        self.gathered(pairs).map(Symbolic::Set)
    }

    fn restricted(
        &mut self,
        pairs: &[(Value, Lit)],
        to: &Expr,
        operator: Binary,
    ) -> Result<Vec<(Value, Lit)>> {
        let set = self.space(to)?;
        let mut kept = Vec::new();
        for (pair, literal) in pairs {
            let (first, second) = pair.parts()?;
            let is_in = self.has(
                &set,
                if matches!(operator, Binary::KeepDomain | Binary::DropDomain) {
                    first
                } else {
                    second
                },
            )?;
            let is_kept = if matches!(operator, Binary::KeepDomain | Binary::KeepRange) {
                is_in
            } else {
                !is_in
            };
            kept.push((pair.clone(), self.circuit.all([*literal, is_kept])));
        }
        Ok(kept)
    }

    /// The relation may be infinite.
    fn images(&mut self, relation: &Space, arguments: &[(Value, Lit)]) -> Result<Cases> {
        let mut images = Vec::new();
        if let Space::Described(set) = relation
            && let Expr::Binary(Binary::Pair, parts) = &set.member
        {
            for (argument, is_asked) in arguments {
                let mut walk = Walk::new(&set.search, Mode::List);
                let argument = self.constant(argument);
                walk.assign(self, &parts[0], &argument)?;
                walk.begin(self, *is_asked, &mut |it, path| {
                    let ((from, to), is_defined) =
                        it.guarded(|it| Ok((it.value(&parts[0])?, it.scalar(&parts[1])?)))?;
                    let fits = it.equal(&from, &argument);
                    images.extend(to.iter().map(|(image, case)| {
                        (image.clone(), it.circuit.all([path, is_defined, fits, *case]))
                    }));
                    Ok(())
                })?;
            }
        } else {
            for (pair, literal) in self.list(relation)?.iter() {
                let (from, to) = pair.parts()?;
                images.push((
                    to.clone(),
                    self.circuit.all([*literal, self.literal_of(arguments, from)]),
                ));
            }
        }
        self.gathered(images)
    }
}

fn composed(first: &Value, second: &Value) -> Result<Option<Value>> {
    let (from, middle) = first.parts()?;
    let (other, to) = second.parts()?;
    Ok((middle == other).then(|| Value::pair(from.clone(), to.clone())))
}
