//! The literal that says whether a predicate holds.

use batsat::Lit;

use super::binding::{Mode, Walk};
use super::encoder::Encoder;
use crate::formal::logic::{Expr, Fault, Pred, Result, Test, Value};

impl<'b> Encoder<'b> {
    pub(super) fn holds(&mut self, pred: &Pred) -> Result<Lit> {
        self.circuit.spend(1)?;
        Ok(match pred {
            Pred::All(parts) | Pred::Any(parts) => {
                let parts =
                    parts.iter().map(|part| self.holds(part)).collect::<Result<Vec<_>>>()?;
                if let Pred::All(_) = pred {
                    self.circuit.all(parts)
                } else {
                    self.circuit.any(parts)
                }
            }
            Pred::Not(inner) => !self.holds(inner)?,
            Pred::Implies(sides) | Pred::Equivalent(sides) => {
                let (left, right) = (self.holds(&sides[0])?, self.holds(&sides[1])?);
                if let Pred::Implies(_) = pred {
                    self.circuit.any([!left, right])
                } else {
                    self.circuit.same(left, right)
                }
            }
            Pred::Test(test, sides) => {
                let (truth, is_defined) = self.guarded(|it| it.passes(*test, sides))?;
                self.circuit.all([truth, is_defined])
            }
            Pred::Finite(_) => return Err(Fault::Beyond("`finite` has no encoding")),
            Pred::Exists(search) => {
                self.exists(Walk::new(search, Mode::Exists(search.clone())), |_, path| Ok(path))?
            }
        })
    }

    fn passes(&mut self, test: Test, [left, right]: &[Expr; 2]) -> Result<Lit> {
        if test == Test::Subset {
            let part = self.members(left)?;
            let whole = self.space(right)?;
            return self.contains_all(&whole, &part);
        }
        let left = self.value(left)?;
        Ok(match test {
            Test::Member => self.space(right).and_then(|set| self.contains(&set, &left))?,
            Test::Equal => self.value(right).map(|right| self.equal(&left, &right))?,
            _ => {
                let (left, right) = (self.cases(&left)?, self.scalar(right)?);
                self.at_most(&left, &right, test == Test::Less)?
            }
        })
    }

    pub(super) fn at_most(
        &mut self,
        left: &[(Value, Lit)],
        right: &[(Value, Lit)],
        is_strict: bool,
    ) -> Result<Lit> {
        let mut above = !self.circuit.yes;
        let mut rest = right.iter().rev().peekable();
        let mut ways = Vec::new();
        self.circuit.spend(left.len() + right.len())?;
        for (value, literal) in left.iter().rev() {
            while let Some((_, other)) =
                rest.next_if(|(other, _)| other > value || (!is_strict && other == value))
            {
                above = self.circuit.any([above, *other]);
            }
            ways.push(self.circuit.all([*literal, above]));
        }
        Ok(self.circuit.any(ways))
    }
}
