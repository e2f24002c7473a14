//! The value of an expression, and the truth of a predicate.

use super::evaluator::Evaluator;
use super::fault::OVERFLOW;
use super::sets::Set;
use super::{Binary, Expr, Fault, Flow, Pred, Reach, Result, Test, Unary, Value};

impl<'b> Evaluator<'b> {
    pub fn holds(&mut self, pred: &Pred) -> Result<bool> {
        Ok(match pred {
            Pred::All(parts) => !self.finds(parts, false)?,
            Pred::Any(parts) => self.finds(parts, true)?,
            Pred::Not(inner) => !self.holds(inner)?,
            Pred::Implies(sides) => !self.holds(&sides[0])? || self.holds(&sides[1])?,
            Pred::Equivalent(sides) => self.holds(&sides[0])? == self.holds(&sides[1])?,
            Pred::Test(test, sides) => match self.passes(*test, &sides[0], &sides[1]) {
                Err(Fault::Undefined(_)) if self.is_lenient => false,
                truth => truth?,
            },
            Pred::Finite(set) => match self.set(set)? {
                Set::Range(Some(_), Some(_)) => true,
                set => !set.is_infinite() && self.list(&set).map(|_| true)?,
            },
            Pred::Exists(search) => {
                self.each_solution(search, None, Reach::Finite, |_| Ok(Flow::Stop))? == Flow::Stop
            }
        })
    }

    fn finds(&mut self, parts: &[Pred], truth: bool) -> Result<bool> {
        for part in parts {
            if self.holds(part)? == truth {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn passes(&mut self, test: Test, left: &Expr, right: &Expr) -> Result<bool> {
        Ok(match test {
            Test::Less => self.int(left)? < self.int(right)?,
            Test::AtMost => self.int(left)? <= self.int(right)?,
            Test::Member => {
                let member = self.value(left)?;
                let set = self.set(right)?;
                self.contains(&set, &member)?
            }
            Test::Subset => {
                let part = self.set(left)?;
                let whole = self.set(right)?;
                self.is_subset(&part, &whole)?
            }
            Test::Equal => match self.value(left).and_then(|it| Ok(it == self.value(right)?)) {
                // Infinite sets have no value, but some can be compared.
                Err(fault @ Fault::Beyond(_)) => {
                    let both = |it: &mut Self| -> Result<bool> {
                        Ok(it.passes(Test::Subset, left, right)?
                            && it.passes(Test::Subset, right, left)?)
                    };
                    both(self).map_err(|_| fault)?
                }
                result => result?,
            },
        })
    }

    pub(super) fn int(&mut self, expr: &Expr) -> Result<i64> {
        self.value(expr)?.int()
    }

    pub fn value(&mut self, expr: &Expr) -> Result<Value> {
        self.budget.spend(1)?;
        match expr {
            Expr::Literal(value) => Ok(value.clone()),
            Expr::Name(slot) => Ok(self.values[*slot].clone()),
            Expr::Listed(members) => {
                let members = members.iter().map(|member| self.value(member));
                members.collect::<Result<Vec<_>>>().map(Value::set)
            }
            Expr::Truth(pred) => self.holds(pred).map(Value::Bool),
            Expr::If(choice) => {
                self.holds(&choice.0).and_then(|it| self.value(&choice.1[usize::from(!it)]))
            }
            Expr::Unary(operator, operand) => self.unary(*operator, operand, expr),
            Expr::Binary(operator, operands) => self.binary(*operator, operands, expr),
            Expr::Integers(_) | Expr::Described(_) => self.listed(expr),
        }
    }

    fn listed(&mut self, expr: &Expr) -> Result<Value> {
        let set = self.set(expr)?;
        self.list(&set).map(Value::Set)
    }

    fn unary(&mut self, operator: Unary, operand: &Expr, whole: &Expr) -> Result<Value> {
        const NO_EXTREME: Fault =
            Fault::Undefined("`min` or `max` is taken of a set that has no such member");
        if matches!(operator, Unary::Subsets | Unary::NonemptySubsets | Unary::Sequences) {
            return self.listed(whole);
        } else if let Unary::First | Unary::Second = operator {
            let pair = self.value(operand)?;
            return pair.parts().map(|(first, second)| {
                if operator == Unary::First { first } else { second }.clone()
            });
        }
        let set = self.set(operand)?;
        let members = match (operator, &set) {
            (Unary::Size, set) if set.is_infinite() => {
                return Err(Fault::Undefined("`card` is taken of an infinite set"));
            }
            (Unary::Size, &Set::Range(Some(low), Some(high))) if low <= high => {
                return arithmetic(Binary::Add, high.checked_sub(low).ok_or(OVERFLOW)?, 1);
            }
            (Unary::Least, &Set::Range(end, _)) | (Unary::Greatest, &Set::Range(_, end)) => {
                let end = Value::Int(end.ok_or(NO_EXTREME)?);
                return self.contains(&set, &end)?.then_some(end).ok_or(NO_EXTREME);
            }
            _ => self.list(&set)?,
        };
        self.budget.spend(members.len())?;
        match operator {
            Unary::Size => Ok(Value::Int(members.len() as i64)),
            Unary::Least => members.first().cloned().ok_or(NO_EXTREME),
            Unary::Greatest => members.last().cloned().ok_or(NO_EXTREME),
            Unary::Closure => self.closure(&members),
            _ => super::relations::of_members(operator, &members),
        }
    }

    fn binary(&mut self, operator: Binary, operands: &[Expr; 2], whole: &Expr) -> Result<Value> {
        use Binary::*;
        let [left, right] = operands;
        match operator {
            Pair => Ok(Value::pair(self.value(left)?, self.value(right)?)),
            Add | Subtract | Multiply | Divide | Remainder | FloorDivide | FloorRemainder
            | Power => arithmetic(operator, self.int(left)?, self.int(right)?),
            Interval | Union | Intersection | Difference | Product | Relations(_) => {
                self.listed(whole)
            }
            Apply => {
                let function = self.set(left)?;
                let argument = self.value(right)?;
                self.apply(&function, &argument)
            }
            _ => {
                let (left, right) = (self.set(left)?, self.set(right)?);
                self.relate(operator, &left, &right).map(Value::set)
            }
        }
    }
}

pub(super) fn arithmetic(operator: Binary, left: i64, right: i64) -> Result<Value> {
    let undefined = |cause| Err(Fault::Undefined(cause));
    let result = match operator {
        Binary::Add => left.checked_add(right),
        Binary::Subtract => left.checked_sub(right),
        Binary::Multiply => left.checked_mul(right),
        Binary::Divide | Binary::FloorDivide | Binary::FloorRemainder if right == 0 => {
            return undefined("a number is divided by zero");
        }
        Binary::FloorDivide => left
            .checked_div(right)
            .map(|it| it - i64::from(left % right != 0 && (left < 0) != (right < 0))),
        Binary::FloorRemainder => left
            .checked_rem(right)
            .map(|it| if it != 0 && (it < 0) != (right < 0) { it + right } else { it }),
        Binary::Divide => left.checked_div(right),
        Binary::Remainder if left < 0 || right <= 0 => {
            return undefined("`a mod b` needs a ≥ 0 and b > 0");
        }
        Binary::Remainder => Some(left % right),
        _ if left < 0 || right < 0 => return undefined("`a ^ b` needs a ≥ 0 and b ≥ 0"),
        _ => left.checked_pow(right.min(64) as u32),
    };
    result.map(Value::Int).ok_or(OVERFLOW)
}
