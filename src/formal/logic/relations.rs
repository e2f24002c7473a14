//! The operators on relations, and on sets of sets.

use super::sets::Set;
use super::value::sorted;
use super::{Binary, Evaluator, Expr, Fault, Flow, Reach, Result, Space, Unary, Value};

const NO_FUNCTION: Fault = Fault::Undefined("a relation that is no function is applied");

/// An operator that needs all members of its operand.
pub(super) fn of_members(operator: Unary, members: &[Value]) -> Result<Value> {
    let mut result = Vec::new();
    for (index, member) in members.iter().enumerate() {
        match operator {
            Unary::Domain => result.push(member.parts()?.0.clone()),
            Unary::Range => result.push(member.parts()?.1.clone()),
            Unary::Inverse => {
                let (first, second) = member.parts()?;
                result.push(Value::pair(second.clone(), first.clone()));
            }
            Unary::IntersectionOfAll if index > 0 => {
                let other = member.members()?;
                result.retain(|it| other.binary_search(it).is_ok());
            }
            _ => result.extend_from_slice(member.members()?),
        }
    }
    if operator == Unary::IntersectionOfAll && members.is_empty() {
        return Err(Fault::Undefined("the intersection of no sets is taken"));
    }
    Ok(Value::set(result))
}

fn first(pair: &Value) -> Option<&Value> {
    pair.parts().ok().map(|(first, _)| first)
}

fn is_function(pairs: &[Value]) -> bool {
    pairs.is_sorted_by(|a, b| first(a) != first(b))
}

impl Evaluator<'_> {
    pub(super) fn is_in_space(
        &mut self,
        space: Space,
        sides: &[Set; 2],
        pairs: &[Value],
    ) -> Result<bool> {
        if space.is_functional && !is_function(pairs) {
            return Ok(false);
        }
        let demands = [(Unary::Domain, space.is_total), (Unary::Range, space.is_surjective)];
        for (side, (operator, must_be_whole)) in sides.iter().zip(demands) {
            let used = of_members(operator, pairs)?.members()?.clone();
            if (operator == Unary::Range && space.is_injective && used.len() < pairs.len())
                || !self.contains_all(side, &used)?
                || (must_be_whole && !self.is_subset(side, &Set::Listed(used))?)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn apply(&mut self, function: &Set, argument: &Value) -> Result<Value> {
        if let Set::Listed(pairs) = function
            && !self.is_lenient
        {
            self.budget.spend(pairs.len())?;
            is_function(pairs).then_some(()).ok_or(NO_FUNCTION)?;
        }
        match &sorted(self.images(function, argument)?)[..] {
            [] => Err(Fault::Undefined("a function is applied outside its domain")),
            [image] => Ok(image.clone()),
            _ => Err(NO_FUNCTION),
        }
    }

    pub(super) fn closure(&mut self, pairs: &[Value]) -> Result<Value> {
        let mut closure = sorted(pairs.to_vec());
        loop {
            let known = Set::Listed(closure.clone());
            let longer =
                sorted([&closure[..], &self.join(Binary::Compose, &known, &known)?].concat());
            if std::mem::replace(&mut closure, longer).len() == closure.len() {
                return Ok(Value::Set(closure));
            }
        }
    }

    /// The relation may be infinite.
    fn images(&mut self, relation: &Set, argument: &Value) -> Result<Vec<Value>> {
        let mut images = Vec::new();
        match relation {
            Set::Described(set) if matches!(set.member, Expr::Binary(Binary::Pair, _)) => {
                let Expr::Binary(_, parts) = &set.member else { return Ok(images) };
                self.each_solution(&set.search, Some((&parts[0], argument)), Reach::Exact, |it| {
                    if it.value(&parts[0])? == *argument {
                        let image = it.value(&parts[1])?;
                        it.add(&mut images, image)?;
                    }
                    Ok(Flow::Next)
                })?;
            }
            Set::Combined(Binary::Product, parts) => {
                if self.contains(&parts[0], argument)? {
                    images = self.list(&parts[1])?.to_vec();
                }
            }
            Set::Combined(Binary::Union, parts) => {
                images =
                    [self.images(&parts[0], argument)?, self.images(&parts[1], argument)?].concat();
            }
            _ => {
                let pairs = self.list(relation)?;
                let from = pairs.partition_point(|pair| first(pair) < Some(argument));
                for pair in pairs[from..].iter().take_while(|pair| first(pair) == Some(argument)) {
                    images.push(pair.parts()?.1.clone());
                }
            }
        }
        Ok(images)
    }

    /// The members of the result, in any order.
    pub(super) fn relate(
        &mut self,
        operator: Binary,
        left: &Set,
        right: &Set,
    ) -> Result<Vec<Value>> {
        match operator {
            Binary::Image => {
                let pairs = self.relate(Binary::KeepDomain, right, left)?;
                pairs.iter().map(|pair| Ok(pair.parts()?.1.clone())).collect()
            }
            Binary::KeepDomain if !matches!(right, Set::Listed(_)) && !left.is_infinite() => {
                let mut pairs = Vec::new();
                for argument in self.list(left)?.iter() {
                    for image in self.images(right, argument)? {
                        self.add(&mut pairs, Value::pair(argument.clone(), image))?;
                    }
                }
                Ok(pairs)
            }
            Binary::KeepDomain | Binary::DropDomain => {
                let pairs = self.list(right)?;
                let keeps = operator == Binary::KeepDomain;
                self.those(pairs.iter().cloned(), |it, pair| {
                    Ok(it.contains(left, pair.parts()?.0)? == keeps)
                })
            }
            Binary::KeepRange | Binary::DropRange => {
                let pairs = self.list(left)?;
                let keeps = operator == Binary::KeepRange;
                self.those(pairs.iter().cloned(), |it, pair| {
                    Ok(it.contains(right, pair.parts()?.1)? == keeps)
                })
            }
            Binary::Override => {
                let newer = self.list(right)?;
                let domain = Set::Listed(of_members(Unary::Domain, &newer)?.members()?.clone());
                Ok([&self.relate(Binary::DropDomain, &domain, left)?[..], &newer].concat())
            }
            _ => self.join(operator, left, right),
        }
    }

    /// A composition, or a direct or parallel product.
    fn join(&mut self, operator: Binary, left: &Set, right: &Set) -> Result<Vec<Value>> {
        let mut pairs = Vec::new();
        let pair = |a: &Value, b: &Value| Value::pair(a.clone(), b.clone());
        for member in self.list(left)?.iter() {
            let (from, to) = member.parts()?;
            let partners = match operator {
                Binary::Compose => self.images(right, to)?,
                Binary::DirectProduct => self.images(right, from)?,
                _ => self.list(right)?.to_vec(),
            };
            self.budget.spend(1)?;
            for partner in &partners {
                let joined = match operator {
                    Binary::Compose => pair(from, partner),
                    Binary::DirectProduct => pair(from, &pair(to, partner)),
                    _ => Value::pair(pair(from, partner.parts()?.0), pair(to, partner.parts()?.1)),
                };
                self.add(&mut pairs, joined)?;
            }
        }
        Ok(pairs)
    }
}
